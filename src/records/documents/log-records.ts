import { asGlob, hasWildcard, rootOfGlob, withExceptions } from '../../platform/glob.ts';
import { isWithin } from '../../platform/paths.ts';
import { firstSentence, shortened } from '../../platform/wording.ts';
import type { Log } from '../config.ts';
import type { Data } from '../fields.ts';
import type { Kind } from '../kinds.ts';
import { DECISION, kindNamed } from '../kinds.ts';
import type { DocumentPart, Note } from '../record.ts';
import { readTime, WrongValue } from '../scalars.ts';
import { homeOf, idOfGuide } from './guides.ts';
import { labelOf, labelOfTitle, stemOf, titleFromStem, withoutLabel } from './labels.ts';
import type { DocumentLink } from './links.ts';
import type { Document } from './read.ts';
import { statusReader } from './status.ts';

/** A document as a record's data, still without edges to other documents. */
export interface Logged extends DocumentPart {
  kind: Kind;
  id: string;
  data: Data;
  globs: Document['globs'];
  links: DocumentLink[];
  hasStatus: boolean;
}

export const DATES =
  /^(date|created|created at|createdat|date created|decision date|datum|fecha|data|日付|日期|дата)$/;
const IN_TITLE =
  /[[(](super[sc]eded|deprecated|obsolete|rejected|withdrawn|draft|proposed)\b[^\])]{0,80}[\])]|^(super[sc]eded|deprecated|rejected):/i;
const IN_FOLDER =
  /(?:^|\/)_?(super[sc]eded|deprecated|obsolete|archived?|retired|rejected|withdrawn|drafts?|proposed)\//i;

export const kindOfLog = ({ kind = 'decision' }: Log) =>
  kindNamed(kind === 'guide' ? 'pattern' : kind);

export function idOfDocument({ prefix, kind }: Log, path: string): string {
  if (prefix) return `${prefix}-${stemOf(path)}`;
  return kind === 'guide' ? idOfGuide(path) : stemOf(path);
}

const quoted = (text: string) => `"${shortened(text.replace(/\s+/g, ' '), 80)}"`;

/** Makes records of documents. `words` are a team's own words for statuses. */
export function documentReader(
  words: Data,
): (log: Log, path: string, document: Document, statusBeside?: string) => Logged {
  const statuses = statusReader(words);
  return (log, path, document, statusBeside) => {
    const { title, labelled, banner, text, summary, names, links, headings } = document;
    const kind = kindOfLog(log);
    const isGuide = log.kind === 'guide';
    const doubts: Note[] = [];
    const isDecision = kind === DECISION;
    const hints = [
      statusBeside,
      IN_TITLE.exec(title?.text ?? '')?.[0],
      IN_FOLDER.exec(path.slice(log.path.length))?.[1],
    ];
    const stated = [
      ...labelled
        .filter(({ name }) => statuses.isHeading(name))
        .filter(({ name }, at) => at === 0 || name !== 'state')
        // Under such a heading, prose describes how things stand.
        .filter(
          ({ name, value }) =>
            !/^(current status|state)$/.test(name) ||
            value.split(' ').length <= 3 ||
            statuses.read(value.split(' ', 1).join()).isClear,
        ),
      ...[banner ?? []].flat(),
      ...hints.flatMap((value) => (value ? { value, line: title?.line ?? 1 } : [])),
    ].map((one) => ({ ...one, ...statuses.read(one.value) }));
    // Where a document contradicts itself, it was more likely retired in one place only.
    const found = isDecision
      ? (stated.find(({ status, isClear }) => isClear && /archived|rejected/.test(status)) ??
        stated.find(({ isClear }) => isClear) ??
        stated[0])
      : undefined;
    const other = stated.find(
      ({ status, isClear }) => isClear && found?.status === 'proposed' && status === 'active',
    );
    if (other)
      doubts.push({
        line: other.line,
        status: 'unclear',
        message: `the status ${quoted(other.value)} differs from that at line ${found?.line}, which was taken`,
      });
    if (document.damage && isDecision)
      doubts.push({
        line: document.damage,
        message:
          'its front matter does not open with a line of three dashes and then a key, so only its status was read',
      });
    if (found && !found.isClear)
      doubts.push({
        line: found.line,
        status: 'unclear',
        message: `the status ${quoted(found.value)} was taken for ${found.status}`,
      });
    if (!found && isDecision && !log.status)
      doubts.push({ line: 1, message: 'no status was found, so it governs', status: 'absent' });
    const date = labelled.find(({ name, value }) => DATES.test(name) && value);
    if (date && !dateIn(date.value) && /\d[-/.]\d\d?[-/.]\d{4}/.test(date.value))
      doubts.push({
        line: date.line,
        message: `the date ${quoted(date.value)} is not year first, so only the text has it`,
      });
    const named = titleOfDocument(log, path, document);
    const own = labelled.find(({ name }) => name === 'id')?.value ?? '';
    return {
      kind,
      path,
      summary: summary || (isDecision ? named : ''),
      names,
      globs: globsOf(log, path, document),
      links: isGuide ? [] : links,
      guide: isGuide ? headings : undefined,
      doubts,
      id: idOfDocument(log, path),
      label: isDecision
        ? (labelIn(stemOf(path), title?.text) ?? labelOf(own) ?? labelOfTitle(title?.text ?? ''))
        : undefined,
      hasStatus: found !== undefined,
      lines: {
        title: title?.line ?? 1,
        status: found?.line ?? 1,
        created: date?.line ?? 1,
        [kind.proseKeys[0] ?? '']: document.textLine,
      },
      data: {
        title: named,
        status: found?.status ?? log.status ?? 'active',
        created:
          dateIn(date?.value ?? '') ??
          dateIn(stemOf(path).replace(/^(\d{4})(\d\d)(\d\d)\b/, '$1-$2-$3')),
        [kind.proseKeys[0] ?? '']: text || undefined,
      },
    };
  };
}

