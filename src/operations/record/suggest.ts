import { isTestFile } from '../../code/languages.ts';
import type { Db } from '../../db/sqlite.ts';
import { walkHistory } from '../../git/history.ts';
import { fetching } from '../../git/repository.ts';
import { compareText, groupBy, unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { baseName, enclosingFolders, folderOf, isBinaryName } from '../../platform/paths.ts';
import { stemsOf } from '../../platform/words.ts';
import { isProse } from '../../records/documents/logs.ts';
import { DECISION, PATTERN } from '../../records/kinds.ts';
import { namesInText } from '../../records/names-in-text.ts';
import { splitRef } from '../../records/refs.ts';
import { isLeftOut } from '../../tables/lazy/derived-edges.ts';
import { edgesWhere } from '../../tables/queries/edges.ts';
import { codeFinder } from '../../tables/queries/named-code.ts';
import { explained, type Summary, summaryOf } from '../../tables/queries/summary.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { applyEdits, planEdits, type Written } from '../../workspace/write.ts';
import { limit, type Omitted, optionalArgument, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { listRecords } from '../typed/listing.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { addManualEdge } from './edge-edits.ts';

export interface Suggestion {
  to: string;
  reasons: string[];
}

export interface Suggested extends Partial<Written> {
  results: (Summary & { suggestions: Suggestion[] })[];
  omitted: Omitted<'results'>;
  /** The links that were kept. */
  linked: string[];
}

const MOST = 5;
/** A larger commit is a merge of many things, and says nothing about one document. */
const MOST_FILES = 25;

type Clue = { to: string; weight: number; reason: string };

/** The code that changed in the commits which wrote each file. */
async function changedWith(
  { repository, seen }: Workspace,
  paths: string[],
  isCode: (path: string) => boolean,
): Promise<Map<string, Clue[]>> {
  const clues = new Map<string, Clue[]>(paths.map((path) => [path, []]));
  if (!seen?.head || paths.length === 0) return clues;
  for await (const { id, changes } of walkHistory(
    fetching(repository),
    ['--no-merges', '--full-diff', '-500', seen.head],
    paths,
  )) {
    const own = changes.filter(({ path }) => clues.has(path));
    const code = changes.map(({ path }) => path).filter(isCode);
    if (own.length > 2 || changes.length > MOST_FILES) continue;
    const folders = [...groupBy(code, folderOf)];
    const refs = folders.flatMap(([folder, files]) =>
      files.length > 2 && folder !== '.'
        ? `package:${folder}`
        : files.map((file) => `file:${file}`),
    );
    for (const { path, before } of own) {
      const reason = `changed in ${id.slice(0, 8)}, which ${before ? 'edited' : 'added'} this record`;
      clues
        .get(path)
        ?.push(
          ...refs.map((to) => ({ to, reason, weight: (before ? 1 : 3) / Math.sqrt(refs.length) })),
        );
    }
  }
  return clues;
}

/** Files and folders whose whole name is in the title, unless many share it. */
function namedInTitle(title: string, byName: Map<string, string[]>): Clue[] {
  const words = stemsOf(title);
  return words.flatMap((_, at) =>
    [1, 2, 3].flatMap((length) => {
      const name = words.slice(at, at + length).join('');
      const refs = at + length <= words.length && name.length > 3 ? (byName.get(name) ?? []) : [];
      return refs.length > 3
        ? []
        : refs.map((to) => ({
            to,
            weight: length / refs.length,
            reason: 'its name is in the title',
          }));
    }),
  );
}

async function suggestionsFor(
  workspace: Workspace,
  db: Db,
  records: Summary[],
): Promise<Suggested['results']> {
  const view = await workspace.view();
  const isCode = (path: string) =>
    view.tree.files.has(path) &&
    !view.exclusionOf(path) &&
    !view.isGenerated(path) &&
    !isProse(path) &&
    !isBinaryName(path) &&
    !isTestFile(path) &&
    !isIgnored(path);
  const isIgnored = compileGlobs(view.config.reviewIgnore);
  const files = view.filesBelow('.').filter(isCode);
  const places = [
    ...files.map((path) => `file:${path}`),
    ...unique(files.flatMap((path) => enclosingFolders(path).slice(0, -1))).map(
      (path) => `package:${path}`,
    ),
  ];
  const byName = groupBy(places, (ref) =>
    stemsOf(baseName(splitRef(ref).target).replace(/(?<=.)\..*/, '')).join(''),
  );
  const together = await changedWith(
    workspace,
    records.map(({ document, path }) => document ?? path),
    isCode,
  );
  const find = codeFinder(db);
  return records.map((record) => {
    const { ref, title, document, path } = record;
    const names = document
      ? db.column<string>('SELECT name FROM document_names WHERE owner = ?', ref)
      : namesInText(`${title}\n${explained(db, ref).reasoning}`);
    const named = names.flatMap((name) => {
      const to = find(name);
      return to && !isProse(to) ? { to, weight: 3, reason: `the text names ${name}` } : [];
    });
    const held = new Set(
      edgesWhere(db, `r.ref = ? AND relation = 'affects'`, ref).map(({ to }) => to.ref),
    );
    const clues = [
      ...named,
      ...(together.get(document ?? path) ?? []),
      ...namedInTitle(title, byName),
    ].filter(({ to }) => !held.has(to) && !isLeftOut(db, ref, to));
    const ranked = [...groupBy(clues, ({ to }) => to)]
      .map(([to, own]) => ({
        to,
        reasons: unique(own.map(({ reason }) => reason)),
        weight: own.reduce((sum, { weight }) => sum + weight, 0),
      }))
      .sort((a, b) => b.weight - a.weight || compareText(a.to, b.to));
    return {
      ...record,
      suggestions: ranked.slice(0, MOST).map(({ to, reasons }) => ({ to, reasons })),
    };
  });
}

export const suggest = operation({
  summary: 'Propose links for the records that have none',
  about: 'Each comes with its reason. Nothing is linked until you name it.',
  inputs: {
    ref: optionalArgument(text('ref', 'Only this record, linked or not')),
    write: texts('target', "Keep this one of that record's proposals, by its ref or its number"),
    limit: limit('Records to look at', 50),
  },
  examples: ['recon suggest', 'recon suggest ADR-7 --write internal/store --write 3'],
  async run(workspace, input): Promise<Suggested> {
    if (input.write.length > 0 && input.ref === undefined)
      throw badInput(`${named('write')} needs the record whose proposals it keeps.`);
    const found = await workspace.read(async (db) => {
      const refs =
        input.ref === undefined
          ? listRecords(db, [DECISION, PATTERN], { unlinked: true, status: 'active' })
          : [new TypedRefs(db, workspace.repository).record(input.ref, ['decision', 'pattern'])];
      const records = refs
        .map((ref) => summaryOf(db, ref))
        .filter(({ governs }) => governs || input.ref !== undefined);
      const results = await suggestionsFor(workspace, db, records.slice(0, input.limit));
      return { results, omitted: { results: records.length - results.length } };
    });
    const [record] = found.results;
    if (!record || input.write.length === 0) return { ...found, linked: [] };
    const linked = input.write.map((typed) => {
      const chosen = record.suggestions.find(({ to }, at) =>
        [`${at + 1}`, to, splitRef(to).target].includes(typed.replace(/^\.\/|\/$/g, '')),
      );
      if (chosen) return chosen.to;
      throw badInput(
        `"${typed}" is not among the proposals. \`recon edges --create --from ${record.ref} --relation affects --to <ref>\` links any code.`,
      );
    });
    const plan = await planEdits(workspace, (edits, db) => {
      const data = edits.open(summaryOf(db, record.ref).path);
      for (const to of linked) addManualEdge(db, record.ref, data, { relation: 'affects', to });
    });
    return { ...found, linked, ...(await applyEdits(workspace, plan, { reason: 'linking' })) };
  },
});
