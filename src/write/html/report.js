// The sections of the report. The verdict and the remarks tell of the whole report; all else follows the view.

const NO_FILTERS = Object.fromEntries(["q", "status", "env", ...Object.keys(SCOPES)].map((name) => [name, null]));
const wholeCounts = countTests(tests);
const wholeSize = size(tests);
const runsWithTests = new Set(tests.map((test) => test.run));
const slowerFirst = (a, b) => (b.seconds ?? -1) - (a.seconds ?? -1);

function narrowTo(changes) {
  changeView(changes);
  byId("tests").scrollIntoView();
  byId("list").querySelector("summary")?.focus({ preventScroll: true });
}

// The header

function showVerdict() {
  const origin = logs.length > 1 ? counted(logs.length, "log") + (folder && ` in ${folder}`)
    : data.runs.every(isInLog) && logs[0];
  const seconds = sum(data.runs, (run) => run.seconds);
  const worst = ["incomplete", "mismatch", "unverified", "verified"].find((state) =>
    data.runs.some((run) => run.state === state));
  document.title = [data.verdict, origin].filter(Boolean).join(": ");
  document.querySelector("header").classList.add(data.verdict.toLowerCase());
  fill("verdict", data.verdict);
  // A remark below may say the same, and where.
  const isSaid = [...data.runs, ...data.emptyLogs].some(({ remark: text }) =>
    text && data.reason?.includes(text.slice(0, 40)));
  fill("reason", !isSaid && data.reason);
  fill("properties", propertyList(sharedProperties));
  fill("origin", cut(dotted(origin, moment(data.runs.find((run) => run.started)?.started),
                            seconds > 0 && duration(seconds), data.selection && "selected tests only"), 600));
  fill("states", data.states);
  byId("states").classList.add(worst ?? "unverified");
}

function showRemarks() {
  const isRed = (run) => run.label === "failed" || run.label === "incomplete";
  const remarked = data.runs.filter((run) => run.remark);
  const runs = [...remarked.filter(isRed), ...remarked.filter((run) => !isRed(run))];
  showPaged(byId("remarks"), "remarks", runs, 3, (run, index) => runRemark(run, "n", index === 0),
            { isChosen: openedAmong("n", (run) => runKey("n", run)) });
  const [failed, others] = [true, false].map((fails) => data.emptyLogs.filter((log) => "failure" in log === fails));
  byId("remarks").append(showPaged(element("div"), "logs", failed, 3, emptyLogRemark,
                                   { isChosen: openedAmong("l", (log) => `l${digest(log.source)}`) }));
  if (others.length && logs.length > 1) {
    byId("remarks").append(remark("skipped", "no test run", `in ${counted(others.length, "log")}`,
                                  listed(others.map(({ source }) => source.slice(folder.length)), 5)));
  }
}

// Why a run has no tests, or null if it has some.
function whyNoTests(run) {
  if (runsWithTests.has(run)) return null;
  if (run.remark) return run.remark;
  if (run.retried) return "its tests were run again, and stand under the later run";
  if (data.selection) return "none of its tests is selected";
  return `${run.runner} ran no tests${run.declared ? ` (${run.declared})` : ""}`;
}

// A report without tests says why. What failed in a run or a log is among the remarks already.
function showEmptiness() {
  if (tests.length) return;
  const reasons = new Set(data.runs.filter((run) => !run.remark).map((run) => dotted(run.env, whyNoTests(run))));
  const noRun = `No test run was found in ${logs.length === 1 ? logs[0] : "the input"}. ` +
                "testglean reads what unittest and pytest print, so check that the log is of the step that runs them.";
  const text = data.selection ? "The options that made this report select no test."
    : data.runs.length ? listed([...reasons], 5) : noRun;
  fill("emptiness", brief("p", "note", text));
}

function showTotals(some) {
  const counts = some === tests ? wholeCounts : countTests(some);
  const total = sum(STATUSES, (status) => counts[status]);
  const occurs = (name) => wholeCounts[name] || viewHas("status", name);
  fill("totals", totalTile("status", total, wholeSize),
       ...LISTED.filter(occurs).map((status) =>
         tile(status, "status", status, counts[status], statusLabel(status, counts[status]))));
  fill("share", ...LISTED.filter((status) => counts[status]).map((status) => {
    const part = element("div", status);
    part.style.flexGrow = counts[status];
    return part;
  }));
  const traits = Object.keys(TRAITS).filter(occurs).map((name) =>
    toggle(`chip ${name}`, "status", name, element("b", "", number(counts[name])), ` ${name}`));
  fill("traits", traits.length && "Among them", ...traits);
}

