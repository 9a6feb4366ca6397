import { commitTree } from '../git/tree.ts';
import type { Knowledge } from '../knowledge/records/knowledge.ts';
import { mentionsOf } from '../knowledge/records/mentions.ts';
import { recordHistory } from '../knowledge/records/record-history.ts';
import { compareText, groupBy, unique } from '../platform/collections.ts';
import { sameValue } from '../records/fields.ts';
import type { RecordName } from '../records/record.ts';
import { type LoadedRecord, recordNamed, refOfRecord } from '../records/record.ts';
import { placeOf, splitRef, splitSymbol } from '../records/refs.ts';
import { symbolCode } from '../refs/moves/code-changes.ts';
import { profileOf, similarity, tokensOf } from '../refs/moves/similarity.ts';
import { resolveRefs } from '../refs/ref-states.ts';
import { TreeView } from '../snapshot/tree/tree-view.ts';

export interface Stale extends RecordName {
  /** When its prose or its `confirmed` time last changed. */
  since: string;
  /** About how many tokens of its linked code have been rewritten since. */
  changed_tokens: number;
  code: string[];
}

/** Those of the records whose linked code has changed, most changed first. */
export async function driftOf(state: Knowledge, refs: string[]): Promise<Stale[]> {
  const open = new Set(refs);
  const stale: Stale[] = [];
  const documented = [...state.records.values()].flatMap(({ ref, title, document }) =>
    document ? { ref, title, path: document.path } : [],
  );
  for await (const { commit, versions } of recordHistory(state.view, (ref) => open.has(ref), {
    documented,
  })) {
    const reviewed = versions.flatMap(([before, after]) => {
      const keys = after ? [after.kind.titleKey, ...after.kind.proseKeys, 'confirmed'] : [];
      return after && keys.some((key) => !sameValue(before?.data[key], after.data[key]))
        ? [after]
        : [];
    });
    for (const record of reviewed) open.delete(refOfRecord(record));
    if (commit && reviewed.length > 0) stale.push(...(await driftSince(state, commit, reviewed)));
    if (open.size === 0) break;
  }
  return stale
    .filter(({ changed_tokens }) => changed_tokens > 0)
    .sort((a, b) => b.changed_tokens - a.changed_tokens || compareText(a.ref, b.ref));
}

async function driftSince(
  state: Knowledge,
  commit: { id: string; date: string },
  records: LoadedRecord[],
): Promise<Stale[]> {
  const then = await TreeView.of(
    state.view.facts,
    commitTree(state.view.facts.repository, commit.id),
  );
  // The refs that it had then name the old code, even where they have been healed since.
  const linksOf = (record: LoadedRecord) => {
    const mentions = [
      ...mentionsOf(record),
      ...(state.records.get(refOfRecord(record))?.mentions ?? []),
    ];
    return unique(mentions.map(({ ref }) => ref).filter((ref) => /^(file|symbol):/.test(ref)));
  };
  const states = await resolveRefs(state, unique(records.flatMap(linksOf)));
  const targets = [...states.values()].map(({ target }) => target);
  const old = await codeOf(then, [...states.keys()]);
  const now = await codeOf(state.view, targets);
  return records.map((record) => {
    const current = state.records.get(refOfRecord(record));
    const held = new Set(current?.mentions.map(({ ref }) => state.refs.get(ref)?.target));
    const drifts = linksOf(record).flatMap((ref) => {
      const target = states.get(ref)?.target ?? ref;
      const renamed = new Map(namesOf(ref).map((name, at) => [name, namesOf(target)[at] ?? name]));
      const [before, after = []] = [
        old.get(ref)?.map((token) => renamed.get(token) ?? token),
        now.get(target),
      ];
      if (!before || !held.has(target)) return [];
      const tokens = Math.ceil(
        (1 - similarity(profileOf(before), profileOf(after))) *
          Math.max(before.length, after.length),
      );
      return tokens > 0 ? [{ target, tokens }] : [];
    });
    return {
      ...recordNamed(current ?? { ref: refOfRecord(record), title: '', path: record.path }),
      since: commit.date,
      changed_tokens: drifts.reduce((sum, { tokens }) => sum + tokens, 0),
      code: drifts.sort((a, b) => b.tokens - a.tokens).map(({ target }) => target),
    };
  });
}

/** What a rename or a move changes in the code itself: a symbol's name and owners, or a file's stem and folder. */
function namesOf(ref: string): string[] {
  const { type, target } = splitRef(ref);
  return (
    type === 'symbol'
      ? splitSymbol(target).name.split('.')
      : target
          .replace(/\.\w+$/, '')
          .split('/')
          .slice(-2)
  ).reverse();
}

async function codeOf(view: TreeView, refs: string[]): Promise<Map<string, string[]>> {
  const byType = groupBy(refs.map(splitRef), ({ type }) => type);
  const symbols = byType.get('symbol') ?? [];
  const files = await tokensOf(
    view.tree,
    unique(byType.get('file')?.map(({ target }) => target) ?? []),
  );
  const paths = unique(symbols.flatMap((ref) => view.filesOfPlace(placeOf(ref) ?? '')));
  const code = await symbolCode(view, paths, new Set(symbols.map(({ target }) => target)));
  return new Map([
    ...[...files].map(([path, { texts }]) => [`file:${path}`, texts] as const),
    ...[...code].map(([target, { tokens }]) => [`symbol:${target}`, tokens] as const),
  ]);
}
