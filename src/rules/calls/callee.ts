import { languageOf, placeOfFile } from '../../code/languages.ts';
import type { Language } from '../../code/model/language.ts';
import { type Declaration, fullName, isConstructor } from '../../code/model/outline.ts';
import { familyOf, mayHoldCode } from '../../code/unread-languages.ts';
import { remember, unique } from '../../platform/collections.ts';
import { folderOf } from '../../platform/paths.ts';
import { isIn, placeOf, splitRef, splitSymbol } from '../../records/refs.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { headsOf } from '../../snapshot/tree/heads.ts';
import { resolverOf } from '../../snapshot/tree/resolvers.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckContext } from '../model/check-type.ts';
import { EmptyScope, isCode, isCodeOrUnknown, isLinkedCode } from '../model/scope.ts';
import { type Alias, aliasesIn } from './aliases.ts';
import { filesSpelling } from './token-pass.ts';

export type Answer = 'yes' | 'maybe' | 'no';

/** A declaration of the repository that has one of a rule's words for its name. */
export interface Namesake extends Declaration {
  path: string;
  ref: string;
}

/** What a rule on calls is about. */
export interface Callee {
  /** With dots between its parts. */
  name: string;
  /** Its last part. */
  word: string;
  /** `own` is one symbol of the repository, `bare` all that has the name, and `qualified` whatever is spelled so. */
  form: 'own' | 'bare' | 'qualified';
  /** The repository's declarations that it means, with the members of a type, and the others of their names. */
  meant: Namesake[];
  others: Namesake[];
  /** The names to account for: its own, and those of a type's members. */
  words: string[];
  aliases: Alias[];
  /** The files that have any of those. */
  spelledIn: Set<string>;
  /** Words that look like a slip for it. */
  slips: string[];
}

const MOST_ALIASES = 60;
export const isTypeKind = (kind: string) => /^(class|interface|type|enum|namespace)$/.test(kind);

