/** A rule may pass for another reason than its author thinks. */
import { isForOthers } from '../../knowledge/upstreams/join.ts';
import { hasWildcard } from '../../platform/glob.ts';
import { enclosingFolders } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import { isCode } from '../../rules/model/scope.ts';
import { modulesAt } from '../../rules/model/spelling.ts';
import { widened } from '../../rules/model/variables.ts';
import { filesOfRule } from '../../rules/run.ts';
import { resolversOf } from '../../snapshot/tree/resolvers.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { tryCheck } from './typed-rule.ts';

export async function noteOnPass(snapshot: Snapshot, check: Check): Promise<string | undefined> {
  if (!isForOthers(check) && (await snapshot.view()).config.data.shared === true)
    return `${check.type} only says what this repository has, so it will not apply in those that take its records.${check.type === 'grep_pattern' ? ' grep_each would.' : ''}`;
  if (check.type === 'grep_pattern') return noteOnPartialMatch(snapshot, check);
  if (check.examples?.fails) return undefined;
  if (check.type === 'no_call') return noteOnSpelling(snapshot, textsAt(check, 'symbol'));
  return noteOnOutside(snapshot, check);
}

async function noteOnSpelling(snapshot: Snapshot, names: string[]): Promise<string | undefined> {
  for (const name of names) {
    const words = name.replace(/^.*(?<!:):(?!:)/, '').match(/\w+/g) ?? [];
    for (const word of words.reverse()) {
      const { state } = await tryCheck(snapshot, {
        type: 'grep_pattern',
        pattern: `\\b${word}\\b`,
      });
      if (state === 'failed')
        return `No code here has the word "${word}" today, so nothing shows that ${name} is spelled right. A failing example would.`;
    }
  }
  return undefined;
}

/** A name that the repository lacks is taken for a package from outside, though a folder may have been meant. */
async function noteOnOutside(snapshot: Snapshot, check: Check): Promise<string | undefined> {
  const around = await snapshot.around();
  const { view } = around;
  const key = { no_import: 'path', only_imports: 'allow' }[check.type];
  const absent = (key ? modulesAt(check, key) : []).filter(
    (name) => !hasWildcard(widened(check, name)) && view.filesBelow(name).length === 0,
  );
  if (absent.length === 0) return undefined;
  const [file] = (await filesOfRule(around, check)) || [];
  const [resolver] = file ? (await resolversOf(view, [file], [file])).values() : [];
  const outside = absent.filter(
    (name) => file && !resolver?.locate(file, name) && !resolver?.declares?.(file, name),
  );
  const folders = new Set(view.filesBelow('.').filter(isCode).flatMap(enclosingFolders));
  for (const name of outside) {
    const meant = [...folders].find((folder) => folder.endsWith(`/${name}`));
    if (meant || (name.includes('/') && folders.has(name.split('/', 1).join())))
      return `${name} is not in this repository, so it is taken for a package from outside.${meant ? ` For the folder, write ${meant}.` : ''}`;
  }
  if (key !== 'path') return undefined;
  for (const path of absent.filter((name) => file && resolver?.declares?.(file, name)))
    if ((await tryCheck(snapshot, { type: 'no_import', path })).state !== 'failed')
      return `${path} is a dependency, but no code imports it by that name. If its module has another, ban that one.`;
  return noteOnSpelling(snapshot, outside);
}

/** A pattern that is in only some files of its scope was often meant for each of them. */
async function noteOnPartialMatch(snapshot: Snapshot, check: Check): Promise<string | undefined> {
  if (!check.scope) return undefined;
  const lacking = (await tryCheck(snapshot, { ...check, type: 'grep_each' })).hits.length;
  const all = (
    await tryCheck(snapshot, { ...check, type: 'grep_each', pattern: '\u0000', ignore: undefined })
  ).hits.length;
  if (lacking === 0) return undefined;
  return `The pattern is in ${all - lacking} of the ${all} files of its scope, and grep_pattern passes on one. If every file must have it, use grep_each.`;
}
