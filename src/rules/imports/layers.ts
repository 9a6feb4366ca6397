import { familyOf } from '../../code/unread-languages.ts';
import { groupBy } from '../../platform/collections.ts';
import { isWithin } from '../../platform/paths.ts';
import { textsAt } from '../../records/fields.ts';
import { familyAt } from '../../snapshot/tree/sources.ts';
import type { CheckContext, Found, Violation } from '../model/check-type.ts';
import { boundAmong, filesInScope, isCode, isCodeOrUnknown, narrowestOf } from '../model/scope.ts';
import { type ImportGraph, importGraph } from './import-graph.ts';
import { throughOthers } from './transitive.ts';
import { ableToImport, filesInDoubt, wordsForFiles } from './unread.ts';

export async function layered(context: CheckContext): Promise<Found> {
  const { view, check, isExempt } = context;
  const names = textsAt(check, 'layers');
  const layerOf = narrowestOf(
    context,
    names.map((name) => [name]),
    'layer',
  );
  const scope = check.scope ? new Set(filesInScope(context, isCodeOrUnknown)) : undefined;
  const bound = boundAmong(context, layerOf.keys()).filter(
    (path) => layerOf.get(path) !== 0 && scope?.has(path) !== false,
  );
  const members = [...layerOf.keys()].filter((path) => familyAt(view, path) && !isExempt(path));
  const graph = await importGraph(
    context,
    check.transitive ? members : bound.filter((path) => familyAt(view, path)),
    check.transitive ? 'edges' : undefined,
    members,
  );

  const found: Found = { hits: [], gaps: [] };
  const { budget } = view.facts;
  for (const [level, starts] of groupBy(bound, (path) => layerOf.get(path) ?? 0)) {
    const isAbove = (path: string) => (layerOf.get(path) ?? level) < level;
    const above = [...layerOf.keys()].filter((path) => isAbove(path) && isCode(path));
    const families = new Set(above.map(familyOf));
    // A way through another layer is that layer's own fault.
    const counted = new Set(
      check.transitive
        ? [...starts, ...[...graph.edges.keys()].filter((path) => !layerOf.has(path))]
        : starts,
    );
    const direct = [...counted].flatMap((path) => {
      budget.spend();
      return (graph.edges.get(path) ?? []).flatMap(({ line, place, files }): Violation[] => {
        const file = files.find(isAbove);
        return file
          ? [
              {
                path,
                line,
                violation: `imports ${place}`,
                what: place,
                via: [names[level] ?? '', names[layerOf.get(file) ?? 0] ?? ''],
              },
            ]
          : [];
      });
    });
    const within = {
      ...graph,
      edges: new Map([...graph.edges].filter(([path]) => counted.has(path))),
    };
    const reached = check.transitive ? reachedFrom(within, starts) : counted;
    const own = check.transitive
      ? throughOthers(within, starts, direct, budget).filter(
          ({ via = [] }) =>
            !via
              .slice(1)
              .some((step) => layerOf.has(step.replace(/:\d+$/, '')) && !names.includes(step)),
        )
      : direct;
    found.hits = found.hits.concat(own);
    const mayLeadUp = (place: string) =>
      check.transitive
        ? view.filesBelow(place).some((path) => isCode(path) && (layerOf.get(path) ?? -1) < level)
        : above.some((path) => isWithin(path, place));
    const doubts = graph.doubts.filter(({ gap, perhaps }) => {
      budget.spend();
      return reached.has(gap.path) && perhaps.some(mayLeadUp);
    });
    found.gaps = found.gaps.concat(
      doubts.map(({ gap }) => gap),
      ableToImport(view, await filesInDoubt(view, [...reached]), wordsForFiles(above), families),
    );
  }
  return found;
}

function reachedFrom({ edges }: ImportGraph, starts: string[]): Set<string> {
  const reached = new Set(starts);
  for (const path of reached)
    for (const file of edges.get(path)?.flatMap(({ files }) => files) ?? [])
      if (edges.has(file)) reached.add(file);
  return reached;
}
