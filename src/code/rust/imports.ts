import { parse } from 'smol-toml';
import { asRecord } from '../../platform/json.ts';
import { baseName, cleanPath, enclosingFolders, folderOf, isWithin } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { impliedBy } from '../model/outline.ts';
import { resolverOf } from '../shared-reader/by-path.ts';

interface Crate {
  folder: string;
  name: string;
  /** The files that its library and its programs start from, where the manifest names them. */
  roots: string[];
  library: string;
  /** The name in the code → the package. */
  renamed: Map<string, string>;
}

const underscored = (name: unknown) => String(name ?? '').replaceAll('-', '_');

function crateOf(path: string, text: string): Crate {
  let manifest: Record<string, unknown> = {};
  try {
    manifest = parse(text);
  } catch {
    // Cargo's defaults still say where the crate starts.
  }
  const folder = folderOf(path);
  const inCrate = (file: unknown) => cleanPath(`${folder}/${file}`) ?? '';
  const lib = asRecord(manifest.lib);
  const library = inCrate(lib?.path ?? 'src/lib.rs');
  const targets = ['bin', 'test', 'bench', 'example'].flatMap((kind) => manifest[kind] ?? []);
  const dependencies = [
    manifest.dependencies,
    manifest['dev-dependencies'],
    asRecord(manifest.workspace)?.dependencies,
  ].flatMap((table) => Object.entries(asRecord(table) ?? {}));
  return {
    folder,
    name: underscored(lib?.name ?? asRecord(manifest.package)?.name),
    library,
    roots: [
      library,
      inCrate('src/main.rs'),
      ...targets.map((target) => inCrate(asRecord(target)?.path)),
    ],
    renamed: new Map(
      dependencies.flatMap(([name, about]) => {
        const original = asRecord(about)?.package;
        return original ? [[underscored(name), underscored(original)]] : [];
      }),
    ),
  };
}

/** Follows paths through the files of modules, as Cargo lays them out. */
export function rustResolver({ files, manifests, heads }: Project): ImportResolver {
  const crates = [...manifests]
    .map(([path, text]) => crateOf(path, text))
    .sort((a, b) => b.folder.length - a.folder.length);
  const cratesAround = (path: string) => crates.filter(({ folder }) => isWithin(path, folder));

  const rootOf = (path: string): string => {
    const [crate] = cratesAround(path);
    if (crate?.roots.includes(path) || /(^|\/)(main|lib|build)\.rs$/.test(path)) return path;
    for (const folder of enclosingFolders(path)) {
      const usual = ['lib.rs', 'main.rs'].map((name) => cleanPath(`${folder}/${name}`) ?? '');
      const root = [...(crate?.roots ?? []), ...usual].find(
        (file) => folderOf(file) === folder && files.has(file),
      );
      if (root) return root;
      if (/(^|\/)(bin|tests|examples|benches)$/.test(folder)) break;
    }
    return path;
  };
  const homeOf = (file: string) =>
    baseName(file) === 'mod.rs' || rootOf(file) === file ? folderOf(file) : file.slice(0, -3);
  const moduleAt = (stem: string) =>
    [`${stem}.rs`, `${stem}/mod.rs`]
      .map((file) => cleanPath(file) ?? '')
      .find((file) => files.has(file));
  const parentOf = (file: string) => {
    const folder = folderOf(homeOf(file));
    return folder === folderOf(rootOf(file)) ? rootOf(file) : (moduleAt(folder) ?? rootOf(file));
  };
  /** The file of the last module on a path. */
  const descend = (file: string, [part, ...rest]: string[]): string => {
    if (part === undefined) return file;
    const next =
      { self: file, super: part === 'super' ? parentOf(file) : undefined }[part] ??
      moduleAt(`${homeOf(file)}/${part}`);
    return typeof next === 'string' ? descend(next, rest) : file;
  };

  const destinationOf = (from: string, specifier: string, followsAliases = true): Destination => {
    const name = specifier.replace(/^::|::\*$/g, '');
    const parts = name.split('::');
    const [head = '', ...rest] = parts;
    const inside = (place: string) => (place === from ? { name: '' } : { name, place });
    // A module whose file an attribute names.
    if (head.startsWith('./')) {
      const file = cleanPath(`${folderOf(from)}/${head}`);
      return file ? inside(descend(file, rest)) : { name };
    }
    if (head === 'crate' || head === '$crate') return inside(descend(rootOf(from), rest));
    if (head === 'self' || head === 'super' || descend(from, [head]) !== from)
      return inside(descend(from, parts));
    const alias =
      followsAliases && heads.get(from)?.imports.find(({ names }) => names.includes(head));
    if (alias && alias.specifier !== specifier)
      return destinationOf(from, [alias.specifier, ...rest].join('::'), false);
    const original =
      cratesAround(from).flatMap(({ renamed }) => renamed.get(head) ?? [])[0] ?? head;
    const library = crates.find(
      (crate) => crate.name === original && files.has(crate.library),
    )?.library;
    if (library) return inside(descend(library, rest));
    // Before the 2018 edition, a path started at the root of the crate.
    const fromRoot = descend(rootOf(from), parts);
    return fromRoot === rootOf(from)
      ? { name: [original, ...rest].join('::') }
      : { name, perhaps: [fromRoot] };
  };

  return {
    ...resolverOf(destinationOf),
    implied: (from) => impliedBy(heads.get(from)),
    locate(from, name) {
      const { place } = destinationOf(from, name, false);
      if (!place || !name.includes('::')) return place && folderOf(place);
      return baseName(place) === 'mod.rs' ? folderOf(place) : place;
    },
  };
}
