import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { CLI } from './repo.js';

const PATIENCE_MS = 20_000;

/** A client of `recon lsp`, as an editor is. */
export async function editorOn(...repos) {
  const [first] = repos;
  const child = spawn(process.execPath, [CLI, 'lsp', '--stdio'], {
    cwd: first.dir,
    env: first.env,
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const [diagnostics, heard] = [new Map(), []];
  connection.onNotification((method, params) => {
    heard.push({ method, params });
    if (method === 'textDocument/publishDiagnostics')
      diagnostics.set(params.uri, params.diagnostics);
  });
  connection.onRequest((method, params) => {
    heard.push({ method, params });
    if (method === 'window/showDocument') throw new Error('This editor cannot show documents.');
  });
  connection.listen();
  const uri = (path, repo = first) => pathToFileURL(repo.path(path)).href;
  const workspaceFolders = repos.map((repo) => ({ uri: uri('.', repo), name: 'folder' }));
  await connection.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    capabilities: {},
    workspaceFolders,
  });
  await connection.sendNotification('initialized', {});
  let version = 0;
  const until = async (find) => {
    for (
      const end = Date.now() + PATIENCE_MS;
      !find();
      await new Promise((done) => setTimeout(done, 20))
    )
      if (Date.now() > end)
        throw new Error(`It did not come. The last was ${JSON.stringify(heard.at(-1))}`);
    return find();
  };
  return {
    uri,
    heard,
    until,
    request: (method, params) => connection.sendRequest(method, params),
    open: (path, repo = first, text = repo.read(path)) =>
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uri(path, repo), languageId: '', version: ++version, text },
      }),
    type: (path, text) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: uri(path), version: ++version },
        contentChanges: [{ text }],
      }),
    shut: (path) =>
      connection.sendNotification('textDocument/didClose', { textDocument: { uri: uri(path) } }),
    at: (method, path, line, character, more) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri: uri(path) },
        position: { line, character },
        ...more,
      }),
    /** Waits until a file has diagnostics with just these codes. */
    shows: (path, codes, repo) =>
      until(() => {
        const own = diagnostics.get(uri(path, repo));
        return own && String(own.map(({ code }) => code)) === String(codes) && own;
      }),
    async close() {
      await connection.sendRequest('shutdown');
      const ended = new Promise((done) => child.on('close', done));
      await connection.sendNotification('exit');
      return ended.finally(() => connection.dispose());
    },
  };
}
