import { dialectOf } from '../code/languages.ts';
import { problemIn } from '../code/model/outline.ts';
import { syntaxOf, writtenIn } from '../code/snippets.ts';
import { withFiles } from '../git/tree.ts';
import { groupBy } from '../platform/collections.ts';
import { badInput } from '../platform/errors.ts';
import { compileGlobs } from '../platform/glob.ts';
import { shortHash } from '../platform/hash.ts';
import { cleanPath, extensionOf, folderOf, joinPath } from '../platform/paths.ts';
import { shortened } from '../platform/wording.ts';
import type { Example } from '../records/evidence.ts';
import { ruleOf } from '../records/evidence.ts';
import { canonical, textsAt } from '../records/fields.ts';
import { isReconPath } from '../records/record-paths.ts';
import type { RefState } from '../records/refs.ts';
import { codeFromOutlines } from '../snapshot/tree/code-source.ts';
import { summarise } from '../snapshot/tree/gaps.ts';
import { TreeView } from '../snapshot/tree/tree-view.ts';
import { judged } from './known.ts';
import type { CheckContext, CheckResult, Found } from './model/check-type.ts';
import { result } from './model/results.ts';
import { EmptyScope, filesInScope, isCode } from './model/scope.ts';
import { globOfLayer, globsOfCheck } from './model/spelling.ts';
import { hasVariables } from './model/variables.ts';

const MOST_EXAMPLES = 40;

/** A rule whose example does not do what it says has failed. Its violations still come first. */
export async function withExamples(
  context: CheckContext,
  outcome: CheckResult,
  stateOf: (ref: string) => RefState | undefined,
): Promise<CheckResult> {
  const { fails = [], passes = [], ...others } = context.check.examples ?? {};
  const [untried] = Object.keys(others);
  if (untried !== undefined)
    throw badInput(`its examples go under "fails" and "passes", not "${untried}"`);
  if (fails.length + passes.length > MOST_EXAMPLES)
    throw badInput(`it has over ${MOST_EXAMPLES} examples`);
  const wrong: string[] = [];
  for (const example of [...fails, ...passes]) {
    const { state, message } = await tryExample(context, example, stateOf);
    const expected = fails.includes(example) ? 'failed' : 'passed';
    const shown = JSON.stringify(shortened(example.text.trim(), 60));
    const does =
      { failed: 'fails', passed: 'passes' }[state as string] ?? `is unchecked (${message})`;
    if (state !== expected)
      wrong.push(`its example ${shown} should ${expected.slice(0, 4)}, but ${does}`);
  }
  if (wrong.length === 0) return outcome;
  if (outcome.state !== 'failed') return result('failed', wrong.join('; '), 'bad_example');
  const faults = summarise(wrong.map((fault) => ({ path: '', fault })));
  return { ...outcome, unread: [...outcome.unread, ...faults] };
}

/** Runs the rule on the tree as it would be with one more file. */
async function tryExample(
  context: CheckContext,
  example: Example,
  stateOf: (ref: string) => RefState | undefined,
): Promise<Pick<CheckResult, 'state' | 'message'>> {
  const { view, check, type } = context;
  const path =
    example.path === undefined ? placeInScope(context, example.text) : cleanPath(example.path);
  if (path === undefined || isReconPath(path))
    throw badInput(`its example ${example.path} is outside the code`);
  const globs = globsOfCheck(check);
  if (globs.length > 0 && !compileGlobs(globs)(path)) return result('passed');
  const text = await asFile(path, example.text, view);
  const { cache } = view.facts;
  const key = `example ${shortHash(canonical([ruleOf(check), check.except ?? [], path, text]), 32)}`;
  const known = type.dependsOn === 'scope' && cache.get<CheckResult>(key);
  if (known) return known;
  const withIt = new TreeView(
    view.facts,
    withFiles(view.tree, new Map([[path, Buffer.from(text)]])),
    view.config,
  );
  const own: CheckContext = {
    ...context,
    view: withIt,
    code: codeFromOutlines(withIt),
    check: { ...check, known: undefined },
    focus: new Set([path]),
    emptyParts: [],
  };
  const found = await type.run(own).catch((error): Found => {
    // The example has nothing that the rule is about.
    if (error instanceof EmptyScope) return { hits: [], gaps: [] };
    throw error;
  });
  if ('state' in found) return found;
  const isOwn = (one: { path: string }) => one.path === path;
  const { state, message } = await judged(
    { ...own, emptyParts: [] },
    { hits: found.hits.filter(isOwn), gaps: found.gaps.filter(isOwn) },
    stateOf,
  );
  if (state !== 'unchecked') cache.set(key, { state, message });
  return { state, message };
}

/** A new file beside one that the rule applies to or, where the scope has no room for that, the file itself. */
function placeInScope(context: CheckContext, text: string): string {
  const { check, view } = context;
  const fits = check.language === undefined ? () => true : writtenIn(check.language);
  const all = filesInScope({ ...context, emptyParts: [] }, fits);
  // The top layer may import anything.
  const lowest = textsAt(check, 'layers').slice(-1).map(globOfLayer);
  const paths = lowest.length > 0 ? all.filter(compileGlobs(lowest)) : all;
  const code = paths.filter(isCode);
  const [commonest = []] = [...groupBy(code.length > 0 ? code : paths, extensionOf).values()].sort(
    (a, b) => b.length - a.length,
  );
  const [file] = commonest;
  if (file === undefined)
    throw badInput(`its example ${JSON.stringify(shortened(text, 60))} needs a path`);
  const beside = joinPath(folderOf(file), `example${extensionOf(file)}`) ?? file;
  const globs = globsOfCheck(check);
  const isFree = !view.tree.files.has(beside) && !context.isExempt(beside) && !hasVariables(check);
  return isFree && (globs.length === 0 || compileGlobs(globs)(beside)) ? beside : file;
}

/** A snippet may be a statement, in a language where a file cannot be one. */
async function asFile(path: string, snippet: string, view: TreeView): Promise<string> {
  const frames = syntaxOf(dialectOf(path)).frames ?? [];
  for (const frame of frames) {
    const text = frame.replace('…', () => snippet);
    const tree = withFiles(
      { ...view.tree, files: new Map() },
      new Map([[path, Buffer.from(text)]]),
    );
    const outline = (await view.facts.all('outline', tree, [path])).get(path);
    const hasOwnTag = frame.startsWith('<?') !== snippet.includes('<?') || !path.match(/\.ph/);
    if (outline && !problemIn(outline) && hasOwnTag) return `${text}\n`;
  }
  return `${snippet}\n`;
}
