import { maskOf } from '../../../code/comments.ts';
import { languageOf, placeOfFile } from '../../../code/languages.ts';
import { fullName } from '../../../code/model/outline.ts';
import { familyOf } from '../../../code/unread-languages.ts';
import { compareText, groupBy, remember, unique, uniqueBy } from '../../../platform/collections.ts';
import { placeOf, splitRef, splitSymbol } from '../../../records/refs.ts';
import { lastPart } from '../../tree/code-source.ts';
import type { Gap } from '../../tree/gaps.ts';
import { readTexts } from '../../tree/texts.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { testerOf } from '../model/patterns.ts';
import { EmptyScope, filesInScope, gapsIn, isCode } from '../model/scope.ts';
import { isChosen } from '../text/naming.ts';
import { callGraph, dotted, isLinkedIn, type Step } from './call-graph.ts';

/** The symbol that a rule is about. */
interface Callee {
  name: string;
  /** Its last part. */
  word: string;
  /** Undefined for one from outside. */
  ref?: string;
  /** `maybe` if the call is not resolved, and has its name. */
  is(step: Step, path: string): 'yes' | 'maybe' | 'no';
}

const isUnresolved = (path: string) => languageOf(path)?.linking?.lookup === 'written';
const isIn = (ref: string | undefined, owner: string) =>
  ref === owner || ref?.startsWith(`${owner}.`) === true;

async function calleeOf({ check, subject, code }: CheckContext): Promise<Callee> {
  if (
    subject &&
    subject.state !== 'resolved' &&
    subject.state !== 'moved' &&
    subject.state !== 'unchecked'
  )
    throw new EmptyScope(`${splitRef(subject.target).target} does not exist`);
  const name = subject ? splitSymbol(subject.target).name : dotted(check.symbol ?? '');
  const word = lastPart(name);
  const namesakes = await code.named(subject ? word : name);
  // A bare name means the repository's own symbol, if just one has it.
  const ref = subject?.target ?? (namesakes.length === 1 ? `symbol:${namesakes[0]}` : undefined);
  // Nobody passes a module around, so only a member of a type can hide behind an unknown value.
  const isMember = ref ? splitSymbol(ref).name.includes('.') : /(^|\.)[A-Z]\w*\.\w+$/.test(name);
  const is = ({ to, names, open }: Step, path: string) => {
    if (ref && isIn(to, ref)) return 'yes';
    const isSpelled = names.some(
      (one) =>
        one === name ||
        (name.includes('.') && one.endsWith(`.${name}`)) ||
        (isUnresolved(path) && one.includes('.') && name.endsWith(`.${one}`)),
    );
    if (!ref && isSpelled) return 'yes';
    if (open?.replace(/^\./, '') !== word) return 'no';
    if (ref && isUnresolved(path) && namesakes.length === 1 && (isSpelled || !isMember))
      return 'yes';
    return ref || isMember || names[0] === word ? 'maybe' : 'no';
  };
  return { name, word, ref, is };
}

/** Code that could call it: in the family of its language or, for one from outside, any. A script has no qualified names. */
function ableToCall(
  { view }: CheckContext,
  { ref, name, word }: Callee,
): (path: string) => boolean {
  const [home] = view.filesOfPlace(placeOf(splitRef(ref ?? ':')) ?? '');
  return (path) =>
    home
      ? familyOf(path) === familyOf(home)
      : isCode(path) && !languageOf(path)?.data && (name === word || !languageOf(path)?.script);
}

const mayBe = (path: string, line: number, callee: string): Gap => ({ path, line, callee });

/**
 * Whether any code has a name other than in a call. If none has, nothing stands in for it, and
 * only the files that spell it out need to be linked.
 */
