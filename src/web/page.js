// The page: takes logs, has the worker read them, and shows the library's own html in a frame.

const MAX_INPUT = { option: "1G", words: "1 GiB" };
const MOST_DIAGNOSTICS = 100;
const DOWNLOADS = {
  junit: ["JUnit", "xml"], csv: ["CSV", "csv"], jsonl: ["JSON Lines", "jsonl"], html: ["HTML", "html"],
};
const USE_THE_COMMAND = "The testglean command reads larger ones.";

// The page is not told of a file that is dragged straight onto the frame.
const FRAME_SCRIPT = `<script>
  addEventListener("dragenter", (event) =>
    event.dataTransfer.types.includes("Files") && parent.postMessage("drag", "*"));
<\/script>`;

// The worker. Each serves one set of logs, so that ending it both stops a reading and frees all its memory.

const workerUrl = URL.createObjectURL(new Blob([data.worker], { type: "text/javascript" }));

function newReader() {
  const worker = new Worker(workerUrl);
  const waiting = [];
  const ask = (name, details) => new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    worker.postMessage({ name, ...details });
  });
  worker.addEventListener("message", ({ data: answer }) => {
    if ("progress" in answer) byId("progress").value = answer.progress;
    else if (answer.problem) waiting.shift().reject(answer.problem);
    else waiting.shift().resolve(answer.result);
  });
  worker.addEventListener("error", (event) => waiting.shift()?.reject({ message: event.message ?? "no worker" }));
  const started = ask("start", { wasm: data.wasm, maxInput: MAX_INPUT.option });
  // A failure to start is told when there is something to read.
  started.catch(() => {});
  return { ask: (name, details) => started.then(() => ask(name, details)), end: () => worker.terminate() };
}

let reader = newReader();
let shown = { stem: "", isHistory: false };

// What is on the screen

// "start", "busy" or "result"
function showStage(stage) {
  document.body.dataset.stage = stage;
}

function reset() {
  reader.end();
  reader = newReader();
  for (const id of ["problems", "warnings", "frame"]) fill(id);
  document.title = "testglean";
  showStage("start");
}

const showProblem = (label, text) => byId("problems").append(remark("failed", label, "", visible(text)));
const displayName = (name) => (name === "-" ? "the pasted text" : name);

function showDiagnostics(diagnostics) {
  const textOf = ([, source, line, message]) => `${place(displayName(source), Number(line))}: ${message}`;
  const [errors, warnings] = ["error", "warning"].map((wanted) =>
    diagnostics.filter(([severity]) => severity === wanted).map(textOf));
  if (errors.length) showProblem("Could not be read whole", listed(errors, 3));
  const lines = warnings.slice(0, MOST_DIAGNOSTICS).map((text) => cut(visible(text), 600));
  const heading = element("summary", "", counted(warnings.length, "warning"));
  fill("warnings", warnings.length && element("details", "", heading, element("pre", "", lines.join("\n"))));
}

// Does `work` behind the progress bar, until it shows another stage.
async function whileBusy(label, work) {
  const own = reader;
  fill("activity", label);
  byId("progress").removeAttribute("value");
  showStage("busy");
  try {
    await work(own);
  } catch (problem) {
    if (own !== reader) return;
    reset();
    if (problem.name === "RangeError") showProblem("Too large", `The browser ran out of memory. ${USE_THE_COMMAND}`);
    else showProblem("Could not be read", problem.message);
  }
}

// The frame is made once its place is laid out, since the page in it measures itself as it opens.
async function showPage(own, isHistory) {
  const html = await (await own.ask("write", { format: "html", isHistory })).text();
  if (own !== reader) return;
  showStage("result");
  const frame = Object.assign(element("iframe"), { title: isHistory ? "Test history" : "Test report" });
  frame.setAttribute("sandbox", "allow-scripts");
  frame.srcdoc = html + FRAME_SCRIPT;
  fill("frame", frame);
  shown.isHistory = isHistory;
  byId("report").setAttribute("aria-pressed", !isHistory);
  byId("history").setAttribute("aria-pressed", isHistory);
}

// Reading. An entry is as in wasi.js.

const inNameOrder = (a, b) => a.name.localeCompare(b.name, "en", { numeric: true });

