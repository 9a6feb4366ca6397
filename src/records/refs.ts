import { rootOfGlob } from '../platform/glob.ts';
import { cleanPath, extensionOf } from '../platform/paths.ts';

/** `symbol:internal/cli:ExitError` has the type `symbol` and the target `internal/cli:ExitError`. */
export interface Ref {
  type: string;
  target: string;
}

/** Everything that sets one type of ref apart. The kinds of record are types of ref too. */
export interface RefType {
  name: string;
  /** What its target names in the tree. `path` is a file or a folder. */
  names?: 'file' | 'folder' | 'path' | 'symbol' | 'glob';
  /** An edge to it ties a record to code. */
  ties?: true;
  /** What is not in the tree may be a package from outside. */
  mayBeOutside?: true;
  /** The type that people are shown in its place. */
  shownAs?: string;
  /** Why a sync does not look for it. A type that has neither this nor `names` always resolves. */
  unchecked?: string;
}

export const REF_TYPES: RefType[] = [
  { name: 'package', names: 'folder', ties: true },
  { name: 'file', names: 'file', ties: true },
  { name: 'symbol', names: 'symbol', ties: true },
  { name: 'glob', names: 'glob', ties: true },
  { name: 'entry', ties: true, unchecked: 'entry points are traced on demand' },
  { name: 'import', names: 'path', mayBeOutside: true, shownAs: 'package' },
  { name: 'url' },
];

const BY_NAME = new Map(REF_TYPES.map((type) => [type.name, type]));

export function findRefType(name: string): RefType | undefined {
  return BY_NAME.get(name);
}

/** Whether it names exactly one file, folder or symbol of the repository. */
export function isCodeType(type: string): boolean {
  return /^(file|folder|symbol)$/.test(findRefType(type)?.names ?? '');
}

export function shownRef(ref: string): string {
  const { type, target } = splitRef(ref);
  return `${findRefType(type)?.shownAs ?? type}:${target}`;
}

export function formatRef({ type, target }: Ref): string {
  return `${type}:${target}`;
}

/** Splits a ref that is already in its full form. */
export function splitRef(ref: string): Ref {
  const colon = ref.indexOf(':');
  return { type: ref.slice(0, colon), target: ref.slice(colon + 1) };
}

/** A symbol's place is its file or, in Go, its folder. A bare name has none. */
export function splitSymbol(target: string): { place: string | undefined; name: string } {
  const colon = target.lastIndexOf(':');
  return { place: colon < 0 ? undefined : target.slice(0, colon), name: target.slice(colon + 1) };
}

/** The file or folder that a code ref points into. */
export function placeOf({ type, target }: Ref): string | undefined {
  const { names } = findRefType(type) ?? {};
  if (names === 'symbol') return splitSymbol(target).place;
  return names === 'glob' ? (rootOfGlob(target) ?? '.') : names && target;
}

export const ADDRESS = /^[a-z][a-z\d+.-]*:\/\//i;

const FILE_ENDINGS = /^\.(go|[cm]?[jt]sx?|py|md|json|ya?ml|toml|sql|sh|txt|mod|html|css)$/;

/**
 * The full form of a ref as a record has it. A path that leaves the repository is kept as written,
 * and never resolves.
 */
export function normaliseRef(written: string, defaultType?: string): string {
  const text = written.trim();
  if (ADDRESS.test(text)) return `url:${text}`;
  const typed = /^([A-Za-z][\w-]*):\s*(.*)$/s.exec(text);
  if (!typed) return normaliseTarget(defaultType ?? guessType(text), text);
  return normaliseTarget((typed[1] ?? '').toLowerCase(), typed[2] ?? '');
}

function guessType(text: string): string {
  if (text.includes(':')) return 'symbol';
  if (text.includes('*') && !text.includes('(*')) return 'glob';
  if (/[/\\]/.test(text)) return extensionOf(text) ? 'file' : 'package';
  if (text === '.') return 'package';
  return FILE_ENDINGS.test(extensionOf(text)) ? 'file' : 'symbol';
}

export function normaliseTarget(type: string, target: string): string {
  const { names = '' } = findRefType(type) ?? {};
  if (/^(file|folder|path)$/.test(names)) return `${type}:${tidy(target)}`;
  const { place, name } = splitSymbol(target);
  if (names === 'symbol' && place !== undefined) return `symbol:${tidy(place)}:${name.trim()}`;
  return `${type}:${target}`;
}

function tidy(path: string): string {
  const clean = path === '' ? path : (cleanPath(path) ?? path);
  // `./ a` must stay as it is, since the next reading would trim ` a`.
  return clean === clean.trim() ? clean : path;
}

export type Resolution = 'resolved' | 'moved' | 'ambiguous' | 'missing' | 'unchecked';

export interface RefState {
  state: Resolution;
  /** Where reads go: the ref itself, its successor, or the symbol that a bare name means. */
  target: string;
  note?: string;
  candidates?: string[];
  /** Why it is not resolved: a file that Recon would normally read could not be read, or history is lacking. */
  cause?: 'unreadable' | 'shallow';
}

export function describeRefState(ref: string, state: string, target: string): string {
  return state === 'moved'
    ? `${shownRef(ref)} moved to ${shownRef(target)}`
    : `${shownRef(ref)} is ${state}`;
}

/** Whether a symbol is another, or a member of it. */
export function isIn(ref: string | undefined, owner: string): boolean {
  return ref === owner || ref?.startsWith(`${owner}.`) === true;
}
