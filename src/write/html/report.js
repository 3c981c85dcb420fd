// Shows the data that html.c writes. Log text only ever reaches the page as text nodes, and rows are built a page at
// a time, their contents on first opening, so that the size of a report costs little beyond parsing it.
"use strict";

const STATUSES = ["passed", "failed", "error", "skipped", "xfailed", "xpassed"]; // as enum tg_status
const LISTED = ["failed", "error", "xpassed", "passed", "flaky", "skipped", "xfailed"];
const NO_OUTCOME = {};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const tests = data.runs.flatMap(unpackRun);
const view = { statuses: new Set(), scope: null };

function unpackRun(run) {
  let classname = "";
  run.tests = run.tests.map(([id, status, seconds, line, newClass, outcome = NO_OUTCOME]) => {
    classname = newClass === 0 ? classname : newClass;
    return { id, status: STATUSES[status], seconds, line, classname, outcome, run, haystack: null };
  });
  return run.tests;
}

// Words and numbers

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const number = new Intl.NumberFormat("en-US").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const place = (run, line) => (line ? `${run.source}:${line}` : run.source);
const slowerFirst = (a, b) => (b.seconds ?? -1) - (a.seconds ?? -1);

function duration(seconds) {
  if (seconds === null) return "";
  if (seconds < 59.995) return `${seconds.toFixed(2)}s`;
  const whole = Math.round(seconds);
  const [large, small, units] = whole < 3600 ? [whole / 60, whole, "ms"] : [whole / 3600, whole / 60, "hm"];
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small) % 60).padStart(2, "0")}${units[1]}`;
}

// Building blocks

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", action);
  return node;
}

// A long traceback opens where it says what went wrong.
function scrollToError(block) {
  const mark = block.querySelector("mark");
  if (mark) block.scrollTop = mark.offsetTop - block.clientHeight * 0.7;
}

function unfolding(className, heading, makeContent, open) {
  const node = element("details", className, element("summary", "", ...heading));
  const fill = () => node.children.length === 1 && node.append(makeContent());
  node.addEventListener("toggle", () => {
    fill();
    node.querySelectorAll("pre").forEach(scrollToError);
  }, { once: true });
  if (open) {
    node.open = true;
    fill();
  }
  return node;
}

// Shows the first `size` items, and a button that adds ever larger pages.
function showPaged(parent, items, size, makeRow) {
  let shown = 0;
  const more = button("more", () => {
    const rows = addPage();
    (rows[0].querySelector("summary, button") ?? rows[0]).focus();
  });
  function addPage() {
    const rows = items.slice(shown, shown + size).map((item, index) => makeRow(item, shown + index));
    more.before(...rows);
    shown += rows.length;
    size = Math.min(size * 2, 1000);
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown === items.length) more.remove();
    return rows;
  }
  parent.replaceChildren(more);
  addPage();
  return parent;
}

// One test

// Odd pieces of the split are the lines that state an error: pytest's "E" lines, and a traceback's last.
function logText(text, marksErrors) {
  const pieces = marksErrors ? text.split(/^(E {2}.*|[\w.]{0,200}(?:Error|Exception)(?::.*)?)$/m) : [text];
  const block = element("pre");
  pieces.forEach((piece, index) => block.append(index % 2 ? element("mark", "", piece) : piece));
  block.tabIndex = 0;
  return block;
}

function outcomeParts({ reason, details, output }) {
  return [
    details ? logText(details, true) : reason && element("p", "", element("code", "", reason)),
    output && element("h3", "", "Output"),
    output && logText(output, false),
  ];
}

function testContent({ run, line, outcome }) {
  const facts = [outcome.place, `log ${place(run, line)}`, data.runs.length > 1 && run.title];
  const node = element("div", "outcome", element("p", "muted", facts.filter(Boolean).join(" \u00b7 ")),
                       ...outcomeParts(outcome));
  for (const [index, attempt] of (outcome.retries ?? []).entries()) {
    const parts = [element("h3", "", `Try ${index + 1}: ${attempt.status}`), ...outcomeParts(attempt)];
    node.append(...parts.filter(Boolean));
  }
  return node;
}

function testRow(test, { open = false, withReason = true } = {}) {
  const label = test.outcome.flaky ? "flaky" : test.status;
  const heading = [
    element("span", `badge ${label}`, label),
    element("code", "name", test.id),
    withReason && element("span", "aside clipped", test.outcome.reason),
    element("span", "number", duration(test.seconds)),
  ];
  return unfolding("test", heading, () => testContent(test), open);
}

// The list of tests

const hasStatus = (test, status) => (status === "flaky" ? test.outcome.flaky === true : test.status === status);

function showTests() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const statuses = [...view.statuses];
  const found = (view.scope?.tests ?? tests).filter((test) => {
    if (statuses.length && !statuses.some((status) => hasStatus(test, status))) return false;
    if (!words.length) return true;
    test.haystack ??= `${test.id}\n${test.outcome.reason ?? ""}`.toLowerCase();
    return words.every((word) => test.haystack.includes(word));
  });
  if (byId("order").value === "slowest") found.sort(slowerFirst);

  showPaged(byId("list"), found, 25, (test) => testRow(test));
  if (!found.length) byId("list").append(element("p", "muted", "No test matches."));
  byId("matches").textContent = `${number(found.length)} of ${number(tests.length)}`;
  byId("scope").hidden = !view.scope;
  byId("scope").textContent = view.scope ? `${view.scope.label.slice(0, 200)} \u00d7` : "";
  for (const filter of byId("filters").children) filter.setAttribute("aria-pressed", view.statuses.has(filter.value));
}

function jumpToTests({ status = null, scope = null, order = "log" }) {
  view.statuses = new Set(status ? [status] : []);
  view.scope = scope;
  byId("search").value = "";
  byId("order").value = order;
  showTests();
  byId("tests").scrollIntoView();
  byId("list").querySelector("summary")?.focus({ preventScroll: true });
}

function setUpTests(counts) {
  for (const [status, count] of counts) {
    const toggle = () => {
      if (!view.statuses.delete(status)) view.statuses.add(status);
      showTests();
    };
    const filter = button(status, toggle, element("b", "", number(count)), ` ${status}`);
    filter.value = status;
    byId("filters").append(filter);
  }
  byId("search").addEventListener("input", showTests);
  byId("order").addEventListener("change", showTests);
  byId("scope").addEventListener("click", () => {
    view.scope = null;
    showTests();
    byId("search").focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
  });
  byId("tests").hidden = !tests.length;
  showTests();
}

// The header

const runTone = (run) => (run.hiddenFailure ? "failed" : run.state);
const runLabel = (run) => (run.state === "verified" ? runTone(run) : run.state);

function showVerdict() {
  const sources = [...new Set(data.runs.map((run) => run.source))];
  const origin = sources.length > 3 ? counted(sources.length, "log") : sources.join(", ");
  const started = data.runs.find((run) => run.started)?.started.replace("T", " ").replace("Z", " UTC");
  const seconds = sum(data.runs, (run) => run.seconds);
  const facts = [origin, started, seconds > 0 && duration(seconds), data.selection && "selected tests only"];
  const worst = ["incomplete", "mismatch", "unverified", "verified"].find((state) =>
    data.runs.some((run) => run.state === state));

  document.title = [data.verdict, origin].filter(Boolean).join(": ");
  document.querySelector("header").classList.add({ Failed: "failed", Passed: "passed" }[data.verdict] ?? "unverified");
  byId("verdict").textContent = data.verdict;
  byId("origin").textContent = facts.filter(Boolean).join(" \u00b7 ");
  byId("states").textContent = data.states;
  byId("states").classList.add(worst ?? "unverified");
  showPaged(byId("remarks"), data.runs.filter((run) => run.remark), 3, (run) =>
    element("p", `remark ${runTone(run)}`, element("b", "toned", runLabel(run)),
            ` ${run.title} at ${place(run, run.line)}: ${run.remark}`));
}

function showTotals(counts) {
  const unnamed = data.selection ? 0 : sum(data.runs, (run) => run.unnamed);
  const figure = (count, label) => [element("b", "", number(count)), label];
  const all = tests.length + unnamed;
  byId("totals").append(button("all", () => jumpToTests({}), ...figure(all, all === 1 ? "test" : "tests")));
  for (const [status, count] of counts)
    byId("totals").append(button(status, () => jumpToTests({ status }), ...figure(count, status)));
  if (unnamed) {
    const tile = element("div", "unnamed", ...figure(unnamed, "unnamed"));
    tile.title = "Counted by the runner, but not named in the log. Run the tests with -v to name them.";
    byId("totals").append(tile);
  }
  for (const [status, count] of [...counts, ["unnamed", unnamed]]) {
    if (!count || status === "flaky") continue;
    const part = element("div", status);
    part.style.flexGrow = count;
    byId("share").append(part);
  }
}

// The other sections

const testsOf = (cause) => cause.tests.map((order) => tests[order]);

function causeRow(cause, position) {
  const heading = [
    element("span", "badge failed", counted(cause.tests.length, "test")),
    element("code", "name", cause.reason),
    cause.tests.length === 1 && element("span", "aside clipped", tests[cause.tests[0]].id),
    cause.varies && element("span", "number", "numbers vary"),
  ];
  const makeRow = (test, index) => testRow(test, { open: index === 0, withReason: cause.varies });
  return unfolding("cause", heading, () => showPaged(element("div"), testsOf(cause), 5, makeRow), position === 0);
}

function showFailures() {
  const failing = sum(data.failures, (cause) => cause.tests.length);
  byId("failures").hidden = !failing;
  byId("failure-count").textContent = `${counted(failing, "test")}, ${counted(data.failures.length, "cause")}`;
  showPaged(byId("causes"), data.failures, 15, causeRow);
}

// `describe` gives an item's label, its size, the size in words, and the tests behind it. The largest item is first.
function showBars(parent, items, order, describe) {
  const largest = items.length ? describe(items[0]).size : 0;
  showPaged(parent, items, 8, (item) => {
    const scope = describe(item);
    const fill = element("i");
    fill.style.width = `${(100 * scope.size) / largest}%`;
    const bar = button("bar", () => jumpToTests({ scope, order }), element("span", "clipped", scope.label),
                       element("span", "number muted", scope.figure), fill);
    bar.title = scope.label;
    return bar;
  });
}

function timeByClass() {
  const classes = new Map();
  for (const test of tests) {
    const label = test.classname || test.id;
    if (!classes.has(label)) classes.set(label, { label, seconds: 0, tests: [] });
    const group = classes.get(label);
    group.seconds += test.seconds ?? 0;
    group.tests.push(test);
  }
  return [...classes.values()];
}

const TIME_GROUPS = {
  classes: timeByClass,
  tests: () => tests.map((test) => ({ label: test.id, seconds: test.seconds, tests: [test] })),
  runs: () => data.runs.map((run) => ({ label: run.title, seconds: run.seconds, tests: run.tests })),
};

function showTime() {
  const groups = TIME_GROUPS[byId("time-by").value]().filter((group) => group.seconds > 0).sort(slowerFirst);
  const total = sum(groups, (group) => group.seconds);
  byId("time-total").textContent = `${duration(total)} timed`;
  showBars(byId("time-bars"), groups, "slowest", (group) => ({
    ...group,
    size: group.seconds,
    figure: `${duration(group.seconds)} \u00b7 ${Math.round((100 * group.seconds) / total)}%`,
  }));
}

function setUpTime() {
  const hasTests = tests.some((test) => test.seconds > 0);
  const hasRuns = data.runs.filter((run) => run.seconds > 0).length > 1;
  for (const option of [...byId("time-by").options])
    if (!(option.value === "runs" ? hasRuns : hasTests)) option.remove();
  byId("time").hidden = !hasTests && !hasRuns;
  byId("time-by").addEventListener("change", showTime);
  if (!byId("time").hidden) showTime();
}

function showSkips() {
  byId("skips").hidden = !data.skips.length;
  byId("skip-count").textContent = counted(data.skips.length, "reason");
  showBars(byId("skip-bars"), data.skips, "log", (cause) => ({
    label: cause.reason,
    size: cause.tests.length,
    figure: number(cause.tests.length),
    tests: testsOf(cause),
  }));
}

function runRow(run) {
  const size = counted(run.tests.length, "test") + (run.unnamed ? `, ${number(run.unnamed)} unnamed` : "");
  return element("div", "run",
                 element("span", `badge ${run.state}`, run.state),
                 button("link", () => jumpToTests({ scope: { label: run.title, tests: run.tests } }), run.title),
                 element("span", "aside clipped", place(run, run.line)),
                 element("span", "number", run.seconds > 0 ? `${size} \u00b7 ${duration(run.seconds)}` : size));
}

const counts = LISTED.map((status) => [status, sum(tests, (test) => hasStatus(test, status))]).filter(([, n]) => n);
showVerdict();
showTotals(counts);
showFailures();
setUpTime();
showSkips();
setUpTests(counts);
byId("runs").hidden = !data.runs.length;
showPaged(byId("run-list"), data.runs, 10, runRow);
