import { isTestFile } from '../../code/languages.ts';
import type { ImportResolver, Language } from '../../code/model/language.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { lazy, remember, unique } from '../../platform/collections.ts';
import { decode } from '../../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../../platform/limits.ts';
import { baseName, isWithin } from '../../platform/paths.ts';
import { declarationsOf } from './heads.ts';
import { languageAt } from './sources.ts';
import { textOf } from './texts.ts';
import type { TreeView } from './tree-view.ts';

const FOLLOWS_NOTHING: ImportResolver = {
  resolve: () => undefined,
  locate: () => undefined,
  follow: (_, { specifier }) => [{ name: specifier, perhaps: ['.'] }],
};

const shared = new WeakMap<TreeView, ReturnType<typeof sharedBy>>();

const sharedBy = ({ tree }: TreeView) => ({
  resolvers: new WeakMap<string[], Map<Language, Promise<ImportResolver>>>(),
  manifests: new Map<Language, Map<string, string>>(),
  links: lazy(() =>
    [...tree.files.keys()].filter((path) => tree.files.get(path)?.startsWith('link:')),
  ),
});

const sharedOf = (view: TreeView) => remember(shared, view, () => sharedBy(view));

/** Tells where a language's imports lead in a tree. With `about`, it need be right only for imports between those files. */
export function resolverOf(
  view: TreeView,
  language: Language,
  about?: string[],
): Promise<ImportResolver> {
  const isPartial = about && language.imports?.heads === 'named';
  const paths = isPartial ? about : view.filesBelow('.');
  const known = remember(sharedOf(view).resolvers, paths, () => new Map());
  return remember(known, language, () =>
    makeResolver(view, language, isPartial ? unique(paths).sort() : paths),
  );
}

/** A resolver for the language of each file. */
export async function resolversOf(
  view: TreeView,
  paths: string[],
  about?: string[],
): Promise<Map<Language, ImportResolver>> {
  const resolvers = new Map<Language, ImportResolver>();
  for (const language of new Set(paths.map((path) => languageAt(view, path))))
    if (language) resolvers.set(language, await resolverOf(view, language, about));
  return resolvers;
}

/** The texts of a language's manifests, by their paths. */
export const manifestsOf = (view: TreeView, language: Language) =>
  remember(sharedOf(view).manifests, language, () => readManifests(view, language));

function readManifests(view: TreeView, { imports }: Language): Map<string, string> {
  const paths = view
    .filesBelow('.')
    .filter((path) => imports?.isManifest(baseName(path)) && !view.exclusionOf(path));
  const texts = new Map(paths.map((path) => [path, '']));
  for (const [path, content] of view.tree.read(paths, MAX_SOURCE_BYTES))
    if (!('unread' in content)) texts.set(path, decode(content));
  return texts;
}

async function makeResolver(
  view: TreeView,
  language: Language,
  about: string[],
): Promise<ImportResolver> {
  const { imports, name, family = name } = language;
  if (!imports) return FOLLOWS_NOTHING;
  const sources = imports.heads
    ? about.filter((path) => familyOf(path) === family && view.isReadable(path))
    : [];
  const { links } = sharedOf(view);
  const resolver = (await imports.loadResolver())({
    ...(await declarationsOf(view, sources)),
    isTest: isTestFile,
    files: view.tree.files,
    manifests: manifestsOf(view, language),
    hasFolder: (path) => view.hasFolder(path),
    textOf: (path) => textOf(view, path),
  });
  return links().length > 0 ? withLinks(resolver, links()) : resolver;
}

/** Recon follows no symbolic link, so an import through one may lead anywhere in the repository. */
function withLinks(resolver: ImportResolver, links: string[]): ImportResolver {
  const isLinked = (place: string | undefined) =>
    place !== undefined && links.some((link) => isWithin(place, link));
  return {
    ...resolver,
    follow: (from, statement) =>
      resolver
        .follow(from, statement)
        .map((one) => (isLinked(one.place) ? { ...one, perhaps: ['.'] } : one)),
  };
}