function isPassedOn({ view }: CheckContext, word: string): boolean {
  const code = view.filesBelow('.').filter((path) => isLinkedIn(view, path));
  for (const [, text] of readTexts(view, code, []))
    if (text.split(word).some((after, at) => at > 0 && !/^[\w(]/.test(after))) return true;
  return false;
}

function filesSpelling(
  { view }: CheckContext,
  paths: string[],
  word: string,
  gaps: Gap[],
): string[] {
  const spelling: string[] = [];
  for (const [path, text] of readTexts(view, paths, gaps))
    if (text.includes(word)) spelling.push(path);
  return spelling;
}

export async function neverCalled(context: CheckContext): Promise<Found> {
  const { view } = context;
  const only = undefined as Set<string> | undefined;
  const callee = await calleeOf(context);
  const paths = (await filesInScope(context, ableToCall(context, callee))).filter(
    (path) => only?.has(path) !== false,
  );
  const found: Found = { hits: [], gaps: [] };
  const mayHide =
    callee.ref !== undefined || only !== undefined || isPassedOn(context, callee.word);
  const suspects = mayHide ? paths : filesSpelling(context, paths, callee.word, found.gaps);
  if (suspects.length === 0) return found;
  const stepsIn = await callGraph(context, suspects);
  const { clock } = context;
  const naming: string[] = [];
  for (const [path, text] of readTexts(view, suspects, found.gaps)) {
    const steps = stepsIn(path).filter(({ from }) => !callee.ref || !isIn(from, callee.ref));
    // Where calls are resolved, a member may still be read as a property, or passed on as a value.
    const sought = isUnresolved(path) ? callee.word : /[^.]+\.[^.]+$/.exec(callee.name)?.[0];
    const unlisted =
      sought && text.includes(sought) ? await linesNaming(context, path, text, sought) : [];
    const hasProperties = languageOf(path)?.linking?.library !== undefined;

    if (text.includes(callee.word)) naming.push(path);
    await clock.run(() => {
      for (const step of steps) {
        clock.tick();
        const answer = callee.is(step, path);
        if (answer === 'yes')
          found.hits.push({
            path,
            line: step.line,
            what: callee.name,
            violation: `calls ${callee.name}`,
          });
        if (answer === 'maybe')
          found.gaps.push(mayBe(path, step.line, step.names[0] ?? callee.word));
      }
      const listed = new Set(
        stepsIn(path)
          .filter(
            (step) =>
              step.open === `.${callee.word}` ||
              (!isUnresolved(path) && callee.is(step, path) !== 'no'),
          )
          .map(({ line }) => line),
      );
      for (const line of unlisted.filter((one) => !listed.has(one))) {
        if (hasProperties)
          found.hits.push({ path, line, what: callee.name, violation: `uses ${callee.name}` });
        else found.gaps.push(mayBe(path, line, callee.word));
      }
    });
  }
  found.hits.sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
  return { hits: found.hits, gaps: [...found.gaps, ...(await gapsIn(context, naming))] };
}

/** The lines of code that have a name, other than those that declare or import it. */
async function linesNaming(
  { code }: CheckContext,
  path: string,
  text: string,
  word: string,
): Promise<number[]> {
  const declaring = new Set([
    ...(await code.importsOf(path)).map(({ line }) => line),
    ...(await code.symbolsOf(path)).filter(({ name }) => name === word).map(({ start }) => start),
  ]);
  const wordsOf = (written: string) =>
    ` ${written
      .split(/[^\p{L}\p{N}_]+/u)
      .filter(Boolean)
      .join(' ')} `;
  const lines = ((await maskOf(path, text))?.code ?? text).split('\n');
  return lines.flatMap((line, at) =>
    wordsOf(line).includes(wordsOf(word)) && !declaring.has(at + 1) ? at + 1 : [],
  );
}

export async function alwaysCalled(context: CheckContext): Promise<Found> {
  const { view, code, check } = context;
  const only = undefined as Set<string> | undefined;
  const callee = await calleeOf(context);
  const all = await filesInScope(context, ableToCall(context, callee));
  const paths = all.filter((path) => only?.has(path) !== false);
  const stepsIn = await callGraph(context, paths);
  const { clock } = context;
  const where = await testerOf(check.where, clock);
  const callsByPlace = new Map<string, Map<string | undefined, { path: string; step: Step }[]>>();
  const callsFrom = (ref: string) => {
    const place = placeOf(splitRef(ref)) ?? '';
    const inPlace = () =>
      groupBy(
        view.filesOfPlace(place).flatMap((path) => stepsIn(path).map((step) => ({ path, step }))),
        ({ step }) => step.from,
      );
    return remember(callsByPlace, place, inPlace).get(ref) ?? [];
  };
  const named = new Map<string, Promise<string[]>>();

  /** Undefined if it reaches the callee. */
  const search = async (start: string): Promise<{ doubt?: Gap; first: string[] } | undefined> => {
    const reached = new Set([start]);
    let doubt: Gap | undefined;
    for (const ref of reached) {
      for (const { path, step } of callsFrom(ref)) {
        const answer = callee.is(step, path);
        if (answer === 'yes') return undefined;
        const word = step.open?.replace(/^\./, '') ?? '';
        const [sole, rival] =
          step.open && isUnresolved(path)
            ? await remember(named, word, () => code.named(word))
            : [];
        if (answer === 'maybe') doubt ??= mayBe(path, step.line, step.names[0] ?? word);
        if (step.to ?? (sole && !rival)) reached.add(step.to ?? `symbol:${sole}`);
      }
      await clock.run(() => clock.tick());
    }
    return {
      doubt,
      first: unique(
        callsFrom(start).flatMap(({ step }) => (step.to ? splitSymbol(step.to).name : [])),
      ),
    };
  };

  const found: Found = { hits: [], gaps: await gapsIn(context, paths) };
  let chosen = 0;
  for (const path of paths) {
    const functions = (await code.symbolsOf(path)).filter(
      (symbol) => /^(func|method)$/.test(symbol.kind) && !symbol.minor && isChosen(symbol, where),
    );
    for (const symbol of uniqueBy(functions, fullName)) {
      const ref = `symbol:${placeOfFile(path)}:${fullName(symbol)}`;
      const isDecorated = symbol.decorators?.some(
        (one) => lastPart(one.replace(/^\W+|\(.*/gs, '')) === callee.word,
      );
      const failure = ref === callee.ref || isDecorated ? undefined : await search(ref);
      chosen++;
      if (failure?.doubt) found.gaps.push(failure.doubt);
      else if (failure) {
        const ends =
          failure.first.length > 0
            ? failure.first.slice(0, 5).join(', ') + (failure.first.length > 5 ? ', …' : '')
            : 'nothing in this repository';
        found.hits.push({
          path,
          line: symbol.start,
          what: callee.name,
          violation: `never reaches ${callee.name}`,
          via: [fullName(symbol), ends],
        });
      }
    }
  }
  if (chosen + found.gaps.length === 0 && !only)
    throw new EmptyScope('no such function is in its scope');
  return found;
}
