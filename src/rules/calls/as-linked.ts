import { methodKey } from '../../calls/method-sets.ts';
import type { Sym } from '../../calls/model/program.ts';
import {
  type External,
  isFunction,
  isTypeLike,
  isVariable,
  methodsOf,
  type Value,
} from '../../calls/model/value.ts';
import { roleIn } from '../../calls/nominal/library.ts';
import { hasForm } from '../../code/model/detail.ts';
import type { Occurrence } from '../../code/occurrences.ts';
import { uniqueBy } from '../../platform/collections.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { behindValue, type Scene, spellingsOf } from './as-written.ts';
import { type Answer, type Callee, dotted, spellsAlike } from './callee.ts';
import { type LinkedFile, linkedFile } from './linked-code.ts';

export const refOfSym = ({ file, name }: Sym) => `symbol:${file.place}:${name}`;
const nameOfOutside = ({ module, chain }: External) => dotted(module + chain);

function ownerOf({ file, shape }: Sym): Sym | undefined {
  return file.module.symbols.get(shape.receiver)?.find(isTypeLike);
}

const lineageOfType = ({ evaluator }: LinkedFile, of: Sym) =>
  evaluator.lineage({ is: 'instance', of, args: [] });

/** Judges a name by what the linker makes of it. Undefined where that is nothing, and its spelling has to do. */
export async function judgeAsLinked(
  view: TreeView,
  scene: Scene,
  linked: LinkedFile,
  callee: Callee,
  use: Occurrence,
): Promise<Answer | undefined> {
  const { file, evaluator } = linked;
  const site = hasForm(use.expr, 'call') ? file.detail.sites[use.expr[1]] : undefined;
  const expr = site?.callee ?? use.expr;
  if (expr === undefined) return undefined;
  const value = site ? evaluator.calleeOf(file, site) : evaluator.evaluate(file, expr);
  const isOwnWord = use.word === callee.word;
  const isCalled = site !== undefined || use.isCalled;
  const isLocal = hasForm(expr, 'local');
  const isHeld = isLocal && value?.is !== 'function';
  if (callee.form === 'bare' && isOwnWord && isCalled && !isHeld) return 'yes';

  // A variable that was set to it stands for it.
  const variable = value?.is === 'symbol' && isVariable(value.symbol) ? value.symbol : undefined;
  const settled =
    variable && !callee.meant.some(({ ref }) => ref === refOfSym(variable))
      ? evaluator.settle(value)
      : value;
  if (settled?.is === 'symbol') return judgeSymbol(view, linked, callee, settled.symbol, isCalled);
  if (settled?.is === 'external' && callee.form !== 'own') {
    const name = nameOfOutside(settled);
    const isMember = hasForm(expr, 'member');
    if (callee.form === 'bare') {
      // `console`, or `get` from the module `requests`. A property of some object is neither.
      const isNamed = `.${name}.`.includes(`.${callee.name}.`) && !settled.chain.includes('(');
      if (isNamed && (!isMember || use.isPath || isOfModule(settled))) return 'yes';
    } else if (
      spellsAlike(name, callee.name) ||
      (!isOwnWord && `.${name}.`.includes(`.${callee.name}.`))
    )
      return 'yes';
  }
  if (variable)
    return callee.aliases.some(
      ({ name, path }) => name === variable.shape.name && path === variable.file.path,
    ) && !settled
      ? 'maybe'
      : 'no';
  if (isLocal) {
    // Whoever gave it its value had to name it, and that place is accounted for by itself.
    const isBrought = scene.occurrences.some(
      ({ role, word }) => role === 'imports' && callee.words.includes(word),
    );
    return isBrought && !settled ? 'maybe' : 'no';
  }
  if (!hasForm(expr, 'member'))
    return settled && (settled.is !== 'external' || isOfModule(settled)) ? 'no' : undefined;
  if (
    callee.form !== 'own' &&
    spellingsOf(scene, use).some(
      (one) => callee.form === 'qualified' && spellsAlike(one, callee.name),
    )
  )
    return 'yes';
  return judgeMember(
    scene,
    linked,
    callee,
    use,
    evaluator.settle(evaluator.evaluate(file, expr[1])),
    settled,
  );
}

/** Whether it is directly a part of a module or a type from outside, rather than of some value. */
function isOfModule({ module, chain }: External): boolean {
  return module === ''
    ? /^[A-Z][a-z\d]\w*\.\w+$|^(window|globalThis|self)\.\w+$/.test(chain)
    : !OWN_MODULE.test(module) && /^(\.default)?(\.\w+)?$/.test(chain);
}

