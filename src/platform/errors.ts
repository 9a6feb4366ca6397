/** Codes for which the input is at fault. They exit 2; every other code exits 1. */
const INPUT_CODES = [
  'bad_input',
  'not_found',
  'ambiguous',
  'check_failed',
  'invalid_record',
  'invalid_config',
  'newer_format',
  'not_a_repository',
  'outside_sparse_checkout',
] as const;

export type ErrorCode =
  | (typeof INPUT_CODES)[number]
  | 'git_failed'
  | 'not_fetched'
  | 'restart_needed'
  | 'io_error'
  | 'native_module'
  | 'busy'
  | 'cancelled'
  | 'internal';

/** A failure that is explained to the user: its message gives the cause and the next step. */
export class ReconError extends Error {
  override readonly name = 'ReconError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  get exitCode(): 1 | 2 {
    return INPUT_CODES.some((code) => code === this.code) ? 2 : 1;
  }
}

export function badInput(message: string, details?: Record<string, unknown>): ReconError {
  return new ReconError('bad_input', message, details);
}

const MOST_CANDIDATES = 15;

export function ambiguous(typed: string, candidates: string[]): ReconError {
  const lines = candidates.slice(0, MOST_CANDIDATES).map((candidate) => `  ${candidate}`);
  if (candidates.length > lines.length) {
    lines.push(`  and ${candidates.length - lines.length} more`);
  }
  const message = `"${typed}" is ambiguous. Use one of:\n${lines.join('\n')}`;
  return new ReconError('ambiguous', message, { candidates });
}

/** The `code` of an error from Node or SQLite, such as `ENOENT`, or `''`. */
export function systemCode(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : '';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const DISK_FULL = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/;

const REMEDIES: [RegExp, ErrorCode, string][] = [
  [DISK_FULL, 'io_error', 'Free some disk space.'],
  [/^(EACCES|EPERM|EROFS|SQLITE_READONLY)/, 'io_error', 'Make that place writable.'],
  [/^SQLITE_BUSY/, 'busy', 'Another Recon process is still working. Try again when it ends.'],
  [/^(SQLITE_IOERR|SQLITE_CANTOPEN)/, 'io_error', 'If the disk is not full, run `recon doctor`.'],
  [/^E[A-Z]+$/, 'io_error', 'Check the disk, then `recon doctor`.'],
];

/** Turns whatever was thrown into an error that can be shown. */
export function explain(error: unknown): ReconError {
  if (error instanceof ReconError) return error;
  const cause = systemCode(error);
  const remedy = REMEDIES.find(([pattern]) => pattern.test(cause));
  if (remedy) return new ReconError(remedy[1], `${messageOf(error)}. ${remedy[2]}`, { cause });
  const advice = 'This is a bug in Recon. Set RECON_DEBUG=1 for a trace to report.';
  return Object.assign(new ReconError('internal', `${messageOf(error)}. ${advice}`), {
    cause: error,
  });
}

const INPUT_NAME = /\ue000(\w+)\ue001/g;

/** An operation's input in a message. Each adapter spells it as its users know it. */
export function named(input: string): string {
  return `\ue000${input}\ue001`;
}

export function spellInputs(message: string, spell: (input: string) => string): string {
  return message.replace(INPUT_NAME, (_, input: string) => spell(input));
}

export function cancelled(): ReconError {
  return new ReconError('cancelled', 'The call was cancelled, and changed no file.');
}
