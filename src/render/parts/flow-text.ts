import type { ChangeNotes } from '../../operations/flows/change-notes.ts';
import type { PathwayView } from '../../operations/flows/queries.ts';
import type { Stated } from '../../operations/flows/statements.ts';
import { groupBy, unique } from '../../platform/collections.ts';
import { counted, fewOf } from '../../platform/wording.ts';
import { andMore, columns, firstOf, indent, type Lines, paragraphs, section } from './lines.ts';
import { nameOf } from './record-text.ts';
import { bold, dim, yellow } from './terminal.ts';

export function where({ file, line }: { file: string; line: number }): string {
  return dim(`${file}:${line}`);
}

const MOST_ON_THE_WAY = 6;

/** A response says little by itself, so the function that the handler makes it with is named. */
function endOf({ outcome, steps, fails }: PathwayView): string {
  if (outcome.category !== 'http_response') return outcome.label;
  return `${outcome.label}${steps[1] ? ` by ${steps[1].name}` : ''}${fails ? ' (failure)' : ''}`;
}

function noteRows({ annotations = {} }: PathwayView): string[][] {
  return Object.entries(annotations).flatMap(([name, items]) =>
    items.map((item) => [
      name.replace('_', ' '),
      item.text + (item.stale ? yellow(' [its code has changed]') : ''),
      where(item),
    ]),
  );
}

/** What holds for several pathways alike, such as their middleware, is said once. */
export function pathwayDetails(pathways: PathwayView[]): Lines {
  const alike = groupBy(pathways.flatMap(noteRows), String);
  const isShared = (row: string[]) =>
    pathways.length > 1 && alike.get(String(row))?.length === pathways.length;
  const blocks = pathways.map((pathway) => {
    const { id, entry, outcome, steps } = pathway;
    const route = steps.map((step, at) => {
      const first = pathway.on_the_way
        .filter((other) => other.step === at + 1 && other.via !== 'middleware')
        .map(({ name }) => name);
      const how = /^(entry|direct)$/.test(step.via) ? '' : `${step.via} ${step.key}`.trim();
      const before = first.length > 0 && `on the way: ${fewOf(first, MOST_ON_THE_WAY)}`;
      return [
        `${at + 1}. ${step.name}`,
        where(step),
        dim([how, before].filter(Boolean).join('; ')),
      ];
    });
    return section(`${id}: ${bold(entry.label)} → ${bold(endOf(pathway))}`, [
      columns([...route, [`→ ${outcome.label}`, where(outcome)]]),
      columns(noteRows(pathway).filter((row) => !isShared(row))),
    ]);
  });
  const shared = pathways.slice(0, 1).flatMap(noteRows).filter(isShared);
  return paragraphs(...blocks, section(bold('On all of these'), columns(shared)));
}

export function pathwayList(pathways: PathwayView[], limit: number): Lines {
  const groups = groupBy(pathways.slice(0, limit), ({ entry }) => entry.label);
  const lines = [...groups].map(([label, own]) =>
    section(
      bold(label),
      columns(own.map((pathway) => [pathway.id, endOf(pathway), where(pathway.outcome)])),
    ),
  );
  return pathways.length > 0
    ? [lines, andMore(pathways.length - limit, '--limit')]
    : 'No pathways.';
}

/** One line for each entry point and kind of change. */
export function noteSummaries({ pathways }: ChangeNotes): string[] {
  return [...groupBy(pathways, ({ change, entry }) => `${change}: ${entry}`)].map(([head, own]) => {
    const steps = unique(own.flatMap((pathway) => pathway.steps));
    return `${head} → ${own[0]?.outcome}${own.length > 1 ? ` and ${own.length - 1} more` : ''}${steps.length > 0 ? `, in ${steps.slice(0, 3).join(', ')}` : ''}`;
  });
}

export function notesLines(notes: ChangeNotes | undefined): Lines {
  if (!notes) return [];
  const features = firstOf(
    notes.features,
    20,
    ({ code, name }) => `This touches ${bold(name)} (${code})`,
  );
  return section(bold(`Flows (${counted(notes.pathways.length, 'pathway')})`), [
    features,
    firstOf(noteSummaries(notes), 15, (line) => line),
  ]);
}

export function statedLines(result: Stated): Lines {
  const verbs = {
    created: 'Created',
    removed: 'Removed',
    updated: 'Updated',
    unchanged: 'No change to',
  };
  return firstOf(result.records, 50, (record) => [
    `${verbs[record.action]} ${nameOf(record)}: ${record.code ? `${record.code} ` : ''}${record.title}`,
    indent(dim(record.path)),
  ]);
}
