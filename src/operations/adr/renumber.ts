import { meantAt } from '../../analysis/records/numbering.ts';
import { readTexts } from '../../analysis/tree/texts.ts';
import type { TreeView } from '../../analysis/tree/tree-view.ts';
import { wordPattern } from '../../code/occurrences.ts';
import type { Db } from '../../db/sqlite.ts';
import { fields, git } from '../../git/run.ts';
import { isBlob } from '../../git/tree.ts';
import { groupBy, unique } from '../../platform/collections.ts';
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
import { folderOfLog, isDocument, isProse } from '../../records/documents/logs.ts';
import { isReconPath } from '../../records/record-paths.ts';
import type { Edits } from '../../workspace/edits.ts';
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

function renumber(
  view: TreeView,
  db: Db,
  edits: Edits,
  from: string,
  twins: string[],
  number: number,
): Renumbered {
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
  const cited = new Set(
    db.all<Place>('SELECT path, line FROM citations').map(({ path, line }) => `${path}:${line}`),
  );
  // A YAML file keeps its id, and so do the refs to it.
  const keepsId =
    db.value('SELECT 1 FROM records WHERE document = ? AND path <> document', from) !== undefined;
  const paths = view
    .filesBelow('.')
    .filter(
      (path) =>
        isBlob(view.tree.files.get(path) ?? ':') &&
        !isBinaryName(path) &&
        (isReconPath(path) || !view.exclusionOf(path)),
    );
  for (const [path, text] of [...readTexts(view, paths, [])]) {
    if (path !== from && !text.includes(stem) && text.search(byLabel) < 0) continue;
    const draft = new Draft(path, edits.textOf(path) ?? '', view.config.statusWords);
    const before = draft.text;
    for (let line = 1; line <= draft.length; line++) {
      const old = draft.line(line);
      const isLink =
        old.search(byName) >= 0 && !(keepsId && isReconPath(path) && !/^document:/.test(old));
      const hasLabel =
        old.search(byLabel) >= 0 &&
        (isProse(path) || cited.has(`${path}:${line}`)) &&
        !twins.includes(path);
      const isOfTwin = twins.some((twin) => old.includes(stemOf(twin)));
      const meant =
        isLink || path === from || twins.length === 0
          ? from
          : hasLabel && !isOfTwin && meantAt(view, path, line, [from, ...twins]);
      let now = isLink ? old.replace(byName, renumbered(stem)) : old;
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
    const plan = await planEdits(workspace, async (edits, db, snapshot) => {
      const view = await snapshot.view();
      const all = db.map<string, string>(
        'SELECT document, label FROM records WHERE label IS NOT NULL AND origin IS NULL ORDER BY document',
      );
      const groups = groupBy(
        [...all.keys()].filter((path) => numberOfDocument(path) > 0),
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
              same.toSorted((a, b) => addedAt(view, a) - addedAt(view, b)).slice(1),
            )
          : [adrNamed(db, new TypedRefs(db, workspace.repository), input.ref).document];
      const given = new Map<string, number>();
      const renumbered = due.map((path) => {
        if (numberOfDocument(path) === 0) throw badInput(`${path} has no number in its name.`);
        const log = logOfDocument(view, path);
        const number =
          1 +
          (given.get(log.path) ??
            Math.max(nextNumber(view, log) - 1, highestElsewhere(view, log.path)));
        given.set(log.path, number);
        return renumber(
          view,
          db,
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
      ...(await applyEdits(workspace, plan, { reason: 'renumbering', dryRun: input.dryRun })),
    };
  },
});
