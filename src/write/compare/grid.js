"use strict";

// Rows come a page at a time and each is one canvas, so neither many tests nor many runs make a large document.
const PAGE = 100;
const NARROWEST_CELL = 4;
const WIDEST_CELL = 24;

// From best to worst. Height repeats what colour says.
const MARKS = [
  { letter: "-", word: "not seen" },
  { letter: "s", word: "skipped", tone: "--grey", height: 0.2 },
  { letter: "p", word: "passed", tone: "--green", height: 0.4 },
  { letter: "r", word: "passed on retry", tone: "--yellow", height: 0.7 },
  { letter: "f", word: "failed", tone: "--red", height: 1 },
];

const byId = (id) => document.getElementById(id);
const { tally, caveat, columns, tests } = JSON.parse(byId("data").textContent);
const view = { first: 0, end: columns.length, perCell: 1, cellWidth: 1, matching: [], rows: [] };

// Calls visit(mark, first, end) for each stretch of like results among the runs first to end.
function eachStretch(test, first, end, visit) {
  let at = 0;
  for (const [, length, letter] of test.cells.matchAll(/(\d+)(\D)/g)) {
    const from = Math.max(at, first);
    at += Number(length);
    if (from >= end) return;
    if (at > from) visit(MARKS.findIndex((mark) => mark.letter === letter), from, Math.min(at, end));
  }
}

const cellOf = (column) => Math.floor((column - view.first) / view.perCell);
const startOf = (cell) => Math.min(view.first + cell * view.perCell, view.end);

function draw({ test, canvas }, width, colours) {
  const worst = new Uint8Array(Math.max(cellOf(view.end - 1) + 1, 0));
  const runsOfWorst = new Uint32Array(worst.length);
  eachStretch(test, view.first, view.end, (mark, first, end) => {
    for (let cell = cellOf(first); cell <= cellOf(end - 1); cell++) {
      if (mark < worst[cell]) continue;
      if (mark > worst[cell]) [worst[cell], runsOfWorst[cell]] = [mark, 0];
      runsOfWorst[cell] += Math.min(end, startOf(cell + 1)) - Math.max(first, startOf(cell));
    }
  });
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(20 * devicePixelRatio);
  const context = canvas.getContext("2d");
  const edge = (cell) => Math.round(cell * view.cellWidth * devicePixelRatio);
  worst.forEach((mark, cell) => {
    if (!mark) return;
    const height = Math.round(MARKS[mark].height * canvas.height);
    context.globalAlpha = 0.4 + 0.6 * runsOfWorst[cell] / (startOf(cell + 1) - startOf(cell));
    context.fillStyle = colours[mark];
    context.fillRect(edge(cell), canvas.height - height, edge(cell + 1) - edge(cell) - 1, height);
  });
}

function drawAll() {
  const width = Math.max(view.rows[0]?.canvas.clientWidth ?? 0, NARROWEST_CELL);
  const count = Math.max(view.end - view.first, 1);
  view.perCell = Math.ceil(count / Math.floor(width / NARROWEST_CELL));
  view.cellWidth = Math.min(width / Math.ceil(count / view.perCell), WIDEST_CELL);
  const style = getComputedStyle(document.body);
  const colours = MARKS.map((mark) => mark.tone && style.getPropertyValue(mark.tone));
  for (const row of view.rows) draw(row, width, colours);
  byId("rows").classList.toggle("zoomable", view.perCell > 1);
  byId("readout").textContent = view.perCell > 1
    ? `Each bar is the worst of ${view.perCell} runs, and is paler the fewer of them went that way. Click one to zoom in.`
    : "Point at a bar to see its log.";
}

function showRuns(first, end) {
  view.first = Math.max(Math.min(first, columns.length - 1), 0);
  view.end = Math.min(Math.max(end, view.first + 1), columns.length);
  byId("from").value = view.first + 1;
  byId("to").value = view.end;
  drawAll();
}

// The runs under the pointer.
function runsAt(event) {
  const cell = Math.max(Math.floor(event.offsetX / view.cellWidth), 0);
  return [startOf(cell), startOf(cell + 1)];
}

function describe(test, first, end) {
  const counts = MARKS.map(() => 0);
  eachStretch(test, first, end, (mark, from, to) => { counts[mark] += to - from; });
  if (end - first > 1) {
    const parts = MARKS.flatMap((mark, i) => (i && counts[i] ? [`${counts[i]} ${mark.word}`] : []));
    return `Runs ${first + 1} to ${end}: ${parts.reverse().join(", ") || MARKS[0].word}`;
  }
  const { source, run, started, incomplete } = columns[first];
  const facts = [source, run > 1 && `its run ${run}`, started, incomplete && "incomplete"].filter(Boolean);
  return `Run ${first + 1}: ${MARKS[Math.max(counts.indexOf(1), 0)].word} in ${facts.join(", ")}`;
}

function point(test, event) {
  const [first, end] = runsAt(event);
  if (first < end) byId("readout").textContent = describe(test, first, end);
}

function zoom(event) {
  if (view.perCell === 1) return;
  const [first, end] = runsAt(event);
  const span = Math.max(Math.floor(event.target.clientWidth / NARROWEST_CELL / 2), 3 * view.perCell);
  const start = Math.max(Math.min(Math.floor((first + end - span) / 2), columns.length - span), 0);
  showRuns(start, start + span);
}

function addCell(row, tag, className, text) {
  const cell = row.insertCell();
  const content = tag ? cell.appendChild(document.createElement(tag)) : cell;
  content.className = className;
  content.textContent = text;
  return content;
}

function addRow(test) {
  const row = byId("rows").insertRow();
  addCell(row, "code", "", test.id);
  const canvas = addCell(row, "canvas", "", "");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${test.failures} failures in ${test.runs} runs`);
  canvas.addEventListener("pointermove", (event) => point(test, event));
  canvas.addEventListener("click", zoom);
  for (const count of [test.runs, test.failures, test.flips, test.retries])
    addCell(row, null, count ? "number" : "number muted", count);
  addCell(row, "span", `badge ${test.last}`, test.last);
  for (const seconds of [test.median, test.p95])
    addCell(row, null, "number", seconds === null ? "-" : `${seconds.toFixed(2)}s`);
  view.rows.push({ test, canvas });
}

function showMore() {
  view.matching.slice(view.rows.length, view.rows.length + PAGE).forEach(addRow);
  byId("shown").textContent = `${view.rows.length} of ${view.matching.length} shown`;
  byId("more").hidden = view.rows.length === view.matching.length;
  drawAll();
}

function filter() {
  const wanted = byId("search").value.toLowerCase();
  const kind = byId("kind").value;
  view.matching = tests.filter((test) => (kind === "all" || test[kind]) && test.id.toLowerCase().includes(wanted));
  view.rows = [];
  byId("rows").replaceChildren();
  showMore();
}

function readRange() {
  showRuns((parseInt(byId("from").value, 10) || 1) - 1, parseInt(byId("to").value, 10) || columns.length);
}

byId("tally").textContent = tally;
byId("caveat").textContent = caveat;
byId("caveat").hidden = !caveat;
byId("search").addEventListener("input", filter);
byId("kind").addEventListener("change", filter);
byId("from").addEventListener("change", readRange);
byId("to").addEventListener("change", readRange);
byId("whole").addEventListener("click", () => showRuns(0, columns.length));
byId("more").addEventListener("click", showMore);
addEventListener("resize", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
showRuns(0, columns.length);
filter();
