// A pack is a table of where each chunk lies, and then each chunk's source with the code that V8
// compiled from it. As a script, this compiles the pack beside it again, for the Node that runs it.
const fs = require('node:fs');
const { setFlagsFromString } = require('node:v8');
const { Script } = require('node:vm');

/** V8 caches only what it has compiled, and only for the flags that it runs with. */
function compile(source, filename) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** From pairs of a name and a source. */
function packOf(sources) {
  const [table, chunks] = [{}, []];
  let offset = 0;
  for (const [name, source] of sources) {
    const chunk = Buffer.concat([Buffer.from(source), compile(source, name.slice(2))]);
    table[name] = [offset, Buffer.byteLength(source), chunk.length];
    chunks.push(chunk);
    offset += chunk.length;
  }
  const head = Buffer.from(`    ${JSON.stringify(table)}`);
  head.writeUInt32LE(head.length - 4);
  return Buffer.concat([head, ...chunks]);
}

function sourcesOf(pack) {
  const start = 4 + pack.readUInt32LE();
  return Object.entries(JSON.parse(pack.subarray(4, start))).map(([name, [offset, length]]) => [
    name,
    pack.toString('utf8', start + offset, start + offset + length),
  ]);
}

module.exports = { packOf };

if (require.main === module) {
  const target = process.argv[2];
  const pack = packOf(sourcesOf(fs.readFileSync(`${__dirname}/chunks.pack`)));
  // V8 trusts compiled code, so the file gets its name only once all of it is on the disk.
  const draft = `${target}.${process.pid}`;
  try {
    fs.writeFileSync(draft, pack, { flush: true });
    fs.renameSync(draft, target);
    fs.rmSync(`${target}.begun`, { force: true });
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
