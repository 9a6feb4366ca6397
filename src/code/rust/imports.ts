import { asRecord } from '../../platform/json.ts';
import { baseName, cleanPath, enclosingFolders, folderOf, isWithin } from '../../platform/paths.ts';
import type { Destination, ImportResolver, Project } from '../model/language.ts';
import { impliedBy } from '../model/outline.ts';
import { parseToml } from '../model/toml.ts';
import { resolverOf } from '../shared-reader/by-path.ts';

interface Crate {
  folder: string;
  name: string;
  /** The files that its library and its programs start from, where the manifest names them. */
  roots: string[];
  library: string;
  /** The name in the code → the package. */
  renamed: Map<string, string>;
  /** Its package's name, and the names of the dependencies that come from a registry or from git. */
  packageName: string;
  outside: Set<string>;
  /** It puts local crates in the place of some from a registry. */
  isPatched: boolean;
  isBroken: boolean;
}

const underscored = (name: unknown) => String(name ?? '').replaceAll('-', '_');

function crateOf(path: string, text: string): Crate {
  const parsed = parseToml(text);
  const manifest = parsed ?? {};
  const folder = folderOf(path);
  const inCrate = (file: unknown) => cleanPath(`${folder}/${file}`) ?? '';
  const lib = asRecord(manifest.lib);
  const library = inCrate(lib?.path ?? 'src/lib.rs');
  const targets = ['bin', 'test', 'bench', 'example'].flatMap((kind) => manifest[kind] ?? []);
  const dependencies = [
    manifest,
    manifest.workspace,
    ...Object.values(asRecord(manifest.target) ?? {}),
  ]
    .flatMap((part) =>
      ['dependencies', 'dev-dependencies', 'build-dependencies'].map(
        (key) => asRecord(part)?.[key],
      ),
    )
    .flatMap((table) => Object.entries(asRecord(table) ?? {}));
  const isOutside = (about: unknown) => !asRecord(about)?.path && !asRecord(about)?.workspace;
  return {
    folder,
    name: underscored(lib?.name ?? asRecord(manifest.package)?.name),
    packageName: underscored(asRecord(manifest.package)?.name),
    outside: new Set(
      dependencies.flatMap(([name, about]) => (isOutside(about) ? underscored(name) : [])),
    ),
    isPatched: manifest.patch !== undefined,
    isBroken: parsed === undefined,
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
export function rustResolver({ files, manifests, headOf }: Project): ImportResolver {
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
    const alias = followsAliases && headOf(from)?.imports.find(({ names }) => names.includes(head));
    if (alias && alias.specifier !== specifier)
      return destinationOf(from, [alias.specifier, ...rest].join('::'), false);
    const original =
      cratesAround(from).flatMap(({ renamed }) => renamed.get(head) ?? [])[0] ?? head;
    const around = cratesAround(from);
    const isOutside =
      around.some(({ outside }) => outside.has(head)) && !crates.some(({ isPatched }) => isPatched);
    const local = crates.find(
      (crate) => [crate.name, crate.packageName].includes(original) && files.has(crate.library),
    );
    if (local && !isOutside) return inside(descend(local.library, rest));
    if (around.some(({ isBroken }) => isBroken) && !/^(std|core|alloc|[A-Z]\w*)$/.test(head))
      return { name, perhaps: ['.'] };
    // Before the 2018 edition, a path started at the root of the crate.
    const fromRoot = descend(rootOf(from), parts);
    return fromRoot === rootOf(from)
      ? { name: [original, ...rest].join('::') }
      : { name, perhaps: [fromRoot] };
  };

  return {
    ...resolverOf(destinationOf),
    declares: (from, name) =>
      cratesAround(from).some(({ outside }) => outside.has(underscored(name))),
    implied: (from) => impliedBy(headOf(from)),
    locate(from, name) {
      const { place } = destinationOf(from, name, false);
      if (!place || !name.includes('::')) return place && folderOf(place);
      return baseName(place) === 'mod.rs' ? folderOf(place) : place;
    },
  };
}
