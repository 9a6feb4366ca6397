import { uniqueBy } from '../../platform/collections.ts';
import { conflictLine, decode, lineAt, misencoding } from '../../platform/encoding.ts';
import { shortened } from '../../platform/wording.ts';
import { namesInText } from '../names-in-text.ts';
import type { Heading, Note } from '../record.ts';
import { tidyProse } from '../scalars.ts';
import { Unreadable } from '../yaml/documents.ts';
import { asMarkdown } from './dialects.ts';
import { type Fence, type Matter, splitFrontMatter } from './front-matter.ts';
import type { DocumentLink } from './links.ts';
import { linksIn, sentenceOfKey } from './links.ts';
import type { Line, Section } from './sections.ts';
import { sectionsOf, withoutLinks } from './sections.ts';
import { IN_PART, statusReader } from './status.ts';

/** A name with its value: in front matter, in a line or a table, or as a heading with the text below it. */
export interface Labelled {
  name: string;
  value: string;
  line: number;
}

/** What a document says, whatever log it is in. */
export interface Document {
  title?: { text: string; line: number };
  /** All but its front matter, and the line on which that starts. */
  text: string;
  textLine: number;
  summary: string;
  labelled: Labelled[];
  /** A line near the top that says that the document no longer holds. */
  banner?: Labelled;
  globs: { glob: string; line: number }[];
  links: DocumentLink[];
  names: string[];
  /** It only includes another file, for the sake of a documentation site. */
  isStub: boolean;
  headings: Heading[];
  fence?: Fence;
  /** The line of a front matter that has an end, but no proper opening. */
  damage?: number;
}

export interface Unloaded {
  error: Note;
  isEmpty?: true;
}

const GLOB_KEYS = /^(files|affects|globs|paths|applyto)$/;
export const DECISION_HEADING =
  /^(\d+\.? )?((the |our |final )?decisions?( outcome| made| taken)?|décision|decisión|decisão|decisione|entscheidung|besluit|решение|決定|決定事項|意思決定|决策|决定|결정)$/i;
const PROPOSAL =
  /^(\d+\.? )?(proposal|(proposed |chosen )?solution|outcome|summary|abstract|what|résultat de la décision)$/i;
const ABOUT_ITSELF = /^(links?|more information|meta ?data|header|related.*|references)$/i;
const BANNER =
  /^\W*(?:(?:note|warning|important|caution|update)\W+)?(?:this (?:adr|decision|document|record|proposal|page|rfc)(?: record)? (?:\w+ ){1,3}?)?(?:super[sc]ee?ded|deprecated|obsolete|rejected|withdrawn|replaced(?= by))(?: (?:by|with|in favou?r|as of|on|since|and|in \d)\b| ?[^\w ]|$)/i;
const SUMMARY_CHARACTERS = 320;
const MOST_EXCEPTED_CHARACTERS = 800;

/** Whatever the bytes, it returns a document or a problem with its line. */
export function readDocumentFile(path: string, bytes: Buffer): Document | Unloaded {
  const source = decode(bytes).replace(/\r\n?/g, '\n');
  const conflict = conflictLine(source);
  const error =
    misencoding(bytes) ?? (conflict && { line: conflict, message: 'it has conflict markers' });
  if (error) return { error };
  if (source.trim() === '') return { error: { line: 1, message: 'it is empty' }, isEmpty: true };
  try {
    return documentOf(path, source);
  } catch (thrown) {
    if (!(thrown instanceof Unreadable)) throw thrown;
    return { error: { line: thrown.line, message: `its front matter has ${thrown.message}` } };
  }
}

