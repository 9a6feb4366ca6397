import { unescape as unescapeAddress } from 'node:querystring';
import { alert } from '@mdit/plugin-alert';
import { footnote } from '@mdit/plugin-footnote';
import { tasklist } from '@mdit/plugin-tasklist';
import MarkdownIt, { type StateCore, type Token } from 'markdown-it';
import { webAddress } from '../../git/addresses.ts';
import { citedFinder, vocabularyOf } from '../../knowledge/records/citations.ts';
import type { Site, SiteRecord } from '../../operations/ask/graph/site.ts';
import { frontMatterOf } from '../../platform/markup.ts';
import { baseName, folderOf, joinPath } from '../../platform/paths.ts';
import { asMarkdown } from '../../records/documents/dialects.ts';
import { anchorOf } from '../../records/documents/guides.ts';
import { isProse } from '../../records/documents/logs.ts';

/** Renders records' prose for the page. HTML in it stays text, nothing is loaded, and a link leads to the web, a record or the host. */

type Markdown = InstanceType<typeof MarkdownIt>;

const LINE_BREAK = /<br ?\/?>/iy;

/** The only HTML that counts: a comment is left out, and `<br>` breaks a line, as it has to in a table. */
function commentsAndBreaks(markdown: Markdown): void {
  markdown.block.ruler.before(
    'paragraph',
    'comment',
    (state, first, end, isProbe) => {
      const start = (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0);
      const close = state.src.startsWith('<!--', start) ? state.src.indexOf('-->', start) + 3 : 0;
      let last = first;
      while (last < end && (state.eMarks[last] ?? 0) < close) last++;
      if (close < 3 || last === end || state.src.slice(close, state.eMarks[last]).trim() !== '')
        return false;
      if (!isProbe) state.line = last + 1;
      return true;
    },
    { alt: ['paragraph'] },
  );
  markdown.inline.ruler.before('autolink', 'comment', (state, isProbe) => {
    if (state.src[state.pos] !== '<') return false;
    LINE_BREAK.lastIndex = state.pos;
    const isBreak = LINE_BREAK.test(state.src);
    const close = state.src.startsWith('<!--', state.pos)
      ? state.src.indexOf('-->', state.pos) + 3
      : 0;
    if (!isBreak && close < 3) return false;
    if (isBreak && !isProbe) state.push('hardbreak', 'br', 0);
    state.pos = isBreak ? LINE_BREAK.lastIndex : close;
    return true;
  });
}

/** The page shows the title itself, so that is left out and the other headings start at the second level. */
function headings(state: StateCore): void {
  if (state.tokens[0]?.tag === 'h1') state.tokens.splice(0, 3);
  const [levels, seen]: [number[], Map<string, number>] = [[], new Map()];
  for (const [at, token] of state.tokens.entries()) {
    if (token.type === 'heading_open') {
      const level = Number(token.tag[1]);
      while ((levels.at(-1) ?? 0) >= level) levels.pop();
      levels.push(level);
      const words = state.tokens[at + 1]?.children?.map(({ content }) => content).join('') ?? '';
      const anchor = anchorOf(words);
      const earlier = seen.get(anchor) ?? 0;
      seen.set(anchor, earlier + 1);
      token.attrSet('data-anchor', earlier > 0 ? `${anchor}-${earlier}` : anchor);
    }
    if (token.type.startsWith('heading_')) token.tag = `h${Math.min(levels.length + 1, 6)}`;
  }
}

export function proseRenderer({ records, source }: Site): (record: SiteRecord) => string {
  const byPath = new Map(records.map(({ path, ref }) => [path, ref]));
  const documents = records.flatMap(({ ref, path, label, upstream }) =>
    isProse(path) ? { ref, path, label, url: upstream?.url } : [],
  );
  const [mention, find] = [new RegExp(vocabularyOf(documents), 'gi'), citedFinder(documents)];
  const markdown = new MarkdownIt({ linkify: true })
    .use(commentsAndBreaks)
    .use(alert)
    .use(footnote)
    .use(tasklist, { label: false });
  markdown.linkify.set({ fuzzyLink: false });
  markdown.renderer.rules.image = (tokens, at) =>
    `<em>(Image: ${markdown.utils.escapeHtml(tokens[at]?.content ?? '')})</em>`;

  /** In an upstream's text, a label means a record of that upstream. */
  const meantBy = ({ path, upstream }: SiteRecord, token: string) => {
    const [ref, rival] =
      find({ path, token: upstream ? `${upstream.name}/${token}` : token }) ?? [];
    return rival ? undefined : ref;
  };
  const addressOf = (record: SiteRecord, href: string) => {
    if (/^(https?|mailto):/i.test(href)) return href;
    if (/^[\w+.-]+:|^\/\//.test(href)) return undefined;
    const [file = '', anchor] = href
      .split('#')
      .map((part) => unescapeAddress(part.replace(/\?.*/, '')));
    const from = (path: string) => joinPath(file.startsWith('/') ? '.' : folderOf(path), file);
    const ref =
      file === ''
        ? record.ref
        : (byPath.get(from(record.path) ?? '') ??
          (/\d[^.]*(\.html)?$/.test(baseName(file)) ? meantBy(record, file) : undefined));
    if (ref) return `#${encodeURI(anchor ? `${ref}#${anchor}` : ref)}`;
    const { upstream } = record;
    const [host, path] = upstream
      ? [webAddress(upstream.url, upstream.commit), from(upstream.path)]
      : [source, from(record.path)];
    return host && path && `${host}${encodeURI(path)}${anchor ? `#${encodeURI(anchor)}` : ''}`;
  };
  const withMentions = (state: StateCore, record: SiteRecord, { content }: Token): Token[] => {
    const made = (type: string, text: string, nesting: -1 | 0 | 1 = 0) =>
      Object.assign(new state.Token(type, nesting ? 'a' : '', nesting), { content: text });
    const tokens: Token[] = [];
    let done = 0;
    for (const { 0: token, index } of content.matchAll(mention)) {
      const ref = meantBy(record, token);
      if (!ref || ref === record.ref) continue;
      const open = Object.assign(made('link_open', '', 1), {
        attrs: [['href', `#${encodeURI(ref)}`]],
      });
      tokens.push(
        made('text', content.slice(done, index)),
        open,
        made('text', token),
        made('link_close', '', -1),
      );
      done = index + token.length;
    }
    return [...tokens, made('text', content.slice(done))];
  };
  markdown.core.ruler.push('headings', headings);
  markdown.core.ruler.push('links', (state) => {
    const record = state.env.record as SiteRecord;
    for (const inline of state.tokens) {
      let depth = 0;
      inline.children &&= inline.children.flatMap((token) => {
        if (token.tag === 'a') depth += token.nesting;
        if (token.type === 'link_open') {
          const address = addressOf(record, String(token.attrGet('href')));
          token.attrs = address ? [['href', address]] : null;
        }
        return token.type === 'text' && depth === 0 ? withMentions(state, record, token) : token;
      });
    }
  });
  return (record) => {
    const { whole, yaml, toml: matter = yaml } = frontMatterOf(record.text);
    const body = markdown.render(asMarkdown(record.path, record.text.slice(whole.length)), {
      record,
    });
    const lines = matter
      ?.trimEnd()
      .split('\n')
      .map((line) => markdown.renderInline(line.replace(/[\\`*_[\]<~&]/g, '\\$&'), { record }));
    return lines
      ? `${body}<details><summary>Front matter</summary><p>${lines.join('<br>')}</p></details>`
      : body;
  };
}
