import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { unzipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { editorOn } from '../support/editor.js';
import { decision, edges, evidence, PROJECT, Repo } from '../support/repo.js';

const CODE =
  '// ADR-1\nexport function open() {\n  return 1;\n}\n\nexport function old() {\n  console.log(0);\n}\n';
const RECORD = '.recon/decisions/quiet.yaml';
const FILES = {
  '.recon/config.yaml': 'format: 3\ndocuments: [docs/adr, { path: AGENTS.md, kind: guide }]\n',
  'AGENTS.md': '# Guide\n\nHelpers are in `src/b.ts`.\n',
  'docs/adr/0001-once.md':
    '# 1. Open once\n\nStatus: accepted\n\n## Decision\n\nWe open ![x](http://a/b.png) it <b>once</b>.\n',
  'src/a.ts': CODE,
  'src/b.ts': 'export function helper() {\n  return [1, 2, 3].map(String);\n}\n',
  ...decision(
    'quiet',
    'No logging',
    'reasoning: It fills the disk.',
    edges('affects', 'symbol:src/a.ts:old', 'file:src/b.ts'),
    evidence({
      type: 'no_call',
      symbol: 'console.log',
      scope: 'src/**',
      known: [{ at: 'symbol:src/a.ts:old' }],
    }),
  ),
};

function withEditor(name, work) {
  test(name, async () => {
    const repo = Repo.create(FILES);
    const editor = await editorOn(repo);
    try {
      await editor.open('src/a.ts');
      await work(editor, repo);
    } finally {
      assert.is(await editor.close(), 0);
    }
  });
}

withEditor(
  'a fix allows a place, and a client that cannot open its record is told',
  async (editor, repo) => {
    repo.commit({ 'src/c.ts': 'console.log(1);\n' });
    await editor.open('src/c.ts');
    await editor.shows('src/c.ts', ['failing_evidence']);
    const args = [editor.uri('src/c.ts'), 1, 'decision:quiet'];
    await editor.request('workspace/executeCommand', { command: 'recon.allow', arguments: args });
    await editor.until(() =>
      editor.heard.find(({ params }) => /^Open .*quiet/.test(params?.message)),
    );
    assert.match(repo.read(RECORD), 'file:src/c.ts');
  },
);

withEditor('lines may end in CR, and a label may be begun with a space', async (editor) => {
  await editor.open(
    'src/b.ts',
    undefined,
    '// ADR 00\rexport function helper() {\r  console.log(1);\r}\r',
  );
  assert.is((await editor.shows('src/b.ts', ['failing_evidence']))[0].range.start.line, 2);
  assert.match(JSON.stringify(await editor.at('completion', 'src/b.ts', 0, 9)), 'ADR-0001');
});

withEditor(
  'a violation in unsaved text is an error with its reason, and a known one a hint',
  async (editor, repo) => {
    assert.is((await editor.shows('src/a.ts', ['known_violation']))[0].severity, 4);
    await editor.type(
      'src/a.ts',
      CODE.replace('return 1', '/* 😀 */ console.log(1)').replaceAll('\n', '\r\n'),
    );
    const [{ range, message, severity }] = await editor.shows('src/a.ts', [
      'failing_evidence',
      'known_violation',
    ]);
    assert.equal(
      [range, severity],
      [{ start: { line: 2, character: 19 }, end: { line: 2, character: 22 } }, 1],
    );
    assert.is(message, 'No logging. This calls console.log.\nIt fills the disk.');
    assert.ok(repo.json('verify').ok);
    await editor.shut('src/a.ts');
    await editor.shows('src/a.ts', []);
  },
);

withEditor('mistakes in an unsaved record are marked', async (editor) => {
  await editor.open(RECORD);
  await editor.type(RECORD, 'title: [\n');
  await editor.shows(RECORD, ['invalid_record']);
  await editor.type(RECORD, `title: A\nreasonning: B\n${edges('affects', 'file:src/none.ts')}\n`);
  const [{ range }] = await editor.shows(RECORD, ['missing_ref', 'typo']);
  assert.is(range.end.character - range.start.character, 'src/none.ts'.length);
});

withEditor(
  'a move from outside is followed, and a quick fix heals the ref and the guide',
  async (editor, repo) => {
    await editor.shows('src/a.ts', ['known_violation']);
    repo.git('mv', 'src/b.ts', 'src/c.ts');
    repo.commit();
    for (const [path, code] of [
      [RECORD, 'moved_ref'],
      ['AGENTS.md', 'stale_mention'],
    ]) {
      await editor.open(path);
      const [{ range }] = await editor.shows(path, [code]);
      const [{ edit }] = await editor.at('codeAction', path, 0, 0, {
        range,
        context: { diagnostics: [] },
      });
      const line = repo.read(path).split('\n')[range.start.line];
      assert.equal(
        [edit.changes[editor.uri(path)], line.slice(range.start.character, range.end.character)],
        [[{ range, newText: 'src/c.ts' }], 'src/b.ts'],
      );
    }
    repo.git('checkout', '-q', 'HEAD~');
    await editor.shows(RECORD, []);
  },
);

withEditor(
  'a hover on a citation or a governed name gives the decision as text, and elsewhere nothing',
  async (editor) => {
    const hover = async (line, character) =>
      (await editor.at('hover', 'src/a.ts', line, character))?.contents.value;
    assert.match(await hover(0, 5), /ADR\\?-0001: Open once/);
    assert.not.match(await hover(1, 18), /!\[|(?<!\\)<b>/);
    assert.match(await hover(5, 17), 'It fills the disk');
    assert.equal([await hover(2, 4), await hover(5, 2)], [undefined, undefined]);
  },
);

withEditor(
  'a file and a linked symbol each have one lens, which opens the record',
  async (editor) => {
    const lenses = await editor.at('codeLens', 'src/a.ts');
    assert.equal(
      lenses.map(({ range, command }) => `${range.start.line} ${command.title}`),
      ['0 Recon: ADR-0001: Open once and 2 more', '5 Recon: No logging'],
    );
    await editor.request('workspace/executeCommand', lenses[1].command);
    const shown = await editor.until(() =>
      editor.heard.find(({ method }) => method === 'window/showDocument'),
    );
    assert.is(shown.params.uri, editor.uri(RECORD));
  },
);

withEditor('definitions and references lead both ways', async (editor, repo) => {
  await editor.open(RECORD);
  await editor.open('docs/adr/0001-once.md');
  const places = async (...args) =>
    (await editor.at(...args, { context: {} }))?.map(
      ({ uri, range }) => `${uri.slice(editor.uri('.').length + 1)}:${range.start.line + 1}`,
    );
  assert.equal(await places('definition', 'src/a.ts', 0, 4), ['docs/adr/0001-once.md:1']);
  assert.equal(
    await places('definition', RECORD, 3, repo.read(RECORD).split('\n')[3].indexOf('src')),
    ['src/a.ts:6'],
  );
  assert.equal(await places('references', 'docs/adr/0001-once.md', 0, 0), ['src/a.ts:1']);
  assert.equal(await places('references', 'src/a.ts', 5, 17), [`${RECORD}:4`, `${RECORD}:7`]);
  assert.is(await places('definition', 'src/a.ts', 6, 4), undefined);
});

withEditor('refs and labels complete', async (editor) => {
  const offered = async (path, text) => {
    await editor.type(path, text);
    return (await editor.at('completion', path, 0, text.length))?.items.map(({ label }) => label);
  };
  await editor.open(RECORD);
  assert.equal(await offered('src/a.ts', '// See ADR-'), ['ADR-0001']);
  assert.equal(await offered('src/a.ts', '// recon: qu'), ['quiet']);
  assert.is(await offered('src/a.ts', 'const a = b-'), undefined);
  assert.equal(await offered(RECORD, 'to: symbol:help'), ['symbol:src/b.ts:helper']);
});

withEditor(
  'it leaves the index on disk alone, so no hook can wait for it',
  async (editor, repo) => {
    await editor.shows('src/a.ts', ['known_violation']);
    assert.not(repo.exists('.git/recon/index.db'));
  },
);

test('it serves several folders, and says nothing in one without Recon', async () => {
  const [plain, other] = [Repo.create({ 'src/a.ts': CODE }), Repo.create(FILES)];
  const editor = await editorOn(plain, other);
  try {
    await editor.open('src/a.ts');
    await editor.open('src/b.ts', other, 'console.log(1);\n');
    await editor.shows('src/b.ts', ['failing_evidence'], other);
    assert.equal(
      [await editor.at('hover', 'src/a.ts', 0, 5), await editor.at('codeLens', 'src/a.ts')],
      [null, null],
    );
    assert.equal(
      [
        editor.heard.filter(({ params }) => !params.uri?.includes(other.dir)),
        plain.exists('.git/recon'),
      ],
      [[], false],
    );
  } finally {
    await editor.close();
  }
});

test('the extension is packed, and is off in a workspace that is not trusted', () => {
  const files = unzipSync(readFileSync(join(PROJECT, 'dist/recon.vsix')));
  const { main, capabilities } = JSON.parse(Buffer.from(files['extension/package.json']));
  assert.equal(
    [join('extension', main) in files, capabilities.untrustedWorkspaces.supported],
    [true, false],
  );
});

test('the extension offers a choice of records only when one is to be opened', async () => {
  let middleware;
  const mocks = {
    vscode: {
      window: { showQuickPick: async (items) => items.at(-1) },
      workspace: {
        isTrusted: true,
        getConfiguration: () => ({ get: () => 'recon' }),
        onDidGrantWorkspaceTrust() {},
        onDidChangeConfiguration() {},
      },
    },
    'vscode-languageclient/node': {
      LanguageClient: class {
        constructor(_id, _name, _server, options) {
          middleware = options.middleware;
        }
        start() {}
      },
    },
  };
  const { outputFiles } = buildSync({
    entryPoints: [join(PROJECT, 'src/lsp/vscode/extension.ts')],
    format: 'cjs',
    write: false,
  });
  const module = {};
  const load = (name) => mocks[name] ?? createRequire(import.meta.url)(name);
  new Function('module', 'require', outputFiles[0].text)(module, load);
  await module.exports.activate({ subscriptions: [] });
  const sent = (command, given) => middleware.executeCommand(command, given, (_, args) => args);
  const place = ['file:///a.ts', 7, 'decision:quiet'];
  assert.equal(await sent('recon.open', [{ title: 'A' }, { title: 'B' }]), [{ title: 'B' }]);
  assert.equal(await sent('recon.allow', place), place);
});

test.run();
