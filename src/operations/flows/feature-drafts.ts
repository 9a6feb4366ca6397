import { type EntryPoint, withoutMethod } from '../../flows/entries.ts';
import { groupBy } from '../../platform/collections.ts';
import { splitCamelCase } from '../../platform/words.ts';
import type { Feature } from './feature-model.ts';

const GROUPS: Record<string, string> = {
  cli_command: 'Command line',
  scheduled_job: 'Scheduled jobs',
  message_consumer: 'Message handling',
  server_action: 'Server actions',
  main: 'Start-up',
};

const ACTION =
  /^(add|new|create|edit|update|save|remove|delete|copy|pause|resume|reset|refresh|import|export|find|search|transfer|cancel|login|follow|unfollow|verify|share|unshare|download|fetch|mark|star|toggle|send|subscribe|unsubscribe)\b/;

function sentence(words: string): string {
  return splitCamelCase(words)
    .replace(/[_-]+/g, ' ')
    .toLowerCase()
    .replace(/^./, (letter) => letter.toUpperCase());
}

const isParameter = (part: string) => /^[:{<[*(]/.test(part);
const isPlural = (word: string) => /[^su]s$/.test(word);
const singular = (word: string) =>
  isPlural(word) ? word.replace(/(?<=x|ss|sh|ch)es$|s$/, '').replace(/(?<=.{3})ie$/, 'y') : word;
const wordsOf = (part: string) => sentence(part.replace(/\.\w+$/, '')).toLowerCase();

function partsOf(entry: EntryPoint): string[] {
  return withoutMethod(entry)
    .split('/')
    .filter((part) => part && !/^(api|v\d+|v\{.*)$/i.test(part));
}

/** What a route does to its resource: `POST /articles/:id/comments` is "Add comment to article". */
function nameOf(entry: EntryPoint): string {
  const { label, category } = entry;
  if (category !== 'http_route') return `Run ${label}`;
  const parts = partsOf(entry);
  const [resource = 'home', ...below] = parts.filter((part) => !isParameter(part)).map(wordsOf);
  const owner = parts.some(isParameter) ? singular(resource) : resource;
  const last = below.join(' ');
  const subject = last || resource;
  const isMany = isPlural(subject) && !isParameter(parts.at(-1) ?? '');
  const to = (word: string) => (last ? ` ${word} ${owner}` : '');
  const method = label.split(' ')[0];
  const action = below.at(-1) ?? '';
  if (ACTION.test(action))
    return sentence(
      `${action}${action.includes(' ') ? ' for' : ''} ${below.at(-2) ?? singular(resource)}`,
    );
  if (method === 'POST' && isMany)
    return `${last ? 'Add' : 'Create'} ${singular(subject)}${to('to')}`;
  if (method === 'DELETE') return `${last ? 'Remove' : 'Delete'} ${singular(subject)}${to('from')}`;
  if (method === 'GET' || method === 'ANY')
    return isMany ? `List ${subject}${to('of')}` : `View ${singular(subject)}${to('of')}`;
  return `${method === 'POST' ? 'Submit' : 'Update'} ${singular(subject)}${to('of')}`;
}

/** For the entry points that no feature has: a major feature per resource, a sub-feature for each thing done to it. */
export function draftFeatures(entries: EntryPoint[], features: Feature[]) {
  const covered = new Set(features.flatMap((feature) => feature.entry_points));
  const resourceOf = (entry: EntryPoint) =>
    GROUPS[entry.category] ?? wordsOf(partsOf(entry).find((part) => !isParameter(part)) ?? 'home');
  const groups = groupBy(
    entries.filter(({ ref }) => !covered.has(ref)),
    (entry) => singular(resourceOf(entry)),
  );
  return [...groups].map(([name, own]) => ({
    name: sentence(own.map(resourceOf).find(isPlural) ?? name),
    children: [...groupBy(own, nameOf)].map(([child, same]) => ({
      name: child,
      entry_points: same.map(({ ref }) => ref),
    })),
  }));
}