function showEnvs(some) {
  const envs = [...runsByEnv.keys(), ...envsWithoutRuns.keys()];
  if (!envs.length) return;
  const testsByEnv = groupBy(some, (test) => test.run.env);
  showPaged(byId("envs"), "envs", envs, 12, (env) => {
    const chip = (tone, figure) => toggle(`chip ${tone}`, "env", env, element("b", "", cut(env, 60)), ` ${figure}`);
    const runs = runsByEnv.get(env);
    if (!runs) return chip(envsWithoutRuns.get(env), dotted(envsWithoutRuns.get(env), "no tests shown"));
    const ofEnv = testsByEnv.get(env) ?? [];
    const verdict = envVerdicts.get(env);
    const word = verdict === "passed" && runs.some((run) => run.ignored) ? "ignored" : verdict;
    const { red } = countTests(ofEnv);
    const figure = red && word === "failed" ? `${number(red)} of ${number(size(ofEnv))} failing`
      : dotted(word, runs.every(whyNoTests) ? "no tests" : ofEnv.length && counted(size(ofEnv), "test"));
    return chip(word, figure);
  }, { isChosen: (env) => viewHas("env", env) });
  byId("envs").prepend("Environments");
}

function showFilters({ shown, isFiltered }) {
  const remove = (changes) => () => {
    changeView(changes);
    byId("search").focus();
  };
  const scopes = Object.keys(SCOPES).filter((name) => view.has(name)).map((name) =>
    button("chip scope", name, remove({ [name]: null }), `${cutMiddle(view.get(name), 60)} \u00d7`));
  fill("scopes", ...scopes, isFiltered && button("link", "clear", remove(NO_FILTERS), "Clear filters"));
  fill("matches", `${number(size(shown))} of ${number(wholeSize)}`);
  byId("wrap").setAttribute("aria-pressed", view.get("wrap") !== "no");
  document.body.classList.toggle("unwrapped", view.get("wrap") === "no");
}

// Failures, runs and tests

// What a run died of comes first, and then the commonest.
function showCauses(id, letter, failures, firstIsOpen) {
  const fatal = new Set([...deaths].map((test) => test.failure));
  const causes = [...groupBy(failures, (test) => test.failure)]
    .sort(([a, ofA], [b, ofB]) => fatal.has(b) - fatal.has(a) || ofB.length - ofA.length || a.index - b.index);
  const hasOpenRow = openedAmong(letter, (cause) => causeKey(letter, cause));
  const isOpenTest = openedAmong("f", failureKey);
  const isChosen = ([cause, some]) => hasOpenRow?.(cause) || (isOpenTest && some.some(isOpenTest));
  const distinct = new Set(failures.map(firstFailure)).size;
  const repeats = distinct < failures.length ? `${counted(failures.length, "failure")} of ` : "";
  byId(id).hidden = !failures.length;
  fill(`${id}-count`, `${repeats}${counted(distinct, "test")}, ${counted(causes.length, "cause")}`);
  showPaged(byId(`${id}-list`), id, causes, 15, (cause, index) => causeRow(cause, letter, firstIsOpen && index === 0),
            { isChosen });
}

function showRuns({ shown, isFiltered, isOnlyByEnv }) {
  const several = data.runs.length + data.emptyLogs.length > 1;
  const testsByRun = several ? groupBy(shown, (test) => test.run) : new Map();
  const isSelected = (run) => (isOnlyByEnv ? viewHas("env", run.env) : testsByRun.has(run));
  let rows = isFiltered ? data.runs.filter(isSelected) : [...data.runs, ...data.emptyLogs];
  const isFine = (row) => row.verdict === "passed" && !row.failed && !row.remark;
  const pageSize = rows.every(isFine) ? 5 : 10;
  if (rows.length > pageSize) rows = [...rows.filter((row) => !isFine(row)), ...rows.filter(isFine)];
  // Whoever searches wants the tests first.
  byId("tests")[isFiltered ? "after" : "before"](byId("runs"));
  byId("runs").hidden = !several || !rows.length;
  showPaged(byId("run-list"), "runs", several ? rows : [], pageSize, (row) =>
    (row.state ? runRow(row, testsByRun.get(row) ?? [], isFiltered) : emptyLogRow(row)),
            { isChosen: openedAmong("r", (row) => row.state && runKey("r", row)) });
}

const WITHOUT_A_RUN = {
  passed: "passed, and the log shows no test run for it. It runs no tests, or its output was hidden, as by tox -p.",
  skipped: "was skipped, so it ran no tests.",
  ignored: "failed, which its configuration allows, and the log shows no test run for it.",
};

