import { groupBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import type { Fence } from '../documents/front-matter.ts';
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

/** It takes the place of a template's hint, or else comes last. In TOML it comes first, since the last keys may be a table's. */
function addStatusKey(draft: Draft, { start, end, isToml }: Fence, value: string): void {
  const lines = Array.from({ length: end }, (_, at) => at + 1);
  const hint = lines.find((line) => /^# ?status:/.test(draft.line(line)));
  if (hint) draft.replace(hint, 1);
  draft.addKey(hint ?? (isToml ? start + 1 : end), 'status', value);
}

/** Changes the status wherever it stands, or gives a document one below its title. */
export function setStatus(draft: Draft, value: (isInFrontMatter: boolean) => string): void {
  if (!draft.status) {
    const { fence, title } = draft.read();
    if (fence) addStatusKey(draft, fence, value(true));
    else draft.replace(draft.below(title?.line ?? 0), 0, '', `Status: ${value(false)}`);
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

  if (!parts || parts.head.startsWith('#')) {
    draft.replace(field.line + 1, 0, '', `${name} ${value(false)}`);
    return;
  }
  const casedLike = (old: string) =>
    /^\P{L}*\p{Lu}/u.test(old)
      ? name.replace(/^./, (first) => first.toUpperCase())
      : name.toLowerCase();
  if (draft.isInFrontMatter(field.line)) {
    draft.addKey(field.line + 1, casedLike(parts.head), value(true));
    return;
  }
  const head = parts.head.replace(/\p{L}[\p{L} ]*\p{L}/u, casedLike);
  draft.replace(field.line + 1, 0, `${head}${value(false)}${parts.tail}`);
}
