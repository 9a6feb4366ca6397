import type { SiteLink, SiteRecord } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import { wordingOf } from '../../records/edges.ts';
import type { Finding } from '../../review/findings/finding.ts';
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
  places,
  recordLink,
  recordList,
  section,
  type View,
} from './parts.ts';

export function target({ ref, state, path, line }: SiteLink): Content {
  const text = ref.slice(ref.indexOf(':') + 1);
  if (recordAt.has(ref)) return recordLink(ref);
  if (/^url:https?:/.test(ref)) return link(text, text);
  if (state === 'missing' || state === 'ambiguous')
    return [element('code', text), ' ', badge(state)];
  if (Object.hasOwn(site.entries, ref) || (ref.startsWith('package:') && folderAt.has(text)))
    return link(addressOf(ref), element('code', text));
  return path ? code(path, line, text) : element('code', text);
}

const LONG_CHARACTERS = 3000;
const MOST_PROBLEMS = 5;

function prose({ ref, text }: SiteRecord): Content {
  // The only markup on the page that is not built from text nodes. It was made with raw HTML switched off.
  const made = Object.assign(element('div.prose'), { innerHTML: text });
  for (const wide of made.querySelectorAll<HTMLElement>('pre, table')) wide.tabIndex = 0;
  for (const box of made.querySelectorAll('input'))
    box.ariaLabel = box.checked ? 'Done' : 'Not done';
  for (const note of made.querySelectorAll<HTMLAnchorElement>('a[href^="#footnote"]'))
    note.href = addressOf(ref + note.hash);
  const headings = [...made.querySelectorAll<HTMLElement>('h2')];
  const entry = ({ dataset, textContent }: HTMLElement) =>
    link(addressOf(`${ref}#${dataset.anchor}`), textContent);
  const isLong = headings.length > 2 && (made.textContent?.length ?? 0) > LONG_CHARACTERS;
  return [
    isLong &&
      Object.assign(element('nav.contents', list(headings, entry, 'ul')), {
        ariaLabel: 'Contents',
      }),
    made,
  ];
}

function problem({ severity, message, hits, hit_count, path, line }: Finding): Content {
  return element(
    `div.notice.${severity}`,
    element('strong', severity === 'error' ? 'Error: ' : 'Warning: '),
    message,
    places(hits, hit_count) || element('div.quiet', code(path, line)),
  );
}

export function recordView(record: SiteRecord): View {
  const { kind, status, created, path, links, rules, ref, upstream } = record;
  const successors = links.filter(
    ({ relation, direction }) => relation === 'supersedes' && direction === 'in',
  );
  const amenders = links.filter(
    ({ relation, direction }) => relation === 'amends' && direction === 'in',
  );
  const groups = groupBy(links, ({ relation, direction }) => wordingOf(relation, direction));
  const { parts = [], governs = [] } = site.features[ref] ?? {};
  const family = new Set([ref]);
  for (const one of family) for (const part of site.features[one]?.parts ?? []) family.add(part);
  const own = new Set([...family].flatMap((one) => site.features[one]?.pathways ?? []));
  const problems = site.problems.filter((finding) => finding.record?.ref === ref);
  return {
    title: nameOf(record),
    content: [
      element(
        'p.quiet',
        badge(status),
        ` ${kind}`,
        created && ` · ${created.slice(0, 10)}`,
        ' · ',
        upstream
          ? [
              `from ${upstream.name}: `,
              upstream.web
                ? link(upstream.web, element('code', upstream.path))
                : element('code', upstream.path),
            ]
          : code(path),
        ' · ',
        link(addressOf(`graph:${ref}`), 'graph'),
      ),
      successors.map((one) =>
        element(
          'p.notice',
          status === 'superseded' ? 'Replaced by ' : 'To be replaced by ',
          recordLink(one.ref),
        ),
      ),
      amenders.length > 0 &&
        element(
          'p.notice',
          'Amended by ',
          amenders.map((one, at) => [at > 0 && ', ', recordLink(one.ref)]),
        ),
      problems.slice(0, MOST_PROBLEMS).map(problem),
      problems.length > MOST_PROBLEMS &&
        element('p', link('#health', `${problems.length - MOST_PROBLEMS} more problems`)),
      upstream?.opted_out.map((rule) =>
        element('p.notice.warning', 'This repository opts out of ', element('code', rule)),
      ),
      prose(record),
      section(
        'Rules',
        list(rules, (rule) => [
          rule.state && [badge(rule.state), ' '],
          element('code', rule.text),
          rule.known && ` (${rule.known_left} of ${rule.known} known violations left)`,
          rule.message && element('div.quiet', rule.message),
          places(rule.hits, rule.hit_count),
          places(rule.known_hits, rule.known_left, 'Known: '),
        ]),
      ),
      section(
        'Components',
        list(record.components, ({ name, uses, strays }) => [
          element('strong', name),
          uses.length > 0 && ` → ${uses.join(', ')}`,
          strays.map(([other, count]) =>
            element('div', badge('failed'), ` imports ${other} (${count})`),
          ),
        ]),
      ),
      section('Parts', recordList(parts)),
      section('Pathways', entriesOf(site.pathways.filter(({ id }) => own.has(id)))),
      section('Governed by', recordList(governs)),
      [...groups].map(([wording, all]) =>
        section(
          wording.replace(/^./, (first) => first.toUpperCase()),
          list(all, target),
        ),
      ),
    ],
  };
}
