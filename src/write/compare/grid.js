// The sections of the history. All of them, figures included, tell of the range of columns in the view.

const KINDS = { failing: "failed", flaky: "flaky", fixed: "fixed" }; // and their tones
const Noun = noun[0].toUpperCase() + noun.slice(1);
const folder = commonFolder(columns.map((column) => column.source));
const testsByEnv = groupBy(tests.filter((test) => test.env), (test) => test.env);
const wordOf = (result) => result.word ?? result.status;

// The top row tells of each column as a whole.
const wholeRow = {
  key: "all",
  id: `Each ${noun}`,
  results: columns.map(({ ending, failures }) => (ending ? "" : failures ? "f" : "p")).join(),
};

// The chosen cell

// The view's "at" is a row's key and a column's number.
function chosen() {
  const [key, column] = (view.get("at") ?? "").split(".");
  const strip = byKey(`strip:${key}`);
  return strip && column > scale.first && column <= scale.end ? { strip, column: Math.floor(column - 1) } : null;
}

function choose(strip, column) {
  const focused = document.activeElement?.closest("#cell") && document.activeElement.dataset.key;
  remember({ at: strip && `${strip.row.key}.${clamp(column, scale.first, scale.end - 1) + 1}` });
  showChosen();
  const same = focused && byKey(focused);
  (same && !same.disabled ? same : strip)?.focus({ preventScroll: true });
}

const columnsName = ({ first, end }) => (end - first > 1 ? `${Noun}s ${first + 1} to ${end}` : `${Noun} ${first + 1}`);

function endingText({ ending, failures }) {
  const failing = failures && `${counted(failures, "test")} failed`;
  if (!ending) return failing || "no test failed";
  return ending === "failed" ? "failed outside its tests" : ending;
}

// "Run 7: xfailed", "Runs 1 to 40: 1 error, 39 passed"
function describe(row, range) {
  const counts = new Map();
  const add = (word, count) => counts.set(word, (counts.get(word) ?? 0) + count);
  const whole = row === wholeRow ? columns.slice(range.first, range.end) : [];
  if (whole.length === 1) return `${columnsName(range)}: ${endingText(whole[0])}`;
  eachStretch(row.results, range, (value, first, end) => add(wordOf(RESULTS[value[0]]), end - first));
  for (const { ending } of whole) if (ending) add(ending, 1);
  const parts = [...counts].map(([word, count]) => (range.end - range.first > 1 ? `${number(count)} ${word}` : word));
  return `${columnsName(range)}: ${parts.join(", ") || "not named"}`;
}

// The log, and the run within it where it has several.
function whereIn(column, run, line) {
  const numbered = run && noun !== "run" && (column.runs > 1 || run > 1);
  return dotted(place(column.source, line), numbered && `run ${run} of that log`, moment(column.started));
}

function failureLines({ result, column, message, retries, run, line }, named) {
  const text = message === null ? "The message was not kept: the history has too many different ones."
    : message || "no reason in the log";
  const facts = dotted(named && `${Noun} ${column + 1}: ${wordOf(result)}`, whereIn(columns[column], run, line),
                       retries && `${retries + 1} tries`);
  return [element("p", "muted", facts), element("pre", "", text)];
}

function columnRemark(index) {
  const { ending, note, run, line } = columns[index];
  return remark(ending === "no test run" ? "unverified" : "failed", `${Noun} ${index + 1}: ${ending}`,
                whereIn(columns[index], run, line), note);
}

function cellContent(row, range) {
  const most = 3;
  const several = range.end - range.first > 1;
  const failures = row === wholeRow ? [] : failuresOf(row, range, most).slice(-most);
  const ended = columns.slice(range.first, range.end).flatMap((one, at) => (one.ending ? [range.first + at] : []));
  const saysWhere = several || failures.length || ended.length;
  return [!saysWhere && element("p", "muted", whereIn(columns[range.first])),
          ...failures.flatMap((failure) => failureLines(failure, several)), ...ended.slice(-most).map(columnRemark)];
}

function zoomTo(column) {
  const span = Math.max(Math.floor(scale.width / NARROWEST_BAR / 2), 3 * scale.perBar);
  const first = clamp(column - (span >> 1), 0, columns.length - span);
  changeView({ from: first + 1, to: Math.min(first + span, columns.length), more: view.getAll("more") });
  chosen()?.strip.focus({ preventScroll: true });
}

