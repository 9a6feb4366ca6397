import type { ResultOf } from '../../operations/catalogue.ts';
import { groupBy } from '../../platform/collections.ts';
import { oneLine } from '../../platform/markup.ts';
import { folderOf } from '../../platform/paths.ts';
import { counted, fewOf } from '../../platform/wording.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { Lines } from './lines.ts';
import { ALL, firstOf, indent, paragraphs, section } from './lines.ts';
import { bold, dim } from './terminal.ts';

const SHOWN = 5;

const placed = ({ path, line, message }: Finding) => oneLine(`${path}:${line}: ${message}`);

const placeOf = (ref: string) => ref.replace(/^\w+:(\.\/)?/, '');
const someOf = (refs: string[]) => fewOf(refs.map(placeOf), 3);

export function adoptionLines({
  initialised,
  logs,
  documents,
  converted,
  skipped,
  findings,
  dry_run,
  checkpoint,
  proposals,
  linters,
}: ResultOf<'adopt'>): Lines {
  const setUp =
    initialised && `Set Recon up${initialised.hooks.installed ? ', with its git hooks' : ''}.`;
  const rules = paragraphs(
    section(bold('Rules of other linters'), [
      firstOf(linters, 10, ({ tool, config }) => `${oneLine(config)} (${tool})`),
      linters.length > 0 && dim('`recon rule import` carries them over.'),
    ]),
    section(bold('Rules that the code already keeps'), [
      proposals.map(({ title }) => oneLine(title)),
      proposals.length > 0 &&
        dim('`recon rule discover` lists more, and stores those that you name.'),
    ]),
  );
  const left = section(
    bold(`Skipped (${skipped.length})`),
    firstOf(skipped, 20, ({ path, reason }) => oneLine(`${path}: ${reason}`), ALL),
  );
  if (logs.length === 0)
    return paragraphs(
      [
        setUp,
        'No guides, ADRs or rule files were found in the usual places. `recon adopt <path>` reads any other.',
      ],
      left,
      rules,
    );
  const guides = logs.filter(({ kind }) => kind === 'guide');
  const isGuide = ({ document }: { document: string }) =>
    guides.some(({ path }) => path === document);
  const stale = findings.filter(({ code }) => code === 'stale_mention');
  const alike = groupBy(documents, ({ label }) => label);
  const nameOf = ({ label, title, document }: ResultOf<'adopt'>['documents'][number]) =>
    label
      ? `${label} ${title}${alike.get(label)?.length === 1 ? '' : dim(` in ${folderOf(document)}`)}`
      : title;
  const governing = documents.filter((one) => one.governs && !isGuide(one));
  const linked = governing.filter((one) => one.linked.length + one.cited.length > 0);
  const unlinked = governing.filter((one) => !linked.includes(one));
  const others = [
    ...groupBy(
      documents.filter(({ governs }) => !governs),
      ({ status }) => status,
    ),
  ];
  const retired = documents.filter(({ governs, status }) => !governs && status !== 'proposed');
  const verb = dry_run ? 'Would adopt' : 'Adopted';
  const isNews = logs.some(({ added }) => added) || converted.length > 0;
  return paragraphs(
    [
      setUp,
      guides.length > 0 &&
        `${guides.some(({ added }) => added) ? verb : 'Already adopted:'} ${counted(guides.length, 'guide')}.`,
      logs
        .filter((log) => !guides.includes(log))
        .map(
          ({ path, kind, added, documents: count, governing: live }) =>
            `${added ? verb : 'Already adopted:'} ${bold(path)}: ${counted(count, kind)}, of which ${live} ${live === 1 ? 'governs' : 'govern'}.`,
        ),
      others.length > 0 &&
        `Not governing: ${others.map(([status, own]) => `${own.length} ${status}`).join(', ')}.`,
      converted.length > 0 &&
        `${dry_run ? 'Would convert' : 'Converted'} ${counted(converted.length, 'earlier import')}${checkpoint ? `; checkpoint ${checkpoint} has the copies` : ''}.`,
    ],
    section(bold('What governs what'), [
      firstOf(
        documents
          .filter(isGuide)
          .sort((a, b) => a.document.split('/').length - b.document.split('/').length),
        SHOWN,
        ({ document, linked: refs }) =>
          `${document} ${dim(`→ ${refs[0] === 'glob:**' ? 'the whole repository' : someOf(refs)}`)}`,
        ALL,
      ),
      firstOf(
        linked,
        SHOWN,
        (one) => [
          nameOf(one),
          indent([
            one.linked.length > 0 && dim(someOf(one.linked)),
            one.cited.length > 0 && dim(`cited in ${someOf(one.cited)}`),
          ]),
        ],
        ALL,
      ),
    ]),
    section(bold(`Linked to no code yet (${unlinked.length})`), [
      firstOf(unlinked, 3, nameOf, '`recon list --unlinked`'),
      unlinked.length > 0 && dim('`recon suggest` proposes links for these.'),
    ]),
    section(bold('Retired'), [
      retired.map((one) =>
        oneLine(
          `${nameOf(one)} ${dim(`is ${one.status}, by ${one.decided_at?.path}:${one.decided_at?.line}`)}`,
        ),
      ),
      retired.length > 0 &&
        dim('If one still holds, run `recon decide --update <label> --status active`.'),
    ]),
    left,
    section(bold('Out of date'), [
      firstOf(stale, SHOWN, placed, '`recon verify` lists all'),
      stale.some(({ moved_to }) => moved_to) &&
        dim('`recon heal --documents` rewrites those that moved.'),
    ]),
    section(
      bold('To look at'),
      firstOf(
        findings.filter((one) => !stale.includes(one)),
        SHOWN,
        placed,
        '`recon verify` lists all',
      ),
    ),
    rules,
    !dry_run && isNews && 'Commit .recon/, then ask `recon why <path>`.',
  );
}
