import type { Command } from '../../cli/command.ts';
import type { HookChange, HookStatus } from '../../operations/setup/hooks/install.ts';
import { counted } from '../../platform/wording.ts';
import { takeNews } from '../../tables/problems.ts';
import { columns, indent, type Lines } from '../parts/layout.ts';
import { unreadLines } from '../parts/unread-text.ts';

const HUSKY = { '--husky': 'Share the hooks with a Node team through husky' };
const SHARED = { '--shared': 'Edit a hooks folder that other repositories use too' };

function hooksText(status: HookStatus | HookChange): Lines {
  const names = Object.keys(status.hooks).filter((hook) => status.hooks[hook]);
  return [
    names.length > 0 ? `Hooks in ${status.folder}: ${names.join(', ')}` : 'No hooks are installed.',
    'notes' in status && status.notes,
  ];
}

export const init: Command = {
  about:
    'Creates .recon/, installs the hooks and the merge driver, and builds the index. Safe to repeat.',
  options: { '--no-hooks': 'Install no git hooks', ...HUSKY },
  examples: ['recon init', 'recon init --husky'],
  async run(input, { workspace }) {
    input.oneOf('no-hooks', 'husky');
    const result = await (await import('../../operations/setup/init.ts')).init(workspace, {
      hooks: !input.has('no-hooks'),
      husky: input.has('husky'),
    });
    const { files, symbols, decisions, patterns = 0 } = result.counts;
    const text = [
      result.created.length > 0 && `Created ${result.created.join(' and ')}`,
      hooksText(result.hooks),
      `Indexed ${counted(files, 'file')}, ${counted(symbols, 'symbol')}, ` +
        `${counted(decisions, 'decision')} and ${counted(patterns, 'pattern')}.`,
      unreadLines(result.unread, false),
      result.adr_folders
        .slice(0, 3)
        .map(
          (folder) =>
            `${folder} looks like a decision log. \`recon snapshot import ${folder}\` brings it in.`,
        ),
      decisions === 0 && [
        '',
        'Record a decision, then commit .recon/:',
        indent('recon decide "<title>" --reasoning "<why>" --affects <path>'),
      ],
    ];
    return { json: result, text };
  },
};

export const hooksInstall: Command = {
  about:
    'Adds a marked block to each hook and sets up the merge driver. Existing hooks keep running.',
  options: {
    ...HUSKY,
    '--verify': 'Also refuse commits that add errors to the knowledge',
    ...SHARED,
  },
  examples: ['recon hooks install', 'recon hooks install --verify'],
  async run(input, { workspace }) {
    const { installHooks } = await import('../../operations/setup/hooks/install.ts');
    // The first hook measures its news against this.
    await workspace.read((db) => takeNews(db, workspace.places));
    const result = await installHooks(workspace, {
      husky: input.has('husky'),
      verify: input.has('verify'),
      shared: input.has('shared'),
    });
    return { json: result, text: hooksText(result) };
  },
};

export const hooksUninstall: Command = {
  options: SHARED,
  examples: ['recon hooks uninstall'],
  async run(input, { workspace }) {
    const result = await (await import('../../operations/setup/hooks/install.ts')).uninstallHooks(
      workspace,
      {
        shared: input.has('shared'),
      },
    );
    return {
      json: result,
      text: [
        !result.installed && "Removed Recon's hooks and its merge driver.",
        result.notes,
        result.manager === 'husky' && 'Husky itself stays set up.',
      ],
    };
  },
};

export const hooksStatus: Command = {
  examples: ['recon hooks status'],
  async run(_, { workspace }) {
    const status = (await import('../../operations/setup/hooks/install.ts')).hookStatus(
      workspace.repository,
    );
    const parts = { ...status.hooks, 'merge driver': status.merge_driver };
    const rows = Object.entries(parts).map(([name, installed]) => {
      const optional = name.startsWith('pre-') ? ' (optional: --verify)' : '';
      return [name, installed ? 'installed' : `not installed${optional}`];
    });
    const text = [
      `Hooks in ${status.folder} (${status.manager})`,
      indent(columns(rows)),
      !status.installed && '`recon hooks install` installs them.',
    ];
    return { json: status, text };
  },
};
