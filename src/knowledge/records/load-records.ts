import type { Tree } from '../../git/tree.ts';
import { groupBy, remember } from '../../platform/collections.ts';
import { FORMAT } from '../../records/config.ts';
import { migrate } from '../../records/migrations.ts';
import { type LoadedRecord, type Note, refOfRecord } from '../../records/record.ts';
import { locateRecord } from '../../records/record-paths.ts';
import type { Facts } from '../../snapshot/facts/facts.ts';
import { formatOfTree } from '../../snapshot/tree/tree-view.ts';

export interface BrokenFile extends Note {
  path: string;
  /** The record that it should hold. The config has none. */
  ref: string | null;
}

/** A record that loads by itself, but whose key names something that it cannot have. */
export function brokenAt(record: LoadedRecord, key: string, message: string): BrokenFile {
  return { path: record.path, ref: refOfRecord(record), line: record.lines[key] ?? 1, message };
}

export interface Records {
  loaded: LoadedRecord[];
  broken: BrokenFile[];
}

const FEW = 8;
/** Such an id may be spelled another way in its path. */
const NOT_ASCII = /[^ -~]/;

export function refAtPath(path: string): string | undefined {
  const located = locateRecord(path);
  return located && refOfRecord(located);
}

/** The records of a tree's YAML files, or just those with the wanted refs. */
export async function loadRecords(
  facts: Facts,
  tree: Tree,
  wanted?: ReadonlySet<string>,
): Promise<Records> {
  const records: Records = { loaded: [], broken: [] };
  // A sync after one write must not parse the path of every other record.
  const few =
    wanted && wanted.size <= FEW
      ? [...wanted].map((ref) => ref.slice(ref.indexOf(':') + 1))
      : undefined;
  const mayHold = (path: string) =>
    !few || few.some((id) => path.includes(id) || NOT_ASCII.test(id));
  const files = groupBy([...tree.files.keys()].filter(mayHold), refAtPath);
  const paths: string[] = [];
  for (const [ref, twins] of files) {
    if (ref === undefined || wanted?.has(ref) === false) continue;
    if (twins.length === 1) paths.push(...twins);
    else for (const path of twins.sort()) records.broken.push(sameIdError(ref, path, twins));
  }
  const format = paths.length > 0 ? await formatOfTree(facts, tree) : FORMAT;
  const keyOf = (path: string) => `${path} ${tree.files.get(path)}`;
  // A migration looks at the tree, so what it gives is for that tree alone.
  const shared = format === FORMAT ? facts.records : new Map<string, LoadedRecord>();
  records.loaded = paths.flatMap((path) => shared.get(keyOf(path)) ?? []);
  const unknown = paths.filter((path) => !shared.has(keyOf(path)));
  await facts.each('record', tree, unknown, (path, parsed) => {
    const located = locateRecord(path);
    if (!located) return;
    if ('error' in parsed) {
      records.broken.push({ path, ref: refOfRecord(located), ...parsed.error });
    } else {
      migrate(parsed.data, format, tree);
      located.kind.tidy?.(parsed.data, located.id);
      records.loaded.push(remember(shared, keyOf(path), () => ({ ...located, path, ...parsed })));
    }
  });
  return records;
}

function sameIdError(ref: string, path: string, [first, second]: string[]): BrokenFile {
  const other = path === first ? second : first;
  return { path, ref, line: 1, message: `${other} has the same id; rename one of them` };
}
