/** The VS Code extension. It only starts `recon lsp`. */

import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { type ExtensionContext, window, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client: LanguageClient | undefined;

/** The setting, or else the project's own copy, or else the one on PATH. */
function programOf(): string | undefined {
  const roots = (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const chosen = workspace.getConfiguration('recon').get<string>('path');
  if (chosen) return resolve(roots[0] ?? '', chosen);
  const folders = [
    ...roots.map((root) => join(root, 'node_modules', '.bin')),
    ...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute),
  ];
  const names = ['git-recon', 'recon'].map((name) =>
    process.platform === 'win32' ? `${name}.cmd` : name,
  );
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

async function start(): Promise<void> {
  await deactivate();
  // A workspace can name its own program, and git runs what a repository's config names. So nothing starts without trust.
  if (!workspace.isTrusted) return;
  const program = programOf();
  if (!program) {
    void window.showWarningMessage('Recon is not on PATH. Install it, or set "recon.path".');
    return;
  }
  const isScript = process.platform === 'win32' && /\.(cmd|bat)$/i.test(program);
  client = new LanguageClient(
    'recon',
    'Recon',
    { command: isScript ? `"${program}"` : program, args: ['lsp'], options: { shell: isScript } },
    {
      documentSelector: [{ scheme: 'file' }],
      // The protocol can offer a choice only as buttons, which cut titles short.
      middleware: {
        async executeCommand(command, records: { title: string }[], next) {
          if (command !== 'recon.open') return next(command, records);
          const items = records.map((record) => ({ label: record.title, record }));
          const picked = items.length > 1 ? await window.showQuickPick(items) : items[0];
          return picked && next(command, [picked.record]);
        },
      },
    },
  );
  await client.start();
}

export function activate({ subscriptions }: ExtensionContext): Promise<void> {
  subscriptions.push(
    workspace.onDidGrantWorkspaceTrust(start),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('recon') && start()),
  );
  return start();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.stop();
}
