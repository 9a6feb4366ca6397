import { flag } from '../operations/contract/inputs.ts';
import { builtIn } from './command.ts';

export const lsp = builtIn({
  summary: 'Serve Recon to an editor, as a language server on stdio',
  inputs: { stdio: flag('Changes nothing. Some editors always pass it') },
  examples: ['recon lsp'],
  run: async (_, session) => (await import('../lsp/server.ts')).serve(session),
});