const OWN_MODULE = /^([.~$#]|@\/)/;

/** A member that is no symbol of the repository. */
function judgeMember(
  scene: Scene,
  linked: LinkedFile,
  callee: Callee,
  use: Occurrence,
  receiver: Value,
  member: Value,
): Answer {
  const { linking } = linked.file.language;
  const lineage = linked.evaluator.lineage(
    receiver?.is === 'symbol' && isTypeLike(receiver.symbol)
      ? { is: 'instance', of: receiver.symbol, args: [] }
      : receiver,
  );
  const isOutside = member?.is === 'external' && !OWN_MODULE.test(member.module);
  const isBuiltIn =
    receiver?.is === 'collection' || receiver?.is === 'promise' || receiver?.is === 'text';
  const isData =
    member !== undefined &&
    member.is !== 'external' &&
    member.is !== 'function' &&
    member.is !== 'builtin' &&
    !isBuiltIn;
  if (isData || (isOutside && isOfModule(member))) return 'no';
  if (!callee.words.includes(use.word))
    return isBuiltIn || !callee.aliases.some(({ name, isShared }) => isShared && name === use.word)
      ? 'no'
      : 'maybe';
  if (callee.form === 'bare' && use.word === callee.word) return 'maybe';
  if (callee.meant.length > 0) {
    const isMethod = callee.meant.some(
      ({ receiver: owner, name }) => owner !== '' && name === use.word,
    );
    const isExtension =
      linking.extensionMethods &&
      callee.meant.some(({ signature }) => /\(\s*this\b/.test(signature));
    if (isExtension) return 'maybe';
    if (!isMethod) return linking.staticTypes || isBuiltIn || isOutside ? 'no' : 'maybe';
    // A type from outside may be an interface that the method's own type implements.
    const isDeclaredOutside =
      isBuiltIn || (receiver?.is === 'external' && isPlainType(outsideTypeOf(receiver)));
    return isDeclaredOutside &&
      !callee.meant.some(({ decorators }) => decorators?.includes('Override'))
      ? 'no'
      : 'maybe';
  }
  const wanted = callee.name.split('.').at(-2) ?? '';
  const names = lineage.map((one) =>
    one?.is === 'instance' ? one.of.shape.name : outsideTypeOf(one),
  );
  if (names.includes(wanted)) return 'yes';
  if (!/^\p{Lu}/u.test(wanted))
    return isBuiltIn || (isOutside && !member.chain.includes('(') && member.module !== '')
      ? 'no'
      : behindValue({ ...scene, linking: {} }, callee);
  const { types = {}, sealed = '' } = linking.library ?? {};
  const isSealed = (name: string) => sealed.split(' ').includes(name);
  const isUnrelated = (name: string | undefined, at: number) =>
    name !== undefined &&
    (lineage[at]?.is === 'instance' ||
      isSealed(wanted) ||
      ((isSealed(name) || roleIn(types, name) !== undefined) &&
        roleIn(types, wanted) !== undefined &&
        (isSealed(name) || roleIn(types, name) !== roleIn(types, wanted))));
  return wanted !== 'Object' && names.every(isUnrelated) ? 'no' : 'maybe';
}

const isPlainType = (name: string | undefined) =>
  /^([sS]tring|StringBuilder|str|int|Builder|Buffer)$/.test(name ?? '');

/** The name of the type that a value from outside is declared to have. */
function outsideTypeOf(value: Value): string | undefined {
  if (value?.is === 'collection' || value?.is === 'promise') return value.named;
  const isDeclared = value?.is === 'external' && !value.site && /^(\.?\w+)?\(\)$/.test(value.chain);
  return isDeclared ? lastPart(nameOfOutside(value)) : undefined;
}

/** A symbol of the repository: the one that is meant, one that overrides it or that it overrides, or another. */
async function judgeSymbol(
  view: TreeView,
  linked: LinkedFile,
  callee: Callee,
  symbol: Sym,
  isCalled: boolean,
): Promise<Answer> {
  const { name, receiver } = symbol.shape;
  const ref = refOfSym(symbol);
  const meant = callee.meant.find((one) => one.ref === ref);
  if (meant && isTypeLike(symbol))
    return isCalled && symbol.file.language.linking.initialiser ? 'yes' : 'no';
  if (meant)
    return isCalled || !isVariable(symbol) || (name === callee.word && callee.form !== 'bare')
      ? 'yes'
      : 'no';
  const owner = receiver && isFunction(symbol) ? ownerOf(symbol) : undefined;
  if (!owner) return 'no';
  const lineage = lineageOfType(linked, owner);
  const wanted = callee.name.split('.').at(-2);
  if (
    callee.form === 'qualified' &&
    name === callee.word &&
    lineage.some((one) => outsideTypeOf(one) === wanted)
  )
    return 'yes';
  let answer: Answer = 'no';
  for (const method of uniqueBy(
    callee.meant.filter((one) => one.name === name && one.receiver !== ''),
    (one) => one.ref,
  )) {
    const home = await linkedFile(view, method.path);
    const type = home?.file.module.symbols.get(method.receiver)?.find(isTypeLike);
    if (!home || !type) return 'maybe';
    const has = (values: Value[], other: Sym) =>
      values.some((one) => one?.is === 'instance' && refOfSym(one.of) === refOfSym(other));
    if (has(lineage, type)) return name === symbol.file.language.linking.initialiser ? 'no' : 'yes';
    if (has(lineageOfType(home, type), owner) || satisfies(home, type, linked, owner))
      answer = 'maybe';
    if (satisfies(linked, owner, home, type)) {
      if (type.shape.structural) return 'yes';
      answer = 'maybe';
    }
  }
  return answer;
}

/** Whether a type has all the methods of an interface, in a language where it need not say so. */
function satisfies(own: LinkedFile, type: Sym, other: LinkedFile, contract: Sym): boolean {
  const isContract =
    contract.shape.structural ||
    contract.shape.kind === 'interface' ||
    (contract.shape.kind === 'type' && !contract.file.language.linking.staticTypes) ||
    lineageOfType(other, contract).some((one) => outsideTypeOf(one) === 'Protocol');
  if (!isContract || contract.file.language.linking.lookup === 'nominal') return false;
  const methods = (linked: LinkedFile, of: Sym) =>
    lineageOfType(linked, of).flatMap((one) => (one?.is === 'instance' ? methodsOf(one.of) : []));
  const offered = methods(own, type);
  return methods(other, contract).every((wanted) =>
    offered.some((one) =>
      contract.shape.structural
        ? methodKey(own.evaluator, one) === methodKey(other.evaluator, wanted)
        : one.shape.name === wanted.shape.name,
    ),
  );
}
