import type { Linking } from '../../code/model/language.ts';
import type { Import, Outline } from '../../code/model/outline.ts';
import { type Occurrence, wordPattern } from '../../code/occurrences.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import {
  type Answer,
  type Callee,
  dotted,
  isTypeKind,
  type Namesake,
  spellsAlike,
} from './callee.ts';
import { enclosing, isVariable } from './locals.ts';

/** A file in which a rule's words stand. */
export interface Scene {
  path: string;
  linking: Partial<Linking>;
  outline: Outline;
  occurrences: Occurrence[];
  /** Whether the name of a module stands anywhere as a value, so that any variable may hold it. */
  passesOn(module: string): boolean;
  /** The file that one of its imports leads to. */
  resolve(specifier: string): string | undefined;
  /** Whether the repository declares a type or an alias of this name. */
  declaresType(name: string): Promise<boolean>;
}

const SELF = /^(\$?this|self|Self|static)$/;
const isCapital = (name: string) => /^\p{Lu}/u.test(name);

function importOf({ outline }: Scene, name: string | undefined): Import | undefined {
  return outline.imports.find(({ names }) => name !== undefined && names.includes(name));
}

/** The name as it is written, and with its first part replaced by what the file imports as that. */
export function spellingsOf(scene: Scene, { qualifier, word }: Occurrence): string[] {
  const [head, ...rest] = [...qualifier, word];
  const { specifier, members, names = [] } = importOf(scene, head) ?? {};
  const imported = [specifier, members?.[names.indexOf(head ?? '')] ?? [], ...rest]
    .flat()
    .join('.');
  const opened = scene.outline.imports
    .filter(({ opens, members }) => (opens || members?.includes('*')) && !specifier)
    .map((one) => `${one.specifier.replace(/\W*\*$/, '')}.${[head, ...rest].join('.')}`);
  const written = [...qualifier, word].join('.');
  return (specifier ? [imported, written] : [written, ...opened]).map(dotted);
}

/** For a name whose receiver is some value. A member of a module hides behind one only where the module is passed on. */
export function behindValue(scene: Scene, { name }: Callee): Answer {
  const owner = name.split('.').at(-2) ?? '';
  return isCapital(owner) || scene.linking.extensionMethods || scene.passesOn(owner)
    ? 'maybe'
    : 'no';
}

/** Judges a name by its spelling, the file's imports and what the repository declares. It is all there is where calls are not resolved. */
export async function judgeAsWritten(
  scene: Scene,
  callee: Callee,
  use: Occurrence,
): Promise<Answer> {
  const { qualifier, word, isCalled, hasMember, role } = use;
  if (
    role === 'quoted' &&
    callee.form === 'qualified' &&
    spellingsOf(scene, use).includes(callee.name)
  )
    return 'yes';
  if (role === 'quoted') return callee.form === 'qualified' ? behindValue(scene, callee) : 'maybe';
  const isBare = qualifier.length === 0 && role !== 'takes';
  if (isBare && !use.hasArguments && isVariable(scene, use)) return 'no';
  const spellings = spellingsOf(scene, use);
  const isAlias = !callee.words.includes(word);
  if (callee.form !== 'own' && role !== 'type') {
    const isIt = (written: string) =>
      isAlias ? `.${written}.`.includes(`.${callee.name}.`) : spellsAlike(written, callee.name);
    const isShadowed = isBare && callee.others.some(({ path }) => path === scene.path);
    const isUsed =
      isCalled ||
      callee.form === 'qualified' ||
      (hasMember && (isBare || use.isPath || isCapital(word)));
    if (isUsed && !isShadowed && spellings.some(isIt)) return 'yes';
  }
  if (isAlias)
    return isBare || callee.aliases.some(({ name, isShared }) => isShared && name === word)
      ? 'maybe'
      : 'no';
  if (callee.form === 'bare' && word === callee.word)
    return role === 'type' && callee.meant.length > 0 ? 'no' : 'maybe';
  if (callee.meant.length > 0) return judgeOwn(scene, callee, use);
  return judgeOutside(scene, callee, use, isBare);
}