export const dotted = (name: string) =>
  name
    .replace(/^node:|\(\)|[!?]$/g, '')
    .replace(/::|->|[/:\\#]/g, '.')
    .replace(/\.(v\d+|default)(?=\.|$)/g, '')
    .replace(/^\.+/, '');

/** Whether two spellings can be one name, of which one leaves the start out. */
export function spellsAlike(written: string, name: string): boolean {
  return (
    `.${written}`.endsWith(`.${name}`) || (written.includes('.') && name.endsWith(`.${written}`))
  );
}

/** Code that could call it: in the family of its language or, for one from outside, any. A script has no qualified names. */
export function ableToCall({ view, subject, check }: CheckContext): (path: string) => boolean {
  const [home] = view.filesOfPlace(placeOf(splitRef(subject?.target ?? ':')) ?? '');
  const isBare = !dotted(String(check.symbol)).includes('.');
  return (path) => {
    if (!isCode(path)) return mayHoldCode(path);
    if (home) return familyOf(path) === familyOf(home);
    return !languageOf(path)?.data && (isBare || !languageOf(path)?.script);
  };
}

const searched = new WeakMap<TreeView, string[]>();

const searchedCode = (view: TreeView) =>
  remember(searched, view, () =>
    view
      .filesBelow('.')
      .filter(
        (path) => isCodeOrUnknown(path) && (view.isSearched(path) || isLinkedCode(view, path)),
      ),
  );

/** `gaps` gets the files that could not be searched. */
export async function calleeOf(
  context: CheckContext,
  written: string,
  gaps: Gap[],
): Promise<Callee> {
  const { view, code, subject } = context;
  if (subject && !/^(resolved|moved|unchecked)$/.test(subject.state))
    throw new EmptyScope(`${splitRef(subject.target).target} does not exist`);
  const name = subject ? splitSymbol(subject.target).name : dotted(written);
  const word = lastPart(name).replace(/[!?]$/, '');
  const form = (subject && 'own') || (name.includes('.') ? 'qualified' : 'bare');
  const all = searchedCode(view).filter(ableToCall(context));
  const callee: Callee = {
    name,
    word,
    form,
    meant: [],
    others: [],
    words: [word],
    aliases: [],
    spelledIn: new Set(),
    slips: [],
  };

  const search = async (one: string) => {
    const { paths, slips } = await filesSpelling(context, all, one, gaps);
    for (const path of paths) callee.spelledIn.add(path);
    if (one === word) callee.slips = slips;
    return paths.filter((path) => languageOf(path) && view.isReadable(path));
  };
  const declaredIn = async (paths: string[]) => {
    await code.prepare(paths);
    const found: Namesake[] = [];
    for (const path of paths)
      for (const symbol of await code.symbolsOf(path))
        found.push({ ...symbol, path, ref: `symbol:${placeOfFile(path)}:${fullName(symbol)}` });
    return found;
  };
  const isCalled = ({ name: own }: Declaration, names: string[]) =>
    names.includes(own.replace(/[!?]$/, ''));

  const holders = await search(word);
  const nearby = await declaredIn(holders);
  const roots: string[] = [];
  for (const one of nearby.filter((symbol) => isCalled(symbol, [word]))) {
    const owners = [
      one.path.replace(/(\/(index|mod|__init__))?\.\w+$/, ''),
      folderOf(one.path),
      (await code.outlineOf(one.path))?.package ?? '',
    ];
    const isSpelled = owners.some((owner) =>
      `.${dotted(`${owner}.${fullName(one)}`)}`.endsWith(`.${name}`),
    );
    if (subject ? one.ref === subject.target : isSpelled) roots.push(one.ref);
  }
  const isMeant = ({ ref }: Namesake) => roots.some((root) => isIn(ref, root));
  callee.words = unique([
    word,
    ...nearby
      .filter((one) => isMeant(one) && /^(func|method)$/.test(one.kind) && !isConstructor(one))
      .map((one) => one.name.replace(/[!?]$/, '')),
  ]);
  const spelling = new Map([[word, holders]]);
  for (const member of callee.words.slice(1)) spelling.set(member, await search(member));
  for (const one of callee.words.length > 1
    ? await declaredIn(unique([...spelling.values()].flat()))
    : nearby) {
    if (isMeant(one)) callee.meant.push(one);
    else if (isCalled(one, callee.words)) callee.others.push(one);
  }

  // An alias of an alias is one too.
  for (const [known, paths] of spelling) {
    for (const path of paths) {
      const { aliases, isWholeModule } = await aliasesIn(context, path, known);
      if (isWholeModule) aliases.push(...(await namesOfModule(context, path, all)));
      if (known === word && !subject) aliases.push(...(await importedFrom(context, path, name)));
      callee.aliases.push(...aliases);
      for (const alias of aliases) {
        callee.spelledIn.add(alias.path);
        if (!alias.isShared || spelling.has(alias.name)) continue;
        if (spelling.size < callee.words.length + MOST_ALIASES)
          spelling.set(alias.name, await search(alias.name));
        else gaps.push({ path: '', fault: `${name} has over ${MOST_ALIASES} other names` });
      }
    }
  }
  return callee;
}

/** Where the rule names a module or a type: what a file imports from it. */
async function importedFrom({ view }: CheckContext, path: string, name: string): Promise<Alias[]> {
  const { imports = [] } = (await headsOf(view, [path])).get(path) ?? {};
  return imports
    .filter(({ specifier }) => `.${dotted(specifier)}.`.includes(`.${name}.`))
    .flatMap(({ names }) => names.map((one) => ({ name: one, path, isShared: false })));
}

/** A default export goes by whatever name each importer gives it. */
async function namesOfModule(context: CheckContext, home: string, all: string[]): Promise<Alias[]> {
  const { view } = context;
  const importers = all.filter((path) => languageOf(path) === languageOf(home));
  const { resolve } = await resolverOf(view, languageOf(home) as Language);
  const heads = await headsOf(view, importers);
  const aliases: Alias[] = [];
  for (const path of importers) {
    for (const { specifier, names } of heads.get(path)?.imports ?? [])
      if (resolve(path, specifier) === home)
        aliases.push(...names.map((name) => ({ name, path, isShared: false })));
  }
  return aliases;
}
