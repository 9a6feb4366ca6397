import { callsOf } from '../../calls/link-file.ts';
import { type MethodSet, methodSetsOf } from '../../calls/method-sets.ts';
import type { File } from '../../calls/model/program.ts';
import { completed } from '../../flows/across-files.ts';
import { frameworksFor } from '../../flows/frameworks/all.ts';
import { packagesUsing } from '../../flows/frameworks/in-use.ts';
import { type Rule, Rules } from '../../flows/frameworks/rules.ts';
import { mapperWrites } from '../../flows/mapper-files.ts';
import { type Mark, marksThat } from '../../flows/marks.ts';
import { fileOfKey } from '../../flows/router-keys.ts';
import { type Bindings, FlowEvaluator, type Setting } from '../../flows/scan/flow-evaluator.ts';
import { refOf } from '../../flows/scan/handlers.ts';
import { scanFile } from '../../flows/scan/scan-file.ts';
import { groupBy, remember } from '../../platform/collections.ts';
import { isData, listAt } from '../../records/fields.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, writeJson } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { runPass } from '../linking/file-pass.ts';
import { openProgram } from '../linking/open-program.ts';

/** How often a router may be handed on through parameters without a type. */
const MOST_ROUNDS = 6;

/** Marks that say nothing about positions in other files. */
const SELF_CONTAINED = /^(outcome|env|question|plugin|matched|prefix)$/;

/** A resolved call, between symbols as `<place>:<name>`. An override has no line. */
export type Edge = [caller: string | null, line: number, callee: string, type: string];

interface Scanned {
  marks: Mark[];
  edges: Edge[];
  methodSets: MethodSet<string>[];
}

export function ownRules({ config: { data } }: TreeView): Rule[] {
  return (isData(data.flows) ? listAt(data.flows, 'rules') : []) as unknown as Rule[];
}

/** What the rules match in all the code but tests. Only files that a change reaches are scanned again. */
export async function scanProgram(db: Db, view: TreeView): Promise<Mark[]> {
  const own = ownRules(view);
  const all = [...own, ...frameworksFor().flatMap(({ rules = [] }) => rules)];
  const homes = await packagesUsing(
    view,
    all.filter(({ by }) => by === 'file').map(({ module }) => module),
  );
  const settings = JSON.stringify([own, homes]);
  const stored = readJson<{ settings: string; bindings: Bindings }>(db, 'flow scan');
  if (stored?.settings !== settings) db.exec('DELETE FROM flow_state');
  const program = await openProgram(db, view, { tests: false, routed: true });
  const byLanguage = new Map<string, Rules>();
  const rulesOf = ({ language: { name } }: File) =>
    remember(
      byLanguage,
      name,
      () => new Rules([{ name: 'The project', rules: own }, ...frameworksFor(name)]),
    );
  let bindings = stored?.bindings ?? {};

  for (let round = 1; ; round++) {
    await runPass(db, view, program, {
      table: 'flow_state',
      label: 'Tracing flows',
      run: (file) => scan({ program, rulesOf, bindings, homes }, own, file),
    });
    const found = storedParts(db, 'marks').flatMap(([, marks]) => marks);
    const marks = completed(found);
    const next = agreedBindings(marks);
    const stale = Object.keys({ ...bindings, ...next }).filter(
      (key) => String(bindings[key]) !== String(next[key]),
    );
    if (stale.length === 0 || round === MOST_ROUNDS) {
      writeJson(db, 'flow scan', { settings, bindings });
      return [...marks, ...mapperWrites(view)];
    }
    for (const path of new Set(stale.map(fileOfKey))) {
      db.run(
        `UPDATE flow_state SET entry = ''
         WHERE file_id = (SELECT id FROM file_manifest WHERE path = ?)`,
        path,
      );
    }
    bindings = next;
  }
}

/** One part of each file's result, as the latest scan left it. */
export function storedParts<Part extends keyof Scanned>(
  db: Db,
  part: Part,
): [string, Scanned[Part]][] {
  const texts = db.map<string, string>(
    'SELECT path, result -> ? FROM flow_state JOIN file_manifest f ON f.id = file_id ORDER BY path',
    part,
  );
  return [...texts].map(([path, text]) => [path, JSON.parse(text) as Scanned[Part]]);
}

function scan(setting: Setting, own: Rule[], file: File) {
  const evaluator = new FlowEvaluator(setting, file);
  const { trace } = evaluator;
  const marks = scanFile(evaluator, file);
  for (const [at, rule] of own.entries()) {
    if (evaluator.matched.has(rule))
      marks.push({ file: file.path, line: 1, symbol: null, is: 'matched', rule: at });
  }
  const edges: Edge[] = [];
  for (const { caller, callee, line, type } of callsOf(evaluator, file)) {
    const to = refOf(callee);
    if (to) edges.push([refOf(caller), type === 'interface' ? 0 : line, to, type]);
  }
  const methodSets = methodSetsOf(evaluator, file, (symbol) => refOf(symbol) ?? '');
  trace.positional ||= marks.some(({ is }) => !SELF_CONTAINED.test(is));
  return { trace, result: { marks, edges, methodSets } satisfies Scanned };
}

/** A parameter is only known if all that is passed to it comes from one module. */
function agreedBindings(marks: Mark[]): Bindings {
  const bindings: Bindings = {};
  for (const [key, all] of groupBy(marksThat(marks, 'bind'), ({ parameter }) => parameter)) {
    const [first] = all;
    if (first && all.every(({ value }) => value[0] === first.value[0])) bindings[key] = first.value;
  }
  return bindings;
}
