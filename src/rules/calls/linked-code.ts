import type { Evaluator } from '../../calls/model/evaluator.ts';
import type { File } from '../../calls/model/program.ts';
import { evaluatorOf, programOf } from '../../calls/open.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { remember } from '../../platform/collections.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';

export interface LinkedFile {
  file: File;
  evaluator: Evaluator;
}

/** The rules of one tree share what is linked, by its family of languages. */
const programs = new WeakMap<
  TreeView,
  Map<string | undefined, Promise<(path: string) => LinkedFile | undefined>>
>();

async function open(view: TreeView, family: string | undefined) {
  const paths = view
    .filesBelow('.')
    .filter((path) => familyOf(path) === family && view.isReadable(path));
  const program = await programOf(
    view,
    paths.map((path, id) => ({ id, path })),
  );
  await program.prepare(program.sources);
  const sources = new Map(program.sources.map((source) => [source.path, source]));
  const known = new Map<string, LinkedFile | undefined>();
  return (path: string) =>
    remember(known, path, () => {
      const source = sources.get(path);
      const file = source && program.fileOf(source);
      return file && { file, evaluator: evaluatorOf(program, file) };
    });
}

/** A file with what its names mean. Other files are loaded as far as that takes. */
export async function linkedFile(view: TreeView, path: string): Promise<LinkedFile | undefined> {
  const own = remember(programs, view, () => new Map());
  return (await remember(own, familyOf(path), () => open(view, familyOf(path))))(path);
}
