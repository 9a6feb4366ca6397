import { uniqueBy } from '../platform/collections.ts';
import { readTime, tidyProse, WrongValue } from './scalars.ts';

/** An architecture decision record in Markdown: Nygard's and adr-tools', MADR 2 to 4, or log4brains'. */
export interface Adr {
  title: string;
  status: string;
  created: string | undefined;
  text: string;
  links: AdrLink[];
  /** What was not clear, and what was made of it. */
  doubts: string[];
}

export interface AdrLink {
  verb: 'supersedes' | 'superseded by' | 'amends' | 'amended by';
  /** A path from the document's folder, or a number in the log. */
  target: string;
}

const STATUSES: [RegExp, string][] = [
  [/\b(super[sc]eded|deprecated|obsolete|archived|retired)\b/, 'archived'],
  [/\b(rejected|declined|withdrawn)\b/, 'rejected'],
  [/\b(proposed|draft|on hold|pending|open)\b/, 'proposed'],
  [/\b(accepted|approved|active|adopted|done|decided)\b/, 'active'],
];

const CODE_BLOCK = /^ {0,3}(`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))/gm;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const LINK =
  /\b(super[sc]edes|super[sc]eded by|amends|amended by):?\s+(?:\[[^\]]{0,300}\]\(([^)#\s]{1,300})|(?:ADR[- ]?)?(\d{1,20}))/gi;

/** Undefined if the text has no title. */
export function readAdr(source: string): Adr | undefined {
  const text = tidyProse(source);
  // Examples in code blocks have titles and statuses too.
  const prose = text.replace(CODE_BLOCK, '').replace(COMMENT, '').replaceAll('\u00a0', ' ');
  const front = /^---[ \t]*\n[\s\S]*?\n---[ \t]*\n/.exec(prose)?.[0] ?? '';
  const body = prose.slice(front.length);
  const head = front + (body.split(/^##[ \t]/m)[0] ?? '');
  const heading = /^ {0,3}#[ \t]+(.+)|^(\S.*)\n={3,}[ \t]*$/m.exec(body);
  const title = (heading?.[1] ?? heading?.[2] ?? fieldOf(head, 'title'))
    ?.replace(/^(ADR[- ]?\d+\s*[.:–-]?|\d+[.:])\s+/i, '')
    .trim();
  if (!title) return undefined;

  const doubts: string[] = [];
  const sections = ['Status', 'Links', 'More Information'].map((name) => sectionOf(body, name));
  const date = fieldOf(head, 'date') ?? sectionOf(body, 'Date')?.split('\n')[0];
  return {
    title,
    status: statusOf(fieldOf(head, 'status') ?? sections[0], doubts),
    created: date === undefined ? undefined : timeOf(date, doubts),
    text,
    links: linksIn([head, ...sections].join('\n')),
    doubts,
  };
}

/** `Status: x` in a list, in bold or in front matter, or `| Status | x |` in a table. */
function fieldOf(head: string, name: string): string | undefined {
  const label = `[-*_ \\t]{0,8}${name}[*_]{0,2}`;
  const line = new RegExp(`^(?:${label} ?:[*_]{0,2}(.+)|\\|${label}[ \\t]*\\|([^|\\n]+))`, 'im');
  const [, plain, cell] = line.exec(head) ?? [];
  return (plain ?? cell)?.trim().replace(/^(['"])(.*)\1$/, '$2') || undefined;
}

function sectionOf(body: string, name: string): string | undefined {
  const heading = `^ {0,3}(?:#{2,3}[ \\t]+${name}:?|${name}[ \\t]*\\n-{3,})[ \\t]*\\n`;
  const end = '(?=^#|^\\S.*\\n-{3,}|$(?![\\s\\S]))';
  // A rule under the first line does not make that line the next heading.
  const firstLine = '(?:\\s*[^#\\s].*)?';
  return new RegExp(`${heading}(${firstLine}[\\s\\S]*?)${end}`, 'im').exec(body)?.[1]?.trim();
}

function quoted(text: string): string {
  return `"${text.replace(/\s+/g, ' ').slice(0, 80)}"`;
}

/** Only a clear status makes a record govern, and a document that has none was in force. */
function statusOf(written: string | undefined, doubts: string[]): string {
  if (written === undefined) return 'active';
  const words = written
    .replace(/\[[^[\]]{0,300}\]\([^)]{0,300}\)/g, '')
    .replaceAll('_', ' ')
    .toLowerCase();
  if (/\bsuper[sc]eded by\b/.test(words)) return 'archived';
  const found = STATUSES.map(([pattern, status]) => ({ status, at: words.search(pattern) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  const [first] = found;
  // adr-tools replaces the status of some records with their links.
  if (!first && /\b(amend|super[sc]edes)/.test(words)) return 'active';
  const isDenied = first && /\b(not|never|no longer)( \w+)? $/.test(words.slice(0, first.at));
  const status = first && !isDenied ? first.status : 'proposed';
  if (found.length !== 1 || isDenied) {
    doubts.push(`the status ${quoted(written)} was taken for ${status}`);
  }
  return status;
}

function timeOf(written: string, doubts: string[]): string | undefined {
  try {
    return readTime(written);
  } catch (error) {
    if (!(error instanceof WrongValue)) throw error;
    doubts.push(`the date ${quoted(written)} is not year first, so only the text has it`);
    return undefined;
  }
}

function linksIn(text: string): AdrLink[] {
  const links = [...text.matchAll(LINK)].map(([, verb = '', file, number = '']) => ({
    verb: verb.toLowerCase().replace('perc', 'pers') as AdrLink['verb'],
    target: file?.replaceAll('%20', ' ') ?? number,
  }));
  return uniqueBy(links, ({ verb, target }) => `${verb} ${target}`);
}