/** Each exception is repeated in the refs that it applies to, so their length is limited. */
function globsIn(matter: Matter[]): Document['globs'] {
  const globs = matter
    .filter(({ key }) => GLOB_KEYS.test(key))
    .flatMap(({ values, line }) =>
      values
        .flatMap((value) => value.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])
        .map((glob) => ({ glob: glob.trim().replace(/^["']|["']$/g, ''), line })),
    );
  const exceptions = globs.filter(({ glob }) => glob.startsWith('!'));
  if (exceptions.map(({ glob }) => glob).join(' ').length <= MOST_EXCEPTED_CHARACTERS) return globs;
  throw new Unreadable(
    exceptions[0]?.line ?? 1,
    `over ${MOST_EXCEPTED_CHARACTERS} characters of exceptions`,
  );
}

function documentOf(path: string, source: string): Document {
  const { matter, body, fence, damage } = splitFrontMatter(source);
  const sections = sectionsOf(asMarkdown(path, body).replaceAll('\u00a0', ' '));
  const top = sections.find(({ level }) => level === 1) ?? sections[1];
  // Further down, a line such as `Status: 404` is about something else.
  const head = sections.filter((section, at) => at <= 2 || ABOUT_ITSELF.test(section.heading));
  const labelled = uniqueBy(
    [
      ...matter.map(({ key, values, line }) => ({ name: key, value: values.join(', '), line })),
      ...[
        ...head.flatMap(({ lines }) => labelledLines(lines)),
        ...sections.flatMap(labelledSection),
      ].sort((a, b) => a.line - b.line),
    ],
    ({ name, line }) => `${name} ${matter.some((one) => one.line === line)}`,
  ).slice(0, 100);
  const valued = (name: string) => labelled.find((one) => one.name === name && one.value);
  // As in a PEP, a header may have the title, and the first heading is then a section.
  const isHeaded =
    !matter.some(({ key }) => key === 'title') &&
    (valued('title')?.line ?? Infinity) < (top?.line ?? 0);
  const title =
    top &&
    !isHeaded &&
    !/^(title|status|context)$/i.test(top.heading) &&
    (top.level === 1 || !valued('title'))
      ? { value: top.heading, line: top.line }
      : valued('title');
  const paragraphs = sections.map(({ lines }) => paragraphsOf(lines));
  const opening = sections.flatMap((section, at) =>
    at === 0 || section === top ? (paragraphs[at] ?? []) : [],
  );
  const banner = opening.find(
    ({ text }) =>
      BANNER.test(text) &&
      !/^[^:]{0,20}:\s*(\||n\/?a|none|-|$)/i.test(text) &&
      !IN_PART.test(text) &&
      !text.startsWith('|'),
  );
  const status = statusReader({});
  const links = [
    ...matter.flatMap(({ key, values, line }) =>
      linksIn(
        sentenceOfKey(key, values) ?? (status.isHeading(key) ? values.join() : ''),
        line,
        'status',
      ),
    ),
    ...sections.flatMap((section, at) =>
      (paragraphs[at] ?? []).flatMap(({ text, line }) => {
        const isStatus =
          [section.heading, text.split(/[:：|]/).find(Boolean) ?? ''].some((name) =>
            status.isHeading(nameOf(name)),
          ) || line === banner?.line;
        const isOwn = at === 0 || section === top || ABOUT_ITSELF.test(section.heading) || isStatus;
        const found = linksIn(text, line, isStatus ? 'status' : 'prose');
        // Further down, a line that starts with "Replaces" or "Superseded by" is mostly about an option or a component.
        return isOwn ||
          /^\W*super[sc]edes\b|\bth(?:is|e present) (?:adr|decision|document|record|proposal)\b/i.test(
            text,
          )
          ? found
          : [];
      }),
    ),
    ...labelled.flatMap(({ name, value, line }) =>
      /^(super[sc]ede[sd]|replaces|amend(s|ed))/.test(name)
        ? linksIn(`${name} ${value.split('\n').join(', ')}`, line, 'status')
        : [],
    ),
  ];
  return {
    isStub:
      body.length < 500 &&
      /^(\.\. )?include::/m.test(body) &&
      sections.length < 3 &&
      !labelled.some(({ name }) => status.isHeading(name)),
    title: title && {
      text: withoutLinks(title.value).split('\n')[0]?.slice(0, 300) ?? '',
      line: title.line,
    },
    text: tidyProse(body),
    headings: sections
      .slice(1, 500)
      .map(({ heading, level, line }) => [withoutLinks(heading), level, line]),
    textLine: lineAt(body, Math.max(0, body.search(/\S/))),
    summary: summaryOf(sections, valued('description')?.value),
    labelled,
    banner: banner && { name: '', value: banner.text.slice(0, 300), line: banner.line },
    globs: globsIn(matter),
    links: uniqueBy(
      links,
      ({ relation, target, isIncoming }) => `${relation} ${target} ${isIncoming}`,
    ).slice(0, 100),
    fence,
    damage,
    names: namesInText(
      sections
        .flatMap(({ heading, lines }) => [heading, ...lines.map(({ text }) => text)])
        .join('\n'),
    ),
  };
}

function nameOf(written: string): string {
  return written
    .normalize('NFC')
    .toLowerCase()
    .replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');
}

function labelledSection(
  { heading, lines, line }: Section,
  at: number,
  sections: Section[],
): Labelled[] {
  const [name = '', ...rest] = heading.split(/[:：]/);
  if (heading === '' || heading.length > 200 || name.length > 30) return [];
  // A rule under the first line makes a heading of it.
  const next =
    lines.length === 0 &&
    sections[at + 1]?.line === line + 2 &&
    sections[at + 1]?.lines.length === 0
      ? sections[at + 1]?.heading
      : '';
  const value = [rest.join(':'), next, ...paragraphsOf(lines).map(({ text }) => text)]
    .filter(Boolean)
    .join('\n')
    .trim();
  return [
    {
      name: nameOf(name),
      value: value.slice(0, 600),
      line: rest.join('') ? line : (lines[0]?.line ?? line),
    },
  ];
}

/** `Status: x`, `| Status | x |`, a column with its value below, or a name alone with its value on the next line. */
function labelledLines(lines: Line[]): Labelled[] {
  const cellsOf = (row: Line | undefined) =>
    row?.isRow
      ? row.text
          .replace(/^\||\|$/g, '')
          .split('|')
          .map((cell) => cell.trim())
      : [];
  const isName = (cell: string) =>
    /^(status|state|date|authors?|deciders?|owner|version|title|id)$/.test(nameOf(cell));
  return lines.slice(0, 60).flatMap((current, at) => {
    const { text, line, isRow } = current;
    const cells = cellsOf(current);
    const isHeader =
      cells.length > 1 && !lines[at - 1]?.isRow && (cells.length > 2 || cells.every(isName));
    const rows = lines
      .slice(at + 1, at + 20)
      .map(cellsOf)
      .filter((row) => row.length === cells.length);
    const pairs = isHeader
      ? cells.map((name, column) => [name, rows.map((row) => row[column]).join('\n')])
      : [cells];
    const written = isRow
      ? pairs
      : text
          .split(/ [|·•] /)
          .map((part) => /^([^:：]{1,30})(?:[:：]+(.*))?$/.exec(part)?.slice(1) ?? []);
    return written.flatMap(([name, value]) =>
      name
        ? {
            name: nameOf(name),
            value: (
              value?.trim() ||
              (/[:：]/.test(lines[at + 1]?.text ?? ':') ? '' : (lines[at + 1]?.text ?? ''))
            ).slice(0, 600),
            line,
          }
        : [],
    );
  });
}

function paragraphsOf(lines: Line[]): Line[] {
  const paragraphs: Line[] = [];
  for (const line of lines) {
    const last = paragraphs.at(-1);
    if (line.continues && last && !/^[\p{L} -]{1,30}:( |$)/u.test(line.text))
      last.text += ` ${line.text}`;
    else paragraphs.push({ ...line });
  }
  return paragraphs;
}

function summaryOf(sections: Section[], description: string | undefined): string {
  const startOf = (pattern: RegExp) =>
    sections.findIndex(({ heading }) => pattern.test(heading.replace(/[:：]$/, '')));
  const start = [DECISION_HEADING, PROPOSAL].map(startOf).find((at) => at >= 0);
  if (start === undefined && description) return description.slice(0, SUMMARY_CHARACTERS);
  const level = sections[start ?? 0]?.level ?? 0;
  const end = sections.findIndex((section, at) => at > (start ?? 0) && section.level <= level);
  const prose = sections
    .slice(start, end < 0 ? undefined : end)
    .filter(({ heading }) => !/^(status|date|changelog|table of contents)/i.test(heading))
    .flatMap(({ lines }) => paragraphsOf(lines))
    .filter(
      ({ text, isRow }) => !isRow && (start !== undefined || !/^[\p{L} -]{1,30}:/u.test(text)),
    )
    .map(({ text }) => withoutLinks(text));
  let summary = '';
  for (const paragraph of prose) {
    if (summary.length > 100 && /[.。]$/.test(summary)) break;
    summary += `${/[^.:;!?。]$/.test(summary) ? '; ' : ' '}${paragraph}`;
    if (summary.length > SUMMARY_CHARACTERS) break;
  }
  // What a colon leads to is code or a picture, so its sentence says nothing.
  return shortened(summary.trim().replace(/(^|(?<=[.!?。]) )[^.!?。]*:$/, ''), SUMMARY_CHARACTERS);
}
