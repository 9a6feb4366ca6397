import { languageOf } from '../../code/languages.ts';
import { groupBy, remember, unique } from '../../platform/collections.ts';
import { asGlob, withExceptions } from '../../platform/glob.ts';
import { baseName, enclosingFolders, folderOf, isWithin } from '../../platform/paths.ts';
import { counted } from '../../platform/wording.ts';
import type { Candidate, Structure } from './structure.ts';
import { asidesIn, childOf, listed, scopeOf } from './structure.ts';

/** The folders in one folder, and how many files of each import each other one. */
interface Level {
  parent: string;
  files: Map<string, string[]>;
  uses(from: string, to: string): number;
}

function levelsOf({ view, files, imports }: Structure): Level[] {
  const below = new Map<string, string[]>();
  for (const path of files)
    for (const folder of enclosingFolders(path)) remember(below, folder, () => []).push(path);
  return [...below].flatMap(([parent, own]) => {
    const groups = groupBy(own, (path) => childOf(parent, view.homeOf(path)) ?? '');
    groups.delete('');
    if (groups.size < 2 || groups.size > 200) return [];
    const counts = new Map<string, number>();
    for (const [from, paths] of groups)
      for (const path of paths)
        for (const to of unique(
          imports.get(path)?.map((target) => childOf(parent, view.homeOf(target))) ?? [],
        ))
          if (to && to !== from)
            counts.set(`${from}\0${to}`, (counts.get(`${from}\0${to}`) ?? 0) + 1);
    return {
      parent,
      files: groups,
      uses: (from: string, to: string) => counts.get(`${from}\0${to}`) ?? 0,
    };
  });
}

const sum = (numbers: number[]) => numbers.reduce((all, one) => all + one, 0);

/** How many pairs of folders there are in which the first imports the second. */
const linksAmong = (folders: string[], uses: Level['uses']) =>
  sum(folders.flatMap((from) => folders.map((to) => Math.min(uses(from, to), 1))));

export function rulesOfFolders(structure: Structure): Candidate[] {
  return levelsOf(structure).flatMap((level) => [
    ...layersOf(structure, level),
    ...foundationsOf(structure, level),
    ...siblingsOf(structure, level),
    ...circlesOf(structure, level),
    ...componentsOf(structure, level),
  ]);
}

const MOST_LAYERS = 7;
const BEAM = 40;

/** The chain of folders, each of which leans on the next, with the most imports down and next to none up. */
function layersOf(structure: Structure, { parent, files, uses }: Level): Candidate[] {
  const folders = [...files.keys()];
  const weightOf = (layers: string[], isUp: boolean) =>
    sum(
      layers.flatMap((upper, at) =>
        layers.slice(at + 1).map((lower) => (isUp ? uses(lower, upper) : uses(upper, lower))),
      ),
    );
  let chains = folders.map((folder) => ({ layers: [folder], down: 0, up: 0 }));
  let best: (typeof chains)[number] | undefined;
  const worth = ({ down, up, layers }: (typeof chains)[number]) =>
    (down - 15 * up) * Math.sqrt(layers.length);
  for (let length = 2; length <= MOST_LAYERS; length++) {
    chains = chains
      .flatMap(({ layers }) =>
        folders
          .filter((next) => !layers.includes(next) && uses(layers.at(-1) ?? '', next) >= 2)
          .map((next) => [...layers, next]),
      )
      .map((layers) => ({ layers, down: weightOf(layers, false), up: weightOf(layers, true) }))
      .filter(({ down, up }) => up <= 3 && up * 20 <= down)
      .sort((a, b) => worth(b) - worth(a))
      .slice(0, BEAM);
    if (chains[0] && (!best || worth(chains[0]) > worth(best))) [best] = chains;
  }
  if (!best || best.down < (best.layers.length > 2 ? 10 : 15)) return [];
  const { layers, down } = best;
  return [
    {
      kind: 'layers',
      title: `Imports ${parent === '.' ? '' : `in ${parent} `}point down: ${layers.map(baseName).join(' > ')}`,
      evidence: `Files import from a lower one of these folders ${down} times.`,
      check: { type: 'layers', layers, except: asidesIn(structure, layers) },
      support: worth(best),
    },
  ];
}

/** The other folders that some files import, each as the widest that does not hold `home`. */
function neededBy({ view, imports }: Structure, paths: string[], home: string): string[] {
  const targets = paths
    .flatMap((path) => imports.get(path) ?? [])
    .filter((path) => !isWithin(view.homeOf(path), home));
  const named = targets.map((path) => {
    const shared = enclosingFolders(`${home}/-`).find((folder) => isWithin(path, folder)) ?? '.';
    let place =
      childOf(shared, view.homeOf(path)) ?? (languageOf(path)?.folderScope ? `${shared}/*` : path);
    // `internal` or `src` as a whole would allow nearly everything.
    while (/(^|\/)(internal|pkg|src|lib|packages|libs|common)$/.test(place)) {
      const inner = childOf(place, path);
      if (!inner) break;
      place = inner;
    }
    return place;
  });
  // Several loose files of one folder stand for all of them.
  const loose = groupBy(
    unique(named).filter((place) => view.tree.files.has(place)),
    folderOf,
  );
  const widen = (place: string) =>
    (loose.get(folderOf(place))?.length ?? 0) > 1 && view.tree.files.has(place)
      ? `${folderOf(place)}/*`
      : place;
  return unique(named.map(widen)).sort();
}

