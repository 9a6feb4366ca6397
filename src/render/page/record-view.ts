import type { SiteLink, SiteRecord } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import { wordingOf } from '../../records/edges.ts';
import { folderAt, recordAt, site } from './data.ts';
import { entriesOf } from './flow-views.ts';
import {
  addressOf,
  badge,
  type Content,
  code,
  element,
  link,
  list,
  nameOf,
  recordLink,
  section,
  type View,
} from './parts.ts';

function target({ ref, state, path, line }: SiteLink): Content {
  const text = ref.slice(ref.indexOf(':') + 1);
  if (recordAt.has(ref)) return recordLink(ref);
  if (/^url:https?:/.test(ref)) return link(text, text);
  if (state === 'missing' || state === 'ambiguous')
    return [element('code', text), ' ', badge(state)];
  if (ref.startsWith('entry:') || (ref.startsWith('package:') && folderAt.has(text)))
    return link(addressOf(ref), element('code', text));
  return path ? code(path, line, text) : element('code', text);
}

function prose(html: string): HTMLElement {
  // The only markup on the page that is not built from text nodes. It was made with raw HTML switched off.
  const made = Object.assign(element('div.prose'), { innerHTML: html });
  for (const wide of made.querySelectorAll<HTMLElement>('pre, table')) wide.tabIndex = 0;
  return made;
}

export function recordView(record: SiteRecord): View {
  const { kind, status, created, path, text, links, rules, ref } = record;
  const successors = links.filter(
    ({ relation, direction }) => relation === 'supersedes' && direction === 'in',
  );
  const groups = groupBy(links, ({ relation, direction }) => wordingOf(relation, direction));
  const own = new Set(site.features[ref]);
  return {
    title: nameOf(record),
    content: [
      element(
        'p.quiet',
        badge(status),
        ` ${kind}`,
        created && ` · ${created.slice(0, 10)}`,
        ' · ',
        code(path),
      ),
      successors.map((one) =>
        element(
          'p.notice',
          status === 'superseded' ? 'Replaced by ' : 'To be replaced by ',
          recordLink(one.ref),
        ),
      ),
      rules.some(({ state }) => state === 'failed') &&
        element('p.notice', 'The code breaks a rule of this record.'),
      prose(text),
      section(
        'Rules',
        list(rules, (rule) => [
          rule.state && [badge(rule.state), ' '],
          element('code', rule.text),
          rule.known && ` (${rule.known_left} of ${rule.known} known violations left)`,
          list(rule.details, (detail) => detail, 'ul.quiet'),
        ]),
      ),
      section('Pathways', entriesOf(site.pathways.filter(({ id }) => own.has(id)))),
      [...groups].map(([wording, all]) =>
        section(
          wording.replace(/^./, (first) => first.toUpperCase()),
          list(all, target),
        ),
      ),
    ],
  };
}
