import { wordPattern } from '../../code/occurrences.ts';
import { fields, git } from '../../git/run.ts';
import { isBlob, resolveCommit } from '../../git/tree.ts';
import { meantAt } from '../../knowledge/records/numbering.ts';
import { groupBy, mapInTurn, unique } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { baseName, folderOf, isBinaryName } from '../../platform/paths.ts';
import { Draft } from '../../records/authoring/draft.ts';
import { labelledLike, numberOfDocument } from '../../records/authoring/new-document.ts';
import {
  labelKey,
  labelOf,
  meansLabel,
  stemOf,
  withoutLabel,
} from '../../records/documents/labels.ts';
import { documentFinder } from '../../records/documents/links.ts';
import { folderOfLog, isDocument, isProse, logOf } from '../../records/documents/logs.ts';
import { isReconPath } from '../../records/record-paths.ts';
import { ADDRESS } from '../../records/refs.ts';
import { isUpstreamPath, upstreamOfRef } from '../../records/upstream-paths.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { citingComments } from '../../store/queries/cited.ts';
import { documentsOf, pathOfRecord, recordOfDocument } from '../../store/queries/records.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { DRY_RUN, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { adrNamed, logOfDocument, nextNumber } from './log.ts';

interface Place {
  path: string;
  line: number;
}

export interface Renumbered {
  from: string;
  to: string;
  label: string;
  /** The lines that meant it, and now have its new name or number. */
  rewritten: Place[];
  /** The lines that have the old number, and that history cannot assign to one document. */
  unsure: Place[];
}

/** When a file was added. One that is not committed is the latest. */
function addedAt({ facts, tree }: TreeView, path: string): number {
  const log =
    tree.head &&
    git(facts.repository, [
      'log',
      '--format=%ct',
      '--diff-filter=A',
      '--no-renames',
      tree.head,
      '--',
      path,
    ]);
  return Number(log?.trim().split('\n').at(-1) || Number.MAX_SAFE_INTEGER);
}

const TRUNKS = [
  'origin/HEAD',
  'origin/main',
  'origin/master',
  'main',
  'master',
  'trunk',
  'develop',
];

/** How many commits the default branch had when a file reached it. A commit's date says nothing of that. */
function landedAt({ facts: { repository } }: TreeView, path: string): number {
  const counts = TRUNKS.flatMap((name) => resolveCommit(repository, name) ?? []).map((trunk) => {
    const adding = [
      'log',
      '--first-parent',
      '-m',
      '-s',
      '--format=%H',
      '--diff-filter=A',
      '--no-renames',
    ];
    const commit = git(repository, [...adding, trunk, '--', path])
      .trim()
      .split('\n')
      .at(-1);
    return commit ? Number(git(repository, ['rev-list', '--count', '--first-parent', commit])) : [];
  });
  return Math.min(Number.MAX_SAFE_INTEGER, ...counts.flat());
}

