import { deriveDetails } from '../../calls/details.ts';
import type { Sym } from '../../calls/model/program.ts';
import { isFunction, signatureOf } from '../../calls/model/value.ts';
import { languageOf } from '../../code/languages.ts';
import { hasForm } from '../../code/model/detail.ts';
import { isLinked } from '../../code/model/language.ts';
import type { Declaration } from '../../code/model/outline.ts';
import { isProse } from '../../records/documents/logs.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { isChosen, testerOf } from '../model/patterns.ts';
import { EmptyScope, filesInScope, gapsIn, isCode } from '../model/scope.ts';
import { refOfSym } from './as-linked.ts';
import { ableToCall, calleeOf } from './callee.ts';
import { linkedFile } from './linked-code.ts';
import { reachFinder } from './reach.ts';

function hasBody(symbol: Sym, declared: Declaration | undefined, lines: string[]): boolean {
  const { kind, receiver } = symbol.shape;
  const isInContract = symbol.file.module.symbols
    .get(receiver)
    ?.some(({ shape }) => shape.structural || shape.kind === 'interface');
  if (
    signatureOf(symbol)?.bodiless ||
    declared?.minor ||
    declared?.decorators?.some((one) => /\b(overload|abstractmethod)$/.test(one))
  )
    return false;
  const text = lines.slice((declared?.start ?? 1) - 1, declared?.end).join('\n');
  const isSignature =
    isInContract || /\babstract\b/.test(declared?.signature ?? '') || /;\s*$/.test(text);
  return (
    kind === 'const' ||
    kind === 'var' ||
    !isSignature ||
    /\)[^(){}]*(\{[\s\S]*\}|=>?[^>]).*\s*$/.test(text)
  );
}

const isOtherName = ({ shape: { kind, value } }: Sym) =>
  kind === 'const' &&
  (hasForm(value, 'name') || hasForm(value, 'symbol') || hasForm(value, 'member'));

export async function alwaysCalled(context: CheckContext): Promise<Found> {
  const { view, code, check } = context;
  const paths = filesInScope(
    context,
    (path) => isCode(path) && !isProse(path) && ableToCall(context)(path),
  );
  const callee = await calleeOf(context, String(check.symbol), []);
  const where = await testerOf(check.where, view.facts.budget);
  await code.prepare(paths);
  await deriveDetails(
    view,
    paths.filter((path) => view.isReadable(path) && isLinked(languageOf(path))),
  );
  const found: Found = { hits: [], gaps: await gapsIn(context, paths) };
  const chosen: { symbol: Sym; declared: Declaration }[] = [];
  for (const path of paths) {
    const declarations = await code.symbolsOf(path);
    const wanted = declarations.map(
      (one) => /^(func|method|const|var|property)$/.test(one.kind) && isChosen(one, where),
    );
    const { file } = (wanted.includes(true) && (await linkedFile(view, path))) || {};
    const lines = file ? (textOf(view, path)?.split('\n') ?? []) : [];
    const problem = file?.detail.problem ?? file?.detail.syntaxError;
    if (problem && !found.gaps.some((gap) => gap.path === path))
      found.gaps.push({ path, ...problem });
    for (const symbol of file && !file.detail.problem ? file.symbols : []) {
      const declared = declarations[symbol.ordinal];
      const holdsFunction =
        isFunction(symbol) ||
        file?.detail.functions.some(
          (one) =>
            one.symbol === symbol.ordinal && symbol.file.language.linking.lookup === 'scoped',
        );
      const isWrapped =
        check.where !== undefined &&
        symbol.shape.kind === 'const' &&
        hasForm(symbol.shape.value, 'call');
      // Another name for a function has no body to follow.
      if (
        declared &&
        wanted[symbol.ordinal] &&
        check.where &&
        !holdsFunction &&
        isOtherName(symbol)
      )
        found.gaps.push({ path, line: declared.start, callee: symbol.name });
      if (
        declared &&
        wanted[symbol.ordinal] &&
        (holdsFunction || isWrapped) &&
        hasBody(symbol, declared, lines)
      )
        chosen.push({ symbol, declared });
    }
  }
  const isChosenOne = new Set(chosen.map(({ symbol }) => symbol));
  const reach = reachFinder(context, callee, (symbol) => isChosenOne.has(symbol));
  for (const { symbol, declared } of chosen) {
    const isDecorated = declared.decorators?.some(
      (one) => lastPart(one.replace(/^\W+|\(.*/gs, '')) === callee.word,
    );
    if (isDecorated || callee.meant.some(({ ref }) => ref === refOfSym(symbol))) continue;
    const { isCertain, doubt, first } = await reach(symbol);
    if (doubt) found.gaps.push(doubt);
    if (isCertain || doubt) continue;
    const ends = first.slice(0, 5).join(', ') + (first.length > 5 ? ', …' : '');
    found.hits.push({
      path: symbol.file.path,
      line: declared.start,
      symbol: declared,
      mark: declared.name,
      what: symbol.name,
      violation: `never reaches ${callee.name}`,
      via: [symbol.name, ends || 'nothing in this repository'],
    });
  }
  if (chosen.length + found.gaps.length === 0)
    throw new EmptyScope('no such function is in its scope');
  return found;
}
