import type { Knowledge, KnownRecord } from '../../knowledge/records/knowledge.ts';
import { groupBy } from '../../platform/collections.ts';
import { edgesOf } from '../../records/edges.ts';
import { FEATURE } from '../../records/flow-kinds.ts';
import { about, archiving, type Finding, shellWord, unlinkCommand } from './finding.ts';

type Records = Knowledge['records'];

interface RecordEdge {
  to: string;
  line: number;
}

/** What is wrong between records that each load: cycles, contradictions and duplicates. */
export function findingsBetween(records: Records): Finding[] {
  const all = [...records.values()];
  const governing = all.filter(({ governs }) => governs);
  const titleKey = ({ kind, title }: KnownRecord) => `${kind.name} ${title.toLowerCase()}`;
  const uniqueKey = ({ kind, data }: KnownRecord) => `${kind.name} ${kind.uniqueAs?.(data)}`;
  const unique = all.filter(({ kind }) => kind.uniqueAs);
  return [
    ...cycles(records),
    ...contradictions(records),
    ...repeats(
      governing.filter(
        ({ document, kind, origin }) => !origin && (!document || kind.name !== 'pattern'),
      ),
      titleKey,
      sameTitle,
    ),
    ...repeats(unique, uniqueKey, sameRecord),
  ];
}

function linksOf(record: KnownRecord, relation: string): RecordEdge[] {
  const edges = edgesOf(record.data).filter((edge) => edge.relation === relation);
  return edges.map(({ to, index }) => ({ to, line: record.lines[`edges.${index}`] ?? 1 }));
}

/** One finding for each edge that closes a cycle, by a depth-first walk that needs no recursion. */
function cycles(records: Records): Finding[] {
  const findings: Finding[] = [];
  const visited = new Map<string, 'open' | 'done'>();
  const stack: { record: KnownRecord; links: RecordEdge[] }[] = [];
  const enter = (record: KnownRecord | undefined) => {
    if (!record || visited.has(record.ref)) return;
    visited.set(record.ref, 'open');
    stack.push({ record, links: linksOf(record, 'supersedes') });
  };
  for (const root of records.values()) {
    enter(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const link = top.links.pop();
      if (!link) {
        visited.set(top.record.ref, 'done');
        stack.pop();
      } else if (visited.get(link.to) === 'open') {
        findings.push(closesCycle(top.record, link));
      } else {
        enter(records.get(link.to));
      }
    }
  }
  return findings;
}

function closesCycle(record: KnownRecord, { to, line }: RecordEdge): Finding {
  return about(record, {
    severity: 'error',
    code: 'supersedes_cycle',
    line,
    message: `supersedes ${to}, which makes a cycle`,
    subject: to,
    remedy: { command: unlinkCommand(record.ref, 'supersedes', to), edit: `Delete line ${line}.` },
  });
}

function contradictions(records: Records): Finding[] {
  const seen = new Set<string>();
  return [...records.values()].flatMap((record) =>
    (record.governs ? linksOf(record, 'contradicts') : []).flatMap(({ to, line }) => {
      const other = records.get(to);
      if (
        !other?.governs ||
        (record.origin && record.origin.name === other.origin?.name) ||
        seen.has(`${to} ${record.ref}`)
      )
        return [];
      seen.add(`${record.ref} ${to}`);
      return about(record, {
        severity: 'warning',
        code: 'contradiction',
        line,
        message: `contradicts "${other.title}", and both govern`,
        subject: to,
        remedy: archiving(other, `If ${other.path} is the one to go`),
      });
    }),
  );
}

/** A finding for each record whose key an earlier one has. */
function repeats(
  records: KnownRecord[],
  keyOf: (record: KnownRecord) => string,
  report: (record: KnownRecord, first: KnownRecord) => Finding,
): Finding[] {
  return [...groupBy(records, keyOf).values()].flatMap(([first, ...others]) =>
    first ? others.map((record) => report(record, first)) : [],
  );
}

function sameTitle(record: KnownRecord, first: KnownRecord): Finding {
  return about(record, {
    severity: 'warning',
    code: 'duplicate_title',
    line: record.lines.title ?? 1,
    message: `has the same title as ${first.path}`,
    subject: '',
    remedy: archiving(record, 'Change the title or, if it says the same'),
  });
}

function sameRecord(record: KnownRecord, first: KnownRecord): Finding {
  const draft = { severity: 'error', code: 'duplicate_record', line: 1, subject: '' } as const;
  if (record.kind === FEATURE) {
    return about(record, {
      ...draft,
      message: `has the same code, ${record.data.code}, as ${first.path}`,
      remedy: {
        command: 'recon heal',
        edit: 'Give the later feature, and those below it, the next free code.',
      },
    });
  }
  return about(record, {
    ...draft,
    message: `is the same entity as ${first.path}`,
    remedy: {
      command: `recon entity merge ${shellWord(record.id)} ${shellWord(first.id)}`,
      edit: 'Move what it says to the other file, and delete this one.',
    },
  });
}
