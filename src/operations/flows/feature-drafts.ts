import { type EntryPoint, withoutMethod } from '../../analysis/flows/entries.ts';
import { groupBy } from '../../platform/collections.ts';
import { splitCamelCase } from '../../tables/search-text.ts';
import type { Feature } from './feature-model.ts';

export interface Draft {
  name: string;
  children: { name: string; entry_points: string[] }[];
}

const VERBS: Record<string, string> = {
  GET: 'View',
  POST: 'Create',
  PUT: 'Update',
  PATCH: 'Update',
  DELETE: 'Delete',
};
const GROUPS: Record<string, string> = {
  cli_command: 'Command line',
  scheduled_job: 'Scheduled jobs',
  message_consumer: 'Message handling',
  main: 'Start-up',
};

function sentence(words: string): string {
  return splitCamelCase(words)
    .replace(/[_-]+/g, ' ')
    .toLowerCase()
    .replace(/^./, (letter) => letter.toUpperCase());
}

function nounsOf(entry: EntryPoint): string[] {
  return withoutMethod(entry)
    .split('/')
    .filter((part) => /^[\w-]+$/.test(part) && !/^(api|v\d+)$/.test(part));
}

function nameOf(entry: EntryPoint): string {
  const { label, category, handlers } = entry;
  const [handler] = handlers;
  if (category !== 'http_route') return `Run ${label}`;
  if (handler && handler.end === undefined) return sentence(handler.name.split('.').at(-1) ?? '');
  const verb = VERBS[label.split(' ')[0] ?? ''] ?? 'Serve';
  const endsInParameter = /[/][:{<][^/]*$/.test(label);
  return `${verb} ${nounsOf(entry).join(' ') || 'home'}${endsInParameter ? ' by id' : ''}`;
}

/** For the entry points that no feature has: a major feature per resource, a sub-feature per handler. */
export function draftFeatures(entries: EntryPoint[], features: Feature[]): Draft[] {
  const covered = new Set(features.flatMap((feature) => feature.entry_points));
  const groups = groupBy(
    entries.filter(({ ref }) => !covered.has(ref)),
    (entry) => GROUPS[entry.category] ?? sentence(nounsOf(entry)[0] ?? 'home'),
  );
  return [...groups].map(([name, own]) => ({
    name,
    children: [...groupBy(own, nameOf)].map(([child, same]) => ({
      name: child,
      entry_points: same.map(({ ref }) => ref),
    })),
  }));
}
