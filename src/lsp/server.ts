import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type ClientCapabilities,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeResult,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Mark } from '../operations/editor/marks.ts';
import type { Cursor } from '../operations/editor/navigation.ts';
import {
  cardsAt,
  completionsAt,
  definitionsAt,
  lensesOf,
  referencesAt,
} from '../operations/editor/navigation.ts';
import type { Session } from '../operations/session.ts';
import { groupBy, remember, unique } from '../platform/collections.ts';
import { explain } from '../platform/errors.ts';
import { lstatIfPresent, readIfPresent, realPath } from '../platform/files.ts';
import { VERSION } from '../platform/installation.ts';
import { cleanPath, isWithin } from '../platform/paths.ts';
import { isUpstreamPath } from '../records/upstream-paths.ts';
import type { Snapshot } from '../workspace/snapshot/snapshot.ts';
import { topAround } from '../workspace/top-around.ts';
import type { Listener } from './project.ts';
import { Project } from './project.ts';
import {
  ALLOW_COMMAND,
  diagnosticOf,
  fixesOf,
  hoverOf,
  lensTitle,
  locationOf,
  rangeOn,
  uriOf,
} from './shapes.ts';

const OPEN_COMMAND = 'recon.open';
/** Beside the open files, this many others get their marks. */
const MOST_CLOSED_FILES = 200;
const WATCH_PAUSE_MS = 50;

const CAPABILITIES: InitializeResult['capabilities'] = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  codeLensProvider: {},
  codeActionProvider: { codeActionKinds: ['quickfix'] },
  completionProvider: { triggerCharacters: [':', '-', '/'] },
  executeCommandProvider: { commands: [OPEN_COMMAND, ALLOW_COMMAND] },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Only Windows has paths on other hosts, and no name has a slash in it. */
const LOCAL_FILE =
  process.platform === 'win32' ? /^file:(?!.*%(2f|5c))/i : /^file:(?!\/\/[^/]|.*%2f)/i;
const pathOfUri = (uri: string) =>
  LOCAL_FILE.test(uri) ? realPath(fileURLToPath(uri)) : undefined;
const linesOf = (text: string) => text.split(/\r\n|\r|\n/);

/** The editor's documents and the repositories that they are in. It has no analysis of its own. */
class Server implements Listener {
  readonly #documents = new TextDocuments(TextDocument);
  readonly #projects = new Map<string, Project>();
  /** The open documents that are in a project. */
  readonly #open = new Map<string, { project: Project; path: string }>();
  readonly #marks = new Map<Project, Map<string, Mark[]>>();
  readonly #sent = new Map<string, string>();
  readonly #faults = new Map<Project, string>();
  #client: ClientCapabilities = {};
  #watching: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {}

