import MarkdownIt from 'markdown-it';
import { asMarkdown } from './dialects.ts';

type Token = ReturnType<InstanceType<typeof MarkdownIt>['parse']>[number];

/** One line of prose without its emphasis. Links stay `[text](target)`, and code stays in backticks. */
export interface Line {
  text: string;
  line: number;
  /** It goes on from the line before, in one paragraph. */
  continues?: true;
  /** It is a row of a table, whose cells are separated by `|`. */
  isRow?: true;
}

/** A heading with the prose below it, up to the next heading. The first has no heading. */
export interface Section {
  heading: string;
  level: number;
  line: number;
  lines: Line[];
}

/** What is struck through, commented out or in a block of code says nothing about the document. */
export function sectionsOf(markdown: string): Section[] {
  const tokens = new MarkdownIt({ html: true }).parse(markdown, {});
  let section: Section = { heading: '', level: 0, line: 1, lines: [] };
  const sections = [section];
  let row: Line | undefined;
  for (const [at, token] of tokens.entries()) {
    const line = (token.map?.[0] ?? 0) + 1;
    const opener = tokens[at - 1];
    if (token.type === 'tr_open') {
      row = { text: '|', line, isRow: true };
      section.lines.push(row);
    } else if (token.type === 'html_block') {
      section.lines.push(...linesOf(withoutTags(token.content), line));
    } else if (token.type !== 'inline') {
      if (token.type === 'tr_close') row = undefined;
    } else if (row) {
      row.text += `${plainText(token).replace(/[|\n]/g, ' ')}|`;
    } else if (opener?.type === 'heading_open') {
      const heading = plainText(token).replace(/\s+/g, ' ').trim();
      section = { heading, level: Number(opener.tag[1]), line, lines: [] };
      sections.push(section);
    } else {
      section.lines.push(...linesOf(plainText(token), line));
    }
  }
  return sections;
}

function linesOf(text: string, first: number): Line[] {
  return text.split('\n').flatMap((written, at): Line[] => {
    const line = written.replace(/\s+/g, ' ').trim();
    const isRow = line.startsWith('|') || undefined;
    return line
      ? [{ text: line, line: first + at, continues: (at > 0 && !isRow) || undefined, isRow }]
      : [];
  });
}

function withoutTags(html: string): string {
  return html
    .replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/.+/g, ''))
    .replace(/<\/t[dh]>/gi, ':')
    .replace(/<[^<>]{0,500}>/g, '');
}

function plainText({ children }: Token): string {
  let [text, target, struck] = ['', '', 0];
  for (const token of children ?? []) {
    const { type, content } = token;
    if (type === 's_open' || /^<(s|del|strike)>/i.test(type === 'html_inline' ? content : ''))
      struck++;
    if (type === 's_close' || /^<\/(s|del|strike)>/i.test(type === 'html_inline' ? content : ''))
      struck--;
    if (type.endsWith('break')) text += '\n';
    if (struck > 0) continue;
    if (type === 'text') text += content;
    if (type === 'code_inline') text += `\`${content}\``;
    // A badge spells its status in its address.
    if (type === 'image')
      text +=
        /\/badge\/(\w+)-(\w+)/
          .exec(String(token.attrGet('src')))
          ?.slice(1)
          .join(': ') ?? '';
    if (type === 'link_open') [text, target] = [`${text}[`, String(token.attrGet('href'))];
    if (type === 'link_close') text += `](${target})`;
  }
  return text;
}

export function withoutLinks(text: string): string {
  return text.replace(/\[([^[\]]{0,300})\]\([^)]{0,500}\)/g, '$1');
}

/** The text below each heading, as it is written. What stands under the title, or before it, is the introduction. */
export function textsByHeading(path: string, text: string): Map<string, string> {
  const [sections, lines] = [sectionsOf(asMarkdown(path, text)), text.split('\n')];
  const texts = new Map<string, string>();
  for (const [at, { heading, level, line }] of sections.entries()) {
    const name = level > 1 || at > 1 ? heading : 'Introduction';
    const own = lines.slice(at === 0 ? 0 : line, (sections[at + 1]?.line ?? lines.length + 1) - 1);
    texts.set(name, `${texts.get(name) ?? ''}\n${own.join('\n')}`.trim());
  }
  return texts;
}