// Why a chosen env has no tests, or null if it has some.
function whyEnvIsEmpty(env) {
  if (envsWithoutRuns.has(env)) return `${env} ${WITHOUT_A_RUN[envsWithoutRuns.get(env)]}`;
  const reasons = runsByEnv.get(env)?.map(whyNoTests);
  return reasons?.every(Boolean) ? `${env}: ${listed([...new Set(reasons)], 3)}` : null;
}

function showTests(shown) {
  const ordered = byId("order").value === "slowest" ? [...shown].sort(slowerFirst) : shown;
  showTestRows(byId("list"), "tests", ordered, 25, "t");
  const reasons = view.getAll("env").map(whyEnvIsEmpty).filter(Boolean);
  if (!shown.length && !reasons.length) reasons.push("No test matches.");
  byId("list").prepend(...reasons.map((reason) => element("p", "muted", cut(reason, 600))));
  byId("tests").hidden = !tests.length && !view.has("env");
}

// Charts. Each item has a label, a size, a figure, and the change of view that shows its tests. The largest is first.

function showBars(id, items, describe) {
  const largest = items.length && describe(items[0]).size;
  showPaged(byId(id), id, items, 8, (item, index) => {
    const { label, size: length, figure, changes } = describe(item);
    const stripe = element("i");
    stripe.style.width = `${(100 * length) / largest}%`;
    const bar = button("bar", id + index, () => narrowTo(changes),
                       element("span", "", ...breakable(cutMiddle(label, 90))),
                       element("span", "number muted", figure), stripe);
    bar.title = cut(label, 600);
    return bar;
  });
}

function timeGroups(shown, scope) {
  const timed = shown.filter((test) => test.seconds > 0);
  if (scope === "test") return timed.map((test) => ({ value: test.id, seconds: test.seconds }));
  // A run's declared time holds only while all its tests are shown.
  if (scope === "run" && shown === tests) return data.runs.map((run) => ({ value: run.title, seconds: run.seconds }));
  return [...groupBy(timed, SCOPES[scope])].map(([value, some]) =>
    ({ value, seconds: sum(some, (test) => test.seconds) }));
}

function showTime(shown) {
  const scope = byId("time-by").value;
  const groups = scope ? timeGroups(shown, scope).filter((group) => group.seconds > 0).sort(slowerFirst) : [];
  const total = sum(groups, (group) => group.seconds);
  byId("time").hidden = !groups.length;
  fill("time-total", duration(total));
  showBars("time-bars", groups, ({ value, seconds }) => ({
    label: value,
    size: seconds,
    figure: dotted(duration(seconds), `${Math.round((100 * seconds) / total)}%`),
    changes: { [scope]: value, order: "slowest" },
  }));
}

function offerTimeGroups() {
  const hasTests = tests.some((test) => test.seconds > 0);
  const hasRuns = data.runs.filter((run) => run.seconds > 0).length > 1;
  for (const option of [...byId("time-by").options])
    if (!(option.value === "run" ? hasRuns : hasTests)) option.remove();
}

function showSkips(shown) {
  const reasons = [...groupBy(shown.filter((test) => test.skip), (test) => test.skip)]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || a.index - b.index);
  byId("skips").hidden = !reasons.length;
  fill("skip-count", counted(reasons.length, "reason"));
  showBars("skip-bars", reasons, ([cause, some]) =>
    ({ label: cause.reason, size: some.length, figure: number(some.length), changes: { skip: cause.reason } }));
}

function drawReport() {
  const selection = selectTests();
  const failures = selection.shown.filter((test) => test.failure);
  showRemarks();
  showTotals(selection.ofAnyStatus);
  showEnvs(selection.ofAnyEnv);
  showFilters(selection);
  showCauses("failures", "c", failures.filter((test) => !test.outcome.known), true);
  showCauses("known", "k", failures.filter((test) => test.outcome.known), false);
  showRuns(selection);
  showTests(selection.shown);
  showTime(selection.shown);
  showSkips(selection.shown);
  byId("charts").hidden = byId("time").hidden && byId("skips").hidden;
}

showVerdict();
showEmptiness();
offerTimeGroups();
for (const id of ["share", "totals", "toolbar"]) byId(id).hidden = !tests.length;
byId("wrap").addEventListener("click", () => {
  remember({ wrap: view.get("wrap") === "no" ? null : "no" });
  redraw();
});
start(drawReport, () => {
  const heading = view.getAll("open").map(byKey).findLast(Boolean);
  if (heading) reveal(heading.parentElement);
});
