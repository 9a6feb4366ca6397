import { hasForm, spell } from '../../../code/model/detail.ts';
import { remember, unique, uniqueBy } from '../../../platform/collections.ts';
import { splitSymbol } from '../../../records/refs.ts';
import { callsOf } from '../../calls/link-file.ts';
import type { Sym } from '../../calls/model/program.ts';
import { isFunction } from '../../calls/model/value.ts';
import type { Gap } from '../../tree/gaps.ts';
import type { CheckContext } from '../model/check-type.ts';
import { usesIn } from './accounting.ts';
import { refOfSym } from './as-linked.ts';
import { type Callee, isTypeKind } from './callee.ts';
import { type LinkedFile, linkedFile } from './linked-code.ts';

/** How far a function gets: to the callee for certain, perhaps, or not. */
interface Reached {
  isCertain: boolean;
  doubt?: Gap;
}

/** What one function does itself. */
interface Own extends Reached {
  /** The functions that it certainly calls. */
  callees: Sym[];
  /** What may run in the place of a call, or be called back. */
  perhaps: { gap: Gap; symbol?: Sym; name?: string }[];
}

export const functionOfSym = ({ file, shape }: Sym) =>
  hasForm(shape.value, 'fn') ? file.detail.functions[shape.value[1]] : undefined;

async function findFunctions({ view, code }: CheckContext, name: string): Promise<Sym[]> {
  const found: Sym[] = [];
  for (const target of await code.named(name)) {
    const { place = '', name: full } = splitSymbol(target);
    const [path = ''] = view.filesOfPlace(place);
    found.push(
      ...((await linkedFile(view, path))?.file.module.symbols.get(full)?.filter(isFunction) ?? []),
    );
  }
  return found;
}

/** What each symbol of a file does itself. */
async function readFile(
  context: CheckContext,
  callee: Callee,
  path: string,
): Promise<Map<Sym, Own>> {
  const { view, code } = context;
  const { file, evaluator } = (await linkedFile(view, path)) as LinkedFile;
  const declarations = await code.symbolsOf(path);
  const problem = file.detail.problem ?? (await code.doubtAbout(path));
  const all = new Map(
    file.symbols.map((symbol): [Sym, Own] => [
      symbol,
      { isCertain: false, doubt: problem && { path, ...problem }, callees: [], perhaps: [] },
    ]),
  );
  const isGuard = (symbol: Sym) => callee.meant.some(({ ref }) => ref === refOfSym(symbol));
  for (const { caller, callee: target, written, line, type, openName } of callsOf(
    evaluator,
    file,
  )) {
    const own = caller && written !== undefined ? all.get(caller) : undefined;
    const gap = { path, line, callee: written === undefined ? '' : spell(file.detail, written) };
    const isAbstract =
      target &&
      (functionOfSym(target)?.bodiless ||
        target.file.module.symbols
          .get(target.shape.receiver)
          ?.some(({ shape }) => shape.structural || shape.kind === 'interface'));
    if (target && type === 'direct') own?.callees.push(target);
    if (target && type !== 'direct' && !isGuard(target)) own?.perhaps.push({ gap, symbol: target });
    const name = isAbstract ? target.shape.name : openName?.replace(/^\./, '');
    if (name) own?.perhaps.push({ gap, name });
  }
  for (const { answer, isCalled, line, caller, word, role } of await usesIn(
    context,
    callee,
    path,
    [],
  )) {
    // Two functions on one line cannot be told apart by it.
    const around = declarations.flatMap((one, at) =>
      one.start <= line && line <= one.end && !isTypeKind(one.kind) ? at : [],
    );
    const holders = caller === undefined ? around : [caller];
    for (const own of holders.flatMap((at) => all.get(file.symbols[at] as Sym) ?? [])) {
      if (answer === 'yes' && isCalled && holders.length === 1) own.isCertain = true;
      else if (isCalled || role === 'quoted') own.doubt ??= { path, line, callee: word };
    }
  }
  return all;
}

/** Tells whether functions reach a callee. `isApart` are those that no other is taken to call without proof. */
export function reachFinder(
  context: CheckContext,
  callee: Callee,
  isApart: (symbol: Sym) => boolean,
) {
  const files = new Map<string, Promise<Map<Sym, Own>>>();
  const ownOf = async (symbol: Sym) =>
    (
      await remember(files, symbol.file.path, () => readFile(context, callee, symbol.file.path))
    ).get(symbol);
  const named = new Map<string, Promise<Sym[]>>();
  const functionsNamed = (name: string) =>
    remember(named, name, () => findFunctions(context, name));

  const certain = async (start: Sym): Promise<Reached & { open: Own['perhaps'] }> => {
    const reached = new Set([start]);
    const result: Reached & { open: Own['perhaps'] } = { isCertain: false, open: [] };
    for (const symbol of reached) {
      await context.view.facts.budget.pause();
      const own = await ownOf(symbol);
      if (own?.isCertain) return { isCertain: true, open: [] };
      result.doubt ??= own?.doubt;
      for (const next of own?.callees ?? []) reached.add(next);
      for (const one of own?.perhaps ?? []) {
        // Where calls are only listed, a name that one function has means that one.
        const isListed = symbol.file.language.linking.lookup === 'written';
        const [sole, rival] = isListed && one.name ? await functionsNamed(one.name) : [];
        if (sole && !rival) reached.add(sole);
        else result.open.push(one);
      }
    }
    return result;
  };

  return async (start: Sym): Promise<Reached & { first: string[] }> => {
    const { open, ...reached } = await certain(start);
    for (const { gap, symbol, name = '' } of reached.doubt
      ? []
      : uniqueBy(open, (one) => one.symbol ?? one.name)) {
      for (const other of symbol ? [symbol] : await functionsNamed(name))
        if (!reached.doubt && (symbol || !isApart(other)) && (await certain(other)).isCertain)
          reached.doubt = gap;
    }
    return {
      ...reached,
      first: unique((await ownOf(start))?.callees.map(({ name }) => name) ?? []),
    };
  };
}
