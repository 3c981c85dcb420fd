// What every page is built from. Log text only ever reaches a page as text nodes and attribute values.
"use strict";

const byId = (id) => document.getElementById(id);

// A control of the direction of text would reorder what follows it, so it is spelled out, as Python's repr does.
const visible = (text, backslash = "\\") =>
  text.replace(/\p{Bidi_Control}/gu, (mark) => `${backslash}u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
const data = JSON.parse(visible(byId("data").textContent, "\\\\"));

// Gives the id of each row in turn, from the two items that page_add_id wrote.
function idReader() {
  let id = "";
  return (row) => (id = id.slice(0, row[1]) + row[0]);
}

// Words and numbers

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const number = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const dotted = (...facts) => facts.filter(Boolean).join(" \u00b7 ");
const place = (file, line) => (line ? `${file}:${line}` : file);
const moment = (stamp) => stamp?.replace("T", " ").replace("Z", " UTC");
const cut = (text, most) =>
  (text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}\u2026` : text);

// Ids differ at their ends, so a long one loses its middle.
const cutMiddle = (text, most) =>
  (text.length > most ? cut(text, most / 2) + text.slice(-most / 2).replace(/^[\udc00-\udfff]/, "") : text);

function duration(seconds) {
  if (seconds === null) return "";
  if (seconds < 59.995) return `${seconds.toFixed(2)}s`;
  const whole = Math.round(seconds);
  const [large, small, units] = whole < 3600 ? [whole / 60, whole, "ms"] : [whole / 3600, whole / 60, "hm"];
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small) % 60).padStart(2, "0")}${units[1]}`;
}

// "a, b and 5 more"
function listed(names, most) {
  const head = names.slice(0, most).join(", ");
  return names.length > most ? `${head} and ${number(names.length - most)} more` : head;
}

// The folder that all the paths are in, with its slash; or "".
function commonFolder(paths) {
  let folder = paths[0]?.slice(0, paths[0].lastIndexOf("/") + 1) ?? "";
  for (const path of paths)
    while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

// A Map from each key to its items, in order of first appearance.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// Elements. A child that is false, null, 0 or empty is left out.

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function fill(id, ...children) {
  byId(id).replaceChildren(...children.filter(Boolean));
}

// `key` names the button, so that it keeps the focus when the page is drawn again.
function button(className, key, action, ...children) {
  const node = element("button", className, ...children);
  node.dataset.key = key;
  node.addEventListener("click", action);
  return node;
}

const badge = (tone, text = tone) => element("span", `badge ${tone}`, text);

// Log text of any length, in a few lines.
const brief = (tag, className, text) => text && element(tag, `brief ${className}`, cut(text, 600));

// A narrow screen breaks an id between its parts. One that is too long for a heading is whole in the opened row.
const LONGEST_ID = 240;
const breakable = (id) => id.split(/(?<=::|[./])|(?=\[)/).flatMap((part) => [part, element("wbr")]);
const testId = (id) => element("code", "name", ...breakable(id.length > LONGEST_ID ? cutMiddle(id, 160) : id));
const wholeId = (id) => id.length > LONGEST_ID && element("pre", "", id);

// "commit 1a2b3c", for each [key, value].
const propertyList = (properties) => properties?.length && element("p", "properties",
  ...properties.map(([key, value]) => element("span", "", `${cut(key, 60)} `, element("code", "", cut(value, 600)))));

// What a reader must know about a run.
function remark(tone, label, where, note) {
  return element("div", `remark ${tone}`, element("b", "toned", label), " ", element("span", "muted", cut(where, 300)),
                 brief("div", "note", note));
}

// "fails in py311 but not in py312; skipped in py313". `envs` holds { env, tone }: the tone is "failed", "passed", or
// the words for any other result.
function envLine(envs) {
  const most = 6;
  const byTone = groupBy(envs, ({ tone }) => tone);
  const leads = { failed: "fails in", passed: " but not in" };
  const tones = [...new Set([...Object.keys(leads), ...byTone.keys()])].filter((tone) => byTone.has(tone));
  return element("span", "envs", ...tones.flatMap((tone) => {
    const results = byTone.get(tone);
    const pills = results.slice(0, most).map(({ env }) =>
      Object.assign(badge(`env ${tone.split(" ").at(-1)}`, cut(env, 60)), { title: `${env}: ${tone}` }));
    return [leads[tone] ?? `; ${tone} in`, ...pills.flatMap((pill) => [" ", pill]),
            results.length > most && ` and ${number(results.length - most)} more`];
  }));
}