/** The text around a document's name that makes it a path or an address. */
function targetAround(line: string, start: number, length: number): string {
  const before = /[^\s"'`<>()[\]]*$/.exec(line.slice(0, start))?.[0] ?? '';
  const after = /^(\.\w+|\/[\w./-]*)?/.exec(line.slice(start + length))?.[0] ?? '';
  return (
    before.replace(/^(file|decision|link|xref):/, '') + line.slice(start, start + length) + after
  );
}

const numberKey = (path: string) => `${folderOfLog(path)} ${labelKey(labelOf(stemOf(path)) ?? '')}`;

/** The numbers that other branches have given, which would clash at the next merge. */
function highestElsewhere({ facts: { repository } }: TreeView, folder: string): number {
  const tips = git(repository, [
    'for-each-ref',
    '--sort=-committerdate',
    '--count=30',
    '--format=%(objectname)',
    'refs/heads',
    'refs/remotes',
  ]);
  const paths = unique(tips.split('\n').filter(Boolean)).flatMap((tip) =>
    fields(git(repository, ['ls-tree', '-rz', '--name-only', tip, '--', folder])),
  );
  return paths.filter(isDocument).reduce((most, path) => Math.max(most, numberOfDocument(path)), 0);
}

const ownDocuments = (snapshot: Snapshot) =>
  documentsOf(snapshot).filter(({ ref }) => !upstreamOfRef(ref));

async function renumber(
  view: TreeView,
  snapshot: Snapshot,
  edits: Edits,
  from: string,
  twins: string[],
  number: number,
): Promise<Renumbered> {
  const renumbered = (text: string, old = /\d+/) =>
    text.replace(old, (digits) =>
      String(number).padStart(digits.startsWith('0') ? digits.length : 1, '0'),
    );
  const [stem, label = ''] = [stemOf(from), labelOf(stemOf(from))];
  const own = `${folderOfLog(from)}/`;
  const moved = (path: string) => own + path.slice(own.length).replace(stem, renumbered(stem));
  const files = baseName(from).startsWith(stem) ? [from] : view.filesBelow(folderOf(from));
  const result: Renumbered = {
    from,
    to: moved(from),
    label: renumbered(label),
    rewritten: [],
    unsure: [],
  };
  const letters = label.replace(/-\d+$/, '');
  const byLabel = new RegExp(
    String.raw`(?<![\w/-])${letters}(?:[-_ ]| ?#)?0*${numberOfDocument(from)}(?![\w-])`,
    'gi',
  );
  const byName = wordPattern([stem]);
  const find = documentFinder(ownDocuments(snapshot));
  /** An address may be of another project or of an old commit, and another log may have the same name. */
  const leadsHere = (path: string, target: string) => {
    if (ADDRESS.test(target)) return false;
    const [meant, other] = find(path, target);
    const folder = target.slice(0, target.lastIndexOf(stem)).replace(/^[./]*/, '');
    return meant?.path === from && !other && (`/${own}`.endsWith(`/${folder}`) || folder === '');
  };
  /** Each log counts from 1, so a number in a document means that document's own log first. */
  const logsMeantAt = (path: string) => {
    const inOwnLog = logOf(view.config.documents, path) && labelOf(stemOf(path));
    const others = inOwnLog ? [path] : find(path, label).map((one) => one.path);
    return unique(others.map(folderOfLog));
  };
  const cited = new Set(
    (await citingComments(snapshot)).map(({ path, line }) => `${path}:${line}`),
  );
  // A YAML file keeps its id, and so do the refs to it.
  const keepsId = (pathOfRecord(snapshot, recordOfDocument(snapshot, from) ?? '') ?? from) !== from;
  const paths = view
    .filesBelow('.')
    .filter(
      (path) =>
        isBlob(view.tree.files.get(path) ?? ':') &&
        !isBinaryName(path) &&
        !isUpstreamPath(path) &&
        (isReconPath(path) || !view.exclusionOf(path)),
    );
  const whichAt = (path: string, line: number, isLink: boolean, isOpen: boolean) =>
    isLink || path === from || twins.length === 0
      ? from
      : isOpen && meantAt(view, path, line, [from, ...twins]);
  for (const [path, text] of [...readTexts(view, paths, [])]) {
    if (path !== from && !text.includes(stem) && text.search(byLabel) < 0) continue;
    const draft = new Draft(path, edits.textOf(path) ?? '', view.config.statusWords);
    const before = draft.text;
    const titleLine = path === from ? (draft.read().title?.line ?? 1) : 0;
    for (let line = 1; line <= draft.length; line++) {
      const old = draft.line(line);
      const mayLink = !(keepsId && isReconPath(path) && !/^document:/.test(old));
      let now = old.replace(byName, (name: string, start: number) =>
        mayLink && leadsHere(path, targetAround(old, start, name.length)) ? renumbered(stem) : name,
      );
      const isLink = now !== old;
      const isNumbered =
        old.search(byLabel) >= 0 &&
        (isProse(path) || cited.has(`${path}:${line}`)) &&
        !twins.includes(path) &&
        // In `[ADR-2](https://…)`, the label is of a document elsewhere.
        (isLink || !/\]\(\s*[a-z]+:\/\//i.test(old.slice(old.search(byLabel)).replace(/\[.*/, '')));
      const logs = isNumbered && !isLink ? logsMeantAt(path) : [folderOfLog(from)];
      const hasLabel = isNumbered && logs.includes(folderOfLog(from));
      const isOfTwin = twins.some((twin) => old.includes(stemOf(twin)));
      // Below its title, a document's own number may well mean its twin, or another project's.
      const isInDoubt = logs.length > 1 || (path === from && !isLink && line > titleLine);
      const meant = isInDoubt ? undefined : whichAt(path, line, isLink, hasLabel && !isOfTwin);
      // The text of a link may be the title with its number, as in `[2. Use Redis](0002-use-redis.md)`.
      if (isLink)
        now = now.replace(
          new RegExp(String.raw`\[0*${numberOfDocument(from)}(?=[.:\]][^(]*\([^)]*${number})`),
          (start) => renumbered(start),
        );
      if (hasLabel && meant === from && !isOfTwin)
        now = now.replace(byLabel, (token) => renumbered(token));
      if (hasLabel && meant === undefined) result.unsure.push({ path, line });
      if (now === old) continue;
      draft.replace(line, 1, now);
      if (path !== from) result.rewritten.push({ path, line });
    }
    if (path === from)
      draft.setTitle((old) =>
        withoutLabel(old) === old ? old : labelledLike(old, number, withoutLabel(old)),
      );
    if (draft.text !== before) edits.putText(path, draft.text);
  }
  for (const path of files) edits.move(path, moved(path));
  return result;
}

export const renumberAdr = operation({
  summary: 'Give the later of two ADRs with one number the next free one',
  about: 'Links and comments that meant it follow, as far as history tells. The others are listed.',
  inputs: {
    ref: optionalArgument(
      text('ref', "This ADR's path or id, whether or not its number is taken here"),
    ),
    dryRun: DRY_RUN,
  },
  examples: ['recon adr renumber', 'recon adr renumber docs/adr/0007-use-redis.md'],
  async run(workspace, input) {
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const view = await snapshot.view();
      const all = new Map(
        ownDocuments(snapshot).flatMap(({ path, label }) => (label ? [[path, label]] : [])),
      );
      const groups = groupBy(
        [...all.keys()].sort().filter((path) => numberOfDocument(path) > 0),
        numberKey,
      );
      const key = labelKey(input.ref ?? '');
      // A label that two documents have means the later one.
      const clashes = [...groups.values()].filter(
        (same) =>
          same.length > 1 &&
          (input.ref === undefined || (key && meansLabel(key, all.get(same[0] ?? '')))),
      );
      const due =
        input.ref === undefined || clashes.length > 0
          ? clashes.flatMap((same) =>
              same
                .toSorted(
                  (a, b) =>
                    landedAt(view, a) - landedAt(view, b) || addedAt(view, a) - addedAt(view, b),
                )
                .slice(1),
            )
          : [adrNamed(snapshot, new TypedRefs(snapshot, workspace.repository), input.ref).document];
      const given = new Map<string, number>();
      const renumbered = await mapInTurn(due, async (path) => {
        if (numberOfDocument(path) === 0) throw badInput(`${path} has no number in its name.`);
        const log = logOfDocument(view, path);
        const number =
          1 +
          (given.get(log.path) ??
            Math.max(nextNumber(view, log) - 1, highestElsewhere(view, log.path)));
        given.set(log.path, number);
        return renumber(
          view,
          snapshot,
          edits,
          path,
          groups.get(numberKey(path))?.filter((other) => other !== path) ?? [],
          number,
        );
      });
      return { renumbered };
    });
    return {
      ...plan.value,
      ...(await applyEdits(workspace, plan, 'renumbering')),
    };
  },
});
