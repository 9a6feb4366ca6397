import { readFileSync } from 'node:fs';
import type { Site } from '../../operations/ask/graph/site.ts';
import { packagePath } from '../../platform/installation.ts';
import { safeJson } from '../parts/terminal.ts';
import { proseRenderer } from './prose.ts';

/** One file that needs no network. The data is JSON in which no `<` can end its element. */
export function toPage(site: Site): string {
  const read = (name: string) => readFileSync(packagePath('dist', 'page', name), 'utf8');
  const prose = proseRenderer(site);
  const data = {
    ...site,
    records: site.records.map((record) => ({ ...record, text: prose(record) })),
  };
  const json = safeJson(data, 0).replaceAll('<', '\\u003c');
  const scripts = `<script type="application/json" id="data">${json}</script>\n<script>${read('page.js')}</script>`;
  return read('page.html')
    .replace('/* style */', () => read('page.css'))
    .replace('<!-- scripts -->', () => scripts);
}
