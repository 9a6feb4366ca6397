import { changeAgents, HOST_NAMES } from '../../operations/setup/agents.ts';
import { section } from '../../render/parts/layout.ts';
import type { Command } from '../command.ts';

function agents(install: boolean): Command {
  const what = install
    ? 'Each gets the MCP server and a start-up hook, and AGENTS.md a short section.'
    : 'All else in their settings stays.';
  return {
    args: '[...hosts]',
    about: `The hosts are ${HOST_NAMES.join(', ')}; all by default. ${what}`,
    examples: [`recon agents ${install ? 'install claude' : 'uninstall'}`],
    async run(input, { workspace }) {
      const result = changeAgents(workspace, install, input.args);
      const { changed, ignored, warnings } = result;
      const commit = ignored.length > 0 ? 'Commit those that git does not ignore' : 'Commit these';
      const next =
        install &&
        `${commit} to share them. Each host asks once whether to trust the project, and needs \`recon\` on PATH.`;
      return {
        json: result,
        warnings,
        text: changed.length > 0 ? [section('Changed:', changed), next] : 'Nothing to change.',
      };
    },
  };
}

export const install = agents(true);
export const uninstall = agents(false);

export const mcp: Command = {
  options: { '--tools <names>...': 'Also serve flows, entity, think, or all; separated by commas' },
  examples: ['recon mcp', 'recon mcp --tools flows,think'],
  reportsProblems: true,
  async run(input, context) {
    await (await import('../../mcp/server.ts')).serve(
      context,
      input.list('tools').flatMap((names) => names.split(',')),
    );
    return { json: undefined, text: [] };
  },
};
