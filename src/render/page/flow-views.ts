import type { PathwayView } from '../../operations/flows/queries.ts';
import { groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';
import { site } from './data.ts';
import {
  addressOf,
  badge,
  type Content,
  code,
  element,
  link,
  list,
  recordLink,
  section,
  type View,
} from './parts.ts';

export function entriesOf(pathways: PathwayView[]): Content {
  return list([...groupBy(pathways, ({ entry }) => entry.ref)], ([ref, own]) => [
    link(addressOf(ref), own[0]?.entry.label),
    element(
      'span.quiet',
      ` → ${own[0]?.outcome.label}`,
      own.length > 1 && ` and ${counted(own.length - 1, 'other outcome')}`,
    ),
  ]);
}

export function flowsView(): View {
  const features = site.records.filter(({ kind }) => kind === 'feature');
  return {
    title: 'Flows',
    content: [
      section(
        'Features',
        list(features, ({ ref }) => recordLink(ref)),
      ),
      section('Entry points', entriesOf(site.pathways)) ??
        element('p', 'This page has no pathways. --flows adds them.'),
    ],
  };
}

export function entryView(ref: string): View | undefined {
  const own = site.pathways.filter(({ entry }) => entry.ref === ref);
  const entry = Object.hasOwn(site.entries, ref) ? site.entries[ref] : undefined;
  const notes = ({ annotations = {} }: PathwayView) =>
    list(
      Object.entries(annotations).flatMap(([name, items]) =>
        items.map((item) => ({ name, ...item })),
      ),
      ({ name, text, stale, file, line }) => [
        element('strong', `${name.replace('_', ' ')}: `),
        text,
        stale && [' ', badge('its code has changed')],
        ' ',
        code(file, line),
      ],
      'ul.quiet',
    );
  const route = ({ steps, on_the_way, outcome }: PathwayView) => [
    ...steps.map(({ name, file, line }, at) => {
      const aside = on_the_way.filter(({ step }) => step === at + 1).map((step) => step.name);
      return [
        `${name} `,
        code(file, line),
        aside.length > 0 && element('div.quiet', `On the way: ${aside.join(', ')}`),
      ];
    }),
    [element('strong', outcome.label), ' ', code(outcome.file, outcome.line)],
  ];
  return (
    entry && {
      title: entry.label,
      content: [
        element('p.quiet', 'Declared at ', code(entry.file, entry.line)),
        section(
          'Governed by',
          list(entry.governs, (record) => recordLink(record)),
        ),
        own.length === 0 && element('p', 'It has no known outcome.'),
        own.map((pathway) =>
          section(`${pathway.outcome.label}${pathway.fails ? ' (failure)' : ''}`, [
            list(route(pathway), (step) => step, 'ol.list'),
            notes(pathway),
          ]),
        ),
      ],
    }
  );
}