/** A rule file's first heading may be a mere section. */
function titleOfDocument(
  { kind }: Log,
  path: string,
  { title, headings, labelled }: Document,
): string {
  const isSection =
    kind !== undefined &&
    kind !== 'decision' &&
    headings.some(([, level, line]) => level > 1 && line === title?.line);
  if (kind === 'guide')
    return !title?.text || isSection || /\.md$/i.test(title.text) ? path : title.text;
  if (title?.text && !isSection) return withoutLabel(title.text);
  const description =
    kind === 'pattern' &&
    labelled.find(({ name, value }) => name === 'description' && value)?.value;
  return description
    ? firstSentence(description, 100).replace(/\.$/, '')
    : titleFromStem(stemOf(path));
}

/** Where a file's name has only the number, its title may have the letters. */
function labelIn(stem: string, title = ''): string | undefined {
  const [, letters, digits] = /^([A-Z]{2,10})-(\d+)\b/.exec(title) ?? [];
  const own = /^\d+/.exec(stem)?.[0];
  return letters && own && Number(own) === Number(digits) && labelOf(stem)
    ? `${letters}-${own}`
    : labelOf(stem);
}

/** A rule file's globs start at the folder that has its tool's folder. Some tools load one without globs everywhere. */
function globsOf(
  { kind, folder }: Log,
  path: string,
  { globs, labelled }: Document,
): Document['globs'] {
  const home = folder ?? homeOf(path);
  const everything = { glob: home === '.' ? '**' : `${asGlob(home)}/**`, line: 1 };
  if (kind === 'guide') return globs.length > 0 ? globs : [everything];
  if (kind !== 'pattern' || !/(^|\/)\.(cursor|claude)\/rules\//.test(path)) return globs;
  const isAlways = labelled.some(
    ({ name, value }) => name === 'alwaysapply' && /^true$/i.test(value),
  );
  if (isAlways || (globs.length === 0 && path.includes('.claude/rules/'))) return [everything];
  return globs.map(({ glob, line }) => {
    const [, not = '', own = ''] = /^(!?)(?:\.?\/)?(.*)$/s.exec(glob) ?? [];
    if (home === '.' || isWithin(own, home)) return { glob, line };
    return {
      line,
      glob: `${not}${asGlob(home)}/${hasWildcard(own) && !own.includes('/') ? '**/' : ''}${own}`,
    };
  });
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** `05/06/2022` has two readings, so it gives no date. */
function dateIn(text: string): string | undefined {
  const line = text.slice(0, 80).toLowerCase();
  const month = MONTHS.indexOf(/\b([a-z]{3})[a-z]*\.?(?=,? \d)/.exec(line)?.[1] ?? '') + 1;
  const [, a, separator, b, year] = /\b(\d\d?)([-/.])(\d\d?)[-/.](\d{4})\b/.exec(line) ?? [];
  const written = [
    /\b\d{4}[-/.]\d\d?[-/.]\d\d?(?:t\d\d:\d\d(?::\d\d)?(?:z|[-+]\d\d:?\d\d)?)?/.exec(line)?.[0],
    month && `${/\b\d{4}\b/.exec(line)}-${month}-${/\b\d\d?(?=\D|$)/.exec(line) ?? 1}`,
    (Number(a) > 12 || separator === '.') && `${year}-${b}-${a}`,
    Number(b) > 12 && `${year}-${a}-${b}`,
  ].find(Boolean);
  try {
    return written ? readTime(written) : undefined;
  } catch (error) {
    if (error instanceof WrongValue) return undefined;
    throw error;
  }
}

/** Beside numbered documents, one with neither a number nor a status is a note or an attachment. */
export function withoutNotes(log: Logged[]): Logged[] {
  const isRecord = ({ label, hasStatus }: Logged) => label !== undefined || hasStatus;
  return log.filter(isRecord).length * 2 > log.length ? log.filter(isRecord) : log;
}

/**
 * The edges that front matter declares. A name without a wildcard means that one file or folder, and
 * a phrase means none. A `!` takes files from the globs before it or, if it comes first, from all.
 */
export function declaredRefs(written: Document['globs'], exists: (path: string) => boolean) {
  const globs = written
    .map(({ glob, line }) => ({ glob: glob.replace(/^!/, ''), line, excepts: glob[0] === '!' }))
    .filter(
      ({ glob }) =>
        /^[^\s!]{1,1000}$/.test(glob) && (/[*/.]|^[a-z]|file$/.test(glob) || exists(glob)),
    )
    .map(({ glob, ...rest }) => {
      const anchored = hasWildcard(glob) || glob.includes('/') ? glob : `./${glob}`;
      return { ...rest, glob: anchored, root: rootOfGlob(anchored) ?? '.' };
    });
  const first = globs.findIndex(({ excepts }) => !excepts);
  const negated = [...globs.entries()].filter(([, { excepts }]) => excepts);
  return globs.flatMap(({ glob, line, root, excepts }, at) => {
    if (excepts) return [];
    const exceptions = negated
      .filter(([place]) => place > at || place < first)
      .filter(([, other]) => isWithin(other.root, root) || isWithin(root, other.root))
      .map(([, other]) => other.glob);
    return { relation: 'affects', to: `glob:${withExceptions(glob, exceptions)}`, line };
  });
}