// `found` is the entries, or a promise of them.
function read(found, isHistory = false) {
  if (document.body.dataset.stage !== "start" || byId("problems").firstChild) reset();
  return whileBusy("Reading", async (own) => {
    const entries = [...await found].sort(inNameOrder);
    const title = visible(entries.length > 1 ? counted(entries.length, "file") : displayName(entries[0].name));
    fill("activity", `Reading ${title}`);
    const { sources, runs, tooLarge, diagnostics } = await own.ask("read", { entries });
    if (tooLarge.length) {
      reset();
      showProblem("Too large", `${listed(tooLarge.map(displayName), 3)}: this page reads up to ${MAX_INPUT.words} ` +
                               `of text from one file, and 10 million tests. ${USE_THE_COMMAND}`);
      return;
    }
    showDiagnostics(runs ? diagnostics : diagnostics.filter(([severity]) => severity === "error"));
    shown = { stem: (entries.length === 1 && entries[0].name.match(/^[^.-][^.]*/)?.[0]) || "testglean" };
    document.title = `${title} - testglean`;
    fill("title", title);
    byId("views").hidden = sources < 2;
    byId("downloads").hidden = !runs;
    await showPage(own, isHistory);
  });
}

const fileEntries = (files) => [...files].map((file) => ({ name: file.name, blob: file }));
const textEntry = (name, text) => ({ name, blob: new Blob([text]) });

// From a FileSystemEntry, whose folders give their children a batch at a time.
async function droppedEntry(item) {
  if (item.isFile) return { name: item.name, blob: await new Promise(item.file.bind(item)) };
  const folder = item.createReader();
  const children = [];
  for (let batch; (batch = await new Promise(folder.readEntries.bind(folder))).length;)
    children.push(...await Promise.all(batch.map(droppedEntry)));
  return { name: item.name, children };
}

// What was dropped or pasted: files, folders or text.
function readTransfer(event, transfer) {
  event.preventDefault();
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const text = transfer.getData("text/plain");
  const entryOf = (item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return fileEntries([item.getAsFile()])[0];
    // Chromium lists no folder for a page that was opened from a disk.
    return droppedEntry(entry).catch(() => {
      throw new Error(`The browser would not list the folder ${entry.name}. Drop its files, or a zip of it.`);
    });
  };
  if (items.length) read(Promise.all(items.map(entryOf)));
  else if (text) read([textEntry("-", text)]);
}

function download(format) {
  const isHistory = format === "html" && shown.isHistory;
  const [label, extension] = DOWNLOADS[format];
  reader.ask("write", { format, isHistory }).then((blob) => {
    const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
    Object.assign(element("a"), { href, download: `${shown.stem}${isHistory ? "-history" : ""}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }, (problem) => showProblem(`No ${label} file`, problem.message));
}

// Controls

const onClick = (id, action) => byId(id).addEventListener("click", action);
const readSample = (name, isHistory) =>
  read(Object.entries(data.samples[name]).map(([file, text]) => textEntry(file, text)), isHistory);
const switchTo = (isHistory) => whileBusy("Reading", (own) => showPage(own, isHistory));

onClick("choose", () => byId("files").click());
onClick("sample", () => readSample("report", false));
onClick("history-sample", () => readSample("history", true));
onClick("report", () => switchTo(false));
onClick("history", () => switchTo(true));
for (const id of ["cancel", "another"]) {
  onClick(id, () => {
    reset();
    byId("choose").focus();
  });
}
fill("downloads", element("span", "muted", "Download"),
     ...Object.entries(DOWNLOADS).map(([format, [label]]) => button("", format, () => download(format), label)));
byId("files").addEventListener("change", ({ target }) => {
  if (target.files.length) read(fileEntries(target.files));
  target.value = "";
});

addEventListener("paste", (event) => readTransfer(event, event.clipboardData));
// A phone's keyboard may type the clipboard's text and send no paste event.
byId("text").addEventListener("beforeinput", (event) => {
  if (!event.data?.includes("\n")) return;
  event.preventDefault();
  read([textEntry("-", event.data)]);
});
addEventListener("message", (event) => { if (event.data === "drag") byId("veil").hidden = false; });
addEventListener("dragenter", () => { byId("veil").hidden = false; });
addEventListener("dragover", (event) => event.preventDefault());
for (const name of ["dragleave", "click"]) byId("veil").addEventListener(name, () => { byId("veil").hidden = true; });
addEventListener("drop", (event) => {
  byId("veil").hidden = true;
  readTransfer(event, event.dataTransfer);
});

fill("limit", MAX_INPUT.words);
fill("notices", data.notices);
