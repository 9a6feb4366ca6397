import { readOne } from '../../git/tree.ts';
import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import type { BrokenFile } from '../../knowledge/records/load-records.ts';
import { remember } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import type { RefState } from '../../records/refs.ts';
import { isUpstreamPath } from '../../records/upstream-paths.ts';
import type { Ruling } from '../../rules/model/check-type.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { findingsBetween } from './between-records.ts';
import { type Finding, inOrder } from './finding.ts';
import { newestHits } from './newest-hits.ts';
import { staleCitations } from './of-citations.ts';
import { findingsOfDocuments } from './of-documents.ts';
import { findingsOfFiles, unloadable } from './of-files.ts';
import { findingsOfImports } from './of-imports.ts';
import { findingsOfRefs } from './of-refs.ts';
import { findingsOfRule } from './of-rules.ts';
import { editedCopy, findingsOfUpstreams } from './of-upstreams.ts';

/** What a snapshot has selected to make findings of. */
interface Material {
  broken: BrokenFile[];
  /** At least those that hold the refs and the rules. */
  records: Map<string, KnownRecord>;
  refs: Map<string, RefState>;
  rules: Ruling[];
  /** For what is wrong within and between records, and with their citations. */
  whole?: Knowledge;
  cited?: Knowledge;
  ofHistory: Finding[];
}

export function findingsOf(
  view: TreeView,
  { broken, records, refs, rules, whole, cited, ofHistory }: Material,
): Finding[] {
  const files = new Map<string, string[]>();
  const linesOf = (path: string) => {
    const content = readOne(view.tree, path, MAX_RECORD_BYTES);
    return 'unread' in content ? [] : decode(content).split(/\r\n|\r|\n/);
  };
  const lineOf = (path: string, line: number) =>
    remember(files, path, () => linesOf(path))[line - 1]?.slice(0, 500) ?? '';
  const isIdle = ({ subject, moved_to }: Finding) =>
    view.config.data.shared === true && subject.startsWith('glob:') && !moved_to;
  return inOrder([
    ...broken.map((file) => (isUpstreamPath(file.path) ? editedCopy : unloadable)(file)),
    ...[...records.values()].flatMap((record) =>
      record.live ? findingsOfRefs(record, refs, lineOf).filter((finding) => !isIdle(finding)) : [],
    ),
    ...rules.flatMap((ruling) =>
      findingsOfRule(records.get(ruling.owner) as KnownRecord, {
        ...ruling,
        hits: newestHits(view, ruling.hits),
      }),
    ),
    ...(whole
      ? [
          findingsOfFiles(whole, lineOf),
          findingsBetween(whole.records),
          findingsOfImports(whole),
          findingsOfDocuments(whole),
          findingsOfUpstreams(whole),
        ].flat()
      : []),
    ...(cited ? staleCitations(cited) : []),
    ...ofHistory,
  ]);
}
