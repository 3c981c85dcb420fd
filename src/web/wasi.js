// As much of WASI as the module needs: a folder that holds one input, which can only be read, and two output streams.
// An entry is { name, blob } for a file and { name, children } for a folder.
"use strict";

const [SUCCESS, EBADF, ENOENT, ENOSYS] = [0, 8, 44, 52];
const [DIRECTORY, REGULAR_FILE] = [3, 4];
const ROOT = 3;
const BLOCK_SIZE = 1 << 20; // a read from a file costs a trip to the browser, whatever its size

// `onRead` is given a number of bytes, and `onWrite` a descriptor and bytes.
function newSystem(onRead, onWrite) {
  const descriptors = new Map([[ROOT, { entry: { children: [] } }]]);
  const inodes = new Map();
  let nextDescriptor = ROOT + 1;
  let memory = null;

  const numbers = () => new DataView(memory.buffer);
  const bytesAt = (start, length) => new Uint8Array(memory.buffer, start, length);
  const typeOf = (entry) => (entry.children ? DIRECTORY : REGULAR_FILE);
  const inodeOf = (entry) => inodes.get(entry) ?? inodes.set(entry, BigInt(inodes.size + 1)).get(entry);
  const opened = (entry) => ({ entry, position: 0, block: new Uint8Array() });

  function putSize(at, size) {
    numbers().setUint32(at, size, true);
    return SUCCESS;
  }

  function find(descriptor, path, length) {
    let { entry } = descriptors.get(descriptor);
    for (const name of new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesAt(path, length)).split("/"))
      if (entry && name && name !== ".") entry = entry.children?.find((child) => child.name === name);
    return entry;
  }

  function putStatus(entry, at) {
    if (!entry) return ENOENT;
    bytesAt(at, 64).fill(0)[16] = typeOf(entry);
    numbers().setBigUint64(at + 8, inodeOf(entry), true);
    numbers().setBigUint64(at + 32, BigInt(entry.blob?.size ?? 0), true);
    return SUCCESS;
  }

  const vectorsAt = (at, count) => Array.from({ length: count }, (_, index) =>
    bytesAt(numbers().getUint32(at + 8 * index, true), numbers().getUint32(at + 8 * index + 4, true)));

  // Addresses arrive as signed numbers, and stay below 2 GiB since web.mk limits the memory.
  const calls = {
    environ_sizes_get: (count, size) => putSize(count, 0) || putSize(size, 0),
    environ_get: () => SUCCESS,
    random_get(at, length) {
      crypto.getRandomValues(bytesAt(at, length));
      return SUCCESS;
    },
    fd_prestat_get: (descriptor, at) => (descriptor === ROOT ? putSize(at, 0) || putSize(at + 4, 1) : EBADF),
    fd_prestat_dir_name(_, at) {
      bytesAt(at, 1)[0] = ".".charCodeAt(0);
      return SUCCESS;
    },
    fd_fdstat_get(descriptor, at) {
      const EVERY_RIGHT = 0xff;
      bytesAt(at, 24).fill(0).fill(EVERY_RIGHT, 8)[0] = typeOf(descriptors.get(descriptor)?.entry ?? {});
      return SUCCESS;
    },
    fd_filestat_get: (descriptor, at) => putStatus(descriptors.get(descriptor)?.entry, at),
    path_filestat_get: (descriptor, _, path, length, at) => putStatus(find(descriptor, path, length), at),
    path_open(descriptor, _, path, length, ...rest) {
      const entry = find(descriptor, path, length);
      if (!entry) return ENOENT;
      descriptors.set(nextDescriptor, opened(entry));
      return putSize(rest.at(-1), nextDescriptor++);
    },
    fd_close: (descriptor) => (descriptors.delete(descriptor) ? SUCCESS : EBADF),
    fd_readdir(descriptor, at, room, cookie, used) {
      const { children } = descriptors.get(descriptor).entry;
      let filled = 0;
      for (let index = Number(cookie); index < children.length && filled < room; index++) {
        const name = new TextEncoder().encode(children[index].name);
        const record = new Uint8Array(24 + name.length);
        new BigUint64Array(record.buffer, 0, 2).set([BigInt(index + 1), inodeOf(children[index])]);
        new Uint32Array(record.buffer, 16, 2).set([name.length, typeOf(children[index])]);
        record.set(name, 24);
        bytesAt(at, room).set(record.subarray(0, room - filled), filled);
        filled = Math.min(filled + record.length, room);
      }
      return putSize(used, filled);
    },
    fd_read(descriptor, vectors, count, done) {
      const file = descriptors.get(descriptor);
      if (!file.block.length && file.position < file.entry.blob.size) {
        const piece = file.entry.blob.slice(file.position, (file.position += BLOCK_SIZE));
        file.block = new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece));
      }
      const target = vectorsAt(vectors, count).find((vector) => vector.length) ?? new Uint8Array();
      const length = Math.min(target.length, file.block.length);
      target.set(file.block.subarray(0, length));
      file.block = file.block.subarray(length);
      onRead(length);
      return putSize(done, length);
    },
    fd_write(descriptor, vectors, count, done) {
      const pieces = vectorsAt(vectors, count);
      for (const piece of pieces) if (piece.length) onWrite(descriptor, piece.slice());
      return putSize(done, pieces.reduce((total, piece) => total + piece.length, 0));
    },
  };

  return {
    imports: { wasi_snapshot_preview1: new Proxy(calls, { get: (known, name) => known[name] ?? (() => ENOSYS) }) },
    attach(instance) {
      ({ memory } = instance.exports);
      instance.exports._initialize();
    },
    // The input is also standard input, which is what the name "-" reads.
    setInput(entry) {
      descriptors.get(ROOT).entry.children = [entry];
      descriptors.set(0, opened(entry));
    },
  };
}
