import { readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import type { Graph } from '../../operations/ask/graph/graph.ts';
import type { Site, SiteRecord } from '../../operations/ask/graph/site.ts';
import { packagePath } from '../../platform/installation.ts';
import { folderOf, joinPath } from '../../platform/paths.ts';
import { asMarkdown } from '../../records/documents/dialects.ts';
import { safeJson } from '../parts/terminal.ts';

/** Renders a record's prose. HTML in it stays text, nothing is loaded, and a link leads to the web, a record or the host. */
function proseRenderer({ records, source }: Site): (record: SiteRecord) => string {
  const byPath = new Map(records.map(({ path, ref }) => [path, ref]));
  const markdown = new MarkdownIt({ linkify: true });
  markdown.linkify.set({ fuzzyLink: false });
  markdown.renderer.rules.image = (tokens, at) =>
    `<em>(Image: ${markdown.utils.escapeHtml(tokens[at]?.content ?? '')})</em>`;
  const addressOf = (from: string, href: string) => {
    if (/^(https?|mailto):/i.test(href)) return href;
    const path = /^[\w+.-]+:|^#|^\/\//.test(href)
      ? undefined
      : joinPath(href.startsWith('/') ? '.' : folderOf(from), href.replace(/^\/|[#?].*/g, ''));
    return path && (byPath.has(path) ? `#${byPath.get(path)}` : source && source + path);
  };
  return ({ path, text }) => {
    const body = text.replace(/^---\r?\n[\s\S]*?\n---\r?\n/, '');
    const all = markdown.parse(asMarkdown(path, body).replace(/^<!--[\s\S]*?-->$/gm, ''), {});
    // The page shows the title itself, so it is left out and the other headings start at the second level.
    const tokens = all[0]?.tag === 'h1' ? all.slice(3) : all;
    const levels: number[] = [];
    for (const token of tokens) {
      const level = /^h\d$/.test(token.tag) ? Number(token.tag[1]) : 0;
      while (level && token.nesting === 1 && (levels.at(-1) ?? 0) >= level) levels.pop();
      if (level && token.nesting === 1) levels.push(level);
      if (level) token.tag = `h${Math.min(levels.length + 1, 6)}`;
      for (const link of token.children?.filter(({ type }) => type === 'link_open') ?? []) {
        const address = addressOf(path, String(link.attrGet('href')));
        link.attrs = address ? [['href', address]] : null;
      }
    }
    return markdown.renderer.render(tokens, markdown.options, {});
  };
}

/** One file that needs no network. The data is JSON in which no `<` can end its element. */
export function toPage({ nodes, edges }: Graph, site: Site): string {
  const read = (name: string) => readFileSync(packagePath('dist', 'page', name), 'utf8');
  const prose = proseRenderer(site);
  const data = {
    ...site,
    records: site.records.map((record) => ({ ...record, text: prose(record) })),
    graph: {
      edges,
      nodes: nodes.map(({ evidence: _, text, ...node }) => ({
        ...node,
        text: text === undefined ? text : '',
      })),
    },
  };
  const json = safeJson(data, 0).replaceAll('<', '\\u003c');
  const scripts = `<script type="application/json" id="data">${json}</script>\n<script>${read('page.js')}</script>`;
  return read('page.html')
    .replace('/* style */', () => read('page.css'))
    .replace('<!-- scripts -->', () => scripts);
}
