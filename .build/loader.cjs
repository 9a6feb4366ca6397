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

// biome-ignore lint/correctness/noUnusedVariables: the build adds the lines that call it
function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (loaded.has(name)) return loaded.get(name).exports;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  const [offset, sourceLength, length] = table[name];
  const bytes = read(4 + tableLength + offset, length);
  const script = new Script(bytes.toString('utf8', 0, sourceLength), {
    filename: `${__dirname}/${name.slice(2)}`,
    cachedData: bytes.subarray(sourceLength),
  });
  script.runInThisContext()(chunk, load, __dirname);
  return chunk.exports;
}
