import { languageOf } from '../../code/languages.ts';
import { siteOf } from '../../code/model/detail.ts';
import { lineFinder, type Outline } from '../../code/model/outline.ts';
import { type Occurrence, wordPattern } from '../../code/occurrences.ts';
import { lazy, unique } from '../../platform/collections.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { resolverOf } from '../../snapshot/tree/resolvers.ts';
import { textOf } from '../../snapshot/tree/texts.ts';
import type { CheckContext } from '../model/check-type.ts';
import { gapsIn } from '../model/scope.ts';
import { judgeAsLinked } from './as-linked.ts';
import { judgeAsWritten, type Scene, spellingsOf } from './as-written.ts';
import { type Answer, type Callee, dotted, spellsAlike } from './callee.ts';
import { linkedFile } from './linked-code.ts';
import { occurrencesIn } from './token-pass.ts';

/** A place that is, or may be, a use of what a rule is about. */
export interface Use extends Occurrence {
  answer: Exclude<Answer, 'no'>;
  /** The position of the function that makes the call among the file's symbols, where the reader tells. */
  caller?: number;
}

/**
 * Accounts for a callee in one file. Each place where one of its names stands has to be shown to be
 * something else. What is left is returned, so a form that no reader knows is never passed over.
 */
export async function usesIn(
  context: CheckContext,
  callee: Callee,
  path: string,
  gaps: Gap[],
): Promise<Use[]> {
  const { view, code } = context;
  if (!callee.spelledIn.has(path)) return [];
  const aliases = callee.aliases
    .filter((alias) => alias.isShared || alias.path === path)
    .map(({ name }) => name);
  const occurrences = await occurrencesIn(
    context,
    path,
    unique([...callee.words, ...aliases]),
    gaps,
  );
  const language = languageOf(path);
  const outline = language && view.isReadable(path) ? await code.outlineOf(path) : undefined;
  if (!language || !outline || outline.skipped) {
    const lines = textOf(view, path)?.split('\n') ?? [];
    for (const gap of occurrences.length > 0 ? await gapsIn(context, [path]) : [])
      gaps.push({
        ...gap,
        line: occurrences[0]?.line,
        basis: occurrences.map(({ line }) => lines[line - 1]?.trim()).join('\n'),
      } as Gap);
    return [];
  }
  // The reader of bodies lists no import of a whole namespace, so nothing says which names come by one.
  for (const { specifier, line, opens, members } of callee.form === 'own' || callee.meant.length > 0
    ? []
    : outline.imports)
    if (
      (opens || members?.includes('*')) &&
      spellsAlike(dotted(specifier.replace(/\W*\*$/, '')), callee.name)
    )
      gaps.push({ path, line, callee: callee.name });
  const isDeclaration = ({ word, line, expr, qualifier }: Occurrence) =>
    !expr &&
    language.roleAt &&
    qualifier.length === 0 &&
    outline.symbols.some(({ name, start }) => name === word && start === line);
  const open = occurrences.filter(
    (one) => !/^(declares|defines|imports)$/.test(one.role) && !isDeclaration(one),
  );
  if (open.length === 0) return [];

  const text = lazy(() => textOf(view, path) ?? '');
  const { resolve } = await resolverOf(
    view,
    language,
    unique([path, ...[...callee.meant, ...callee.others].map((one) => one.path)]),
  );
  const scene: Scene = {
    path,
    outline,
    occurrences,
    linking: language.linking ?? {},
    resolve: (specifier) => resolve(path, specifier),
    passesOn: (module) => isPassedOn(text(), module, outline),
    declaresType: async (name) =>
      (await code.named(name)).length > 0 ||
      outline.imports.some(
        ({ names, specifier }) => names.includes(name) && !specifier.endsWith(name),
      ),
  };
  const linked = open.some(({ expr }) => expr) ? await linkedFile(view, path) : undefined;
  const uses: Use[] = [];
  for (const one of open) {
    view.facts.budget.spend();
    const judged =
      (linked && (await judgeAsLinked(view, scene, linked, callee, one))) ??
      (await judgeAsWritten(scene, callee, one));
    const answer = judged === 'no' && isBoundTwice(scene, callee, one) ? 'maybe' : judged;
    const site = linked && siteOf(linked.file.detail, one.expr);
    if (answer !== 'no')
      uses.push({
        ...one,
        answer,
        isCalled: one.isCalled || site !== undefined,
        caller: site?.symbol,
      });
  }
  return uses;
}

/** Whether a module's name stands anywhere but in a plain import or before one of its members. */
function isPassedOn(text: string, module: string, { imports }: Outline): boolean {
  const plain = imports.filter(({ manner }) => manner !== 'dynamic');
  const lines = new Set(plain.map(({ line }) => line));
  const names = unique([
    module,
    ...plain
      .filter(({ specifier, members }) => !members && lastPart(dotted(specifier)) === module)
      .flatMap((one) => one.names),
  ]);
  const line = lineFinder(text);
  return [...text.matchAll(wordPattern(names))].some(({ 0: name, index }) => {
    const before = text.slice(text.lastIndexOf('\n', index) + 1, index);
    return (
      !/^(\.\w|::|\\|\()/.test(text.slice(index + name.length, index + name.length + 2)) &&
      !lines.has(line(index)) &&
      !/^\s*(\/\/|\*|#)/.test(before)
    );
  });
}

/** Whether a file both imports the callee and declares its name, as a fallback for a missing module does. */
function isBoundTwice(scene: Scene, callee: Callee, use: Occurrence): boolean {
  const { symbols, imports } = scene.outline;
  return (
    use.qualifier.length === 0 &&
    imports.some(({ names }) => names.includes(use.word)) &&
    symbols.some(({ name, receiver }) => name === use.word && !receiver) &&
    spellsAlike(spellingsOf(scene, use)[0] ?? '', callee.name)
  );
}
