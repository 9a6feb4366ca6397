import { badInput, type ReconError } from '../../platform/errors.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Summary } from '../../store/queries/summary.ts';
import { documentPartOf } from '../../store/queries/summary.ts';

/** These commands rewrite no document and no comment, so they say where to make the change. */
function refusal(what: string, path: string, line: number): ReconError {
  return badInput(
    `${what} ${path}:${line}, which this command never rewrites. Change it there${what.startsWith('The status') ? ', or with `recon adr status`' : ''}.`,
    {
      path,
      line,
    },
  );
}

/** Refuses to set a key that a record has from its document. */
export function requireOwnKeys(db: Db, ref: string, keys: string[]): void {
  const theirs = upstreamOfRef(ref) && keys.find((name) => name !== 'confidence');
  if (theirs) throw upstreamsOwn(ref, `The ${theirs} of ${ref}`);
  const part = documentPartOf(db, ref);
  const key = keys.find(
    (name) => part && Object.hasOwn(part.lines, name) && part.own?.[name] === undefined,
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

/** Refuses to remove an edge that a document declares. */
export function requireOwnEdge(
  db: Db,
  from: string,
  to: string,
  relation: string | undefined,
): void {
  const declared = db.get<{ file: string; line: number }>(
    `SELECT file, line FROM mentions WHERE owner = ? AND ref = ? AND role = coalesce(?, role) AND source = 'declared'`,
    from,
    to,
    relation ?? null,
  );
  if (declared && upstreamOfRef(from)) throw upstreamsOwn(from, `The edge to ${to}`);
  if (declared) throw refusal(`The edge to ${to} is declared at`, declared.file, declared.line);
}

function upstreamsOwn(ref: string, what: string): ReconError {
  return badInput(
    `${what} comes from the upstream ${upstreamOfRef(ref)}. Change it there, or opt out of its rules with \`recon rule waive\`.`,
  );
}
