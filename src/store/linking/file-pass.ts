import type { Trace } from '../../calls/model/evaluator.ts';
import type { File, Program, Source } from '../../calls/model/program.ts';
import { languageOf } from '../../code/languages.ts';
import { compareText } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';
import { expectMuchWork } from '../../platform/processes.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readMetadata, writeMetadata } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';

/** Beyond this many loaded sites, the program is let go of and loaded afresh as needed. */
const MOST_WEIGHT = 350_000;
const MANY_FILES = 100;

/** Keeps each file's result, and what that was derived from. */
type PassTable = 'link_state' | 'flow_state';

/** Work that is done file by file, and whose result for one file depends on others. */
export interface FilePass {
  table: PassTable;
  label: string;
  /** It looks into no function body of another file. */
  alone?: true;
  discard?(fileId: number): void;
  run(file: File): { trace: Trace; result: unknown };
}

/** The part of a trace that an edit inside a body cannot touch. */
type Surfaces = [files: number[], places: string[], names: string[]];

/** Hashes of what other files can see of one. */
interface Outside {
  names: string;
  surface: string;
}

interface PassRow extends Outside {
  file_id: number;
  place: string;
  entry: string;
  /** JSON: the files of which any edit reaches it. */
  exposed: string;
  setting: string;
}

/** What a change did: which files differ at all, which outside their bodies, and which lists of names. */
interface Change {
  /** Whether imports may lead elsewhere than at the latest pass. */
  reshaped: boolean;
  files: Set<number>;
  surfaces: Set<number>;
  places: Set<string>;
  /** What the files of those places declare now. */
  names: Set<string>;
}

/** Runs a pass on the files that changed and those that depended on them. Returns whether more than function bodies changed. */
export async function runPass(
  db: Db,
  view: TreeView,
  program: Program,
  pass: FilePass,
): Promise<boolean> {
  const rows = db.all<PassRow>(
    `SELECT file_id, place, entry, names, surface, exposed, setting FROM ${pass.table}`,
  );
  const states = new Map(rows.map((row) => [row.file_id, row]));
  const entryOf = ({ path }: Source) => view.tree.files.get(path) ?? '';
  const present = new Set(program.sources.map(({ id }) => id));
  const layout = readMetadata(db, 'layout') ?? '';
  const change: Change = {
    reshaped: readMetadata(db, `${pass.table} layout`) !== layout,
    files: new Set(),
    surfaces: new Set(),
    places: new Set(),
    names: new Set(),
  };
  const note = (id: number, place: string, now: Outside | undefined) => {
    change.files.add(id);
    if (now?.surface !== states.get(id)?.surface) change.surfaces.add(id);
    if (now?.names !== states.get(id)?.names) change.places.add(place);
  };
  const discard = (id: number) => {
    if (!states.has(id)) return;
    pass.discard?.(id);
    db.run(`DELETE FROM ${pass.table} WHERE file_id = ?`, id);
  };
  const runOnFile = (source: Source, file: File) => {
    const outside = outsideOf(file, entryOf(source), pass);
    if (states.get(source.id)?.entry !== entryOf(source)) note(source.id, source.place, outside);
    if (states.get(source.id)?.names !== outside.names && states.size > 0) {
      for (const { shape } of file.symbols) change.names.add(shape.name);
    }
    discard(source.id);
    const { trace, result } = pass.run(file);
    db.run(
      `INSERT INTO ${pass.table} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      source.id,
      source.place,
      entryOf(source),
      outside.names,
      outside.surface,
      ...columnsOf(trace, program),
      JSON.stringify(result),
    );
  };
  const runOn = async (sources: Source[]) => {
    // What this thread reads by itself comes first, which gives the others a start on the rest.
    const turnOf = ({ language }: Source) => Number(!language.streamed);
    sources.sort((a, b) => turnOf(a) - turnOf(b) || compareText(a.place, b.place) || a.id - b.id);
    if (sources.length > 0 && program.sources.length > MANY_FILES) expectMuchWork();
    await program.reader.readAhead(sources);
    await program.prepare(sources, pass.alone);
    for (const [index, source] of sources.entries()) {
      const startsPlace = source.place !== sources[index - 1]?.place;
      if (startsPlace && program.weight > MOST_WEIGHT) program.forget();
      program.withBodies(source, (file) => runOnFile(source, file));
      await view.facts.budget.pause();
      view.facts.budget.onProgress(pass.label, index + 1, sources.length);
    }
  };

  for (const { file_id, place } of rows.filter((row) => !present.has(row.file_id))) {
    note(file_id, place, undefined);
    discard(file_id);
  }
  await runOn(program.sources.filter((source) => states.get(source.id)?.entry !== entryOf(source)));
  const others = rows.filter(({ file_id }) => !change.files.has(file_id));
  const ids = reachedAmong(db, pass.table, program, change, others);
  const reached = program.sources.filter(({ id }) => ids.has(id));
  await runOn(reached);
  writeMetadata(db, `${pass.table} layout`, layout);
  return change.surfaces.size + reached.length > 0;
}

function outsideOf(
  { package: name, symbols, detail, language }: File,
  entry: string,
  { alone }: FilePass,
): Outside {
  const names = symbols.map((symbol) => `${symbol.shape.kind} ${symbol.name}`);
  return {
    names: shortHash(`${name} ${names}`, 16),
    // Without stated types, flows look into another file's bodies to see what it does with a router.
    surface: ((alone || language.linking.staticTypes) && detail.surface) || entry,
  };
}

function columnsOf(
  { files, places, imports, positional, lines, names }: Trace,
  program: Program,
): string[] {
  return [
    JSON.stringify([...lines, ...(positional ? files : [])]),
    names.size > 0 ? program.setting() : '',
    JSON.stringify([...imports]),
    JSON.stringify([[...files], [...places], [...names]] satisfies Surfaces),
  ];
}

/** The files whose results rest on something that changed. Of their traces, it reads only the parts that could tell. */
function reachedAmong(
  db: Db,
  table: PassTable,
  program: Program,
  change: Change,
  rows: PassRow[],
): Set<number> {
  const column = (name: string, isNeeded: boolean) =>
    isNeeded && rows.length > 0
      ? db.map<number, string>(`SELECT file_id, ${name} FROM ${table} WHERE ${name} <> '[]'`)
      : undefined;
  const imports = column('imports', change.reshaped);
  const surfaces = column('surfaces', change.surfaces.size + change.places.size > 0);
  const leadsElsewhere = ([key, target]: [string, string]) => {
    const [path = '', specifier = ''] = key.split('\0');
    const language = languageOf(path);
    return language && (program.resolve({ path, language }, specifier) ?? '') !== target;
  };
  const seesChange = ([files, places, names]: Surfaces) =>
    files.some((id) => change.surfaces.has(id)) ||
    places.some((place) => change.places.has(place)) ||
    names.some((name) => change.names.has(name));
  const isReached = ({ file_id: id, exposed, setting }: PassRow) =>
    (JSON.parse(exposed) as number[]).some((other) => change.files.has(other)) ||
    (setting !== '' && setting !== program.setting()) ||
    (surfaces && seesChange(JSON.parse(surfaces.get(id) ?? ''))) ||
    (imports && (JSON.parse(imports.get(id) ?? '[]') as [string, string][]).some(leadsElsewhere));
  return new Set(rows.filter(isReached).map(({ file_id }) => file_id));
}