  listen(): void {
    const { connection } = this;
    let folders: string[] = [];
    connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
      this.#client = capabilities;
      folders = workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? []].flat();
      return { capabilities: CAPABILITIES, serverInfo: { name: 'recon', version: VERSION } };
    });
    connection.onInitialized(() => {
      for (const uri of folders) this.#locate(uri);
      const { workspaceFolders, didChangeWatchedFiles } = this.#client.workspace ?? {};
      if (workspaceFolders)
        connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
          for (const { uri } of removed) void this.#drop(topAround(pathOfUri(uri) ?? '/'));
          for (const { uri } of added) this.#locate(uri);
        });
      if (didChangeWatchedFiles?.dynamicRegistration)
        void connection.client.register(DidChangeWatchedFilesNotification.type, {
          watchers: [{ globPattern: '**/*' }],
        });
    });
    connection.onDidChangeWatchedFiles(() => this.#lookSoon());
    connection.onShutdown(() =>
      Promise.all([...this.#projects.values()].map((project) => project.close())).then(() => {}),
    );
    this.#documents.onDidChangeContent(({ document }) => this.#follow(document));
    this.#documents.onDidSave(() => this.#lookSoon());
    this.#documents.onDidClose(({ document: { uri } }) => {
      const { project, path = '' } = this.#open.get(uri) ?? {};
      this.#open.delete(uri);
      project?.setBuffer(path);
    });
    this.#answerRequests();
    this.#documents.listen(connection);
    connection.listen();
  }

  #answerRequests(): void {
    const { connection } = this;
    const locations = (find: typeof definitionsAt) => (params: TextDocumentPositionParams) =>
      this.#at(params, async (snapshot, cursor, top) => {
        const spots = await find(snapshot, cursor, top);
        return spots.length > 0 ? spots.map((spot) => locationOf(top, spot)) : null;
      });
    connection.onDefinition(locations(definitionsAt));
    connection.onReferences(locations(referencesAt));
    connection.onHover((params) =>
      this.#at(params, async (snapshot, cursor, top) => {
        const cards = await cardsAt(snapshot, cursor, top);
        return cards.length > 0 ? { contents: hoverOf(top, cards) } : null;
      }),
    );
    connection.onCompletion((params) =>
      this.#at(params, async (snapshot, cursor) => {
        const { length, items } = await completionsAt(snapshot, cursor);
        const range = rangeOn(params.position.line, params.position.character - length, length);
        const typed = cursor.text.slice(range.start.character, range.end.character);
        const shown = items.map(({ text, detail }, at) => ({
          label: text,
          detail,
          filterText: `${typed} ${text}`,
          sortText: String(at).padStart(4, '0'),
          textEdit: { range, newText: text },
        }));
        return shown.length > 0 ? { isIncomplete: true, items: shown } : null;
      }),
    );
    connection.onCodeLens(({ textDocument }) =>
      this.#at(
        { textDocument, position: { line: 0, character: 0 } },
        async (snapshot, { path }, top) =>
          (await lensesOf(snapshot, path)).map(({ line, cards }) => ({
            range: rangeOn(line - 1, 0, 0),
            command: {
              title: lensTitle(cards),
              command: OPEN_COMMAND,
              arguments: cards.map((card) => ({ title: card.name, uri: uriOf(top, card.path) })),
            },
          })),
      ),
    );
    connection.onCodeAction(({ textDocument: { uri }, range }) => {
      const { project, path = '' } = this.#open.get(uri) ?? {};
      if (!project || isUpstreamPath(path)) return null;
      const lines = this.#linesAt(project, path);
      return (this.#marks.get(project)?.get(path) ?? [])
        .flatMap((mark) => fixesOf(project.top, uri, mark, lines))
        .filter(({ diagnostics }) =>
          diagnostics?.some(
            ({ range: { start } }) =>
              range.start.line <= start.line && start.line <= range.end.line,
          ),
        );
    });
    connection.onExecuteCommand(({ command, arguments: given = [] }) =>
      command === ALLOW_COMMAND ? this.#allow(given) : void this.#openOneOf(given),
    );
  }

  /** The protocol cannot ask for a text, so this writes the entry and opens its record for the reason. */
  async #allow([uri, line, record]: unknown[]): Promise<void> {
    const { project, path } = this.#open.get(String(uri)) ?? {};
    if (!project) return;
    const written = await project.allow(`${path}:${line}`, String(record));
    this.#lookSoon();
    void this.#show(uriOf(project.top, written));
  }

  /** A client that cannot open a document is told where it is. */
  async #show(uri: string): Promise<void> {
    const { window } = this.connection;
    await window.showDocument({ uri, takeFocus: true }).catch(() =>
      this.connection.sendNotification('window/showMessage', {
        type: 3,
        message: `Open ${fileURLToPath(uri)}`,
      }),
    );
  }

  async #openOneOf(records: { title: string; uri: string }[]): Promise<void> {
    const { window } = this.connection;
    const picked =
      records.length > 1
        ? await window.showInformationMessage('These records govern this code.', ...records)
        : records[0];
    const uri = records.find(({ title }) => title === picked?.title)?.uri;
    if (uri?.startsWith('file:')) await this.#show(uri);
  }

  /** A repository that does not use Recon has no project, and so gets no answer at all. */
  #locate(uri: string): { project: Project; path: string } | undefined {
    const file = pathOfUri(uri);
    const top = file && topAround(file);
    if (!file || !top) return undefined;
    const path = cleanPath(relative(top, file))?.normalize('NFC');
    if (!path || isWithin(path, '.git')) return undefined;
    return {
      path,
      project: remember(this.#projects, top, () => new Project(top, this.session.at(top), this)),
    };
  }

  #follow(document: TextDocument): void {
    const place = this.#open.get(document.uri) ?? this.#locate(document.uri);
    if (!place) return;
    this.#open.set(document.uri, place);
    // Its marks may have been sent under the file's real address, before it was opened through a link.
    const real = uriOf(place.project.top, place.path);
    if (this.#uriOf(place.project, place.path) !== real && this.#sent.delete(real))
      void this.connection.sendDiagnostics({ uri: real, diagnostics: [] });
    place.project.setBuffer(place.path, document);
  }

  #lookSoon(): void {
    clearTimeout(this.#watching);
    this.#watching = setTimeout(() => {
      // `recon init` or a checkout may have brought Recon to a repository.
      for (const document of this.#documents.all())
        if (!this.#open.has(document.uri)) this.#follow(document);
      for (const project of this.#projects.values()) void project.look();
    }, WATCH_PAUSE_MS);
  }

  async #drop(top: string | undefined): Promise<void> {
    const project = this.#projects.get(top ?? '');
    if (!project || [...this.#open.values()].some((place) => place.project === project)) return;
    this.#projects.delete(project.top);
    await project.close();
    this.marks(project, [], new Map(), false);
    this.#marks.delete(project);
  }

  async #at<T>(
    { textDocument: { uri }, position }: TextDocumentPositionParams,
    answer: (snapshot: Snapshot, cursor: Cursor, top: string) => Promise<T>,
  ): Promise<T | null> {
    const { project, path = '' } = this.#open.get(uri) ?? {};
    const line = {
      start: { ...position, character: 0 },
      end: { line: position.line + 1, character: 0 },
    };
    const text = this.#documents.get(uri)?.getText(line).trimEnd().padEnd(position.character) ?? '';
    if (!project) return null;
    try {
      return await project.ask((snapshot) =>
        answer(
          snapshot,
          { path, text, line: position.line + 1, column: position.character + 1 },
          project.top,
        ),
      );
    } catch (error) {
      this.fault(project, explain(error).message);
      return null;
    }
  }

  /** An open document goes by the address that the editor gave it, which may lead through a link. */
  #uriOf(project: Project, path: string): string {
    return (
      [...this.#open].find(([, place]) => place.project === project && place.path === path)?.[0] ??
      uriOf(project.top, path)
    );
  }

  #linesAt(project: Project, path: string): string[] {
    const file = join(project.top, path);
    const open = this.#documents.get(this.#uriOf(project, path));
    return linesOf(
      open?.getText() ?? ((lstatIfPresent(file)?.isFile() && readIfPresent(file)) || ''),
    );
  }

  marks(project: Project, marks: Mark[], versions: Map<string, number>, isSettled: boolean): void {
    const all = groupBy(marks, ({ path }) => path);
    const shown = new Map(
      [...all].filter(([path], at) => at < MOST_CLOSED_FILES || versions.has(path)),
    );
    const old = this.#marks.get(project);
    this.#marks.set(project, shown);
    this.#faults.delete(project);
    for (const path of unique([...versions.keys(), ...shown.keys(), ...(old?.keys() ?? [])])) {
      const [uri, version, own = []] = [
        this.#uriOf(project, path),
        versions.get(path),
        shown.get(path),
      ];
      const stamp = JSON.stringify([version, own]);
      if (this.#sent.get(uri) === stamp) continue;
      this.#sent.set(uri, stamp);
      const lines = own.some(({ column }) => !column) ? this.#linesAt(project, path) : [];
      void this.connection.sendDiagnostics({
        uri,
        version,
        diagnostics: own.map((mark) => diagnosticOf(project.top, mark, lines)),
      });
    }
    if (isSettled && this.#client.workspace?.codeLens?.refreshSupport)
      void this.connection.sendRequest('workspace/codeLens/refresh').catch(() => {});
  }

  /** Old marks would pass for an answer, so they go, and the cause is said once. */
  fault(project: Project, message: string): void {
    if (this.#faults.get(project) === message) return;
    this.marks(project, [], new Map(), false);
    this.#faults.set(project, message);
    void this.connection.sendNotification('window/showMessage', {
      type: 2,
      message: `Recon cannot check ${project.top}. ${message}`,
    });
  }
}

/** Serves until the editor says `exit` or closes the stream, when the library ends the process. */
export function serve(session: Session): Promise<never> {
  new Server(createConnection(process.stdin, process.stdout), session).listen();
  return new Promise(() => {});
}