/** A folder that many others stand on, and that needs little itself. */
function foundationsOf(structure: Structure, { files, uses }: Level): Candidate[] {
  return [...files].flatMap(([folder, own]): Candidate | [] => {
    const users = [...files.keys()].filter((other) => uses(other, folder) > 0);
    const importers = sum(users.map((other) => uses(other, folder)));
    const allow = neededBy(structure, own, folder);
    if (own.length < 2 || importers < 8 || allow.length > 6 || allow.length > users.length)
      return [];
    const names = allow.map((place) => {
      if (place.endsWith('/*'))
        return `the files ${place === './*' ? 'at the top' : `directly in ${folderOf(place)}`}`;
      const isDistinct = allow.every(
        (other) => other === place || baseName(other) !== baseName(place),
      );
      return isDistinct && folderOf(place) === folderOf(folder) ? baseName(place) : place;
    });
    return {
      kind: 'foundation',
      title: `${folder} imports ${allow.length > 0 ? `only ${listed(names)}` : 'no other part of the repository'}`,
      evidence: `${counted(importers, 'file')} in ${counted(users.length, 'folder')} beside it depend on its ${own.length} files.`,
      check: {
        type: 'only_imports',
        allow: allow.length > 0 ? allow : undefined,
        scope: scopeOf(folder),
        except: asidesIn(structure, [folder]),
      },
      support: (importers * Math.log2(1 + own.length)) / (1 + allow.length / 2),
    };
  });
}

/** Folders of one kind, such as features or adapters, that use the same things but never each other. */
function siblingsOf(structure: Structure, { parent, files, uses }: Level): Candidate[] {
  const all = [...files.keys()];
  const shared = all.filter(
    (folder) =>
      all.filter((other) => uses(other, folder) > 0).length >= Math.max(2, all.length / 3),
  );
  const siblings = all.filter((folder) => !shared.includes(folder));
  const crossing = sum(siblings.flatMap((from) => siblings.map((to) => uses(from, to))));
  const paths = siblings.flatMap((folder) => files.get(folder) ?? []);
  if (
    parent === '.' ||
    siblings.length < 4 ||
    shared.length > 2 ||
    crossing > Math.min(3, siblings.length / 6)
  )
    return [];
  const needs = siblings.map((folder) =>
    neededBy(structure, files.get(folder) ?? [], folder).filter(
      (place) => !all.includes(place) || shared.includes(place),
    ),
  );
  // Folders that have nothing in common were not kept apart. They are just different.
  if (
    ![...groupBy(needs.flat(), String).values()].some(
      (same) => same.length >= siblings.length * 0.6,
    )
  )
    return [];
  const others = withExceptions(
    `${asGlob(parent)}/*/*/**`,
    [`${asGlob(parent)}/$name`, ...shared.map(asGlob)].map((glob) => `./${glob}`),
  );
  return [
    {
      kind: 'siblings',
      title: `The folders of ${parent} do not import each other${shared.length > 0 ? `, except for ${listed(shared.map(baseName))}` : ''}`,
      evidence: `There are ${siblings.length} of them, with ${paths.length} files, and they stand on the same code.`,
      check: {
        type: 'no_import',
        path: others,
        scope: `${asGlob(parent)}/$name/**`,
        except: asidesIn(structure, [parent]),
      },
      support: siblings.length * Math.log2(paths.length),
    },
  ];
}

/** Go's compiler already refuses a circle. */
function circlesOf(structure: Structure, { parent, files, uses }: Level): Candidate[] {
  const left = new Set(files.keys());
  const links = linksAmong([...left], uses);
  const isFolderScoped = [...files.values()].some(([path = '']) => languageOf(path)?.folderScope);
  if (left.size < 5 || links < left.size || isFolderScoped || parent === '.') return [];
  for (let size = 0; size !== left.size; ) {
    size = left.size;
    for (const folder of left)
      if (![...left].some((other) => uses(folder, other) > 0)) left.delete(folder);
  }
  if (left.size > 0) return [];
  return [
    {
      kind: 'cycles',
      title: `The folders of ${parent} form no circle`,
      evidence: `Its ${files.size} folders depend on each other in ${links} ways, and none leads back.`,
      check: {
        type: 'no_cycles',
        scope: `${asGlob(parent)}/*/*/**`,
        depth: parent.split('/').length + 1,
        except: asidesIn(structure, [parent]),
      },
      support: links,
    },
  ];
}

/** A few folders with the imports that they have today, where those are far fewer than they could be. */
function componentsOf(structure: Structure, { parent, files, uses }: Level): Candidate[] {
  const all = [...files.keys()].sort();
  const links = linksAmong(all, uses);
  if (
    all.length < 4 ||
    all.length > 15 ||
    links < all.length ||
    links * 2 > all.length * (all.length - 1)
  )
    return [];
  const components = all.map((folder) => {
    const needs = neededBy(structure, files.get(folder) ?? [], folder);
    const others = needs.filter((place) => !all.some((one) => isWithin(place, one)));
    const names = all.filter((other) => uses(folder, other) > 0).map(baseName);
    return [baseName(folder), { in: asGlob(folder), uses: [...names, ...others] }];
  });
  return [
    {
      kind: 'components',
      title: `Each folder${parent === '.' ? ' at the top' : ` of ${parent}`} keeps to the ones that it uses today`,
      evidence: `These ${all.length} folders use each other in ${links} of ${all.length * (all.length - 1)} possible ways.`,
      check: {
        type: 'components',
        components: Object.fromEntries(components),
        except: asidesIn(structure, all),
      },
      support: sum([...files.values()].map((own) => own.length)),
    },
  ];
}
