// The rows of the report: tests, causes and runs. What a row holds is built when it is first opened.

const LISTED = ["failed", "error", "xpassed", "passed", "skipped", "xfailed"];
const SHORT_REASON = 160; // characters, which the heading of a cause shows whole
const statusLabel = (status, count) => (status === "error" && count !== 1 ? "errors" : status);
const lines = (...children) => element("span", "lines", ...children);

// A long traceback opens where it says what went wrong. In a chain, that is the last exception.
function scrollToError(block) {
  const link = [...block.querySelectorAll(".chain")].at(-1);
  const mark = [...block.querySelectorAll("mark")].find((one) => !link || one.offsetTop > link.offsetTop);
  if (mark) block.scrollTop = mark.offsetTop - block.clientHeight * 0.7;
  else if (link) block.scrollTop = block.scrollHeight;
}

// For a list's `isChosen`: whether the reader opened the row of an item, whose key starts with `letter`.
function openedAmong(letter, keyOf) {
  const keys = new Set(view.getAll("open").filter((key) => key[0] === letter));
  return keys.size ? (item) => keys.has(keyOf(item)) : null;
}

// A link names the row that the button is in, after the rows around it.
const rowLink = () => linkButton((node) => {
  const keys = [];
  for (let row = node; (row = row.parentElement.closest("details"));) keys.unshift(row.firstChild.dataset.key);
  remember({ open: [...view.getAll("open").filter((key) => !keys.includes(key)), ...keys] });
});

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

// pytest's "E" lines and a traceback's last line, or else a line that joins two exceptions.
const NOTABLE_LINE = new RegExp(/^(E {2}.*|[\w.]{0,200}(?:Error|Exception)(?::.*)?)$|/.source +
  /^((?:During handling of the above exception|The above exception was the direct cause).*)$/.source, "m");

