import { shallowWarnings } from '../../git/revisions.ts';
import { verify as check, verifyCommit as checkCommit } from '../../operations/review/verify.ts';
import { paragraphs } from '../../render/parts/layout.ts';
import { githubLines, staleLines, verdictLines } from '../../render/parts/verify-text.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Command, Output } from '../command.ts';

export async function verifyCommit(workspace: Workspace): Promise<Output> {
  const verdict = await checkCommit(workspace);
  const text = verdict.ok
    ? []
    : [
        verdictLines({ ...verdict, warnings: [] }),
        'recon: the commit was stopped. `git commit --no-verify` skips this check.',
      ];
  return { json: verdict, text, exitCode: verdict.ok ? 0 : 2 };
}

export const verify: Command = {
  about: 'The gate for CI: it exits 2 on any error.',
  options: {
    '--strict': 'Fail on warnings too',
    '--since <rev>': 'Fail only on what is new since this revision',
    '--staged': 'Check what would be committed',
    '--path <path>': 'Only records about this part of the repository',
    '--stale': 'Rank the records whose code changed most since they were written or confirmed',
    '--format <format>': 'text (default), json or github',
  },
  examples: ['recon snapshot verify', 'recon snapshot verify --since origin/main --format github'],
  async run(input, { workspace }) {
    const format = input.choice('format', ['text', 'json', 'github']);
    const path = input.text('path');
    const verdict = await check(workspace, {
      strict: input.has('strict'),
      since: input.text('since'),
      staged: input.has('staged'),
      path,
    });
    const stale = input.has('stale')
      ? await (await import('../../analysis/review/drift.ts')).staleRecords(workspace, path)
      : undefined;
    const ranking = stale && staleLines(stale);
    const text =
      format === 'github'
        ? githubLines(verdict, ranking)
        : paragraphs(ranking, verdictLines(verdict));
    return {
      json: { ...verdict, stale },
      text,
      warnings: stale && shallowWarnings(workspace.repository),
      exitCode: verdict.ok ? 0 : 2,
    };
  },
};