function stepButton(strip, key, label, sign, bar) {
  const node = button("", key, () => choose(strip, startOf(bar)), sign);
  node.setAttribute("aria-label", label);
  node.disabled = bar < 0 || bar >= scale.bars;
  return node;
}

function closeCell(strip) {
  choose(null);
  strip.focus({ preventScroll: true });
}

function showChosen() {
  for (const node of document.querySelectorAll("#cell, #cursor")) node.remove();
  const { strip, column } = chosen() ?? {};
  if (!strip) return;
  const bar = barOf(column);
  const heading = describe(strip.row, rangeOf(bar));
  const controls = element("span", "steps",
    scale.perBar > 1 && button("", "zoom", () => zoomTo(column), "Zoom in"),
    stepButton(strip, "older", "Older", "\u2039", bar - 1), stepButton(strip, "newer", "Newer", "\u203a", bar + 1),
    button("", "close", () => closeCell(strip), "Close"));
  const cell = element("div", "", element("div", "headline", element("b", "", heading), controls),
                       ...cellContent(strip.row, rangeOf(bar)));
  strip.closest(".row").append(Object.assign(cell, { id: "cell" }));
  strip.append(Object.assign(atBar(element("i"), bar), { id: "cursor" }));
  strip.setAttribute("aria-valuenow", column + 1);
  strip.setAttribute("aria-valuetext", heading);
}

// Rows

const strips = () => [...document.querySelectorAll(".strip")];
const barAt = (strip, event) =>
  clamp(Math.floor((event.clientX - strip.getBoundingClientRect().left) / scale.barWidth), 0, scale.bars - 1);

// The column that a bar stands for when it is chosen: that of its last failure, if it has one.
function columnIn(row, bar) {
  return failuresOf(row, rangeOf(bar)).at(-1)?.column ?? startOf(bar);
}

