import { PROBE } from '../../operations/setup/hooks/script.ts';
import { explain } from '../../platform/errors.ts';
import { newsLines } from '../../render/parts/problem-text.ts';
import { runHook } from '../../workspace/run-hook.ts';
import type { Command } from '../command.ts';

export const hook: Command = {
  args: '<name> [...args]',
  examples: ['recon hook post-merge'],
  reportsProblems: true,
  async run(input, context) {
    const [name = '', ...args] = input.args;
    try {
      if (context.env[PROBE]) {
        const answer = (await import('../../operations/setup/hooks/probe-hooks.ts')).answerProbe();
        return { json: answer, text: answer };
      }
      if (name === 'pre-commit') {
        return await (await import('./verify.ts')).verifyCommit(context.workspace);
      }
      const news = await runHook(context.workspace, name, args);
      return {
        json: news,
        text:
          news === 'background'
            ? 'recon: there is a lot to index, so it goes on in the background.'
            : newsLines(news),
      };
    } catch (error) {
      // Trouble in Recon must never fail the git command.
      return { json: null, text: `recon: ${explain(error).message.split('\n')[0]}` };
    }
  },
};
