import type { PathwayView } from '../../operations/flows/queries.ts';
import { groupBy } from '../../platform/collections.ts';
import { counted } from '../../platform/wording.ts';
import { recordAt, site } from './data.ts';
import {
  addressOf,
  badge,
  type Content,
  code,
  element,
  inOrder,
  link,
  list,
  recordLink,
  recordList,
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

function featureTree(refs: string[]): Content {
  return list(
    inOrder(refs.flatMap((ref) => recordAt.get(ref) ?? [])),
    ({ ref }) => [recordLink(ref), featureTree(site.features[ref]?.parts ?? [])],
    'ul.tree',
  );
}

export function flowsView(): View {
  const parts = new Set(Object.values(site.features).flatMap((feature) => feature.parts));
  const features = site.records.filter(({ kind, ref }) => kind === 'feature' && !parts.has(ref));
  const traced = new Set(site.pathways.map(({ entry }) => entry.ref));
  const others = Object.entries(site.entries).filter(([ref]) => !traced.has(ref));
  return {
    title: 'Flows',
    content: [
      section('Features', featureTree(features.map(({ ref }) => ref))),
      section('Entry points', entriesOf(site.pathways)) ??
        (others.length === 0 && element('p', 'This page has no pathways. --flows adds them.')),
      section(
        'With no known outcome',
        list(others, ([ref, { label }]) => link(addressOf(ref), label)),
      ),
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
  const alternative = ({ steps }: PathwayView) =>
    steps.map(
      ({ via, name }, at) =>
        via === 'interface' &&
        element(
          'p.notice',
          `Only where ${steps[at - 1]?.name} is implemented by ${name}. Any other implementation runs instead of this one.`,
        ),
    );
  return (
    entry && {
      title: entry.label,
      content: [
        element('p.quiet', 'Declared at ', code(entry.file, entry.line)),
        entry.label.includes('{?') &&
          element(
            'p',
            'The part in {?…} is computed when the program runs, so Recon shows its code.',
          ),
        section('Governed by', recordList(entry.governs)),
        own.length === 0 && element('p', 'It has no known outcome.'),
        own.map((pathway) =>
          section(`${pathway.outcome.label}${pathway.fails ? ' (failure)' : ''}`, [
            alternative(pathway),
            list(route(pathway), (step) => step, 'ol.list'),
            notes(pathway),
          ]),
        ),
      ],
    }
  );
}
