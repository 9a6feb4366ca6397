import type { OperationName } from '../operations/catalogue.ts';
import { type Performed, warningsOf } from '../operations/session.ts';
import { asRecord } from '../platform/json.ts';
import type { Written } from '../workspace/write.ts';
import type { Lines } from './parts/lines.ts';
import { dim } from './parts/terminal.ts';
import type { Rendered } from './views/view.ts';

type AnyView = (result: never, input: never) => Lines | Rendered;

function shownBy<Name extends OperationName>(
  load: () => Promise<{ views: Record<NoInfer<Name>, AnyView> }>,
  ...names: Name[]
) {
  const entries = names.map((name) => [name, async () => (await load()).views[name]]);
  return Object.fromEntries(entries) as Record<Name, () => Promise<AnyView>>;
}

/** Only the view that is needed is loaded. An operation without one does not compile. */
const VIEWS: Record<OperationName, () => Promise<AnyView>> = {
  ...shownBy(
    () => import('./views/checkpoints.ts'),
    'snapshot save',
    'snapshot list',
    'snapshot restore',
  ),
  ...shownBy(() => import('./views/adr.ts'), 'adr new', 'adr status', 'adr renumber'),
  ...shownBy(() => import('./views/edges.ts'), 'edges'),
  ...shownBy(
    () => import('./views/upstreams.ts'),
    'upstream add',
    'upstream update',
    'upstream list',
    'upstream remove',
    'upstream survey',
  ),
  ...shownBy(
    () => import('./views/entities.ts'),
    'entity show',
    'entity list',
    'entity neighbors',
    'entity path',
    'entity stats',
    'entity log',
    'entity add',
    'entity relate',
    'entity unrelate',
    'entity merge',
    'entity remove',
  ),
  ...shownBy(() => import('./views/exchange.ts'), 'snapshot import', 'snapshot export', 'graph'),
  ...shownBy(
    () => import('./views/features.ts'),
    'features suggest',
    'features add',
    'features list',
    'features show',
    'features export',
  ),
  ...shownBy(() => import('./views/ask/find.ts'), 'find'),
  ...shownBy(
    () => import('./views/flows.ts'),
    'flows list',
    'flows show',
    'flows entries',
    'flows outcomes',
    'flows questions',
    'flows connect',
    'flows resolve',
    'flows annotate',
    'flows declare',
    'flows import',
  ),

  ...shownBy(() => import('./views/ask/impact.ts'), 'impact'),
  ...shownBy(() => import('./views/ask/orient.ts'), 'orient'),
  ...shownBy(() => import('./views/ask/recall.ts'), 'recall'),
  ...shownBy(() => import('./views/record.ts'), 'list', 'decide', 'pattern', 'suggest'),
  ...shownBy(() => import('./views/review.ts'), 'diff', 'verify', 'heal', 'snapshot log'),
  ...shownBy(
    () => import('./views/setup.ts'),
    'init',
    'adopt',
    'doctor',
    'hooks install',
    'hooks uninstall',
    'hooks status',
    'ci install',
    'uninstall',
    'agents install',
    'agents uninstall',
  ),
  ...shownBy(
    () => import('./views/rules.ts'),
    'rule try',
    'rule add',
    'rule edit',
    'rule remove',
    'rule allow',
    'rule list',
    'rule discover',
    'rule import',
    'rule waive',
  ),
  ...shownBy(() => import('./views/ask/show.ts'), 'show'),
  ...shownBy(() => import('./views/ask/sql.ts'), 'sql'),
  ...shownBy(() => import('./views/ask/status.ts'), 'status'),
  ...shownBy(() => import('./views/sync.ts'), 'snapshot rebuild', 'sync'),
  ...shownBy(() => import('./views/ask/thoughts.ts'), 'thoughts', 'think'),
  ...shownBy(() => import('./views/ask/why.ts'), 'why'),
};

/** The views of these have their own words for a dry run. Any other operation lists its files. */
const TELLS_DRY_RUNS =
  /^(heal|adopt|decide|pattern|ci install|snapshot \w+|rule \w+|upstream \w+|adr \w+)$/;

function dryRunLines({ files }: Written): Lines {
  const verbs = { created: 'create', updated: 'change', removed: 'remove', unchanged: 'keep' };
  return [
    files.length > 0 ? 'Dry run. Nothing was written.' : 'Dry run. No file would change.',
    files.map(({ action, path }) => `  would ${verbs[action]} ${path}`),
  ];
}

export async function render({
  name,
  result,
  input,
}: Performed): Promise<Rendered & { warnings: string[] }> {
  const isListed = asRecord(result)?.dry_run === true && !TELLS_DRY_RUNS.test(name);
  const view = isListed ? dryRunLines : await VIEWS[name]();
  const shown = view(result as never, input as never);
  const rendered: Rendered =
    typeof shown === 'object' && shown !== null && !Array.isArray(shown) ? shown : { text: shown };
  const { checkpoint, records } = asRecord(result) ?? {};
  const isOfOtherFiles =
    checkpoint && Array.isArray(records) && records.length === 0 && !TELLS_DRY_RUNS.test(name);
  if (isOfOtherFiles)
    rendered.text = [rendered.text, dim(`Checkpoint ${checkpoint} has the files as they were.`)];
  return { ...rendered, warnings: rendered.warnings ?? warningsOf(result) };
}
