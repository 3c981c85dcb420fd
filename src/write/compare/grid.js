// The sections of the history. Bars and figures tell of the range of columns in the view, and trends of all columns.

const KINDS = { failing: "failed", flaky: "flaky", slower: "slower", fixed: "fixed" }; // and their tones
const FIGURES = ["runs", "failures", "flips", "retries", "median", "p95"];
const folder = commonFolder(columns.map((column) => column.file));
const testsByEnv = groupBy(tests.filter((test) => test.env), (test) => test.env);

// Rows

const strips = () => [...document.querySelectorAll(".strip")];
const barAt = (strip, event) =>
  clamp(Math.floor((event.clientX - strip.getBoundingClientRect().left) / scale.barWidth), 0, scale.bars - 1);

function onStripKey(strip, event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const current = chosen();
  const column = current.column ?? scale.end - 1;
  const step = current.strip === strip && current.column !== undefined ? 1 : 0;
  const toBar = (bar) => choose(strip, columnIn(strip.row, rangeOf(clamp(bar, 0, scale.bars - 1))));
  const toRow = (offset) => {
    if (offset > 0 && strip === strips().at(-1)) byKey("more:tests")?.click();
    choose(strips()[strips().indexOf(strip) + offset] ?? strip, column);
  };
  const activate = () => (step && scale.perBar > 1 ? zoomTo(column) : toBar(barOf(column)));
  const action = {
    ArrowLeft: () => toBar(barOf(column) - step),
    ArrowRight: () => toBar(barOf(column) + step),
    ArrowUp: () => toRow(-1),
    ArrowDown: () => toRow(1),
    Home: () => toBar(0),
    End: () => toBar(scale.bars - 1),
    Enter: activate,
    " ": activate,
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function newStrip(row) {
  const strip = Object.assign(element("div", "strip", element("canvas")), { row, tabIndex: 0 });
  strip.dataset.key = `strip:${row.key}`;
  const aria = { label: cut(row.id, 200), valuemin: scale.first + 1, valuemax: scale.end, valuenow: scale.end };
  strip.setAttribute("role", "slider");
  for (const [name, value] of Object.entries(aria)) strip.setAttribute(`aria-${name}`, value);
  const rangeAt = (event) => rangeOf(barAt(strip, event));
  strip.addEventListener("click", (event) => choose(strip, columnIn(row, rangeAt(event))));
  strip.addEventListener("pointermove", (event) => {
    strip.title = dotted(describe(row, rangeAt(event)), timeText(row, rangeAt(event)));
  });
  strip.addEventListener("keydown", (event) => onStripKey(strip, event));
  return strip;
}

// For a failing test, how it stands in each env.
let testsById = null;
function envsOf(test) {
  if (!test.failing || testsByEnv.size < 2) return null;
  testsById ??= groupBy(tests.filter((other) => other.env), (other) => other.id);
  const envs = (testsById.get(test.id) ?? []).map((other) => {
    const { last } = figuresOf(other.results, WHOLE_RANGE);
    return { env: other.env, tone: other.failing ? "failed" : last.red ? "no longer run" : last.status };
  });
  return envs.length > 1 && envLine(envs);
}

const isTime = (name) => name === "median" || name === "p95";
const figureOf = (test, name) =>
  (isTime(name) ? durationsOf(test, scale) : name === "flips" ? test : test.figures)[name];

function figureCell(test, name) {
  const value = figureOf(test, name);
  const node = element("span", value ? "number" : "number muted",
                       isTime(name) ? duration(value) || "-" : number(value));
  node.dataset.label = name;
  return node;
}

// A trend leads to the column that it is about, which may be outside the range.
function trendButton(test, tone, text, column) {
  const range = column >= scale.first && column < scale.end ? {} : { from: null, to: null };
  return button(`badge trend ${tone}`, `${tone}:${test.key}`, () => goTo({ ...range, ...cellOf(test, column) }), text);
}

function testRow(test) {
  const failures = test.failing || test.flaky ? failuresOf(test, WHOLE_RANGE) : [];
  // A runner may print nothing of an attempt that it retried.
  const latest = (!test.failing && failures.findLast((failure) => failure.message)) || failures.at(-1);
  const tone = test.failing && test.since !== undefined ? "failed"
    : test.flaky ? "flaky" : test.fixed ? "fixed" : "skipped";
  const about = [test.classname && brief("span", "reason", test.classname), test.env && badge("env", cut(test.env, 60)),
                 test.trend && trendButton(test, tone, test.trend, test.since ?? latest?.column ?? columns.length - 1),
                 test.slower && trendButton(test, "slower", test.slower, test.slowerSince), envsOf(test)];
  return element("div", "row",
    element("div", "lines", testId(test.id), about.some(Boolean) && element("span", "about", ...about),
            latest && brief("span", "reason", latest.message?.replace(/\n[^]*/, " \u2026"))),
    newStrip(test), element("div", "figures", ...FIGURES.map((name) => figureCell(test, name))));
}

// Selecting

// A search finds ids, classnames, envs, and the messages of all columns.
function haystackOf(test) {
  const failures = test.results.includes(":") ? failuresOf(test, WHOLE_RANGE) : [];
  return [test.id, test.classname, test.env, ...new Set(failures.map((failure) => failure.message))]
    .join("\n").toLowerCase();
}

// What broke last comes first, then the flaky, the slower, the fixed, and failures that are gone.
function byTrend(some) {
  if (data.slowest) return some;
  const group = (test) => (test.failing && test.since !== undefined ? 0
    : test.flaky ? 1 : test.slower ? 2 : test.fixed ? 3 : test.gone ? 4 : 5);
  const groups = groupBy(some, group);
  for (const index of [0, 3, 4]) groups.get(index)?.sort((a, b) => b.since - a.since);
  return [].concat(...[0, 1, 2, 3, 4, 5].map((index) => groups.get(index) ?? []));
}

// Ids go from a to z and figures from the greatest, unless reversed. An unknown time is always last.
function inOrder(some) {
  const name = byId("sort").value;
  if (name === "trend") return byTrend(some);
  const sign = (name === "id" ? 1 : -1) * (view.has("reverse") ? -1 : 1);
  return some.map((test) => ({ test, value: name === "id" ? test.id : figureOf(test, name) }))
    .sort(({ value: a }, { value: b }) => (a === null) - (b === null) || sign * ((a > b) - (a < b)))
    .map(({ test }) => test);
}

// The view's "failed" is the first and the last column in which the tests must have failed.
function failedRange() {
  const [first, last] = view.getAll("failed").map((key) => columnsByKey.get(key));
  return first <= last ? { first, end: last + 1 } : null;
}

// The header

function showOrigin() {
  const shown = columns.slice(scale.first, scale.end);
  const days = shown.filter((column) => column.started).map((column) => column.started.slice(0, 10));
  const whole = shown.length === columns.length;
  const logs = sum(columns, (column) => column.logs);
  const sources = logs > columns.length ? counted(logs, "log") + (folder && ` in ${folder}`)
    : columns.every((column) => column.file === columns[0].file) ? columns[0]?.file : folder;
  const extent = whole ? counted(columns.length, noun) : `${columnsName(scale)} of ${number(columns.length)}`;
  document.title = ["Test history", sources].filter(Boolean).join(": ");
  fill("origin", cut(dotted(sources, extent, [...new Set([days[0], days.at(-1)])].join(" to "),
                            data.selection && "selected tests only"), 600));
  const ended = shown.flatMap((column, at) => (column.ending ? [scale.first + at] : [])).reverse();
  showPaged(byId("remarks"), "remarks", ended, 1, columnRemark);
  byId("from").placeholder = 1;
  byId("to").placeholder = columns.length;
  byId("whole").disabled = whole;
}

function showTotals(ofAnyKind, ofAnyEnv) {
  const count = (some, kind) => sum(some, (test) => test[kind] !== undefined);
  const kinds = Object.entries(KINDS).filter(([kind]) => kind !== "slower" || hasDurations);
  fill("totals", totalTile("show", ofAnyKind.length, tests.length),
       ...kinds.map(([kind, tone]) => tile(tone, "show", kind, count(ofAnyKind, kind))));
  if (!testsByEnv.size) return;
  const shownByEnv = groupBy(ofAnyEnv, (test) => test.env);
  showPaged(byId("envs"), "envs", [...testsByEnv.keys()], 12, (env) => {
    const failing = count(shownByEnv.get(env) ?? [], "failing");
    return toggle(`chip ${failing ? "failed" : "skipped"}`, "env", env, element("b", "", cut(env, 60)),
                  ` ${number(failing)} failing`);
  }, { isChosen: (env) => viewHas("env", env) });
  byId("envs").prepend("Environments");
}

// A heading sorts by its column; pressed again, it reverses the order, and then it undoes it.
function showHeadings(shown) {
  const heading = (name, label) => {
    const [isSorted, isReversed] = [byId("sort").value === name, view.has("reverse")];
    const next = { sort: isSorted && isReversed ? null : name, reverse: isSorted && !isReversed ? "yes" : null };
    const arrow = isSorted && ((name === "id") === isReversed ? "\u2193" : "\u2191");
    const node = button("link", `sort:${name}`, () => changeView(next), label, arrow);
    node.setAttribute("aria-pressed", isSorted);
    node.title = `Sort by ${name}`;
    return node;
  };
  fill("matches", heading("id", `${number(shown.length)} of ${counted(tests.length, "test")}`));
  fill("figure-headings", ...FIGURES.map((name) => heading(name, name === "p95" ? name : capitalised(name))));
}

function showScopes() {
  const range = failedRange();
  const remove = () => changeView({ failed: null });
  fill("scopes", range && button("chip scope", "failed", remove, `failed in ${columnsName(range, noun)} \u00d7`));
}

function drawCanvases() {
  drawBars(strips());
  showChosen();
  const hints = [
    scale.perBar > 1
      ? `Each bar is the worst of ${counted(scale.perBar, noun)}, and is paler the fewer of them went that way.`
      : "Choose a bar to see its message, its time and its log. The arrow keys then move from bar to bar.",
    scale.end - scale.first < columns.length &&
      `Flips and trends are of all ${counted(columns.length, noun)}; the other figures are of those in view.`,
    tests.length && !hasDurations &&
      "These logs give no times. To see them, run the tests under testglean --exec, or with --durations=0.",
  ];
  fill("hint", hints.filter(Boolean).join(" "));
}

// A link's test is shown whatever the filters say, since it may no longer be failing. A reader's own filter drops it.
function keepChosen(shown, isLinked) {
  const row = chosenRow();
  const isLost = view.has("test") && !row;
  const env = view.has("in") ? ` in ${cut(view.get("in"), 60)}` : "";
  fill("lost", isLost && isLinked &&
       remark("unverified", "Not in this history", "The link is to", cutMiddle(view.get("test"), 300) + env));
  if (!view.has("test") || shown.includes(row)) return shown;
  if (!isLinked) remember(NO_CELL);
  return isLinked && row ? [row, ...shown] : shown;
}

function drawHistory(isLinked) {
  readRange();
  workOutFigures(scale);
  const words = searchWords();
  const kinds = view.getAll("show").filter((kind) => Object.hasOwn(KINDS, kind));
  const envs = view.getAll("env");
  const failed = failedRange();
  const found = tests.filter((test) => test.figures.runs && (!failed || failsIn(test, failed)) &&
    (!words.length || hasWords(test.haystack ??= haystackOf(test), words)));
  const ofKind = (some) => (kinds.length ? some.filter((test) => kinds.some((kind) => test[kind])) : some);
  const ofAnyKind = envs.length ? found.filter((test) => envs.includes(test.env)) : found;
  const shown = keepChosen(inOrder(ofKind(ofAnyKind)), isLinked);

  showOrigin();
  showTotals(ofAnyKind, ofKind(found));
  showScopes();
  showHeadings(shown);
  const top = newStrip(wholeRow);
  top.append(Object.assign(element("div"), { id: "endings" }));
  fill("whole-row", element("b", "", wholeRow.id), top);
  showPaged(byId("rows"), "tests", shown, 50, testRow,
            { isChosen: view.has("test") && isChosen, afterMore: drawCanvases });
  if (!shown.length) byId("rows").append(element("p", "muted", "No test matches."));
  drawCanvases();
}

fill("caveat", data.caveat);
fill("properties", propertyList(data.properties));
byId("time-key").hidden = !tests.some((test) => test.slower);
fill("range-name", `${Noun}s`);
for (const control of [byId("from"), byId("to")]) {
  control.toView = (value) => columns[clamp(Math.floor(value), 1, columns.length) - 1]?.key ?? "";
  control.fromView = (key) => (columnsByKey.has(key) ? String(columnsByKey.get(key) + 1) : "");
}
addEventListener("keydown", (event) => event.key === "Escape" && !event.target.matches("input, select") && closeCell());
byId("grid").addEventListener("keydown", (event) => {
  if (event.key.startsWith("Arrow") && event.target.matches("#cell button")) onStripKey(chosen().strip, event);
});
byId("whole").addEventListener("click", () => {
  changeView({ from: null, to: null });
  stripOf(wholeRow).focus({ preventScroll: true });
});
// The width also changes when a scroll bar comes or goes, and a frame may have none at first.
new ResizeObserver(() => requestAnimationFrame(() => byId("axis").clientWidth !== scale.width && drawCanvases()))
  .observe(byId("axis"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCanvases);
start(drawHistory, () => {
  if (byId("lost").firstChild) reveal(byId("lost"));
  chosen().strip?.focus({ preventScroll: true });
  revealChosen();
});
