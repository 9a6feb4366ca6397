import MarkdownIt from 'markdown-it';
import { frontMatterOf } from '../../platform/markup.ts';
import type { Reader } from '../model/language.ts';
import { lexer, partMaker, tokensBy } from './parts.ts';

/** A section goes by its heading. Where several have one heading, the heading above each comes first. */
export const markdown: Reader = {
  outline(source) {
    const { whole } = frontMatterOf(source);
    const body = whole.replace(/.+/g, '') + source.slice(whole.length);
    const tokens = new MarkdownIt({ html: true }).parse(body, {});
    const starts = [
      0,
      ...[...source.matchAll(/\r\n?|\n/g)].map(({ 0: ending, index }) => index + ending.length),
    ];
    const sections: {
      title: string;
      level: string;
      parent?: string;
      start: number;
      end: number;
    }[] = [];
    const open: typeof sections = [];
    const counts = new Map<string, number>();
    for (const [at, { type, tag, map }] of tokens.entries()) {
      if (type !== 'heading_open') continue;
      const words = tokens[at + 1]?.children?.filter((word) =>
        /^(text|code_inline)/.test(word.type),
      );
      const title = (words ?? [])
        .map(({ content }) => content)
        .join('')
        .replace(/[:[\]]|\.+$/g, '')
        .trim()
        .slice(0, 200);
      const start = starts[map?.[0] ?? 0] ?? 0;
      while ((open.at(-1)?.level ?? '') >= tag) Object.assign(open.pop() ?? {}, { end: start });
      const section = { title, level: tag, parent: open.at(-1)?.title, start, end: source.length };
      open.push(section);
      if (title) sections.push(section);
      counts.set(title, (counts.get(title) ?? 0) + 1);
    }
    const part = partMaker(source);
    const symbols = sections.map(({ title, parent, start, end }) =>
      part(parent && counts.get(title) !== 1 ? [parent, title] : [title], 'namespace', start, end),
    );
    return { symbols, imports: [] };
  },
  tokens: tokensBy(lexer('<!--[\\s\\S]*?(?:-->|$)', '(?!)')),
};
