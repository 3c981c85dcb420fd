// Runs the module apart from the page, which so stays responsive. It answers each request in turn, with any number of
// { progress } from 0 to 1 and then { result } or { problem }.

const [TG_OK, TG_ERROR_MEMORY, TG_ERROR_LIMIT] = [0, 1, 4]; // as enum tg_error
const STDOUT = 1;

let library = null; // the exports of module.h
let inputs = [];
let hasHistory = false;
let [output, diagnostics] = [[], []];
let [bytesRead, bytesInAll, lastProgress] = [0, 0, 0];

const sizeOf = (entry) => entry.blob?.size ?? entry.children.reduce((total, child) => total + sizeOf(child), 0);

function noteProgress(length) {
  bytesRead += length;
  if (performance.now() - lastProgress < 50 && bytesRead < bytesInAll) return;
  lastProgress = performance.now();
  postMessage({ progress: bytesInAll && bytesRead / bytesInAll });
}

const system = newSystem(noteProgress,
                         (descriptor, bytes) => (descriptor === STDOUT ? output : diagnostics).push(bytes));

// Calls a function of the module whose first argument is a string.
function call(name, text, ...others) {
  const bytes = new TextEncoder().encode(`${text}\0`);
  const address = library.malloc(bytes.length);
  if (!address) throw new RangeError("out of memory");
  new Uint8Array(library.memory.buffer).set(bytes, address);
  const error = library[name](address, ...others);
  library.free(address);
  if (error === TG_ERROR_MEMORY) throw new RangeError("out of memory");
  return error;
}

// Returns what became of each input.
function readInputs(isHistory) {
  [bytesRead, bytesInAll, diagnostics] = [0, sizeOf({ children: inputs }), []];
  return inputs.map((entry) => {
    system.setInput(entry);
    return call("web_read", entry.name, isHistory);
  });
}

const requests = {
  async start({ wasm, maxInput }) {
    const bytes = Uint8Array.fromBase64?.(wasm) ?? Uint8Array.from(atob(wasm), (byte) => byte.charCodeAt(0));
    const { instance } = await WebAssembly.instantiate(bytes, system.imports);
    system.attach(instance);
    library = instance.exports;
    call("web_start", maxInput);
  },

  async read({ entries }) {
    inputs = entries;
    const errors = readInputs(false);
    const fields = (await new Blob(diagnostics).text()).split("\0");
    return {
      sources: library.web_source_count(),
      runs: library.web_run_count(),
      tooLarge: inputs.filter((_, index) => errors[index] === TG_ERROR_LIMIT).map((entry) => entry.name),
      diagnostics: Array.from({ length: fields.length >> 2 }, (_, index) => fields.slice(4 * index, 4 * index + 4)),
    };
  },

  write({ format, isHistory }) {
    if (isHistory && !hasHistory) readInputs(true);
    hasHistory ||= isHistory;
    output = [];
    if (call("web_write", format, isHistory) !== TG_OK) throw new Error(`${format} could not be written`);
    return new Blob(output.splice(0));
  },
};

let previous = Promise.resolve();
onmessage = ({ data }) => {
  previous = previous.then(() => requests[data.name](data)).then(
    (result) => postMessage({ result }),
    (error) => postMessage({ problem: { name: error.name, message: error.message } }));
};
