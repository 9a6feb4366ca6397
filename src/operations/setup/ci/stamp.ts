import { isMap, isScalar, type Node, parseDocument } from 'yaml';
import { shortHash } from '../../../platform/hash.ts';

/**
 * A job's file starts with a comment that has two digests: of the rest of the file, and of Recon's job in it.
 * They tell what is still as Recon wrote it, whichever version did.
 */

const STAMP = /^# Written by `recon ci install` \((\w+)-(\w+)\)\.\r?\n/;

const digestOf = (text: string) => shortHash(text.replaceAll('\r\n', '\n').trim(), 8);

/** Each job's name and text. On GitHub they are under `jobs`. */
function jobsIn(text: string): { name: string; start: number; end: number }[] {
  const document = parseDocument(text);
  const jobs = document.get('jobs') ?? document.contents;
  if (!isMap(jobs) || jobs.flow || document.errors.length > 0) return [];
  return jobs.items.map(({ key, value }) => ({
    name: isScalar(key) ? String(key.value) : '',
    start: text.lastIndexOf('\n', (key as Node).range?.[0]) + 1,
    end: (value as Node | null)?.range?.[1] ?? 0,
  }));
}

export function stamped(text: string): string {
  const [job] = jobsIn(text);
  const digests = [text, text.slice(job?.start, job?.end)].map(digestOf);
  return `# Written by \`recon ci install\` (${digests.join('-')}).\n${text}`;
}

export function isUntouched(text: string): boolean {
  return STAMP.exec(text)?.[1] === digestOf(text.replace(STAMP, ''));
}

/** A file that the team has added jobs to, without Recon's. Undefined if that was edited, or is needed by theirs. */
export function withoutOwnJob(text: string): string | undefined {
  const rest = text.replace(STAMP, '');
  const jobs = jobsIn(rest);
  const own = jobs.find(
    ({ start, end }) => digestOf(rest.slice(start, end)) === STAMP.exec(text)?.[2],
  );
  if (!own || jobs.length === 1) return undefined;
  const isNeeded = jobs.some(
    (job) =>
      job !== own &&
      rest
        .slice(job.start, job.end)
        .split(/[^\w-]+/)
        .includes(own.name),
  );
  return isNeeded ? undefined : rest.slice(0, own.start) + rest.slice(own.end);
}