function logText(text, marksErrors) {
  const block = element("pre");
  const makers = [(piece) => piece, (piece) => element("mark", "", piece), (piece) => element("span", "chain", piece)];
  const pieces = marksErrors ? text.split(NOTABLE_LINE) : [text];
  pieces.forEach((piece, at) => piece && block.append(makers[at % 3](piece)));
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

// What the recorder of --exec notes is in no log.
const isInLog = (run) => run.line > 0 || run.source !== "stdin";
const logPlace = (run, line) => isInLog(run) && `log ${place(run.source, line)}`;

function testContent({ id, run, line, outcome, unnamed }, isReasonShown = false) {
  const facts = dotted(outcome.place, logPlace(run, line), run.env,
                       runsByLog.get(run.source).length > 1 && runName(run));
  const attempts = (outcome.retries ?? []).flatMap((attempt, index) =>
    [element("h3", "", `Try ${index + 1}: ${attempt.status}`), ...outcomeParts(attempt)]);
  return element("div", "outcome", element("p", "muted", cut(facts, 600), " ", rowLink()), wholeId(id),
                 outcome.description?.length > 80 && element("p", "", outcome.description),
                 propertyList(outcome.properties),
                 unnamed && element("p", "", "The runner counted these, but the log does not name them."),
                 ...outcomeParts(isReasonShown ? { ...outcome, reason: null } : outcome), ...attempts);
}

function statusBadge(test) {
  const { status, outcome, failure } = test;
  if (TRAITS.ignored(test)) return badge("ignored");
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
  const where = dotted(logName(run), run.env);
  return where && badge("env", cut(where, 200));
}

function testRow(test, letter) {
  const heading = [statusBadge(test), lines(testName(test), brief("span", "reason", test.outcome.reason)),
                   whereBadge(test), element("span", "number", duration(test.seconds))];
  return unfolding("test", letter + testKey(test), heading, () => testContent(test));
}

function showTestRows(parent, key, some, pageSize, letter) {
  const isChosen = openedAmong(letter, (test) => letter + testKey(test));
  return showPaged(parent, key, some, pageSize, (test) => testRow(test, letter), { isChosen });
}

// Failures. `results` are those of one test that failed for one cause, in any number of runs.

// In which envs, or in how many runs, the test fails.
function spreadOf(results) {
  const all = resultsOf(results[0]);
  if (runsByEnv.size && results[0].run.env) {
    const seen = groupBy(all, (test) => test.run.env);
    const envs = [...runsByEnv].flatMap(([env, runs]) => {
      if (seen.get(env)?.some((test) => test.failure)) return [{ env, tone: "failed" }];
      if (seen.get(env)?.some(TRAITS.ignored)) return [{ env, tone: "ignored" }];
      if (seen.has(env)) return [{ env, tone: seen.get(env).at(-1).status }];
      const dots = runs.flatMap((run) => run.unnamed.map(([, status]) => STATUSES[status]));
      const passesAreDots = runs.every((run) => run.state === "verified" && !run.remark) &&
                            dots.includes("passed") && !dots.includes("failed") && !dots.includes("error");
      return passesAreDots ? [{ env, tone: dots.includes("skipped") ? "passed or skipped" : "passed" }] : [];
    });
    return envLine(envs);
  }
  if (data.runs.length === 1) return null;
  const where = listed([...new Set(results.map((test) => test.run.title))], 4);
  const share = all.length > 1 ? `${number(results.length)} of its ${counted(all.length, "run")}: ` : "";
  return brief("span", "envs", `in ${share}${where}`);
}

// The row of a failing test has one key, whether it stands alone or among others of its cause.
const failureKey = (test) =>
  `f${digest([firstFailure(test).classname, firstFailure(test).id, test.failure.reason].join("\n"))}`;
const causeKey = (letter, cause) => letter + digest(cause.reason);

function resultsContent([first, ...others], isReasonShown = false) {
  const keyOf = (test) => `e${testKey(test)}`;
  const makeRow = (test) =>
    unfolding("test", keyOf(test), [brief("span", "also", `Also in ${test.run.title}`)], () => testContent(test));
  const isChosen = openedAmong("e", keyOf);
  return element("div", "", testContent(first, isReasonShown),
                 others.length && showPaged(element("div", "nested"), keyOf(first), others, 3, makeRow, { isChosen }));
}

function causeRow([cause, failures], letter, openAtFirst) {
  const byTest = [...groupBy(failures, firstFailure).values()];
  const [first] = failures;
  const reasonOf = (test) => test.outcome.reason ?? cause.reason;
  const varies = failures.some((test) => reasonOf(test) !== reasonOf(first));
  const isShort = reasonOf(first).length <= SHORT_REASON;
  const message = (isShort ? element : brief)("code", "message", reasonOf(first));
  const variesNote = varies && element("span", "number", "messages vary");
  if (byTest.length === 1) {
    const heading = [statusBadge(first), lines(message, testName(first), spreadOf(failures)), variesNote];
    return unfolding("cause", failureKey(first), heading, () => resultsContent(failures, isShort), openAtFirst);
  }
  const isChosen = openedAmong("f", ([test]) => failureKey(test));
  const holdsChosen = isChosen !== null && byTest.some(isChosen);
  const makeRow = (results, index) => {
    const reason = varies && brief("span", "reason", results[0].outcome.reason);
    const heading = [statusBadge(results[0]), lines(testName(results[0]), reason, spreadOf(results))];
    return unfolding("test", failureKey(results[0]), heading, () => resultsContent(results), !index && !holdsChosen);
  };
  const names = element("span", "lines closed-only",
                        testId(listed(byTest.map(([test]) => cutMiddle(test.id, 100)), 2)),
                        runsByEnv.size > 1 && causeEnvs(failures));
  const heading = [badge(first.outcome.known ? "known" : "failed", counted(byTest.length, "test")),
                   lines(message, names), variesNote];
  const key = causeKey(letter, cause);
  const content = () => showPaged(element("div", "nested"), key, byTest, 5, makeRow, { isChosen });
  return unfolding("cause", key, heading, content, openAtFirst || holdsChosen);
}

function causeEnvs(failures) {
  const envs = [...new Set(failures.map((test) => test.run.env))].filter(Boolean);
  return envs.length && envLine(envs.map((env) => ({ env, tone: "failed" })));
}

// Runs

// What became of a run, as a tone and a word. That it is verified is another matter: a verified run may have failed.
function runOutcome({ verdict, state, ignored, retried, failed }) {
  if (verdict === "failed" && state === "incomplete") return ["failed", state];
  if (ignored) return ["ignored", "ignored"];
  if (verdict !== "passed") return [verdict, verdict];
  if (retried) return ["flaky", "retried"];
  return failed ? ["known", "known"] : [verdict, verdict];
}

const runKey = (letter, run) => letter + digest(run.title);

function runRemark(run, letter, openAtFirst) {
  const [tone, label] = run.retried && run.verdict === "passed" ? runOutcome(run) : [run.label, run.label];
  const where = dotted(run.title, isInLog(run) && place(run.source, run.line));
  const note = remark(tone, label, where, run.remark);
  const whole = { ...run.failure, reason: run.remark.length > 200 ? run.remark : null };
  if (!whole.details && !whole.output && !whole.reason) return note;
  const content = () => element("div", "outcome", ...outcomeParts(whole), rowLink());
  return unfolding(`remark ${tone}`, runKey(letter, run), [lines(...note.childNodes)], content, openAtFirst);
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
    lines(element("span", "", brief("b", "name", run.title),
                  element("span", "muted", dotted(totals || "no tests", time))),
          brief("code", "reason closed-only", names || run.remark)),
    runOutcome(run)[1] !== run.state && badge(`state ${run.state}`, run.state),
  ];
  const only = () => button("link", `only${run.index}`, () => narrowTo({ run: run.title }), "Show only this run");
  const facts = dotted(run.name ?? run.runner, logPlace(run, run.line), moment(run.started));
  const content = () => element("div", "nested",
    element("p", "muted", cut(facts, 600), " ", some.length && only()),
    propertyList(ownProperties(run)),
    run.remark && runRemark(run, "q", false),
    showTestRows(element("div"), runKey("r", run), failures, 10, "u"));
  return unfolding("run", runKey("r", run), heading, content);
}

// A log without a run that ends in failure.
function emptyLogRemark({ source, remark: text, failure }, index) {
  const note = remark("unknown", "no test run", source, text);
  if (!failure.details) return note;
  const content = () => element("div", "outcome", logText(failure.details, true), rowLink());
  return unfolding("remark unknown", `l${digest(source)}`, [lines(...note.childNodes)], content, index === 0);
}

function emptyLogRow({ source, failure }) {
  return element("div", "run plain", badge("unverified", "no run"),
                 lines(brief("b", "name", source.slice(folder.length)), brief("code", "reason", failure?.reason)));
}
