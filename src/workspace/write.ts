import { join } from 'node:path';
import { withLock } from '../db/lock.ts';
import type { Db } from '../db/sqlite.ts';
import { ignoredAmong } from '../git/ignore.ts';
import { badInput, explain, messageOf, ReconError } from '../platform/errors.ts';
import { removeAbandoned } from '../platform/files.ts';
import { isReconPath, locateRecord } from '../records/layout.ts';
import type { Edits, FileEdit } from './edits.ts';
import type { Workspace } from './workspace.ts';
import { writeFiles } from './write-files.ts';

export interface Written<Plan> {
  plan: Plan;
  files: FileEdit[];
  /** The checkpoint that undoes it, if anything was overwritten or removed. */
  undo: number | undefined;
  warnings: string[];
}

export type Action = 'created' | 'updated' | 'unchanged';

/** Tells what became of a record, by its path. */
export function actionsOf(files: FileEdit[]): (path: string) => Action {
  const actions = new Map<string, Action>(
    files.map(({ path, before }) => [path, before ? 'updated' : 'created']),
  );
  return (path) => actions.get(path) ?? 'unchanged';
}

/**
 * The one way in which records are written: under this worktree's lock, from a fresh index, each
 * file atomically, with checkpoints around it and a sync after it. `report` reads the result.
 */
export function changeRecords<Plan, Result>(
  workspace: Workspace,
  options: { reason: string; dryRun?: boolean; checkpointFirst?: boolean },
  makePlan: (edits: Edits, db: Db) => Plan | Promise<Plan>,
  report: (written: Written<Plan>, db: Db) => Result | Promise<Result>,
): Promise<Result> {
  const { places, repository } = workspace;

  return withLock(join(places.own, 'write.lock'), async () => {
    // The YAML library loads while git looks at the tree.
    const loading = import('./edits.ts');
    const planned = await workspace.read(async (db) => {
      const edits = new (await loading).Edits(workspace);
      const written: Written<Plan> = {
        plan: await makePlan(edits, db),
        files: edits.render(),
        undo: undefined,
        warnings: [],
      };
      const final = options.dryRun || written.files.length === 0;
      return final ? { result: await report(written, db) } : { written };
    });
    if (!planned.written) return planned.result;
    const { written } = planned;
    const { files } = written;
    const reason = `${options.reason}: ${firstAndMore(files.flatMap(idOf)) ?? 'the config'}`;

    removeAbandoned(places.own);
    // Where `places.own` is on another disk, temporary files lie beside the records.
    removeAbandoned(repository.top, workspace.seen?.uncommitted.filter(isReconPath) ?? []);
    if (options.checkpointFirst || files.some(({ before }) => before)) {
      const { takeCheckpoint } = await import('./checkpoint.ts');
      const atRisk = new Set(files.map(({ path }) => path));
      written.undo = await takeCheckpoint(workspace, `before ${reason}`, { atRisk });
    }

    const done: string[] = [];
    try {
      writeFiles(repository.top, places.own, files, (path) => done.push(path));
      return await syncAndReport(workspace, reason, written, report);
    } catch (error) {
      throw done.length > 0 ? afterWriting(done, files.length, error) : error;
    }
  });
}

function idOf({ path }: FileEdit): string[] {
  const id = locateRecord(path)?.id;
  return id === undefined ? [] : [id];
}

function firstAndMore(names: string[]): string | undefined {
  return names.length > 1 ? `${names[0]} and ${names.length - 1} more` : names[0];
}

async function syncAndReport<Plan, Result>(
  workspace: Workspace,
  reason: string,
  written: Written<Plan>,
  report: (written: Written<Plan>, db: Db) => Result | Promise<Result>,
): Promise<Result> {
  const query = async (db: Db) => {
    const warnings = [...written.warnings];
    const { takeCheckpoint } = await import('./checkpoint.ts');
    await takeCheckpoint(workspace, reason).catch((error) => warnings.push(messageOf(error)));
    refuseIgnored(workspace, written.files);
    return report({ ...written, warnings }, db);
  };
  // The store's code loads while git looks at the tree.
  const reading = workspace.read(query, { expectChanges: true });
  const [result] = await Promise.all([reading, import('./checkpoint.ts')]);
  return result;
}

function refuseIgnored({ repository, seen }: Workspace, files: FileEdit[]): void {
  const listed = new Set(seen?.uncommitted);
  const unseen = files.filter(({ path, before }) => !before && !listed.has(path));
  const [ignored] = ignoredAmong(
    repository,
    unseen.map(({ path }) => path),
  );
  if (!ignored) return;
  const which = files.length > 1 ? ignored.path : 'it';
  throw badInput(`git ignores ${which}, by ${ignored.rule}, so Recon does too.`);
}

/** Whoever took this for a plain failure would record the same thing twice. */
function afterWriting(done: string[], planned: number, thrown: unknown): ReconError {
  const { code, message, details } = explain(thrown);
  const written = `${firstAndMore(done)} ${done.length > 1 ? 'were' : 'was'} written`;
  if (code === 'bad_input') return badInput(`${written}, but ${message}`, details);
  const rest = done.length < planned ? 'the rest was not' : 'the index could not follow';
  return new ReconError(code, `${written}, but ${rest}: ${message}`, { ...details, written: done });
}
