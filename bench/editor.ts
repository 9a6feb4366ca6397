/** Times `recon lsp` as an editor sees it, on the stage of the speed benchmark: `npm run bench:editor -- <repository>`. Linux only, for the memory. */

import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { CLI, ENV, median } from './scratch.ts';
import { rest, Stage } from './stage.ts';

const KEYS = 1000;

const setting = {
  source: process.argv[2],
  otherRevision: 'HEAD~1',
  files: 1000,
  records: 200,
  rules: 50,
  thoughts: 0,
  documents: 0,
  upstream: 0,
};
const stage = new Stage(setting, CLI);
rest();
stage.git('status');
stage.json('status');
const floor = median(Array.from({ length: 11 }, () => stage.timeFloor()));

const server = spawn(process.execPath, [CLI, 'lsp'], { cwd: stage.dir, env: ENV });
const connection = createMessageConnection(
  new StreamMessageReader(server.stdout),
  new StreamMessageWriter(server.stdin),
);
const uri = pathToFileURL(join(stage.dir, stage.file)).href;
const text = readFileSync(join(stage.dir, stage.file), 'utf8');
let onVersion = (_: number) => {};
connection.onNotification(
  'textDocument/publishDiagnostics',
  (sent: { uri: string; version: number }) => {
    if (sent.uri === uri) onVersion(sent.version);
  },
);
connection.listen();

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const diagnosed = (wanted: number, method: string, params: object) =>
  timed(
    () =>
      new Promise<void>((resolve) => {
        onVersion = (version) => version === wanted && resolve();
        void connection.sendNotification(method, params);
      }),
  );

await connection.sendRequest('initialize', {
  processId: null,
  rootUri: pathToFileURL(stage.dir).href,
  capabilities: {},
});
await connection.sendNotification('initialized', {});
const first = await diagnosed(0, 'textDocument/didOpen', {
  textDocument: { uri, languageId: '', version: 0, text },
});

const [start = '1'] = stage.column(
  `SELECT line_start FROM symbols WHERE name = '${stage.symbol}' AND file = '${stage.file}'`,
);
const line = Number(start) - 1;
const position = { line, character: text.split('\n')[line]?.indexOf(stage.symbol) ?? 0 };
const [keys, hovers]: [number[], number[]] = [[], []];
for (let version = 1; version <= KEYS; version++) {
  const contentChanges = [{ text: `${text}// ${version}\n` }];
  keys.push(
    await diagnosed(version, 'textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges,
    }),
  );
  hovers.push(
    await timed(async () => {
      if (
        !(await connection.sendRequest('textDocument/hover', { textDocument: { uri }, position }))
      )
        throw new Error('The hover is empty');
    }),
  );
}

const peak =
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1]) / 1024;
const row = (name: string, time: number) =>
  console.log(`| ${name} | ${time.toFixed(1)} ms | ${(time / floor).toFixed(2)} × floor |`);
row('The first diagnostics', first);
row('A hover', median(hovers));
row('Diagnostics after a key', median(keys));
console.log(
  `The floor is ${floor.toFixed(0)} ms. The peak after ${KEYS} keys is ${peak.toFixed(0)} MB.`,
);
server.kill();
connection.dispose();
