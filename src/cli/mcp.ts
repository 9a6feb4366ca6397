import { texts } from '../operations/contract/inputs.ts';
import { builtIn } from './command.ts';

export const mcp = builtIn({
  summary: 'Serve Recon to an agent over stdio',
  inputs: {
    tools: texts('names', 'Also serve flows, entity, think, thoughts, or all; separated by commas'),
  },
  examples: ['recon mcp', 'recon mcp --tools flows,think'],
  async run({ tools }, session, { cwd }) {
    await (await import('../mcp/server.ts')).serve(
      session,
      tools.flatMap((names) => names.split(',')),
      session.folder !== cwd,
    );
    return {};
  },
});
