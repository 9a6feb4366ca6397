import { groupBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { statusReader } from '../documents/status.ts';
import type { Data } from '../fields.ts';
import type { Draft } from './draft.ts';

/** What people type → the status that it gives, and the word where a log has none for it yet. */
const TYPED: [typed: RegExp, status: string, word: string][] = [
  [/^(accept(ed)?|active|approved)$/, 'active', 'accepted'],
  [/^(proposed?|draft)$/, 'proposed', 'proposed'],
  [/^reject(ed)?$/, 'rejected', 'rejected'],
  [/^(deprecated?|archived?)$/, 'archived', 'deprecated'],
];

/** Words that give a status, but say more than it does. */
const OF_ITS_OWN =
  /^(super[sc]|amend|replac|on hold|defer|postpon|provision|withdrawn|implemented)/i;

/** How a log says its statuses. `values` are those that its documents have. */
export function wordFinder(values: string[], words: Data) {
  const { read } = statusReader(words);
  const phrases = values.flatMap(
    (value) => /^[^\p{L}]*(\p{L}[\p{L} -]*?)\s*(?:$|[^\p{L} -]| on | by )/u.exec(value)?.[1] ?? [],
  );
  const used = [...groupBy(phrases, String)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([phrase]) => phrase);
  const [model = 'Accepted'] = used;
  const cased = (word: string) => {
    if (model === model.toLowerCase()) return word;
    return model === model.toUpperCase()
      ? word.toUpperCase()
      : word.replace(/^./, (first) => first.toUpperCase());
  };
  const wordFor = (typed: string): { word: string; status: string } => {
    const lower = typed.trim().toLowerCase();
    const [, status, plain] = TYPED.find(([pattern]) => pattern.test(lower)) ?? [];
    const isOwn = (phrase: string) =>
      read(phrase).isClear && read(phrase).status === status && !OF_ITS_OWN.test(phrase);
    const word =
      used.find((phrase) => phrase.toLowerCase() === lower) ??
      used.find(isOwn) ??
      cased(plain ?? lower);
    if (read(word).isClear) return { word, status: read(word).status };
    throw badInput(
      `"${typed}" is no status that Recon knows. Use accepted, proposed, rejected or deprecated, or add the word to "status_words" in the config.`,
    );
  };
  // adr-tools spelled it so for years.
  const spelled = (word: string) =>
    cased(values.some((value) => /superced/i.test(value)) ? word.replace('sed', 'ced') : word);
  return {
    wordFor,
    supersededBy: spelled('superseded').concat(' by'),
    supersedes: spelled('supersedes'),
  };
}

/** Changes the status wherever it stands, or gives a document one below its title. */
export function setStatus(draft: Draft, value: (isInFrontMatter: boolean) => string): void {
  const { status } = draft;
  if (!status && draft.isInFrontMatter(1)) {
    const lines = Array.from({ length: draft.read().textLine }, (_, at) => draft.line(at + 1));
    const hint = lines.findIndex((line) => /^# ?status:/.test(line));
    if (hint >= 0) draft.replace(hint + 1, 1, `status: ${value(true)}`);
    else
      draft.replace(
        lines.findIndex((line, at) => at > 0 && /^---/.test(line)) + 1,
        0,
        `status: ${value(true)}`,
      );
    return;
  }
  if (!status) {
    draft.replace(draft.below(draft.read().title?.line ?? 0), 0, '', `Status: ${value(false)}`);
    return;
  }
  for (const field of draft.statuses.toReversed()) {
    const text = draft.line(field.line);
    // adr-tools leaves only the links in the section of some documents. Sentences below a heading are kept too.
    const isProse =
      !draft.partsOf(field) && text.split(/\s+/).length > 6 && !/^\W*super[sc]eded/i.test(text);
    if (isProse || /^\s*(super[sc]edes|amends) /i.test(text))
      draft.replace(field.line, 0, value(false), '');
    else draft.setValue(field, value(draft.isInFrontMatter(field.line)));
  }
}

/** Adds a line beside the status, in the form that the status has. */
export function addBesideStatus(
  draft: Draft,
  name: string,
  value: (isInFrontMatter: boolean) => string,
): void {
  const field = draft.status;
  if (!field) return;
  const parts = draft.partsOf(field);
  const isKey = draft.isInFrontMatter(field.line);
  if (!parts || parts.head.startsWith('#')) {
    draft.replace(field.line + 1, 0, '', `${name} ${value(false)}`);
    return;
  }
  const head = parts.head.replace(/\p{L}[\p{L} ]*\p{L}/u, (old) =>
    /^\p{Lu}/u.test(old) ? name.replace(/^./, (first) => first.toUpperCase()) : name.toLowerCase(),
  );
  draft.replace(field.line + 1, 0, `${head}${value(isKey)}${parts.tail}`);
}
