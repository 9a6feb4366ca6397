import { baseName, folderOf } from '../../platform/paths.ts';

const LETTERS =
  '(?:[A-Z]{2,10}(?:[-_][A-Za-z]{2,20}){0,3}|[Aa]dr|[Mm]adr|[Rr]fc|[OoPpKk]ep|[Rr]fd|dr|[Dd]ecision)';
/** A date is no number. */
const IN_NAME = new RegExp(
  String.raw`^(?:(${LETTERS})[-_ ]?)?(\d{1,5})(?![\da-z]|[A-Z](?![a-z])|-\d\d-\d\d)`,
);
const IN_TITLE = new RegExp(
  String.raw`^\[?(?:(?:${LETTERS}|(?:Architectur\w+ )?Decision(?: Record)?)[-_ :]{0,2}#?\d{1,5}\b\]?|\d{1,5}(?=[.:)\]] |\s[-–—|] )|0\d{1,4}\b|(?:ADR|(?:Architectur\w+ )?Decision [Rr]ecord)(?= ?[-–—:]))[\s.:)\]|–—-]*`,
);

/** A document in a folder of its own goes by the folder's name. */
export function stemOf(path: string): string {
  const stem = baseName(path).replace(/(\.instructions)?\.\w+$/i, '');
  return (/^(readme|index|_index|rule)$/i.test(stem) ? baseName(folderOf(path)) : stem).normalize(
    'NFC',
  );
}

/** `0007-use-sqlite` → `ADR-0007`, `ARCH-014-errors` → `ARCH-014`. */
export function labelOf(stem: string): string | undefined {
  const [, letters = 'ADR', digits] = IN_NAME.exec(stem) ?? [];
  return (
    digits &&
    `${letters
      .replace(/^decision$/i, 'ADR')
      .replaceAll('_', '-')
      .toUpperCase()}-${digits}`
  );
}

/** The label that a title starts with, as in `ADR-7: Use SQLite` or `7. Use SQLite`. */
export function labelOfTitle(title: string): string | undefined {
  const [, letters = 'ADR', digits] =
    /^\[?(?:(ADR|[A-Z]{2,10}(?=-))[-_ #]{0,2}|(?=\d+\. ))(\d{1,5})\b(?!-\d)/i.exec(title) ?? [];
  return digits && (/^adr$/i.test(letters) || letters === letters.toUpperCase())
    ? `${letters.toUpperCase()}-${digits}`
    : undefined;
}

/** The same for every spelling of a label: `ADR-7`, `adr 7` and `ADR-0007`. Digits alone give no letters. */
export function labelKey(written: string): string | undefined {
  const [, letters = '', digits] =
    /^([a-z][a-z_-]{0,60}?)?[-_ #[]{0,2}(\d{1,5})$/i.exec(
      written.trim().replace(/^adrs /i, 'ADR '),
    ) ?? [];
  return digits && `${letters.replaceAll('_', '-').toUpperCase()} ${Number(digits)}`;
}

/** Whether a key that was typed means a label. It may leave out all the letters, or the first words. */
export function meansLabel(key: string, label: string | null | undefined): boolean {
  const own = labelKey(label ?? '');
  return (
    own !== undefined && (key.startsWith(' ') ? own.endsWith(key) : `-${own}`.endsWith(`-${key}`))
  );
}

export function withoutLabel(title: string): string {
  return title.replace(IN_TITLE, '').trim() || title;
}

export function titleFromStem(stem: string): string {
  const words =
    stem
      .replace(IN_NAME, '')
      .replace(/[-_.]+/g, ' ')
      .trim() || stem;
  return words.replace(/^./, (first) => first.toUpperCase());
}
