import { isTestFile, languageOf, placeOfFile } from '../../../code/languages.ts';
import { spell } from '../../../code/model/detail.ts';
import type { LinkedLanguage } from '../../../code/model/language.ts';
import { isLinked } from '../../../code/model/language.ts';
import { familyOf } from '../../../code/unread-languages.ts';
import { remember } from '../../../platform/collections.ts';
import { callsOf } from '../../calls/link-file.ts';
import type { Source, Sym } from '../../calls/model/program.ts';
import { deriveDetails, evaluatorOf, programOf } from '../../calls/open.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { TreeView } from '../../tree/tree-view.ts';

/** A call as a rule sees it. */
export interface Step {
  line: number;
  /** The full refs of the calling symbol and of the one that is called, where there is one. */
  from?: string;
  to?: string;
  /** What is called, with dots between the parts: as it is written, and by its module if it is from outside. */
  names: string[];
  /** Set if it may lead into the repository: its last name, with a dot before that of a member. */
  open?: string;
}

export const dotted = (name: string) =>
  name
    .replace(/^node:/, '')
    .replace(/\(\)|!$/g, '')
    .replace(/::|->|[/:\\]/g, '.')
    .replace(/^\.+/, '');

const refOf = ({ file, name }: Sym) => `symbol:${file.place}:${name}`;

type StepsIn = (path: string) => Step[];

/** The rules of one tree share what is linked, by the families that they are about. */
const graphs = new WeakMap<TreeView, Map<string, Promise<StepsIn>>>();

/** Gives the calls of any file in the families of some paths, linking each file when it is first asked for. */
export async function callGraph({ view, code }: Surroundings, paths: string[]): Promise<StepsIn> {
  const families = new Set(paths.map(familyOf));
  await code.prepare(paths);
  await deriveDetails(
    view,
    paths.filter((path) => isLinkedIn(view, path)),
  );
  const known = remember(graphs, view, () => new Map<string, Promise<StepsIn>>());
  return remember(known, [...families].sort().join(), () => graphOf(view, families));
}

export const isLinkedIn = (view: TreeView, path: string) =>
  view.isReadable(path) && isLinked(languageOf(path));

async function graphOf(view: TreeView, families: Set<string | undefined>): Promise<StepsIn> {
  const all = view
    .filesBelow('.')
    .filter((path) => families.has(familyOf(path)) && isLinkedIn(view, path));
  const packages = await view.facts.all(
    'outline',
    view.tree,
    all.filter((path) => languageOf(path)?.folderScope || languageOf(path)?.linking?.library),
  );
  const sources = all.map(
    (path, id): Source => ({
      id,
      path,
      language: languageOf(path) as LinkedLanguage,
      place: placeOfFile(path),
      package: packages.get(path)?.package ?? '',
      isTest: isTestFile(path),
    }),
  );
  const program = await programOf(view, sources);
  await program.prepare(sources);
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const known = new Map<string, Step[]>();
  return (path) =>
    remember(known, path, () => {
      const source = byPath.get(path);
      const file = source && program.fileOf(source);
      if (!file) return [];
      return callsOf(evaluatorOf(program, file), file).flatMap(
        ({ caller, callee, written, line, openName, outside }): Step[] => {
          if (written === undefined) return [];
          const names = callee
            ? []
            : [spell(file.detail, written), outside ?? []].flat().map(dotted);
          const isAbstract =
            callee?.file.module.symbols.get(callee.shape.receiver)?.[0]?.shape.kind === 'interface';
          return [
            {
              line,
              from: caller && refOf(caller),
              to: callee && refOf(callee),
              names,
              open: isAbstract ? `.${callee.shape.name}` : openName,
            },
          ];
        },
      );
    });
}
