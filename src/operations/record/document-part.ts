import { unique } from '../../platform/collections.ts';
import { badInput, type ReconError } from '../../platform/errors.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { refsHeldBy } from '../../store/queries/mentions.ts';
import type { Summary } from '../../store/queries/summary.ts';
import { documentPartOf } from '../../store/queries/summary.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

/** These commands rewrite no document and no comment, so they say where to make the change. */
function refusal(what: string, path: string, line: number): ReconError {
  return badInput(`${what} ${path}:${line}, which this command never rewrites. Change it there.`, {
    path,
    line,
  });
}

/** Refuses to set a key that a record has from its document. A status can be overruled, since Recon may have misread it. */
export function requireOwnKeys(snapshot: Snapshot, ref: string, keys: string[]): void {
  const theirs = upstreamOfRef(ref) && keys.find((name) => name !== 'confidence');
  if (theirs) throw upstreamsOwn(ref, `The ${theirs} of ${ref}`);
  const part = documentPartOf(snapshot, ref);
  const key = keys.find(
    (name) =>
      name !== 'status' &&
      part &&
      Object.hasOwn(part.lines, name) &&
      part.own?.[name] === undefined,
  );
  if (part && key)
    throw refusal(`The ${key} of ${part.label ?? ref} comes from`, part.path, part.lines[key] ?? 1);
}

export function requireNoDocument({ document, label, ref, path }: Summary): void {
  if (upstreamOfRef(ref)) throw upstreamsOwn(ref, ref);
  if (!document) return;
  throw badInput(
    `${label ?? ref} is the document ${document}, which Recon never deletes. Delete it${path === document ? '' : ` and ${path}`} yourself.`,
    { path: document, line: 1 },
  );
}

/** The relations of the edges that documents declare from one record to a target or, between two records, either way. */
export function declaredEdges(
  snapshot: Snapshot,
  from: string,
  to: string,
  relation: string | undefined,
): string[] {
  const declaredBy = (owner: string, target: string) =>
    refsHeldBy(snapshot, owner)
      .filter(
        ({ ref, role, source }) =>
          ref === target && role === (relation ?? role) && source === 'declared',
      )
      .map(({ role }) => role);
  const declared = unique([...declaredBy(from, to), ...declaredBy(to, from)]);
  if (declared.length > 0 && upstreamOfRef(from)) throw upstreamsOwn(from, `The edge to ${to}`);
  return declared;
}

function upstreamsOwn(ref: string, what: string): ReconError {
  return badInput(
    `${what} comes from the upstream ${upstreamOfRef(ref)}. Change it there, or opt out of its rules with \`recon rule waive\`.`,
  );
}
