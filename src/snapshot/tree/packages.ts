/** Where each file states its package first, a name can be looked up without the heads of other packages. */
import { languageOf } from '../../code/languages.ts';
import { type Head, impliedBy } from '../../code/model/outline.ts';
import { familyOf } from '../../code/unread-languages.ts';
import { groupBy, oncePer, unique } from '../../platform/collections.ts';
import { perBlob } from './per-blob.ts';
import { readTexts } from './texts.ts';
import type { TreeView } from './tree-view.ts';

const HEADER = /^(?:\s|\/\/.*\n|\/\*(?:[^*/]|\*(?!\/)|\/(?!\*))*\*\/)*package +([\w.]+)[ \t]*[;\n]/;
const HEADER_BYTES = 4000;

const openIn = (path: string) => languageOf(path)?.imports?.byPackage?.prelude;

/** The files whose package is not plain to see are listed under the empty name. */
const filesByPackage = oncePer(async (view: TreeView) => {
  const all = view.filesBelow('.');
  const stating = all.filter((path) => openIn(path) && view.isReadable(path));
  const names = await perBlob<string>({ view }, 'packages', stating, async (unknown, keep) => {
    for (const [path, text] of readTexts(view, unknown, []))
      keep(path, HEADER.exec(text.slice(0, HEADER_BYTES))?.[1] ?? '');
  });
  const families = new Set(stating.map(familyOf));
  return groupBy(
    all.filter((path) => families.has(familyOf(path))),
    (path) => names.get(path) ?? '',
  );
});

/** Some files, with all that can declare a name which they have. Undefined if that may be any file. */
export async function nameableFrom(
  view: TreeView,
  paths: string[],
  heads: ReadonlyMap<string, Head>,
): Promise<string[] | undefined> {
  const named = paths.filter((path) => languageOf(path)?.imports?.heads === 'named');
  if (named.length === 0 || !named.every(openIn)) return undefined;
  const names = new Set(['', ...unique(named.map(openIn)).flatMap((all) => all ?? [])]);
  for (const path of named) {
    const head = heads.get(path);
    names.add(head?.package ?? '');
    for (const { specifier } of [...(head?.imports ?? []), ...impliedBy(head)])
      names.add(specifier);
  }
  for (const name of names) if (name.includes('.')) names.add(name.slice(0, name.lastIndexOf('.')));
  const files = await filesByPackage(view);
  return unique([...named, ...[...names].flatMap((name) => files.get(name) ?? [])]);
}
