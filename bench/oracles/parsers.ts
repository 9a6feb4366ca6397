import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const SCRIPTS: Record<string, [ending: string, program: string]> = {
  ruby: ['rb', 'ruby'],
  php: ['php', 'php'],
  elixir: ['exs', 'elixir'],
  scala: ['scala', 'scala'],
};

/** What ctags lists beside declarations, and the owners whose contents are local. */
const NO_DECLARATION = /^(namespace|package|implementation|heredoc|alias|local)$/;
const LOCAL_OWNER = /^(function|method|enumerator)$/;

interface Tag {
  name: string;
  path: string;
  kind: string;
  pattern: string;
  scope?: string;
  scopeKind?: string;
}

function ctags(run: (program: string, args: string[]) => string[]): string[] {
  const flags = [
    '--output-format=json',
    '--extras=-{anonymous}',
    '--kinds-C=+px',
    '--kinds-C++=+px',
  ];
  const tags = run('ctags', [...flags, '-L', '-']).map((line) => JSON.parse(line) as Tag);
  const functions = new Set(
    tags.filter(({ kind }) => LOCAL_OWNER.test(kind)).map(({ path, name }) => `${path}:${name}`),
  );
  const isLocal = ({ path, scope = '', scopeKind = '' }: Tag) =>
    LOCAL_OWNER.test(scopeKind) ||
    (/<lambda>|__anon/.test(scope) && path.includes('.kt')) ||
    scope
      .split(/::|\./)
      .slice(0, -1)
      .some((owner) => /^[a-z]|TEST/.test(owner) && functions.has(`${path}:${owner}`));
  // Uses of macros such as `TEST(…)`, Rust's `mod a;`, and names that ctags makes up.
  const isOther = ({ name, kind, pattern }: Tag) =>
    /^(<lambda>|Companion)$/.test(name) ||
    (/^(function|prototype)$/.test(kind) && /^[A-Z_]{4,}$/.test(name)) ||
    (kind === 'module' && pattern.endsWith(';$/'));
  return tags
    .filter((tag) => !NO_DECLARATION.test(tag.kind) && !isLocal(tag) && !isOther(tag))
    .map(({ path, name }) => `${path}:${name}`);
}

interface Outline {
  element: { name: string; kind: string };
  children?: Outline[];
}

/** Dart's parser comes with its analysis server. */
async function dart(dir: string, paths: string[]): Promise<string[]> {
  const server = spawn('dart', ['language-server', '--protocol=analyzer'], {
    env: { ...process.env, DART_SUPPRESS_ANALYTICS: 'true' },
  });
  const send = (method: string, params: object) =>
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
  send('analysis.setAnalysisRoots', { included: [dir], excluded: [] });
  send('analysis.setSubscriptions', {
    subscriptions: { OUTLINE: paths.map((path) => join(dir, path)) },
  });
  const namesIn = ({ children = [] }: Outline): string[] =>
    children.flatMap((one) => [
      one.element.name,
      ...(/CLASS|ENUM|MIXIN|EXTENSION/.test(one.element.kind) ? namesIn(one) : []),
    ]);
  const found = new Map<string, string[]>();
  for await (const line of createInterface(server.stdout)) {
    const { event, params } = JSON.parse(line) as {
      event?: string;
      params: { file: string; outline: Outline };
    };
    if (event === 'analysis.outline')
      found.set(params.file.slice(dir.length + 1), namesIn(params.outline));
    if (found.size === paths.length) break;
  }
  server.kill();
  if (found.size < paths.length) throw new Error("Dart's analysis server ended early.");
  return [...found].flatMap(([path, names]) => names.map((name) => `${path}:${name}`));
}

/** `<file>:<name>` for each declaration, from the language's own parser if there is one here, or else from universal-ctags. */
export async function parse(language: string, dir: string, paths: string[]): Promise<string[]> {
  const run = (program: string, args: string[]) =>
    execFileSync(program, args, {
      cwd: dir,
      input: paths.join('\n'),
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    })
      .trim()
      .split('\n');
  const [ending, program] = SCRIPTS[language] ?? [];
  if (program) return run(program, [join(import.meta.dirname, `declarations.${ending}`)]);
  return language === 'dart' ? dart(dir, paths) : ctags(run);
}
