import { LANGUAGES, languageOf } from '../code/languages.ts';
import { familyOf } from '../code/unread-languages.ts';
import { type FileChange, isBlob } from '../git/tree.ts';
import { remember, unique } from '../platform/collections.ts';
import { globIfValid } from '../platform/glob.ts';
import { baseName } from '../platform/paths.ts';
import { isProse } from '../records/documents/logs.ts';
import type { Check } from '../records/evidence.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import type { Change, CheckType, Reach } from './model/check-type.ts';
import { globsOfCheck } from './model/spelling.ts';

const comesOrGoes = ({ before, after }: FileChange) => !before || !after;

/** Whether a change can alter where the imports of other files lead. */
export function redirectsImports(change: FileChange): boolean {
  const name = baseName(change.path);
  return (
    [change.before, change.after].some((entry) => entry && !isBlob(entry)) ||
    LANGUAGES.some(
      ({ imports }) =>
        imports?.isManifest(name) ||
        imports?.mayBeExtended?.(name) ||
        (comesOrGoes(change) && imports?.marksPackage?.(name)),
    )
  );
}

/** What every rule asks of the same changes. */
function traitsOf(view: TreeView, changes: Change[]) {
  const paths = unique(changes.flatMap(({ path }) => [path, view.homeOf(path)]));
  const code = changes.filter(({ path }) => familyOf(path));
  const headsOf = ({ path }: Change) => languageOf(path)?.imports?.heads;
  const declaring = code.filter((change) => headsOf(change) && !change.alters);
  const leadsElsewhere =
    declaring.some((change) => headsOf(change) === 'all') ||
    changes.some((change) => redirectsImports(change) || (!change.after && !isProse(change.path)));
  return { paths, code, declaring, leadsElsewhere };
}

const traits = new WeakMap<FileChange[], ReturnType<typeof traitsOf>>();

/** In doubt, it is `anywhere`. `check` has its paths where they are now, and `changes` has no records. */
export function reachOf(view: TreeView, check: Check, type: CheckType, changes: Change[]): Reach {
  const globs = globsOfCheck(check).map(globIfValid);
  const { paths, code, declaring, leadsElsewhere } = remember(traits, changes, () =>
    traitsOf(view, changes),
  );
  const touchesScope = () =>
    paths.length > 0 &&
    (globs.length === 0 || globs.some((glob) => !glob || paths.some(glob.matches)));
  const changesLayout = changes.some(comesOrGoes);
  if (type.dependsOn === 'layout')
    return changesLayout || !check.scope || type.judge ? 'anywhere' : 'nowhere';
  if (type.dependsOn === 'scope' && !touchesScope()) return 'nowhere';
  if (type.dependsOn === 'scope') return type.isWhole ? 'anywhere' : 'changed';

  if (leadsElsewhere) return 'anywhere';
  const followsOthers = check.transitive || type.dependsOn === 'calls';
  if (!changesLayout && declaring.length === 0 && !(followsOthers && code.length > 0))
    return touchesScope() ? 'changed' : 'nowhere';
  if (!type.looksFurther || (check.transitive && type.dependsOn === 'calls')) return 'anywhere';
  // A declaration that goes can open a way between two files that did not change.
  const followsWays = check.transitive || type.spreads;
  return followsWays && declaring.some(({ before }) => before) ? 'anywhere' : 'changed';
}
