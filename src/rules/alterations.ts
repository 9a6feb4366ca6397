/** How much an edit alters of what rules on imports see. Most edits alter none of it. */
import { languageOf } from '../code/languages.ts';
import type { Language } from '../code/model/language.ts';
import { type Head, type Import, impliedBy, problemIn } from '../code/model/outline.ts';
import type { FileChange } from '../git/tree.ts';
import { remember } from '../platform/collections.ts';
import { type Check, exceptedPlaces } from '../records/evidence.ts';
import { textsAt } from '../records/fields.ts';
import { factKey } from '../snapshot/facts/facts.ts';
import { headsOf } from '../snapshot/tree/heads.ts';
import { resolverOf } from '../snapshot/tree/resolvers.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import type { Change } from './model/check-type.ts';
import { isCodeOrUnknown } from './model/scope.ts';
import { redirectsImports } from './reach.ts';

/** Whether heads decide a rule's hits. Those on names, on symbols and on a part of a dotted package take the bodies too. */
export function seesOnlyHeads(check: Check): boolean {
  const places = [...exceptedPlaces(check), ...(check.known ?? []).map(({ at }) => at)];
  return (
    !check.names &&
    !places.some((place) => place.startsWith('symbol:')) &&
    !textsAt(check, 'path').some((path) => /^\w+(\.\w+)+$/.test(path))
  );
}

const classified = new WeakMap<FileChange[], Promise<Change[]>>();

/** Without the earlier tree, only the outlines that the cache has of it are compared, and only of few files. */
export function withAlterations(
  view: TreeView,
  changes: FileChange[],
  before?: TreeView,
): Promise<Change[]> {
  if (changes.length > (before ? 200 : 20)) return Promise.resolve(changes);
  return remember(classified, changes, () => classify(view, changes, before));
}

async function classify(view: TreeView, changes: FileChange[], before?: TreeView) {
  const edits = changes.filter((one) => one.before && one.after && !redirectsImports(one));
  const paths = edits.map(({ path }) => path).filter(languageOf);
  const heads = before && [await headsOf(before, paths), await headsOf(view, paths)];
  const alterationBy = async ({ path, ...entries }: FileChange): Promise<Change['alters']> => {
    const language = languageOf(path);
    if (!language) return isCodeOrUnknown(path) ? undefined : 'nothing';
    const [old, now] =
      heads?.map((all) => all.get(path)) ??
      [entries.before, entries.after].map((entry) =>
        view.facts.cache.get<Head>(factKey('outline', path, entry ?? '')),
      );
    const bodies = language.imports?.readsBodies?.(view.filesBelow('.'));
    if (!old || !now || problemIn(old) || problemIn(now) || bodies === 'others') return undefined;
    if (declarationsIn(old) !== declarationsIn(now)) return undefined;
    // What the reader did not understand is known by the text of its line.
    if (now.imports.some(({ computed }) => computed) || (bodies && !before)) return 'imports';
    const [was, is] =
      bodies && before
        ? [await followed(before, language, path, old), await followed(view, language, path, now)]
        : [
            [...old.imports, ...impliedBy(old)],
            [...now.imports, ...impliedBy(now)],
          ];
    if (JSON.stringify(was) === JSON.stringify(is)) return 'nothing';
    return withoutLines(was) === withoutLines(is) ? 'lines' : 'imports';
  };
  const all: Change[] = [];
  for (const change of changes)
    all.push(edits.includes(change) ? { ...change, alters: await alterationBy(change) } : change);
  return all;
}

const declarationsIn = ({ package: own, provides, isLoose, imports }: Head) =>
  JSON.stringify([own, provides, isLoose, imports.filter(({ opens }) => opens === 'project')]);

/** It still tells which imports share a line. */
function withoutLines(imports: Import[]): string {
  const lines = imports.map(({ line }) => line);
  return JSON.stringify(imports.map((one) => ({ ...one, line: lines.indexOf(one.line) })));
}

async function followed(view: TreeView, language: Language, path: string, { imports }: Head) {
  const { implied, follow } = await resolverOf(view, language);
  const all = [...imports, ...(implied?.(path, imports) ?? [])];
  return all.map((one) => ({ ...one, destinations: follow(path, one) }));
}
