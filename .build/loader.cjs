// Loads Recon's chunks with the code that V8 compiled for them at build time, which spares each
// command the compiling. Under another version of Node, V8 rejects that code and compiles as usual.
// A command needs dozens of chunks, so all are in one file, after a table of where each one lies.
const { openSync, readSync } = require('node:fs');
const { Script } = require('node:vm');

const pack = openSync(`${__dirname}/chunks.pack`, 'r');

function read(position, length) {
  const bytes = Buffer.allocUnsafe(length);
  readSync(pack, bytes, 0, length, position);
  return bytes;
}

const tableLength = read(0, 4).readUInt32LE();
const table = JSON.parse(read(4, tableLength));
const loaded = new Map();

// The optimiser of Node 20 slows a command of a second by a fifth. So once a command has much to
// read, it waits longer and inlines nothing. A heap that grows in smaller steps saves a third of the
// memory on a large repository. The library leaves its host's process as it is.
const CALM = '--no-turbo-inlining --interrupt-budget=400000 --heap-growing-percent=35';
const USUAL = '--turbo-inlining --interrupt-budget=67584 --heap-growing-percent=0';
let v8;
if (require.main?.path === __dirname && process.versions.v8.startsWith('11.3.'))
  process.once('recon:busy', () => {
    for (const needed of ['node:crypto', 'node:zlib']) require(needed);
    v8 = require('node:v8');
    v8.setFlagsFromString(CALM);
  });

/** Compiled code, Node's own too, is accepted only under the flags that it was compiled with. */
function underUsualFlags(work) {
  v8?.setFlagsFromString(USUAL);
  try {
    return work();
  } finally {
    v8?.setFlagsFromString(CALM);
  }
}

// biome-ignore lint/correctness/noUnusedVariables: the build adds the lines that call it
function load(name) {
  if (!name.startsWith('./')) return underUsualFlags(() => require(name));
  if (loaded.has(name)) return loaded.get(name).exports;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const [offset, sourceLength, length] = table[name];
  const bytes = read(4 + tableLength + offset, length);
  const source = bytes.toString('utf8', 0, sourceLength);
  const options = {
    filename: `${__dirname}/${name.slice(2)}`,
    cachedData: bytes.subarray(sourceLength),
  };
  const script = underUsualFlags(() => new Script(source, options));
  script.runInThisContext()(chunk, load, __dirname);
  return chunk.exports;
}
