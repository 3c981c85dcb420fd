// The rows of the report: tests, causes and runs. What a row holds is built when it is first opened.

const LISTED = ["failed", "error", "xpassed", "passed", "skipped", "xfailed"];
const statusLabel = (status, count) => (status === "error" && count !== 1 ? "errors" : status);
const lines = (...children) => element("span", "lines", ...children);

// A long traceback opens where it says what went wrong.
function scrollToError(block) {
  const mark = block.querySelector("mark");
  if (mark) block.scrollTop = mark.offsetTop - block.clientHeight * 0.7;
}

// The view lists the rows that the reader opened, and those that were open at first and have been closed.
function unfolding(className, key, heading, makeContent, openAtFirst = false) {
  const isOpen = () => viewHas("open", key) || (openAtFirst && !viewHas("closed", key));
  const without = (name) => view.getAll(name).filter((other) => other !== key);
  const summary = element("summary", "", ...heading);
  summary.dataset.key = key;
  const node = element("details", className, summary);
  const addContent = () => node.children.length === 1 && node.append(makeContent());
  node.addEventListener("toggle", () => {
    if (!node.isConnected) return;
    if (node.open !== isOpen()) {
      remember({ open: [...without("open"), ...(node.open ? [key] : [])],
                 closed: [...without("closed"), ...(!node.open && openAtFirst ? [key] : [])] });
    }
    if (!node.open) return;
    addContent();
    node.querySelectorAll("pre").forEach(scrollToError);
  });
  if (isOpen()) {
    node.open = true;
    addContent();
  }
  return node;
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
  // A heading may have cut the reason, and a traceback need not state it.
  const stated = reason && details?.includes(reason.slice(-40));
  return [
    reason && !stated && logText(reason, false),
    details && logText(details, true),
    output && element("h3", "", "Output"),
    output && logText(output, false),
  ];
}

function testContent({ id, run, line, outcome, unnamed }) {
  const facts = dotted(outcome.place, `log ${place(run.source, line)}`, run.env,
                       runsByLog.get(run.source).length > 1 && `run ${run.number} (${run.name})`);
  const attempts = (outcome.retries ?? []).flatMap((attempt, index) =>
    [element("h3", "", `Try ${index + 1}: ${attempt.status}`), ...outcomeParts(attempt)]);
  return element("div", "outcome", brief("p", "muted", facts), id.length > 200 && logText(id, false),
                 unnamed && element("p", "", "The runner counted these, but the log does not name them."),
                 ...outcomeParts(outcome), ...attempts);
}

function statusBadge({ status, outcome, failure }) {
  if (outcome.flaky) return badge("flaky");
  if (outcome.known) return badge("known");
  return badge(failure && status === "xpassed" ? "failed" : status, status);
}

function testName({ id, unnamed, count, outcome }) {
  if (unnamed) return brief("span", "name muted", counted(count, "unnamed test") + (id && ` in ${id}`));
  const name = testId(id);
  return outcome.description ? lines(name, brief("span", "description", outcome.description)) : name;
}

// Where a test ran, if the report has more than one answer to that.
function whereBadge({ run }) {
  const where = dotted(logs.length > 1 && run.source.slice(folder.length), run.env);
  return where && badge("env", cut(where, 200));
}

function testRow(test, key) {
  const heading = [statusBadge(test), lines(testName(test), brief("span", "reason", test.outcome.reason)),
                   whereBadge(test), element("span", "number", duration(test.seconds))];
  return unfolding("test", `${key}${test.index}`, heading, () => testContent(test));
}

// Failures. `results` are those of one test that failed for one cause, in any number of runs.

// In which envs, or in how many runs, the test fails.
function spreadOf(results) {
  const all = resultsOf(results[0]);
  if (runsByEnv.size && results[0].run.env) {
    const seen = groupBy(all, (test) => test.run.env);
    const envs = [...runsByEnv].flatMap(([env, runs]) => {
      if (seen.get(env)?.some((test) => test.failure)) return [{ env, tone: "failed" }];
      if (seen.has(env)) return [{ env, tone: seen.get(env).at(-1).status }];
      const passesAreDots = runs.every((run) => run.state === "verified" && !run.hiddenFailure) &&
                            runs.some((run) => run.unnamed.length);
      return passesAreDots ? [{ env, tone: "unnamed" }] : [];
    });
    return envLine(envs);
  }
  if (data.runs.length === 1) return null;
  const where = listed([...new Set(results.map((test) => runTitle(test.run)))], 4);
  const share = all.length > 1 ? `${number(results.length)} of its ${counted(all.length, "run")}: ` : "";
  return brief("span", "envs", `in ${share}${where}`);
}

