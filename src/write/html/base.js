// What every page is built from. Log text only ever reaches a page as text nodes and attribute values.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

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

// A narrow screen breaks an id between its parts.
const breakable = (id) => cut(id, 600).split(/(?<=::|[./])|(?=\[)/).flatMap((part) => [part, element("wbr")]);
const testId = (id) => element("code", "brief name", ...breakable(id));

// What a reader must know about a run.
function remark(tone, label, where, note) {
  return element("div", `remark ${tone}`, element("b", "toned", label), " ", element("span", "muted", cut(where, 300)),
                 brief("div", "note", note));
}

// "fails in py311 but not in py312". `envs` holds { env, tone }, and the tone of a failure is "failed".
function envLine(envs) {
  const [failing, others] = [true, false].map((failed) => envs.filter(({ tone }) => (tone === "failed") === failed));
  const most = 6;
  const pills = (results) => [
    ...results.slice(0, most).map(({ env, tone }) =>
      Object.assign(badge(`env ${tone}`, cut(env, 60)), { title: `${env}: ${tone}` })),
    results.length > most && `and ${number(results.length - most)} more`,
  ].filter(Boolean).flatMap((part) => [" ", part]);
  return element("span", "envs", "fails in", ...pills(failing), others.length && " but not in", ...pills(others));
}
