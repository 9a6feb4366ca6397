import { argument, optionalArgument, text, texts } from '../operations/contract/inputs.ts';
import { PROBE } from '../operations/setup/hooks/script.ts';
import { explain } from '../platform/errors.ts';
import { newsLines } from '../render/parts/news-text.ts';
import { runHook } from '../workspace/run-hook.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { builtIn, type Output } from './command.ts';

async function gate(workspace: Workspace): Promise<Output> {
  const verdict = await (await import('../operations/review/verify.ts')).verifyCommit(workspace);
  if (verdict.ok) return { json: verdict };
  const { verdictLines } = await import('../render/parts/verify-text.ts');
  const text = [
    verdictLines({ ...verdict, warnings: [] }),
    'recon: the commit was stopped. `git commit --no-verify` skips this check.',
  ];
  return { json: verdict, text, exitCode: 2 };
}

export const hook = builtIn({
  summary: 'What the git hooks run',
  inputs: {
    name: argument(text('name', 'The hook')),
    args: optionalArgument(texts('arg', 'What git gave it')),
  },
  examples: ['recon hook post-merge'],
  async run({ name, args }, session, { env }) {
    try {
      if (env[PROBE]) {
        const answer = (await import('../operations/doctor/probe-hooks.ts')).answerProbe();
        return { json: answer, text: answer };
      }
      if (name === 'pre-commit') return await gate(session.workspace);
      const news = await runHook(session.workspace, name, args);
      const later = 'recon: there is a lot to index, so it goes on in the background.';
      return { json: news, text: news === 'background' ? later : newsLines(news) };
    } catch (error) {
      // Trouble in Recon must never fail the git command.
      return { json: null, text: `recon: ${explain(error).message.split('\n')[0]}` };
    }
  },
});
