import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unique } from '../../platform/collections.ts';
import { decode, misencoding } from '../../platform/encoding.ts';
import { badInput, ReconError } from '../../platform/errors.ts';
import { isInside, unlessAbsent } from '../../platform/files.ts';
import { readInput } from '../../platform/input.ts';
import { isProse } from '../../records/documents/logs.ts';
import { recordNamed, refOfRecord, titleOf } from '../../records/record.ts';
import { readGoDatabase } from '../../sqlite/go-database.ts';
import { actionsOf, applyEdits, planEdits } from '../../workspace/write.ts';
import { argument, DRY_RUN, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { importAdrs } from './import-adrs.ts';
import { importGoTables } from './import-go.ts';
import { importJson } from './import-json.ts';
import { Incoming } from './incoming.ts';

/** Tells a folder of ADRs, a database and an export apart by what they are. */
export async function readSource(
  incoming: Incoming,
  top: string,
  source: string,
  name: string,
): Promise<void> {
  if (statSync(source).isDirectory() || isProse(source)) return importAdrs(incoming, top, source);
  const bytes = readInput(source, name);
  if (bytes.toString('latin1', 0, 15) === 'SQLite format 3')
    return importGoTables(incoming, readGoDatabase(source));
  const fault = misencoding(bytes);
  if (fault) throw badInput(`${name}:${fault.line} cannot be read: ${fault.message}.`);
  importJson(incoming, name, decode(bytes));
}

export const importRecords = operation({
  summary: 'Bring in ADRs, a database of the Go Recon, or an export',
  about:
    'Safe to repeat. It exits 2 if a record was left out. ADRs are copied; `recon adopt` reads them where they are.',
  inputs: {
    source: argument(
      text(
        'source',
        'An ADR or a folder of them, a database of the Go Recon, or what `snapshot export` printed',
      ),
    ),
    dryRun: DRY_RUN,
  },
  examples: ['recon snapshot import docs/adr', 'recon snapshot import .recon/recon.db --dry-run'],
  async run(workspace, { source: name }) {
    const source = resolve(workspace.repository.cwd, name);
    const { top } = workspace.repository;
    const real = unlessAbsent(() => realpathSync(source));
    if (!real) throw new ReconError('not_found', `There is no file or folder ${name}.`);
    // A branch chooses where its links lead, and `init` and `verify` suggest folders to import.
    if (isInside(source, top) && !isInside(real, realpathSync(top))) {
      throw badInput(`${name} leads out of the repository. If that is meant, import ${real}.`);
    }
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const incoming = new Incoming(
        edits,
        snapshot,
        new TypedRefs(snapshot, { top, prefix: '.' }),
        await snapshot.view(),
      );
      await readSource(incoming, top, source, name);
      return incoming;
    });
    const written = await applyEdits(workspace, plan, 'importing', { checkpointFirst: true });
    const actionAt = actionsOf(written);
    const records = [...plan.value.records].map(([path, record]) => ({
      action: actionAt(path),
      ...recordNamed({ ref: refOfRecord(record), title: titleOf(record) || record.id, path }),
    }));
    return {
      ...written,
      records,
      /** What could not be carried over, and why. */
      skipped: unique(plan.value.skipped),
      /** How many of those are whole records. */
      dropped: plan.value.dropped,
    };
  },
  fails: ({ dropped }) => dropped > 0,
});
