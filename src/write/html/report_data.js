// The data that html.c writes, and the part of it that the view selects.

const STATUSES = ["passed", "failed", "error", "skipped", "xfailed", "xpassed"]; // as enum tg_status
const NO_OUTCOME = {};

// A row of the list: one test, or `count` unnamed tests that share a status and a file.
function newTest(run, id, status, count) {
  return { run, id, status: STATUSES[status], count, index: -1, unnamed: false, seconds: null, line: 0, classname: "",
           outcome: NO_OUTCOME, failure: null, skip: null, first: null, results: null, haystack: null, key: null };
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
const logs = [...runsByLog.keys(), ...data.emptyLogs.map((log) => log.source)];
const folder = logs.length > 1 ? commonFolder(logs) : "";
const size = (some) => sum(some, (test) => test.count);
const hasBadStatus = (test) => test.status === "failed" || test.status === "error";
const classOf = (test) => test.classname || test.id;

// As much as tells a run from the others: "2.log", "py311", "run 7 (nn.test_conv)".
const runName = (run) => `run ${run.number} (${run.name ?? run.runner})`;
const logName = (run) => logs.length > 1 && run.source.slice(folder.length);
for (const run of data.runs) {
  const numbered = runsByPlace.get(placeOf(run)).length > 1 || (logs.length === 1 && !run.env);
  run.title = dotted(logName(run), run.env, numbered && runName(run));
}

const envVerdicts = new Map(data.envVerdicts);

// The properties that every run has tell of the whole report.
const hasProperty = (run, [key, value]) => run.properties?.some((other) => other[0] === key && other[1] === value);
const sharedProperties = ((data.runs[0] ?? data.emptyLogs[0])?.properties ?? [])
  .filter((one) => data.runs.every((run) => hasProperty(run, one)));
const ownProperties = (run) => run.properties?.filter((one) => !hasProperty({ properties: sharedProperties }, one));

// What the orchestrator said of each env that printed no run.
const envsWithoutRuns = new Map(data.envResults.filter(([env]) => !runsByEnv.has(env)));

// A short name for a text, for use in a URL: two 32-bit multiplicative hashes.
function digest(text) {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    high = Math.imul(high ^ text.charCodeAt(at), 0x01000193);
    low = Math.imul(low ^ text.charCodeAt(at), 0x85ebca6b) ^ (low >>> 15);
  }
  return (high >>> 0).toString(36) + (low >>> 0).toString(36);
}

const testKey = (test) =>
  (test.key ??= digest([test.run.title, test.classname, test.id, test.unnamed && test.status].join("\n")));

// The tests that were running when their run died, which its note names.
const deaths = new Set(tests.filter((test) => {
  if (!test.failure || test.run.state !== "incomplete") return false;
  return `${test.run.note} `.replaceAll("; ", " ").includes(` ${test.id} `);
}));

// For a test that failed somewhere, one of its results stands for all, whatever their ids.
const firstFailure = (test) => test.first ?? test;
const resultsOf = (test) => firstFailure(test).results ?? [test];

// Selecting

// These cut across the statuses, so they have no tiles: the tiles add up to the total.
const TRAITS = {
  flaky: (test) => test.outcome.flaky,
  known: (test) => test.outcome.known,
  ignored: (test) => test.run.ignored && hasBadStatus(test),
  unnamed: (test) => test.unnamed,
};

// What a click on a bar or a run narrows the view to, and a test's value for it.
const SCOPES = {
  run: (test) => test.run.title,
  class: classOf,
  skip: (test) => test.skip?.reason,
  test: (test) => test.id,
};

// Every name and text that the page shows for the test.
function haystackOf({ id, classname, run, outcome }) {
  const attempts = [outcome, ...(outcome.retries ?? [])];
  const texts = attempts.flatMap((one) => [one.reason, one.place, one.details, one.output, one.properties]);
  return [id, classname, run.name, run.env, logName(run) || "", outcome.description, ...texts].join("\n").toLowerCase();
}

// `shown` is what the view selects. A filter's own counts leave that filter out, so that each says what choosing it
// would show: `ofAnyStatus` and `ofAnyEnv`.
function selectTests() {
  const words = searchWords();
  const scopes = Object.keys(SCOPES).filter((name) => view.has(name)).map((name) => [SCOPES[name], view.get(name)]);
  const [statuses, envs] = [view.getAll("status"), view.getAll("env")];
  const traits = Object.keys(TRAITS).filter((name) => statuses.includes(name)).map((name) => TRAITS[name]);
  const narrowed = (some, applies, accepts) => (applies ? some.filter(accepts) : some);
  const hasStatus = (test) => statuses.includes(test.status) || traits.some((has) => has(test));
  const hasEnv = (test) => envs.includes(test.run.env);

  const found = narrowed(tests, words.length || scopes.length, (test) =>
    scopes.every(([of, value]) => of(test) === value) &&
    (!words.length || hasWords(test.haystack ??= haystackOf(test), words)));
  const ofAnyStatus = narrowed(found, envs.length, hasEnv);
  return {
    ofAnyStatus,
    ofAnyEnv: narrowed(found, statuses.length, hasStatus),
    shown: narrowed(ofAnyStatus, statuses.length, hasStatus),
    isOnlyByEnv: envs.length > 0 && words.length + scopes.length + statuses.length === 0,
    isFiltered: words.length + scopes.length + statuses.length + envs.length > 0,
  };
}

// How many have each status and each trait, and how many are `red`.
function countTests(some) {
  const counts = Object.fromEntries([...STATUSES, ...Object.keys(TRAITS), "red"].map((name) => [name, 0]));
  for (const test of some) {
    counts[test.status] += test.count;
    if (TRAITS.ignored(test)) counts.ignored += test.count;
    else if (test.failure || (test.unnamed && hasBadStatus(test))) counts.red += test.count;
    if (test.outcome.flaky) counts.flaky++;
    if (test.outcome.known) counts.known++;
    if (test.unnamed) counts.unnamed += test.count;
  }
  return counts;
}