/** The name is not spelled as the rule's is. */
function judgeOutside(scene: Scene, callee: Callee, use: Occurrence, isBare: boolean): Answer {
  const { qualifier, word, isPath } = use;
  const owner = qualifier.at(-1) ?? '';
  if (isBare)
    return importOf(scene, word) || callee.others.some(({ path }) => path === scene.path)
      ? 'no'
      : 'maybe';
  const isModule =
    qualifier.length === 1 && importOf(scene, owner) !== undefined && !isCapital(owner);
  if (!isPath && !isModule) return behindValue(scene, callee);
  // A class can inherit a static method, and a type parameter can stand for any type.
  const isOtherType = callee.others.some(({ receiver }) => lastPart(receiver) === owner);
  return isCapital(callee.name.split('.').at(-2) ?? '') &&
    !isModule &&
    !isOtherType &&
    (owner.length < 3 || SELF.test(owner) || scene.linking.implicitSelf || owner === 'parent')
    ? 'maybe'
    : 'no';
}

async function judgeOwn(scene: Scene, callee: Callee, use: Occurrence): Promise<Answer> {
  const { qualifier, word, line, isPath, isCalled, role } = use;
  const named = (all: Namesake[]) => all.filter(({ name }) => name.replace(/[!?]$/, '') === word);
  const [meant, others] = [named(callee.meant), named(callee.others).filter(({ minor }) => !minor)];
  const types = meant.filter(({ kind }) => isTypeKind(kind));
  // Its members are accounted for by their own names.
  if (types.length > 0 && (!isCalled || use.hasMember)) return 'no';
  if (role === 'type' && !isCalled) return 'no';
  const owner = qualifier.at(-1);
  const belongsTo = (name: string) => (one: Namesake) =>
    one.receiver
      ? lastPart(one.receiver) === name
      : [baseName(one.path).replace(/\.\w+$/, ''), baseName(folderOf(one.path))].includes(name);
  const among = (test: (one: Namesake) => boolean): Answer | undefined => {
    const [own, other] = [meant.some(test), others.some(test)];
    if (own) return other ? 'maybe' : 'yes';
    return other ? 'no' : undefined;
  };
  const imported = importOf(scene, qualifier[0] ?? word);
  const home = imported && scene.resolve(imported.specifier);
  const byImport =
    home && qualifier.length < 2
      ? among((one) => one.path === home && (!owner || belongsTo(owner)(one)))
      : undefined;
  if (byImport) return byImport;
  const around = enclosing(scene, line);
  const self = lastPart(
    around && !isTypeKind(around.kind) ? around.receiver : (around?.name ?? ''),
  );
  const members = meant.some(
    ({ receiver, kind }) => receiver !== '' && kind !== 'func' && !isTypeKind(kind),
  );
  const inOwnClass = () => among((one) => one.receiver !== '' && lastPart(one.receiver) === self);
  if (owner === undefined && role !== 'takes') {
    if (members && !scene.linking.implicitSelf) return 'no';
    const found =
      (scene.linking.implicitSelf ? inOwnClass() : undefined) ??
      among((one) => one.path === scene.path && !one.receiver);
    if (found) return found === 'no' && members && mayOverride(scene, meant) ? 'maybe' : found;
    return others.length === 0 && !members && isCalled && (!imported || home) ? 'yes' : 'maybe';
  }
  if (SELF.test(owner ?? '')) {
    const found = members
      ? (inOwnClass() ?? 'maybe')
      : (among((one) => one.path === scene.path) ?? 'no');
    return found === 'no' && members && mayOverride(scene, meant) ? 'maybe' : found;
  }
  if (isPath || isCapital(owner ?? '') || (imported && qualifier.length === 1)) {
    const found = among(belongsTo(owner ?? ''));
    if (found) return found;
    if (!members)
      return isPath && isCapital(owner ?? '') && !scene.linking.extensionMethods ? 'no' : 'maybe';
    const isUnknownType =
      !owner ||
      owner.length < 3 ||
      owner === 'parent' ||
      !isPath ||
      (await scene.declaresType(owner));
    return isUnknownType ? 'maybe' : 'no';
  }
  return members || scene.linking.extensionMethods || scene.linking.lookup === 'scoped'
    ? 'maybe'
    : 'no';
}

/** Whether a file names the type of a method, as it would have to in order to override that. */
function mayOverride({ outline }: Scene, meant: Namesake[]): boolean {
  const owners = meant.map(({ receiver }) => lastPart(receiver));
  const mentions = [
    ...outline.symbols.map(({ signature }) => signature),
    ...outline.imports.map(({ specifier }) => specifier),
  ];
  return mentions.some((text) => text.search(wordPattern(owners)) >= 0);
}
