import { rootOfGlob } from '../platform/glob.ts';
import { cleanPath, extensionOf } from '../platform/paths.ts';

/** `symbol:internal/cli:ExitError` has the type `symbol` and the target `internal/cli:ExitError`. */
export interface Ref {
  type: string;
  target: string;
}

export const CODE_TYPES = ['package', 'file', 'symbol'] as const;
export type CodeType = (typeof CODE_TYPES)[number];

export function isCodeType(type: string): type is CodeType {
  return CODE_TYPES.some((known) => known === type);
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
  if (type === 'symbol') return splitSymbol(target).place;
  if (type === 'glob') return rootOfGlob(target) ?? '.';
  return isCodeType(type) || type === 'import' ? target : undefined;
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
  if (type === 'package' || type === 'file' || type === 'import') return `${type}:${tidy(target)}`;
  const { place, name } = splitSymbol(target);
  if (type === 'symbol' && place !== undefined) return `symbol:${tidy(place)}:${name.trim()}`;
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
  /** It is unchecked because a file that Recon would normally read could not be read. */
  unreadable?: true;
}

export function describeRefState(ref: string, state: string, target: string): string {
  const name = (text: string) => text.replace(/^import:/, 'package:');
  return state === 'moved' ? `${name(ref)} moved to ${name(target)}` : `${name(ref)} is ${state}`;
}
