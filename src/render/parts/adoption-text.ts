import type { Adopted } from '../../operations/setup/adopt.ts';
import { groupBy } from '../../platform/collections.ts';
import { oneLine } from '../../platform/markup.ts';
import { folderOf } from '../../platform/paths.ts';
import { counted } from '../../platform/wording.ts';
import type { Lines } from './lines.ts';
import { firstOf, indent, paragraphs, section } from './lines.ts';
import { bold, dim } from './terminal.ts';

const ALL = '--json lists all';

function someOf(refs: string[]): string {
  const shown = refs.slice(0, 3).map((ref) => ref.replace(/^\w+:(\.\/)?/, ''));
  return shown.join(', ') + (refs.length > 3 ? ` and ${refs.length - 3} more` : '');
}

export function adoptionLines({
  initialised,
  logs,
  documents,
  converted,
  findings,
  dry_run,
  checkpoint,
}: Adopted): Lines {
  const setUp =
    initialised && `Set Recon up${initialised.hooks.installed ? ', with its git hooks' : ''}.`;
  if (logs.length === 0)
    return [
      setUp,
      'No ADRs or rule files were found in the usual folders. `recon adopt <folder>` reads any other.',
    ];
  const alike = groupBy(documents, ({ label }) => label);
  const nameOf = ({ label, title, document }: Adopted['documents'][number]) =>
    label
      ? `${label} ${title}${alike.get(label)?.length === 1 ? '' : dim(` in ${folderOf(document)}`)}`
      : title;
  const governing = documents.filter(({ governs }) => governs);
  const linked = governing.filter((one) => one.linked.length + one.cited.length > 0);
  const unlinked = governing.filter((one) => !linked.includes(one));
  const others = [
    ...groupBy(
      documents.filter(({ governs }) => !governs),
      ({ status }) => status,
    ),
  ];
  const verb = dry_run ? 'Would adopt' : 'Adopted';
  const isNews = logs.some(({ added }) => added) || converted.length > 0;
  return paragraphs(
    [
      setUp,
      logs.map(
        ({ path, kind, added, documents: count, governing: live }) =>
          `${added ? verb : 'Already adopted:'} ${bold(path)}: ${counted(count, kind)}, of which ${live} ${live === 1 ? 'governs' : 'govern'}.`,
      ),
      others.length > 0 &&
        `Not governing: ${others.map(([status, own]) => `${own.length} ${status}`).join(', ')}.`,
      converted.length > 0 &&
        `${dry_run ? 'Would convert' : 'Converted'} ${counted(converted.length, 'earlier import')}${checkpoint ? `; checkpoint ${checkpoint} has the copies` : ''}.`,
    ],
    section(
      bold('What governs what'),
      firstOf(
        linked,
        15,
        (one) => [
          nameOf(one),
          indent([
            one.linked.length > 0 && dim(someOf(one.linked)),
            one.cited.length > 0 && dim(`cited in ${someOf(one.cited)}`),
          ]),
        ],
        ALL,
      ),
    ),
    section(bold(`Linked to no code yet (${unlinked.length})`), [
      firstOf(unlinked, 10, nameOf, '`recon list --unlinked`'),
      unlinked.length > 0 && dim('`recon suggest` proposes links for these.'),
    ]),
    section(
      bold('To look at'),
      firstOf(
        findings,
        10,
        ({ path, line, message }) => oneLine(`${path}:${line}: ${message}`),
        '`recon verify` lists all',
      ),
    ),
    !dry_run && isNews && 'Commit .recon/, then ask `recon why <path>`.',
  );
}
