import { languageOf } from '../../code/languages.ts';
import { type Declaration, isConstructor } from '../../code/model/outline.ts';
import { baseName } from '../../platform/paths.ts';
import { isProse } from '../../records/documents/logs.ts';
import { textsAt } from '../../records/fields.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { isChosen, testerOf } from '../model/patterns.ts';
import { EmptyScope, filesInScope, gapsIn, isCode } from '../model/scope.ts';

export async function wellNamed(context: CheckContext): Promise<Found> {
  const { code, check } = context;
  const { budget } = context.view.facts;
  const kinds = textsAt(check, 'kind').map((kind) => kind.toLowerCase());
  const ofFiles = kinds.includes('file');
  const paths = filesInScope(
    context,
    (path) => ofFiles || isCode(path) || languageOf(path) !== undefined,
  );
  const sources =
    ofFiles && kinds.length === 1
      ? []
      : paths.filter((path) => (isCode(path) || languageOf(path)) && !isProse(path));
  await code.prepare(sources);
  const [fits, where] = [
    await testerOf(check.pattern, budget),
    await testerOf(check.where, budget),
  ];
  const named = (ofFiles ? paths : []).filter(where).map((path) => ({
    path,
    line: 0,
    name: baseName(path),
    symbol: undefined as Declaration | undefined,
  }));
  for (const path of sources) {
    budget.spend();
    for (const symbol of await code.symbolsOf(path)) {
      const isOfKind = kinds.length > 0 ? kinds.includes(symbol.kind) : symbol.receiver === '';
      if (isOfKind && !isConstructor(symbol) && isChosen(symbol, where))
        named.push({ path, line: symbol.start, name: symbol.name, symbol });
    }
  }
  const gaps = await gapsIn(context, sources);
  if (named.length + gaps.length === 0) throw new EmptyScope('no such symbol is in its scope');
  const wrong = named.filter(({ name }) => {
    budget.spend();
    return !fits(name);
  });
  return {
    hits: wrong.map(({ name, ...place }) => ({
      ...place,
      violation: `is named ${name}`,
      what: name,
      mark: name,
    })),
    gaps,
  };
}
