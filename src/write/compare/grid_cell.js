// The chosen cell, and the panel that tells of it. The view names it by "test", "class" and "in", which are an id, a
// classname and an env, and by "at", a column's key. Without a test, it is in the top row.

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const Noun = capitalised(noun);
const wordOf = (result) => result.word ?? result.status;
const NO_CELL = { test: null, class: null, in: null, at: null };

// The top row tells of each column as a whole.
const wholeRow = {
  key: "all",
  id: `Each ${noun}`,
  results: columns.map(({ ending, failures }) => (failures ? "f" : ending ? "" : "p")).join(),
};

const isChosen = (test) =>
  test.id === view.get("test") && test.classname === view.get("class") && test.env === view.get("in");
const chosenRow = () => (view.has("test") ? tests.find(isChosen) : view.has("at") ? wholeRow : undefined);
const stripOf = (row) => byKey(`strip:${row?.key}`);
const cellOf = (row, column) =>
  ({ test: row === wholeRow ? null : row.id, class: row.classname, in: row.env, at: columns[column].key });

// `column` is missing if the row is there and the column is not.
function chosen() {
  const column = columnsByKey.get(view.get("at"));
  return { strip: stripOf(chosenRow()), column: column >= scale.first && column < scale.end ? column : undefined };
}

function revealChosen() {
  const { strip } = chosen();
  if (strip) reveal(strip.closest(".row"), strip);
}

function choose(strip, column) {
  const focused = document.activeElement?.closest("#cell") && document.activeElement.dataset.key;
  remember(cellOf(strip.row, clamp(column, scale.first, scale.end - 1)));
  showChosen();
  const same = focused && byKey(focused);
  (same && !same.disabled ? same : strip).focus({ preventScroll: true });
  revealChosen();
}

function closeCell() {
  const { strip } = chosen();
  remember(NO_CELL);
  showChosen();
  strip?.focus({ preventScroll: true });
}

// Changes the view, and takes the reader to the cell that is then chosen.
function goTo(changes) {
  changeView({ more: view.getAll("more"), ...changes }, true, true);
  chosen().strip?.focus({ preventScroll: true });
  revealChosen();
}

// "Run 7", "Step 7 (c0ffee42)", "Runs 1 to 40"
function columnsName({ first, end }, word = Noun) {
  if (end - first > 1) return `${word}s ${first + 1} to ${end}`;
  return `${word} ${first + 1}${columns[first]?.name ? ` (${columns[first].name})` : ""}`;
}

const columnName = (index) => columnsName({ first: index, end: index + 1 });

