// The data that grid.c writes, and a test's figures over a range of columns, by the rules of analysis/ranking.c.

const { columns, messages, noun } = data;

// By grid.c's letters. Where results share a bar, the one of highest rank shows. Height repeats what colour says.
const RESULTS = {
  s: { rank: 1, status: "skipped", tone: "skipped", height: 0.2 },
  x: { rank: 2, status: "xfailed", tone: "xfailed", height: 0.2 },
  u: { rank: 3, status: "xpassed", tone: "xpassed", height: 0.4, passes: true },
  p: { rank: 4, status: "passed", tone: "passed", height: 0.4, passes: true },
  r: { rank: 5, status: "passed", word: "passed on a retry", tone: "flaky", height: 0.7, passes: true, flaky: true },
  U: { rank: 6, status: "xpassed", word: "xpassed, which fails the run", tone: "failed", height: 1, red: true },
  e: { rank: 7, status: "error", tone: "error", height: 1, red: true },
  f: { rank: 8, status: "failed", tone: "failed", height: 1, red: true },
};

const idOf = idReader();
const tests = data.tests.map((row, index) => ({
  key: index, id: idOf(row), results: row[2], times: row[3] ?? "", median: row[4] ?? null, p95: row[5] ?? null,
  env: row[6] ?? null, latestMessage: row[7] ?? null, figures: null, haystack: null,
}));

// For each column, how many earlier ones have unnamed tests.
const unnamedBefore = [0];
for (const column of columns) unnamedBefore.push(unnamedBefore.at(-1) + (column.unnamed ? 1 : 0));

// Calls visit(value, first, end) for each stretch of `text` that has a value, as far as it lies in the range.
function eachStretch(text, { first, end }, visit) {
  let at = 0;
  for (const stretch of text.split(",")) {
    const star = stretch.indexOf("*");
    const from = Math.max(at, first);
    at += star < 0 ? 1 : Number(stretch.slice(star + 1));
    if (from >= end) return;
    if (at > from && star !== 0 && stretch) visit(star < 0 ? stretch : stretch.slice(0, star), from, Math.min(at, end));
  }
}

// The attempts that failed in the range, oldest first; of a stretch of like ones, its last `most`.
function failuresOf(test, range, most = 1) {
  const failures = [];
  eachStretch(test.results, range, (value, first, end) => {
    const [letter, retries, message, run, line] = value.split(":");
    for (let column = Math.max(first, end - most); line !== undefined && column < end; column++) {
      failures.push({ result: RESULTS[letter], column, message: message ? messages[message] : null,
                      retries: Number(retries), run: Number(run), line: Number(line) });
    }
  });
  const last = failures.at(-1);
  if (last?.message === null && !failuresAfter(test, last.column)) last.message = test.latestMessage;
  return failures;
}

function failuresAfter(test, column) {
  let found = false;
  eachStretch(test.results, { first: column + 1, end: columns.length }, (value) => {
    found ||= Boolean(RESULTS[value[0]].red || RESULTS[value[0]].flaky);
  });
  return found;
}

function figuresOf(results, range, lastFinished) {
  const figures = { runs: 0, failures: 0, flips: 0, retries: 0, last: null, since: -1, until: -1, failing: false,
                    flaky: false, fixed: false, outdated: false };
  let retried = false;
  eachStretch(results, range, (value, first, end) => {
    const result = RESULTS[value[0]];
    const red = result.red === true;
    figures.runs += end - first;
    figures.last = result;
    if (value.length > 1) figures.retries += (end - first) * parseInt(value.slice(2), 10);
    if (red) figures.failures += end - first;
    if (result.flaky) retried = true;
    if (!red && !result.passes) return;
    const flipped = figures.until >= 0 && red !== figures.failing;
    const brokenOff = red && unnamedBefore[first] > unnamedBefore[figures.until + 1];
    if (flipped) figures.flips++;
    if (figures.until < 0 || flipped || brokenOff) figures.since = first;
    figures.until = end - 1;
    figures.failing = red;
  });
  figures.flaky = retried || figures.flips > 1;
  const failedInOneStretch = figures.flips === 2 && figures.failures > 1 && !retried;
  figures.fixed = !figures.failing && figures.failures > 0 && (!figures.flaky || failedInOneStretch);
  figures.outdated = figures.until < lastFinished;
  return figures;
}

// Gives every test its figures. Most tests have the same results as many others.
let figuredRange = "";
function workOutFigures(range) {
  if (figuredRange === `${range.first} ${range.end}`) return;
  figuredRange = `${range.first} ${range.end}`;
  const lastFinished = columns.findLastIndex((column, index) => index < range.end && !column.ending);
  const known = new Map();
  for (const test of tests) {
    test.figures = known.get(test.results);
    if (!test.figures) known.set(test.results, test.figures = figuresOf(test.results, range, lastFinished));
  }
}

// As history_phrases.c words it.
function trendOf({ failures, flaky, fixed, failing, outdated, since, until }) {
  if (fixed) return `${flaky ? "flaky, or " : ""}fixed in ${noun} ${since + 1}`;
  if (flaky && !(failing && since < until)) return "flaky";
  if (!failures) return "";
  const streak = !outdated ? `broken since ${noun} ${since + 1}`
    : since === until ? `last failed in ${noun} ${since + 1}` : `failed in ${noun}s ${since + 1} to ${until + 1}`;
  return flaky ? `flaky, ${streak}` : streak;
}

// The median and the 95th percentile. The page holds each duration to a hundredth of a second.
function durationsOf(test, range) {
  if (range.end - range.first === columns.length) return [test.median, test.p95];
  const seconds = [];
  eachStretch(test.times, range, (value, first, end) => {
    for (let column = first; column < end; column++) seconds.push(value / 100);
  });
  const count = seconds.sort((a, b) => a - b).length;
  if (!count) return [null, null];
  return [(seconds[(count - 1) >> 1] + seconds[count >> 1]) / 2, seconds[count - Math.floor(count / 20) - 1]];
}
