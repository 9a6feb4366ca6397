import { callsOf } from '../../calls/link-file.ts';
import type { Sym } from '../../calls/model/program.ts';
import { isFunction, signatureOf } from '../../calls/model/value.ts';
import { type Detail, type FunctionShape, spell } from '../../code/model/detail.ts';
import { wordPattern } from '../../code/occurrences.ts';
import { remember, unique, uniqueBy } from '../../platform/collections.ts';
import { splitSymbol } from '../../records/refs.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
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

const NAMED =
  /\b(?:function\*?|def)\s+([\w$]+)|\b([\w$]+)\s*(?::[^=]*)?:?=\s*(?:async\s*)?(?:func\b|function\b|lambda\b|\(|[\w$]+\s*[-=]>)/g;

/** Tells the lines of inner functions that have a name, which nothing in the function around them uses. */
function neverRunIn({ functions }: Detail, linesOf: () => string[]): (line: number) => boolean {
  const inner = functions.filter(({ parent }) => parent >= 0);
  const lines = inner.length > 0 ? linesOf() : [];
  const idle = inner.filter(({ parent, line }) => {
    const outer = functions[parent] as FunctionShape;
    const [, declared, name = declared] =
      [...(lines[line - 1] ?? '').matchAll(NAMED)].slice(line === outer.line ? 1 : 0).at(0) ?? [];
    const body = lines.slice(outer.line - 1, outer.end).join('\n');
    const isKept =
      /^\s*@|^\s*(?:return|export|this\.|self\.)|[(,]\s*(?:async\s+)?function|\.\w+\s*=/.test(
        lines[line - 1] ?? '',
      ) && line !== outer.line;
    const isDecorated = /^\s*@/.test(lines[line - 2] ?? '');
    return (
      name !== undefined && !isKept && !isDecorated && body.match(wordPattern([name]))?.length === 1
    );
  });
  return (line) => idle.some((one) => one.line <= line && line <= one.end);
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
  const problem = file.detail.problem ?? (await code.doubtAbout(path)) ?? file.detail.syntaxError;
  const all = new Map(
    file.symbols.map((symbol): [Sym, Own] => [
      symbol,
      { isCertain: false, doubt: problem && { path, ...problem }, callees: [], perhaps: [] },
    ]),
  );
  const isNeverRun = neverRunIn(file.detail, () => textOf(view, path)?.split('\n') ?? []);
  const isGuard = (symbol: Sym) => callee.meant.some(({ ref }) => ref === refOfSym(symbol));
  for (const { caller, callee: target, written, line, type, openName } of callsOf(
    evaluator,
    file,
  )) {
    const own = caller && written !== undefined && !isNeverRun(line) ? all.get(caller) : undefined;
    const gap = { path, line, callee: written === undefined ? '' : spell(file.detail, written) };
    const isAbstract =
      target &&
      (signatureOf(target)?.bodiless ||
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
    if (isNeverRun(line)) continue;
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
