// The bars. A row of them is one canvas, and neighbouring columns share a bar when there is no room for one each: the
// whole range is always in sight, and neither many tests nor many runs make a large document.

const NARROWEST_BAR = 5;
const USUAL_BAR = 44;
const FEWEST_BARS = 3; // that a strip leaves room for
const STRIP_HEIGHT = 24;

// The range of columns in the view, and how it is spread over a strip.
const scale = { first: 0, end: 0, perBar: 1, barWidth: 1, bars: 0, width: 0 };

const barOf = (column) => Math.floor((column - scale.first) / scale.perBar);
const startOf = (bar) => Math.min(scale.first + bar * scale.perBar, scale.end);
const rangeOf = (bar) => ({ first: startOf(bar), end: startOf(bar + 1) });
const clamp = (value, least, most) => Math.max(Math.min(value, most), least);

function readRange() {
  scale.first = columnsByKey.get(view.get("from")) ?? 0;
  const last = columnsByKey.get(view.get("to")) ?? columns.length - 1;
  scale.end = Math.min(Math.max(last, scale.first) + 1, columns.length);
  byId("grid").style.setProperty("--strip", `${Math.max(scale.end - scale.first, FEWEST_BARS) * USUAL_BAR}px`);
}

function measure() {
  const count = Math.max(scale.end - scale.first, 1);
  scale.width = Math.max(byId("axis").clientWidth, NARROWEST_BAR);
  scale.perBar = Math.ceil(count / Math.floor(scale.width / NARROWEST_BAR));
  scale.bars = Math.ceil((scale.end - scale.first) / scale.perBar);
  scale.barWidth = scale.width / Math.max(scale.bars, FEWEST_BARS);
}

function atBar(node, bar) {
  node.style.left = `${bar * scale.barWidth}px`;
  node.style.width = `${scale.barWidth}px`;
  return node;
}

// Round numbers, as many as fit.
function drawAxis() {
  const room = 8 + 12 * String(scale.end).length;
  const least = (room * scale.perBar) / scale.barWidth;
  const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const ticks = [];
  for (let tick = Math.ceil((scale.first + 1) / step) * step; tick <= scale.end; tick += step) {
    const overhangs = (barOf(tick - 1) + 0.5) * scale.barWidth + 4 * String(tick).length > scale.width;
    ticks.push(atBar(element("span", overhangs ? "last" : "", String(tick)), barOf(tick - 1)));
  }
  fill("axis", ...ticks);
}

// How the endings of columns look. Where several share a bar, the one of highest rank shows.
const ENDINGS = {
  died: { rank: 3, tone: "failed", sign: "\u2715", words: "died" },
  failed: { rank: 3, tone: "failed", sign: "\u2715", words: "failed outside its tests" },
  unknown: { rank: 2, tone: "unknown", sign: "?", words: "unknown" },
  "no test run": { rank: 1, tone: "skipped", sign: "\u25cb", words: "no test run" },
};

// For each bar, the ending of a column in it that did not finish.
function barEndings() {
  const endings = new Map();
  for (let column = scale.first; column < scale.end; column++) {
    const ending = ENDINGS[columns[column].ending];
    if (ending && ending.rank > (endings.get(barOf(column))?.rank ?? 0)) endings.set(barOf(column), ending);
  }
  return endings;
}

function drawStrip(canvas, results, endings, colours) {
  const worst = new Array(scale.bars).fill(null);
  const columnsOfWorst = new Uint32Array(scale.bars);
  eachStretch(results, scale, (value, first, end) => {
    const result = RESULTS[value[0]];
    for (let bar = barOf(first); bar <= barOf(end - 1); bar++) {
      if (result.rank < worst[bar]?.rank) continue;
      if (result !== worst[bar]) [worst[bar], columnsOfWorst[bar]] = [result, 0];
      columnsOfWorst[bar] += Math.min(end, startOf(bar + 1)) - Math.max(first, startOf(bar));
    }
  });
  canvas.width = Math.round(scale.width * devicePixelRatio);
  canvas.height = Math.round(STRIP_HEIGHT * devicePixelRatio);
  const context = canvas.getContext("2d");
  const gap = Math.round((scale.barWidth > 12 ? 2 : 1) * devicePixelRatio);
  const edge = (bar) => Math.round(bar * scale.barWidth * devicePixelRatio);
  const paint = (bar, tone, share, alpha) => {
    const height = Math.round(share * canvas.height);
    context.globalAlpha = alpha;
    context.fillStyle = colours[tone];
    context.fillRect(edge(bar), canvas.height - height, edge(bar + 1) - edge(bar) - gap, height);
  };
  worst.forEach((result, bar) => {
    const share = columnsOfWorst[bar] / (startOf(bar + 1) - startOf(bar));
    if (result) paint(bar, result.tone, result.height, 0.5 + 0.5 * share);
    else if (endings.has(bar)) paint(bar, "skipped", 1, 0.15);
  });
}

// A line over the bars of a test that has become slower: its time, from nothing to its longest.
function drawTimes(canvas, test) {
  const times = timesOf(test, scale);
  const longest = times.reduce((most, [, seconds]) => Math.max(most, seconds), 0.01);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.globalAlpha = 1;
  context.lineWidth = 1.5;
  context.lineJoin = "round";
  context.strokeStyle = getComputedStyle(canvas).color;
  for (const [column, seconds] of times) {
    context.lineTo(((column - scale.first + 0.5) / scale.perBar) * scale.barWidth,
                   1 + (STRIP_HEIGHT - 2) * (1 - seconds / longest));
  }
  context.stroke();
}

// `strips` are elements with a canvas, and the `row` that it shows.
function drawBars(strips) {
  measure();
  drawAxis();
  const colours = Object.fromEntries([...byId("legend").querySelectorAll("[data-tone]")].map((sample) =>
    [sample.dataset.tone, getComputedStyle(sample).getPropertyValue("--fill")]));
  colours.xpassed = colours.xfailed;
  const endings = barEndings();
  for (const { row, firstChild: canvas } of strips) {
    drawStrip(canvas, row.results, endings, colours);
    if (row.slower) drawTimes(canvas, row);
  }
  fill("endings", ...[...endings].map(([bar, { sign }]) => atBar(element("span", "", sign), bar)));
}
