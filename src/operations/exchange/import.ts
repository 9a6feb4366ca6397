import { realpathSync, statSync } from 'node:fs';
import { unique } from '../../platform/collections.ts';
import { decode, misencoding } from '../../platform/encoding.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { isInside, unlessAbsent } from '../../platform/files.ts';
import { readInput } from '../../platform/input.ts';
import { refOfRecord, titleOf } from '../../records/record.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Action, actionsOf, changeRecords, type Written } from '../../workspace/write.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';
import { readGoDatabase } from './go-database.ts';
import { importAdrs } from './import-adrs.ts';
import { importGoTables } from './import-go.ts';
import { importJson } from './import-json.ts';
import { Incoming } from './incoming.ts';

export interface Imported {
  dry_run: boolean;
  records: { action: Action; ref: string; title: string; path: string }[];
  /** What could not be carried over, and why. */
  skipped: string[];
  /** How many of those are whole records. */
  dropped: number;
  checkpoint: number | null;
  warnings: string[];
}

/** `source` is absolute, and `name` is what the user typed for it. */
export function importFrom(
  workspace: Workspace,
  source: string,
  name: string,
  dryRun: boolean,
): Promise<Imported> {
  const { top } = workspace.repository;
  const real = unlessAbsent(() => realpathSync(source));
  if (!real) throw new ReconError('not_found', `There is no file or folder ${name}.`);
  // A branch chooses where its links lead, and `init` and `verify` suggest folders to import.
  if (isInside(source, top) && !isInside(real, realpathSync(top))) {
    throw badInput(`${name} leads out of the repository. If that is meant, import ${real}.`);
  }
  return changeRecords(
    workspace,
    { reason: 'importing', dryRun, checkpointFirst: true },
    (edits, db) => {
      const incoming = new Incoming(edits, db, new TypedRefs(db, { top, prefix: '.' }));
      readSource(incoming, top, source, name);
      return incoming;
    },
    (written) => reportOf(written, dryRun),
  );
}

/** Tells a folder of ADRs, a database and an export apart by what they are. */
export function readSource(incoming: Incoming, top: string, source: string, name: string): void {
  if (statSync(source).isDirectory()) {
    importAdrs(incoming, top, source);
    return;
  }
  const bytes = readInput(source, name);
  if (bytes.toString('latin1', 0, 15) === 'SQLite format 3') {
    importGoTables(incoming, readGoDatabase(source));
    return;
  }
  const fault = misencoding(bytes);
  if (fault) throw badInput(`${name}:${fault.line} cannot be read: ${fault.message}.`);
  importJson(incoming, name, decode(bytes).text);
}

function reportOf({ plan, files, undo, warnings }: Written<Incoming>, dryRun: boolean): Imported {
  const actionAt = actionsOf(files);
  const records = [...plan.records].map(([path, record]) => ({
    action: actionAt(path),
    ref: refOfRecord(record),
    title: titleOf(record),
    path,
  }));
  const skipped = unique(plan.skipped);
  return {
    dry_run: dryRun,
    records,
    skipped,
    dropped: plan.dropped,
    checkpoint: undo ?? null,
    warnings,
  };
}