function onStripKey(strip, event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const current = chosen();
  const column = current?.column ?? scale.end - 1;
  const step = current?.strip === strip ? 1 : 0;
  const toBar = (bar) => choose(strip, columnIn(strip.row, clamp(bar, 0, scale.bars - 1)));
  const toRow = (offset) => {
    const next = strips()[strips().indexOf(strip) + offset] ?? strip;
    choose(next, column);
    next.focus();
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
    Escape: () => choose(null),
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
  strip.addEventListener("click", (event) => choose(strip, columnIn(row, barAt(strip, event))));
  strip.addEventListener("pointermove", (event) => { strip.title = describe(row, rangeOf(barAt(strip, event))); });
  strip.addEventListener("keydown", (event) => onStripKey(strip, event));
  return strip;
}

// For a failing test, how it stands in each env.
let testsById = null;
function envsOf(test) {
  if (!test.figures.failing || testsByEnv.size < 2) return null;
  testsById ??= groupBy(tests.filter((other) => other.env), (other) => other.id);
  const envs = (testsById.get(test.id) ?? []).filter((other) => other.figures.runs).map(({ env, figures }) =>
    ({ env, tone: figures.failing ? "failed" : figures.last.status }));
  return envs.length > 1 && envLine(envs);
}

function testRow(test) {
  const { figures } = test;
  const strip = newStrip(test);
  const failures = figures.failing || figures.flaky ? failuresOf(test, scale) : [];
  // A runner may print nothing of an attempt that it retried.
  const latest = (!figures.failing && failures.findLast((failure) => failure.message)) || failures.at(-1);
  const trend = trendOf(figures);
  const tone = figures.failing && trend !== "flaky" ? "failed" : figures.fixed ? "fixed" : "flaky";
  const showStart = () => choose(strip, trend === "flaky" ? latest.column : figures.since);
  const figure = (label, text) => {
    const node = element("span", text === "0" || text === "-" ? "number muted" : "number", text);
    node.dataset.label = label;
    return node;
  };
  const [median, p95] = durationsOf(test, scale).map((seconds) => duration(seconds) || "-");
  return element("div", "row",
    element("div", "lines", testId(test.id),
      (trend || test.env) && element("span", "about", test.env && badge("env", cut(test.env, 60)),
        trend && button(`badge trend ${tone}`, `trend:${test.key}`, showStart, trend), envsOf(test)),
      latest && brief("span", "reason", latest.message)),
    strip,
    element("div", "figures",
      ...["runs", "failures", "flips", "retries"].map((name) => figure(name, number(figures[name]))),
      figure("median", median), figure("p95", p95)));
}

// Selecting

// A search finds ids, envs, and the messages of all columns.
function haystackOf(test) {
  if (!test.results.includes(":") && !test.env) return test.id.toLowerCase();
  const texts = new Set(failuresOf(test, { first: 0, end: columns.length }).map((failure) => failure.message));
  return [test.id, test.env, ...texts].join("\n").toLowerCase();
}

// What broke last comes first, then the flaky, then the fixed.
function inOrder(some) {
  if (data.slowest) return some;
  const group = ({ figures }) => (figures.flaky && trendOf(figures) === "flaky" ? 2
    : figures.failing ? Number(figures.outdated) : figures.fixed ? 3 : 4);
  const groups = groupBy(some, group);
  const latestFirst = (a, b) => b.figures.since - a.figures.since;
  for (const index of [0, 1, 3]) groups.get(index)?.sort(latestFirst);
  return [].concat(...[0, 1, 2, 3, 4].map((index) => groups.get(index) ?? []));
}

// The header

function showOrigin() {
  const shown = columns.slice(scale.first, scale.end);
  const days = shown.filter((column) => column.started).map((column) => column.started.slice(0, 10));
  const whole = shown.length === columns.length;
  const sources = columns.every((column) => column.source === columns[0].source) ? columns[0]?.source : folder;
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
  const count = (some, kind) => sum(some, (test) => test.figures[kind]);
  fill("totals", totalTile("show", ofAnyKind.length, tests.length),
       ...Object.entries(KINDS).map(([kind, tone]) => tile(tone, "show", kind, count(ofAnyKind, kind))));
  if (!testsByEnv.size) return;
  const shownByEnv = groupBy(ofAnyEnv, (test) => test.env);
  showPaged(byId("envs"), "envs", [...testsByEnv.keys()], 12, (env) => {
    const failing = count(shownByEnv.get(env) ?? [], "failing");
    return toggle(`chip ${failing ? "failed" : "skipped"}`, "env", env, element("b", "", cut(env, 60)),
                  ` ${number(failing)} failing`);
  });
  byId("envs").prepend("Environments");
}

function drawCanvases() {
  drawBars(strips());
  showChosen();
  fill("hint", scale.perBar > 1
    ? `Each bar is the worst of ${counted(scale.perBar, noun)}, and is paler the fewer of them went that way.`
    : "Choose a bar, or use the arrow keys, to see its message and its log.");
}

function drawHistory() {
  readRange();
  workOutFigures(scale);
  const words = searchWords();
  const kinds = view.getAll("show").filter((kind) => Object.hasOwn(KINDS, kind));
  const envs = view.getAll("env");
  const found = tests.filter((test) =>
    test.figures.runs && (!words.length || hasWords(test.haystack ??= haystackOf(test), words)));
  const ofKind = (some) => (kinds.length ? some.filter((test) => kinds.some((kind) => test.figures[kind])) : some);
  const ofAnyKind = envs.length ? found.filter((test) => envs.includes(test.env)) : found;
  const shown = inOrder(ofKind(ofAnyKind));

  showOrigin();
  showTotals(ofAnyKind, ofKind(found));
  fill("matches", `${number(shown.length)} of ${counted(tests.length, "test")}`);
  const top = newStrip(wholeRow);
  top.append(Object.assign(element("div"), { id: "endings" }));
  fill("whole-row", element("b", "", wholeRow.id), top);
  showPaged(byId("rows"), "tests", shown, 50, testRow, drawCanvases);
  if (!shown.length) byId("rows").append(element("p", "muted", "No test matches."));
  drawCanvases();
}

fill("caveat", data.caveat);
fill("range-name", `${Noun}s`);
byId("whole").addEventListener("click", () => changeView({ from: null, to: null }));
// A phone also resizes whenever its address bar slides away.
addEventListener("resize", () => byId("axis").clientWidth !== scale.width && drawCanvases());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCanvases);
start(drawHistory, () => chosen()?.strip.closest(".row"));
