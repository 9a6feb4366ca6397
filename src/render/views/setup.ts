import type { HookStatus } from '../../operations/setup/hooks/install.ts';
import { counted } from '../../platform/wording.ts';
import { adoptionLines } from '../parts/adoption-text.ts';
import { columns, indent, type Lines, paragraphs, section } from '../parts/lines.ts';
import { green, red } from '../parts/terminal.ts';
import { unreadLines } from '../parts/unread-text.ts';
import type { Views } from './view.ts';

function hooksText(status: HookStatus & { notes: string[] }): Lines {
  const names = Object.keys(status.hooks).filter((hook) => status.hooks[hook]);
  return [
    names.length > 0 ? `Hooks in ${status.folder}: ${names.join(', ')}` : 'No hooks are installed.',
    status.notes,
  ];
}

export const views = {
  init(result) {
    const { files, symbols, decisions, patterns = 0 } = result.counts;
    return [
      result.created.length > 0 && `Created ${result.created.join(' and ')}`,
      hooksText(result.hooks),
      `Indexed ${counted(files, 'file')}, ${counted(symbols, 'symbol')}, ` +
        `${counted(decisions, 'decision')} and ${counted(patterns, 'pattern')}.`,
      unreadLines(result.unread, false),
      result.adoptable.length > 0 &&
        `\`recon adopt\` would read ${result.adoptable.slice(0, 5).join(', ')}${result.adoptable.length > 5 ? ', …' : ''}.`,
      decisions + result.adoptable.length === 0 && [
        '',
        'See which rules the code already keeps, or record a decision. Then commit .recon/:',
        indent('recon rule discover'),
        indent('recon decide "<title>" --reasoning "<why>" --affects <path>'),
      ],
    ];
  },
  adopt: adoptionLines,
  'hooks install': hooksText,
  'hooks uninstall': ({ installed, notes, manager }) => [
    !installed && "Removed Recon's hooks and its merge driver.",
    notes,
    manager === 'husky' && 'Husky itself stays set up.',
  ],
  uninstall: ({ changed, hooks, kept }) =>
    paragraphs(
      [
        `Removed ${hooks.installed ? '' : "Recon's hooks, "}the merge driver and the index.`,
        hooks.notes,
        hooks.manager === 'husky' && 'Husky itself stays set up.',
      ],
      section('Changed or removed, for you to commit:', changed),
      [
        kept.records && `The records stay in ${kept.records}`,
        kept.checkpoints && `The checkpoints stay in ${kept.checkpoints}`,
      ],
    ),
  'hooks status'(status) {
    const parts = { ...status.hooks, 'merge driver': status.merge_driver };
    const rows = Object.entries(parts).map(([name, installed]) => {
      const optional = name.startsWith('pre-') ? ' (optional: --verify)' : '';
      return [name, installed ? 'installed' : `not installed${optional}`];
    });
    return [
      `Hooks in ${status.folder} (${status.manager})`,
      indent(columns(rows)),
      !status.installed && '`recon hooks install` installs them.',
    ];
  },
  'ci install': ({ host, changed, installs, codeowners, texts = {} }, { upstreams, dryRun }) => {
    if (dryRun && changed.length > 0)
      return paragraphs(
        ...Object.entries(texts).map(([path, text]) =>
          section(`Would write ${path}:`, text.trimEnd().split(/\r?\n/)),
        ),
      );
    return changed.length > 0
      ? [
          section('Changed:', changed),
          `The job installs ${installs}. Commit it to switch it on.`,
          host === 'gitlab' &&
            'For a comment on each merge request, put a project token with the api scope in the CI variable RECON_TOKEN.',
          upstreams &&
            (host === 'gitlab'
              ? 'The update of the upstreams needs that token, with write_repository too, and a pipeline schedule.'
              : 'For a private upstream, and for checks to run on its pull request, put a token in the secret RECON_TOKEN.'),
          `A branch can waive a rule or edit this job, and only a review stops that. Add these lines to CODEOWNERS, and require the owners' approval ${host === 'gitlab' ? 'on the protected branch' : 'in the branch rules'}:`,
          indent(codeowners),
        ]
      : 'Nothing to change.';
  },
  'agents install'({ hosts, changed, ignored }) {
    const commit = ignored.length > 0 ? 'Commit those that git does not ignore' : 'Commit these';
    const next = `${commit} to share them. Each host asks once whether to trust the project, and needs \`recon\` on PATH.`;
    return changed.length > 0
      ? [
          section('Changed:', changed),
          next,
          hosts.includes('codex') && 'Codex runs no hook until you have trusted it in /hooks.',
        ]
      : 'Nothing to change.';
  },
  'agents uninstall': ({ changed }) =>
    changed.length > 0 ? section('Changed:', changed) : 'Nothing to change.',
  doctor: ({ checks }) =>
    checks.map(({ ok, fixed, check, problem, remedy }) => [
      `${ok ? green(fixed ? 'fixed' : 'ok   ') : red('FAIL ')} ${check}`,
      indent([problem, remedy], 3),
    ]),
} satisfies Views;
