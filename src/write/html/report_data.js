// The data that html.c writes, and the part of it that the view selects.

const STATUSES = ["passed", "failed", "error", "skipped", "xfailed", "xpassed"]; // as enum tg_status
const NO_OUTCOME = {};

// A row of the list: one test, or `count` unnamed tests that share a status and a file.
function newTest(run, id, status, count) {
  return { run, id, status: STATUSES[status], count, index: -1, unnamed: false, seconds: null, line: 0, classname: "",
           outcome: NO_OUTCOME, failure: null, skip: null, first: null, results: null, haystack: null };
}

// Causes name tests by their index, so the unnamed come last.
function unpackTests() {
  const all = [];
  for (const [index, run] of data.runs.entries()) {
    run.index = index;
    const idOf = idReader();
    let classname = "";
    for (const row of run.tests) {
      const test = newTest(run, idOf(row), row[2], 1);
      test.seconds = row[3];
      test.line = row[4];
      test.classname = classname = row[5] === 0 ? classname : row[5];
      test.outcome = row[6] ?? NO_OUTCOME;
      test.index = all.push(test) - 1;
    }
    run.tests = null;
  }
  for (const run of data.runs) {
    for (const [file, status, count] of run.unnamed) {
      const test = Object.assign(newTest(run, file ?? "", status, count), { unnamed: true, line: run.line });
      test.index = all.push(test) - 1;
    }
  }
  for (const [causes, member] of [[data.failures, "failure"], [data.skips, "skip"]]) {
    for (const [index, cause] of causes.entries()) {
      cause.index = index;
      for (const order of cause.tests) all[order][member] = cause;
    }
  }
  for (let at = 0; at < data.recurrences.length; at += 2) {
    const [test, first] = [all[data.recurrences[at]], all[data.recurrences[at + 1]]];
    test.first = first;
    (first.results ??= [first]).push(test);
  }
  return all;
}

const tests = unpackTests();
const runsByLog = groupBy(data.runs, (run) => run.source);
const placeOf = (run) => `${run.source}\0${run.env ?? ""}`;
const runsByPlace = groupBy(data.runs, placeOf);
const runsByEnv = groupBy(data.runs.filter((run) => run.env), (run) => run.env);
const logs = [...runsByLog.keys(), ...data.emptyLogs];
const folder = logs.length > 1 ? commonFolder(logs) : "";
const size = (some) => sum(some, (test) => test.count);
const classOf = (test) => test.classname || test.id;

// As much as tells a run from the others: "2.log", "py311", "run 7 (nn.test_conv)".
function runTitle(run) {
  const numbered = runsByPlace.get(placeOf(run)).length > 1 || (logs.length === 1 && !run.env);
  return dotted(logs.length > 1 && run.source.slice(folder.length), run.env,
                numbered && `run ${run.number} (${run.name})`);
}

// For a test that failed somewhere, one of its results stands for all, whatever their ids.
const firstFailure = (test) => test.first ?? test;
const resultsOf = (test) => firstFailure(test).results ?? [test];

// Selecting

// These cut across the statuses, so they have no tiles: the tiles add up to the total.
const TRAITS = {
  flaky: (test) => test.outcome.flaky,
  known: (test) => test.outcome.known,
  unnamed: (test) => test.unnamed,
};

// What a click on a bar or a run narrows the view to: how to find its value in a test, and what to call a value.
const SCOPES = {
  run: { of: (test) => test.run.index, label: (value) => data.runs[value] && runTitle(data.runs[value]) },
  class: { of: classOf, label: (value) => value },
  skip: { of: (test) => test.skip?.index, label: (value) => data.skips[value]?.reason },
  test: { of: (test) => test.index, label: (value) => tests[value]?.id },
};

function haystackOf({ id, outcome }) {
  if (outcome === NO_OUTCOME) return id.toLowerCase();
  const texts = [outcome, ...(outcome.retries ?? [])].flatMap((one) => [one.reason, one.details, one.output]);
  return [id, outcome.description, ...texts].join("\n").toLowerCase();
}

// `shown` is what the view selects. A filter's own counts leave that filter out, so that each says what choosing it
// would show: `ofAnyStatus` and `ofAnyEnv`.
function selectTests() {
  const words = searchWords();
  const scopes = Object.keys(SCOPES).filter((name) => view.has(name)).map((name) => [SCOPES[name].of, view.get(name)]);
  const [statuses, envs] = [view.getAll("status"), view.getAll("env")];
  const traits = Object.keys(TRAITS).filter((name) => statuses.includes(name)).map((name) => TRAITS[name]);
  const narrowed = (some, applies, accepts) => (applies ? some.filter(accepts) : some);
  const hasStatus = (test) => statuses.includes(test.status) || traits.some((has) => has(test));
  const hasEnv = (test) => envs.includes(test.run.env);

  const found = narrowed(tests, words.length || scopes.length, (test) =>
    scopes.every(([of, value]) => String(of(test)) === value) &&
    (!words.length || hasWords(test.haystack ??= haystackOf(test), words)));
  const ofAnyStatus = narrowed(found, envs.length, hasEnv);
  return {
    ofAnyStatus,
    ofAnyEnv: narrowed(found, statuses.length, hasStatus),
    shown: narrowed(ofAnyStatus, statuses.length, hasStatus),
    isFiltered: words.length + scopes.length + statuses.length + envs.length > 0,
  };
}

// How many have each status and each trait, and how many are `red`.
function countTests(some) {
  const counts = Object.fromEntries([...STATUSES, ...Object.keys(TRAITS), "red"].map((name) => [name, 0]));
  for (const test of some) {
    counts[test.status] += test.count;
    if (test.failure || test.status === "failed" || test.status === "error") counts.red += test.count;
    if (test.outcome.flaky) counts.flaky++;
    if (test.outcome.known) counts.known++;
    if (test.unnamed) counts.unnamed += test.count;
  }
  return counts;
}
