// The data that grid.c writes, and a test's figures over a range of columns. Flips and trends are not worked out
// here: they come with the data, and tell of the whole history.

const { columns, messages, noun } = data;
const WHOLE_RANGE = { first: 0, end: columns.length };

// By grid.c's letters. Where results share a bar, the one of highest rank shows. Height repeats what colour says.
const RESULTS = {
  s: { rank: 1, status: "skipped", tone: "skipped", height: 0.2 },
  x: { rank: 2, status: "xfailed", tone: "xfailed", height: 0.2 },
  u: { rank: 3, status: "xpassed", tone: "xpassed", height: 0.4 },
  p: { rank: 4, status: "passed", tone: "passed", height: 0.4 },
  r: { rank: 5, status: "passed", word: "passed on a retry", tone: "flaky", height: 0.7, flaky: true },
  i: { rank: 6, status: "ignored", word: "failed, which was ignored", tone: "xfailed", height: 0.7 },
  U: { rank: 7, status: "xpassed", word: "xpassed, which fails the run", tone: "failed", height: 1, red: true },
  e: { rank: 8, status: "error", tone: "error", height: 1, red: true },
  f: { rank: 9, status: "failed", tone: "failed", height: 1, red: true },
};

const idOf = idReader();
const tests = data.tests.map((row, index) => ({
  key: index, id: idOf(row), results: row[2], times: row[3] ?? "", median: row[4] ?? null, p95: row[5] ?? null,
  flips: 0, env: null, classname: null, latestMessage: null, figures: null, haystack: null, ...row[6],
}));
const hasDurations = tests.some((test) => test.p95 > 0);

// Each column gets the name that links use, which stays the same when columns come and go around it.
const columnsByKey = new Map();
const keyCounts = new Map();
for (const [index, column] of columns.entries()) {
  const name = column.build ?? [column.commit ?? column.file, column.started].filter(Boolean).join(" ");
  keyCounts.set(name, (keyCounts.get(name) ?? 0) + 1);
  column.key = keyCounts.get(name) > 1 ? `${name} (${keyCounts.get(name)})` : name;
  columnsByKey.set(column.key, index);
}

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
    const [letter, retries, message, run, line, log] = value.split(":");
    for (let column = Math.max(first, end - most); line !== undefined && column < end; column++) {
      failures.push({ result: RESULTS[letter], column, message: message ? messages[message] : null,
                      retries: Number(retries), run: Number(run), line: Number(line), source: data.logs[log] });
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

// `last` is the last result in the range.
function figuresOf(results, range) {
  const figures = { runs: 0, failures: 0, retries: 0, last: null };
  eachStretch(results, range, (value, first, end) => {
    const result = RESULTS[value[0]];
    figures.runs += end - first;
    figures.last = result;
    if (value.length > 1) figures.retries += (end - first) * parseInt(value.slice(2), 10);
    if (result.red) figures.failures += end - first;
  });
  return figures;
}

// Gives every test its figures. Most tests have the same results as many others.
let figuredRange = "";
function workOutFigures(range) {
  if (figuredRange === `${range.first} ${range.end}`) return;
  figuredRange = `${range.first} ${range.end}`;
  const known = new Map();
  for (const test of tests) {
    test.figures = known.get(test.results);
    if (!test.figures) known.set(test.results, test.figures = figuresOf(test.results, range));
  }
}

const failsIn = (test, range) => test.results.includes(":") && figuresOf(test.results, range).failures > 0;

// The test's times in the range, as [column, seconds]. The page holds each to a hundredth of a second.
function timesOf(test, range) {
  const times = [];
  eachStretch(test.times ?? "", range, (value, first, end) => {
    for (let column = first; column < end; column++) times.push([column, value / 100]);
  });
  return times;
}

function durationsOf(test, range) {
  if (range.end - range.first === columns.length) return { median: test.median, p95: test.p95 };
  const seconds = timesOf(test, range).map(([, time]) => time).sort((a, b) => a - b);
  const count = seconds.length;
  if (!count) return { median: null, p95: null };
  return { median: (seconds[(count - 1) >> 1] + seconds[count >> 1]) / 2,
           p95: seconds[count - Math.floor(count / 20) - 1] };
}
