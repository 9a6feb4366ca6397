// Loads Recon's chunks with the code that V8 compiled for them at build time, which spares each
// command the compiling. Under another version of Node, V8 rejects that code and compiles as usual.
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const loaded = new Map();

// biome-ignore lint/correctness/noUnusedVariables: the build adds the lines that call it
function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (loaded.has(name)) return loaded.get(name).exports;
  const filename = `${__dirname}/${name.slice(2)}`;
  const chunk = { exports: {} };
  loaded.set(name, chunk);
  let cachedData;
  try {
    cachedData = readFileSync(`${filename}.v8`);
  } catch {
    // It only saves time.
  }
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  script.runInThisContext()(chunk, load, __dirname);
  return chunk.exports;
}
