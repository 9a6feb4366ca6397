import { join } from 'node:path';
import { ignoredAmong } from '../../git/ignore.ts';
import type { Repository } from '../../git/repository.ts';
import { fields, git, tryGit } from '../../git/run.ts';
import { mapInTurn } from '../../platform/collections.ts';
import { explain } from '../../platform/errors.ts';
import { readIfPresent, withTemporaryFolder } from '../../platform/files.ts';
import { KINDS } from '../../records/kinds.ts';
import { CONFIG_PATH, locateRecord, RECON_FOLDER, recordPath } from '../../records/record-paths.ts';
import { Db } from '../../sqlite/sqlite.ts';
import { contentOf } from '../../store/whole/content.ts';
import { Workspace } from '../../workspace/workspace.ts';
import type { Written } from '../../workspace/write.ts';
import { changeAgents } from '../agents/install.ts';
import { DRY_RUN, flag } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { installHooks } from '../setup/hooks/install.ts';
import { installMergeDriver } from '../setup/hooks/launcher.ts';
import { LEFTHOOK_PART } from '../setup/hooks/place.ts';
import { connectedHosts, probeAgents } from './probe-agents.ts';
import { type Fault, probeHooks } from './probe-hooks.ts';
import { probeMerge } from './probe-merge.ts';

interface Examination {
  check: string;
  examine(): Fault | undefined | Promise<Fault | undefined>;
  fix?(): Promise<Written | undefined> | undefined;
}

const SAMPLE = '.recon/decisions/sample.yaml';
const SAMPLES = KINDS.map((kind) => recordPath(kind, 'sample'));

function compareWithRebuild(workspace: Workspace): Promise<Fault | undefined> {
  const { repository } = workspace;
  return withTemporaryFolder(async (folder) => {
    const env = { ...repository.env, RECON_CACHE_DIR: folder };
    const fresh = new Workspace({ ...repository, env });
    try {
      const [own, rebuilt] = [await workspace.read(contentOf), await fresh.read(contentOf)];
      // A check that ran out of time on either side has no result to compare.
      const agrees = [...own.results].every(
        ([spec, result]) => (rebuilt.results.get(spec) ?? result) === result,
      );
      if (own.rows === rebuilt.rows && agrees) return undefined;
      return {
        problem: 'It differs from a fresh rebuild.',
        remedy: 'Run `recon snapshot rebuild`.',
      };
    } finally {
      fresh.close();
    }
  });
}

/** The first of these paths for which git would not call the merge driver. */
function withoutDriver(repository: Repository, paths: string[]): string | undefined {
  return paths.find(
    (path) => !tryGit(repository, ['check-attr', 'merge', '--', path])?.endsWith(': recon'),
  );
}

function examineAttributes(repository: Repository): Fault | undefined {
  const path = withoutDriver(repository, SAMPLES);
  if (!path) return undefined;
  return {
    problem: `Git does not use the merge driver for records such as ${path}.`,
    remedy:
      'Run `recon init`, or give .recon/.gitattributes the line `*/**/*.yaml merge=recon`. ' +
      'A rule in a deeper .gitattributes or in .git/info/attributes overrides it.',
  };
}

function examineLefthook({ top }: Repository): Fault | undefined {
  if (!readIfPresent(join(top, LEFTHOOK_PART))?.includes('"$(git')) return undefined;
  return {
    problem: `The commands in ${LEFTHOOK_PART} have double quotes, which lefthook cannot run on Windows.`,
    remedy: 'Run `recon hooks install`.',
  };
}

function examineIgnored(repository: Repository): Fault | undefined {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', RECON_FOLDER];
  const hidden = fields(git(repository, args)).filter((path) => locateRecord(path));
  const [first] = ignoredAmong(repository, [...hidden, ...SAMPLES, CONFIG_PATH]);
  if (!first) return undefined;
  const what = SAMPLES.includes(first.path) ? `records such as ${first.path}` : first.path;
  return { problem: `Git ignores ${what}, by ${first.rule}.`, remedy: 'Remove that line.' };
}

function examinationsOf(workspace: Workspace): Examination[] {
  const { repository } = workspace;
  const agents = connectedHosts(repository).map(({ name }) => name);
  const agentHooks = {
    check: 'agent hooks',
    examine: () => probeAgents(repository),
    fix: () => changeAgents(workspace, true, agents),
  };
  return [
    { check: 'native module', examine: () => void new Db(':memory:').close() },
    {
      check: 'hooks',
      examine: () => examineLefthook(repository) ?? probeHooks(repository),
      fix: () => installHooks(workspace, {}),
    },
    {
      check: 'merge driver',
      examine: () => probeMerge(repository, SAMPLE, !withoutDriver(repository, [SAMPLE])),
      fix: () => void (workspace.dryRun || installMergeDriver(repository)),
    },
    ...(agents.length > 0 ? [agentHooks] : []),
    { check: 'attributes', examine: () => examineAttributes(repository) },
    { check: 'not ignored', examine: () => examineIgnored(repository) },
    {
      check: 'index',
      examine: () => compareWithRebuild(workspace),
      fix() {
        if (workspace.dryRun) return;
        workspace.cache.clear();
        return workspace.read(() => undefined, { rebuild: true });
      },
    },
  ];
}

/** An error's message is its cause, then the next step. */
async function faultOf(work: Examination['examine']): Promise<Fault | undefined> {
  try {
    return await work();
  } catch (error) {
    const [problem = '', ...steps] = explain(error).message.split(/(?<=\.) (?=[A-Z])/);
    return { problem, remedy: steps.join(' ') || 'Mend that, and run `recon doctor` again.' };
  }
}

/** `fix` applies the remedies that change nothing but Recon's own set-up and derived data. */
async function diagnose(workspace: Workspace, fix: boolean, files: Written['files']) {
  // Where git refuses to work, every other check would fail for that reason.
  const refusal = await faultOf(() => void git(workspace.repository, ['rev-parse', '--git-dir']));
  if (refusal) return [{ check: 'git', ok: false, fixed: false, ...refusal }];
  // One remedy may mend several faults, so all are found before any is mended.
  const examined = await mapInTurn(examinationsOf(workspace), async (one) => ({
    ...one,
    found: await faultOf(one.examine),
  }));
  return mapInTurn(examined, async ({ check, examine, fix: mend, found }) => {
    let fault = found;
    if (found && fix && mend) {
      fault = await faultOf(async () => {
        files.push(...((await mend())?.files ?? []));
        return examine();
      });
    }
    return {
      check,
      ok: !fault,
      fixed: found !== undefined && !fault,
      problem: fault?.problem ?? null,
      remedy: fault?.remedy ?? null,
    };
  });
}

export const doctor = operation({
  summary: 'Check the set-up, and say how to mend it',
  inputs: {
    fix: flag(
      'Install the hooks and the merge driver, and rebuild the index, where that is the remedy',
    ),
    dryRun: DRY_RUN,
  },
  examples: ['recon doctor', 'recon doctor --fix'],
  reportsProblems: 'all',
  async run(workspace, { fix, dryRun }) {
    const files: Written['files'] = [];
    const checks = await diagnose(workspace, fix, files);
    return { ok: checks.every(({ ok }) => ok), checks, dry_run: dryRun, files };
  },
  fails: ({ ok }) => !ok,
});