function resultsContent([first, ...others]) {
  const makeRow = (test) => unfolding("test", `e${test.index}`,
    [brief("span", "also", `Also in ${runTitle(test.run)}`)], () => testContent(test));
  return element("div", "", testContent(first),
                 others.length && showPaged(element("div", "nested"), `e${first.index}`, others, 3, makeRow));
}

function causeRow([cause, failures], key, openAtFirst) {
  const byTest = [...groupBy(failures, firstFailure).values()];
  const [first] = failures;
  const reasonOf = (test) => test.outcome.reason ?? cause.reason;
  const varies = failures.some((test) => reasonOf(test) !== reasonOf(first));
  const message = brief("code", "message", reasonOf(first));
  const variesNote = varies && element("span", "number", "messages vary");
  if (byTest.length === 1) {
    const heading = [statusBadge(first), lines(message, testName(first), spreadOf(failures)), variesNote];
    return unfolding("cause", key + cause.index, heading, () => resultsContent(failures), openAtFirst);
  }
  const makeRow = (results, index) => {
    const reason = varies && brief("span", "reason", results[0].outcome.reason);
    const heading = [statusBadge(results[0]), lines(testName(results[0]), reason, spreadOf(results))];
    return unfolding("test", `f${results[0].index}`, heading, () => resultsContent(results), index === 0);
  };
  const names = element("span", "lines closed-only",
                        testId(listed(byTest.map(([test]) => cut(test.id, 200)), 2)),
                        runsByEnv.size > 1 && causeEnvs(failures));
  const heading = [badge(first.outcome.known ? "known" : "failed", counted(byTest.length, "test")),
                   lines(message, names), variesNote];
  return unfolding("cause", key + cause.index, heading,
                   () => showPaged(element("div", "nested"), key + cause.index, byTest, 5, makeRow), openAtFirst);
}

function causeEnvs(failures) {
  const envs = [...new Set(failures.map((test) => test.run.env))].filter(Boolean);
  return envs.length && envLine(envs.map((env) => ({ env, tone: "failed" })));
}

// Runs

// What became of a run. That it is verified is another matter: a verified run may have failed.
function runOutcome(run) {
  if (run.state === "incomplete") return ["failed", "incomplete"];
  if (run.known) return ["known", "known"];
  if (run.failed) return ["failed", "failed"];
  return run.state === "verified" ? ["passed", "passed"] : [run.state, run.state];
}

function runRemark(run, key, openAtFirst) {
  const [tone, label] = run.hiddenFailure || run.state === "incomplete" ? runOutcome(run) : [run.state, run.state];
  const where = dotted(runTitle(run), place(run.source, run.line));
  const note = remark(tone, label, where, run.remark);
  const whole = { ...run.failure, reason: run.remark.length > 200 ? run.remark : null };
  if (!whole.details && !whole.output && !whole.reason) return note;
  const content = () => element("div", "outcome", ...outcomeParts(whole));
  return unfolding(`remark ${tone}`, key + run.index, [lines(...note.childNodes)], content, openAtFirst);
}

function runRow(run, some, isFiltered) {
  const time = !isFiltered && run.seconds > 0 && duration(run.seconds);
  const counts = countTests(some);
  const totals = LISTED.filter((status) => counts[status])
    .map((status) => `${number(counts[status])} ${statusLabel(status, counts[status])}`).join(", ");
  const failures = some.filter((test) => test.failure);
  const names = listed(failures.map((test) => cut(test.id.replace(/^[^[]*(::|\.)(?=\w+(\[|$))/, ""), 80)), 3);
  const heading = [
    badge(...runOutcome(run)),
    lines(element("span", "", brief("b", "name", runTitle(run)),
                  element("span", "muted", dotted(totals || "no tests", time))),
          brief("code", "reason closed-only", run.hiddenFailure ? run.remark : names)),
    runOutcome(run)[1] !== run.state && badge(`state ${run.state}`, run.state),
  ];
  const only = () => button("link", `only${run.index}`, () => narrowTo({ run: run.index }), "Show only this run");
  const content = () => element("div", "nested",
    element("p", "muted", cut(dotted(run.name, `log ${place(run.source, run.line)}`, moment(run.started)), 600), " ",
            some.length && only()),
    run.remark && runRemark(run, "q", false),
    showPaged(element("div"), `r${run.index}`, failures, 10, (test) => testRow(test, "u")));
  return unfolding("run", `r${run.index}`, heading, content);
}

function emptyLogRow(source) {
  return element("div", "run plain", badge("unverified", "no run"),
                 lines(brief("b", "name", source.slice(folder.length))));
}
