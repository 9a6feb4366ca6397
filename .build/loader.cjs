// Loads Recon's chunks with the code that V8 compiled for them, which spares each command the
// compiling. A command needs dozens of chunks, so all are in one file. `pack.cjs` has its layout.
const fs = require('node:fs');
const { Script } = require('node:vm');

const ownPath = `${__dirname}/chunks-BUILD_ID-${process.version}-${process.platform}-${process.arch}.pack`;
const hasOwn = fs.existsSync(ownPath);
const pack = fs.openSync(hasOwn ? ownPath : `${__dirname}/chunks.pack`, 'r');
const isCommand = require.main?.path === __dirname;

const RETRY_MS = 3_600_000;

/**
 * V8 accepts only code that its own version compiled. So under another Node than the build's, the first
 * command has a pack made for it. That lies beside the code, where only those can write who could change the code.
 */
function packInBackground() {
  const mark = `${ownPath}.begun`;
  const env = { ...process.env, NODE_OPTIONS: '' };
  const options = { env, detached: true, windowsHide: true, stdio: 'ignore' };
  try {
    if (Date.now() - (fs.statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RETRY_MS)
      return;
    fs.writeFileSync(mark, `${process.pid}`);
    const cwd = require('node:os').tmpdir();
    require('node:child_process')
      .spawn(process.execPath, [`${__dirname}/pack.cjs`, ownPath], { ...options, cwd })
      .on('error', () => {});
  } catch {
    // The installation is read-only, or no process can start. The command's own exit code stands.
  }
}

function read(position, length) {
  const bytes = Buffer.allocUnsafe(length);
  fs.readSync(pack, bytes, 0, length, position);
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
if (isCommand && process.versions.v8.startsWith('11.3.'))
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
  // A CI job starts afresh each time, and a worker leaves this to its process.
  const isFirst = loaded.size === 1 && isCommand && !hasOwn && process.argv[2] !== '--worker';
  if (isFirst && script.cachedDataRejected && !process.env.CI)
    process.once('exit', packInBackground);
  script.runInThisContext()(chunk, load, __dirname);
  return chunk.exports;
}
