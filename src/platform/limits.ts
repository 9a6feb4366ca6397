import { badInput } from './errors.ts';

const MIB = 1024 * 1024;

export const MAX_RECORD_BYTES = MIB;
export const MAX_RECORD_DEPTH = 64;
export const MAX_RECORD_EDGES = 5000;
/** Of any value but prose. Titles and refs are repeated in every finding about them. */
export const MAX_VALUE_CHARACTERS = 2000;
const MAX_RULES = 5000;
export const MAX_SOURCE_BYTES = 2 * MIB;

/** Symbols and imports of one source file. Generated files of the largest size have a third of it. */
export const MAX_DECLARATIONS = 100_000;

/** Of a file to import. An export of 50,000 ordinary records has a fifth of it. */
export const MAX_INPUT_BYTES = 256 * MIB;

export const TOO_DEEP = `it is nested more than ${MAX_RECORD_DEPTH} levels deep`;

export function describeSize(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

export function requireFewRules(count: number): void {
  if (count > MAX_RULES)
    throw badInput(
      `There are ${count} rules, and Recon runs up to ${MAX_RULES}. Join rules that differ only in their paths.`,
    );
}
