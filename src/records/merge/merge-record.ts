import { unique } from '../../platform/collections.ts';
import { decode, encodeLike } from '../../platform/encoding.ts';
import { ReconError } from '../../platform/errors.ts';
import { type Data, fieldAt, sameValue } from '../fields.ts';
import type { Kind } from '../kinds.ts';
import { commentsIn } from '../yaml/documents.ts';
import { readDocument } from '../yaml/read.ts';
import { editText } from '../yaml/write.ts';
import { eachSide, mergeData, type Side, type Three } from './merge-data.ts';
import { mergeText } from './merge-text.ts';

export interface Merged {
  content: Buffer;
  conflict: boolean;
}

/** How conflicts are marked. With a `style`, they show the base too. */
export interface Markers {
  size: number;
  style?: 'diff3' | 'zdiff3';
}

/** The merged text, or else the three texts in which a conflict is to be marked. */
type Outcome = { text: string } | { clash: Three<string> };

/**
 * Merges one record three ways. First the data is merged. Then each side's text is edited to say
 * the merged data, so that all that is left for a text merge is comments and true clashes.
 * Undefined means that a side does not load, and git should merge the text by itself.
 */
export function mergeRecord(
  kind: Kind,
  files: Three<Buffer>,
  markers: Markers = { size: 7 },
): Merged | undefined {
  const base = files.base.length === 0 ? {} : dataOf(kind, files.base);
  const [ours, theirs] = [dataOf(kind, files.ours), dataOf(kind, files.theirs)];
  if (!base || !ours || !theirs) return undefined;
  const original = eachSide(files, (bytes) =>
    decode(bytes)
      .replace(/\r\n?/g, '\n')
      .replace(/([^\n])$/, '$1\n'),
  );
  const outcome = outcomeOf(kind, { base, ours, theirs }, original, markers);
  const text = 'text' in outcome ? outcome.text : withMarkers(kind, outcome.clash, markers);
  const newline = decode(files.ours).includes('\r\n') ? '\r\n' : '\n';
  return {
    content: encodeLike(files.ours, text.replaceAll('\n', newline)),
    conflict: 'clash' in outcome,
  };
}

function dataOf(kind: Kind, content: Buffer | string): Data | undefined {
  const parsed = readDocument(kind.fields, Buffer.from(content));
  return 'error' in parsed ? undefined : parsed.data;
}

function outcomeOf(
  kind: Kind,
  sides: Three<Data>,
  original: Three<string>,
  { style }: Markers,
): Outcome {
  if (original.base !== '' && isFalseRename(kind, sides)) {
    return { clash: { ...original, base: '' } };
  }
  const merged = (winner: Side) => mergeData(kind.fields, sides, winner);
  const [ours, theirs] = [merged('ours'), merged('theirs')];
  const clashes = !sameValue(ours, theirs);
  const shownBase = () =>
    style ? merged('base') : withoutClashingProse(kind, merged('base'), ours, theirs);
  const base = clashes ? shownBase() : ours;
  let texts: Three<string>;
  try {
    texts = {
      base: original.base && editText(kind.fields, original.base, base),
      ours: editText(kind.fields, original.ours, ours),
      theirs: editText(kind.fields, original.theirs, theirs),
    };
  } catch (error) {
    if (!(error instanceof ReconError)) throw error;
    return { clash: original };
  }
  if (clashes) return { clash: texts };

  const saysIt = (text: string) => sameValue(dataOf(kind, text), ours);
  const text = withComments(texts, newComments(original), saysIt);
  return text === undefined ? { clash: original } : { text };
}

/** Git takes a removed record and a similar new one for a rename. */
function isFalseRename({ titleKey }: Kind, { base, ours, theirs }: Three<Data>): boolean {
  const isAnother = (side: Data) =>
    side.created !== base.created && side[titleKey] !== base[titleKey];
  return (isAnother(ours) || isAnother(theirs)) && ours[titleKey] !== theirs[titleKey];
}

/** Edits to different lines of one text clash too. Without it in the base, all of it is marked. */
function withoutClashingProse(kind: Kind, base: Data, ours: Data, theirs: Data): Data {
  const clashes = (key: string) => {
    const field = fieldAt(kind.fields, key);
    return field?.type === 'prose' && !field.required && !sameValue(ours[key], theirs[key]);
  };
  return Object.fromEntries(Object.entries(base).filter(([key]) => !clashes(key)));
}

/** Whoever takes one side of every marked place gets exactly what that side's text says. */
function withMarkers(kind: Kind, texts: Three<string>, { size, style }: Markers): string {
  const options = [`--marker-size=${size}`, ...(style ? [`--${style}`] : [])];
  const { text, clean } = mergeText(texts, ...options);
  const marked = new RegExp(
    `^<{${size}} ours\\n(.*?)(?:^\\|{${size}} base\\n.*?)?^={${size}}\\n(.*?)^>{${size}} theirs\\n`,
    'gms',
  );
  const gives = (choice: string, side: string) =>
    sameValue(dataOf(kind, text.replace(marked, choice)), dataOf(kind, side));
  if (!clean && gives('$1', texts.ours) && gives('$2', texts.theirs)) return text;
  // Without a base, every difference is a conflict.
  return style ? asOneConflict(texts, size) : mergeText({ ...texts, base: '' }, ...options).text;
}

/** Marks everything from the first line in which the three texts differ to the last. */
function asOneConflict(texts: Three<string>, size: number): string {
  const { base, ours, theirs } = eachSide(texts, (text): string[] => text.match(/.*\n/g) ?? []);
  const isShared = (at: number) =>
    ours.at(at) !== undefined && ours.at(at) === theirs.at(at) && ours.at(at) === base.at(at);
  const head: string[] = [];
  const tail: string[] = [];
  while (isShared(0)) head.push([ours, theirs, base].map((side) => side.shift())[0] ?? '');
  while (isShared(-1)) tail.unshift([ours, theirs, base].map((side) => side.pop())[0] ?? '');
  const mark = (sign: string, label = '') => `${sign.repeat(size)}${label}\n`;
  return [
    head,
    mark('<', ' ours'),
    ours,
    mark('|', ' base'),
    base,
    mark('='),
    theirs,
    mark('>', ' theirs'),
    tail,
  ]
    .flat()
    .join('');
}

function newComments(texts: Three<string>): string[] {
  const { base, ours, theirs } = eachSide(texts, commentsIn);
  const old = new Set(base);
  return unique([...ours, ...theirs]).filter((comment) => !old.has(comment));
}

/** Joins texts that say the same. Comments that find no place go to the end, or else the top. */
function withComments(
  texts: Three<string>,
  comments: string[],
  saysIt: (text: string) => boolean,
): string | undefined {
  const mergedWith = (option: string) => [mergeText(texts, option).text].find(saysIt);
  const text = mergedWith('--union') ?? mergedWith('--ours') ?? [texts.ours].find(saysIt);
  if (text === undefined) return undefined;
  const placed = new Set(commentsIn(text));
  const lines = comments.filter((comment) => !placed.has(comment)).join('\n');
  return lines === '' ? text : [`${text}${lines}\n`, `${lines}\n${text}`].find(saysIt);
}
