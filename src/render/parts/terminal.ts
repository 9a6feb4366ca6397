import stringWidth from 'fast-string-width';

/**
 * Text from a repository is untrusted, so all output passes through `forTerminal`. Recon's own
 * styles travel as marks that no record can know, and become escape codes only there.
 */
const MARK = `\ufdd0${Math.floor(Math.random() * 0x7fffffff).toString(36)}`;
const MARKS = new RegExp(`${MARK}:(\\d+);`, 'g');

function style(on: number, off: number): (text: string) => string {
  return (text) => (text === '' ? '' : `${MARK}:${on};${text}${MARK}:${off};`);
}

export const bold = style(1, 22);
export const dim = style(2, 22);
export const red = style(31, 39);
export const green = style(32, 39);
export const yellow = style(33, 39);

/** Control characters but tab and line feed, and those that reorder text. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: matching them is the purpose
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Marks for `wrapped`: where a line's further parts start, a space that must not break, and a line of code. */
const [HANG, GLUE, CODE] = [`${MARK}^`, `${MARK}_`, `${MARK}#`];
const LAYOUT = new RegExp(`${MARK}(?:\\^|(_)|#\\d+;)`, 'g');

export const hangingHere = (text: string) => HANG + text;

/** A command stays on one line, so that it can be copied. */
export const unbroken = (text: string) => text.replaceAll(' ', GLUE);

/** A line of code, or the mark below one. Where it is too long, it is cut to show the column `focus`. */
export const asCode = (text: string, focus: number) => `${CODE}${focus};${text}`;

const NAMES = new RegExp(`${MARK}<(.*?)${MARK}\\|(.*?)${MARK}>`, 'gs');

/** A record's name both ways: by number for people, and by ref for agents, who know no numbers. */
export function recordName(ref: string, number: number, label?: string | null): string {
  return `${MARK}<${ref}${MARK}|${label ?? `${ref.slice(0, ref.indexOf(':'))} #${number}`}${MARK}>`;
}

export function forAgentOnly(text: string): string {
  return `${MARK}<${text}${MARK}|${MARK}>`;
}

export function forAgent(text: string): string {
  return forTerminal(text.replace(NAMES, '$1'), false);
}

export function forTerminal(text: string, colour: boolean): string {
  return text
    .replace(NAMES, '$2')
    .replace(LAYOUT, (_, glue) => (glue ? ' ' : ''))
    .replace(UNSAFE, '\ufffd')
    .replace(MARKS, colour ? '\u001b[$1m' : '');
}

/** JSON keeps every character, but spells out the unsafe ones. */
export function safeJson(value: unknown, indent = 2): string {
  const spell = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(UNSAFE, spell);
}

export function widthOf(text: string): number {
  const shown = text.includes(MARK) ? forTerminal(text, false) : text;
  return /^[ -~]*$/.test(shown) ? shown.length : stringWidth(shown);
}

/** Breaks a line at its spaces. The further parts are indented, and a word that is too long stays whole. */
export function wrapped(line: string, width: number): string[] {
  const [head = '', code] = line.split(CODE);
  if (code !== undefined) return [head + cropped(code, Math.max(width - widthOf(head), 20))];
  if (widthOf(line) <= width) return [line];
  const text = line.replace(NAMES, '$2');
  const start = /^ *(?:- |\d+\. )?/.exec(text)?.[0].length ?? 0;
  const column = text.includes(HANG) ? widthOf(text.slice(0, text.indexOf(HANG))) : start;
  const margin = ' '.repeat(column > width * 0.55 ? start + 4 : column);
  const lines = [''];
  for (const word of text.match(/ *[^ ]+/g) ?? []) {
    const last = lines.pop() ?? '';
    if (last === '' || widthOf(last + word) <= width) lines.push(last + word);
    else lines.push(last, margin + word.trimStart());
  }
  return lines;
}

function cropped(marked: string, width: number): string {
  const [, focus = '0', text = ''] = /^(\d+);(.*)$/s.exec(marked) ?? [];
  const characters = [...forTerminal(text, false)];
  const from = Number(focus) < width ? 0 : Number(focus) - Math.floor(width * 0.7);
  const part = characters.slice(from, from + width - 1).join('');
  return /^ *\^+$/.test(part)
    ? red(part)
    : part +
        characters
          .slice(from + width - 1)
          .join('')
          .replace(/^.{2,}/s, '…');
}