function endingText({ ending, failures }) {
  const parts = [ENDINGS[ending]?.words, failures && `${counted(failures, "test")} failed`];
  return parts.filter(Boolean).join(", ") || "no test failed";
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

// "0.37s", "0.02s to 0.37s", or "" if the log does not say.
function timeText(row, range) {
  const seconds = timesOf(row, range).map(([, time]) => time).sort((a, b) => a - b);
  return seconds.length ? [...new Set([seconds[0], seconds.at(-1)])].map(duration).join(" to ") : "";
}

// The log, and the run within it where it has several.
function whereIn(column, run, line, source = column.source) {
  const numbered = run && noun !== "run" && (column.runs > column.logs || run > 1);
  const log = !run && column.logs > 1 ? counted(column.logs, "log") : place(source, line);
  const stored = column.logs === 1 && column.file !== column.source && `stored in ${column.file}`;
  return dotted(log, numbered && `run ${run} of that log`, stored, moment(column.started));
}

function failureLines({ result, column, message, retries, run, line, source }, named) {
  const text = message === null ? "The message was not kept: the history has too many different ones."
    : message || "no reason in the log";
  const facts = dotted(named && `${columnName(column)}: ${wordOf(result)}`,
                       whereIn(columns[column], run, line, source), retries && `${retries + 1} tries`);
  return [element("p", "muted", facts), element("pre", "", text)];
}

function columnRemark(index) {
  const { ending, note, run, line } = columns[index];
  return remark(ENDINGS[ending].tone, `${columnName(index)}: ${ending}`, whereIn(columns[index], run, line), note);
}

// For the top row: the first few of the tests that failed, and the way to all of them.
function failingTests(range) {
  const most = 5;
  const failing = byTrend(tests.filter((test) => failsIn(test, range)));
  const toTest = (test) => button("link", `to:${test.key}`, () => goTo(cellOf(test, columnIn(test, range))),
                                  testId(test.id), test.env && ` in ${cut(test.env, 60)}`);
  const only = () =>
    goTo({ q: null, show: null, env: null, failed: [columns[range.first].key, columns[range.end - 1].key] });
  const label = failing.length > 1 ? `Show only these ${number(failing.length)} tests` : "Show only this test";
  return failing.length ? [...failing.slice(0, most).map(toTest), button("link", "only", only, label)] : [];
}

function cellContent(row, range) {
  const most = 3;
  const several = range.end - range.first > 1;
  const failures = row === wholeRow ? [] : failuresOf(row, range, most).slice(-most);
  const ended = columns.slice(range.first, range.end).flatMap((one, at) => (one.ending ? [range.first + at] : []));
  const saysWhere = several || failures.length || ended.length;
  return [wholeId(row.id), !saysWhere && element("p", "muted", whereIn(columns[range.first])),
          ...failures.flatMap((failure) => failureLines(failure, several)), ...ended.slice(-most).map(columnRemark),
          !several && propertyList(columns[range.first].properties), ...(row === wholeRow ? failingTests(range) : [])];
}

// The column that a range stands for when it is chosen: that of its last failure, if it has one.
const columnIn = (row, range) => failuresOf(row, range).at(-1)?.column ?? range.first;

function zoomTo(column) {
  const span = Math.max(Math.floor(scale.width / NARROWEST_BAR / 2), 3 * scale.perBar);
  const first = clamp(column - (span >> 1), 0, columns.length - span);
  goTo({ from: columns[first].key, to: columns[Math.min(first + span, columns.length) - 1].key });
}

function stepButton(strip, key, label, sign, bar) {
  const node = button("", key, () => choose(strip, startOf(bar)), sign);
  node.setAttribute("aria-label", label);
  node.disabled = bar < 0 || bar >= scale.bars;
  return node;
}

function showChosen() {
  for (const node of document.querySelectorAll("#cell, #cursor")) node.remove();
  const { strip, column } = chosen();
  if (!strip) return;
  const close = button("", "close", closeCell, "Close");
  const showPanel = (heading, controls, content) => strip.closest(".row").append(Object.assign(
    element("div", "", element("div", "headline", heading, element("span", "steps", ...controls)), ...content),
    { id: "cell" }));
  if (column === undefined) {
    const where = columnsByKey.has(view.get("at")) ? "the range in view" : "this history";
    showPanel(element("b", "", `${cut(view.get("at") ?? `That ${noun}`, 200)} is not in ${where}`), [close], []);
    return;
  }
  const bar = barOf(column);
  const heading = describe(strip.row, rangeOf(bar));
  const time = element("span", "time", timeText(strip.row, rangeOf(bar)));
  showPanel(element("span", "", element("b", "", heading), " ", time),
            [linkButton(), scale.perBar > 1 && button("", "zoom", () => zoomTo(column), "Zoom in"),
             stepButton(strip, "older", "Older", "\u2039", bar - 1),
             stepButton(strip, "newer", "Newer", "\u203a", bar + 1), close],
            cellContent(strip.row, rangeOf(bar)));
  strip.append(Object.assign(atBar(element("i"), bar), { id: "cursor" }));
  strip.setAttribute("aria-valuenow", column + 1);
  strip.setAttribute("aria-valuetext", heading);
}
