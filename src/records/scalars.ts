import { isSafeNumber } from 'lossless-json';
import { MAX_VALUE_CHARACTERS } from '../platform/limits.ts';
import type { Field, Value } from './fields.ts';
import { normaliseRef } from './refs.ts';

/** A value that a field cannot take. The message completes "<key> …". */
export class WrongValue extends Error {}

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** Converts text by its field, the same for a record's file and for the command line. */
export function readScalar(field: Field, text: string): Value | undefined {
  if (field.type === 'prose') return tidyProse(text) || undefined;
  if (text.length > MAX_VALUE_CHARACTERS) {
    throw new WrongValue(`is limited to ${MAX_VALUE_CHARACTERS} characters`);
  }
  if (field.type === 'pattern') return text || undefined;
  const trimmed = text.trim();
  if (trimmed === '') return undefined;
  switch (field.type) {
    case 'title':
      return trimmed
        .split(/[\r\n]+/)
        .map((line) => line.trim())
        .filter(Boolean)
        .join(' ');
    case 'name':
      return inSnakeCase(trimmed);
    case 'choice':
      return readChoice(field, trimmed);
    case 'time':
      return readTime(trimmed);
    case 'unit':
      return readUnit(trimmed, field.clamp === true);
    case 'count':
      if (/^[1-9]\d{0,8}$/.test(trimmed)) return Number(trimmed);
      throw new WrongValue(`must be a whole number from 1 up, not ${quote(trimmed)}`);
    case 'flag':
      if (/^(true|yes|on|1)$/i.test(trimmed)) return true;
      if (/^(false|no|off|0)$/i.test(trimmed)) return false;
      throw new WrongValue(`must be true or false, not ${quote(trimmed)}`);
    case 'ref':
      return normaliseRef(trimmed, field.of);
    default:
      return trimmed;
  }
}

export function tidyProse(text: string): string {
  return text.replace(/\r\n?/g, '\n').trimEnd().replace(/^\n+/, '');
}

function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

function inSnakeCase(text: string): string {
  return text.toLowerCase().replace(/[\s-]+/g, '_');
}

function readChoice(field: Extract<Field, { type: 'choice' }>, text: string): string {
  const word = inSnakeCase(text);
  const alias = Object.entries(field.aliases ?? {}).find(([name]) => name === word)?.[1];
  const known = alias ?? field.values.find((value) => value.replaceAll('-', '_') === word);
  if (known !== undefined || field.open) return known ?? text;
  throw new WrongValue(`must be one of ${field.values.join(', ')}, not ${quote(text)}`);
}

function readUnit(text: string, clamp: boolean): number {
  const number = NUMBER.test(text) ? Number(text) : Number.NaN;
  if (Number.isNaN(number) || (!clamp && (number < 0 || number > 1))) {
    throw new WrongValue(`must be a number from 0 to 1, not ${quote(text)}`);
  }
  return Math.min(1, Math.max(0, number));
}

const TIME =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*(Z|UTC|[-+]\d\d(?::?\d\d)?)?)?$/i;

/** To UTC. A date stands for its midnight, and a time without a zone is taken as UTC. */
export function readTime(text: string): string {
  const [, year, month, day, hour, minute, second, fraction, zone = 'Z'] = TIME.exec(text) ?? [];
  const two = (digits = '0') => digits.padStart(2, '0');
  const date = `${year}-${two(month)}-${two(day)}`;
  const offset = /^[-+]/.test(zone) ? `${zone.slice(0, 3)}:${two(zone.slice(3).slice(-2))}` : 'Z';
  const time = new Date(
    `${date}T${two(hour)}:${two(minute)}:${two(second)}${fraction ?? ''}${offset}`,
  );
  // Date rolls 30 February over into March, and a zone can take it out of the four-digit years.
  const inRange = time.getUTCFullYear() >= 0 && time.getUTCFullYear() <= 9999;
  if (!year || !inRange || !new Date(date).toISOString().startsWith(date)) {
    throw new WrongValue(
      `must be a date like 2026-02-16 or 2026-02-16T10:30:00Z, not ${quote(text)}`,
    );
  }
  return fraction ? time.toISOString() : toSeconds(time);
}

export function toSeconds(time: Date): string {
  return time.toISOString().replace(/\.\d+Z$/, 'Z');
}

/** Unquoted text where no field says what it is. Digits that a number would garble stay text. */
export function readLoose(text: string): Value {
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (!NUMBER.test(text) || /^[-+]?0\d/.test(text)) return text;
  // Adding zero turns -0 into 0, as JSON would.
  return isSafeNumber(text.replace(/^\+/, '')) ? Number(text) + 0 : text;
}
