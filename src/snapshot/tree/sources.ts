import { dialectOf, guestIn, languageOf } from '../../code/languages.ts';
import type { Language } from '../../code/model/language.ts';
import { familyOf, mayHoldCode } from '../../code/unread-languages.ts';
import { remember } from '../../platform/collections.ts';
import { textOf } from './texts.ts';
import type { TreeView } from './tree-view.ts';

const guests = new WeakMap<TreeView, Map<string, ReturnType<typeof guestIn>>>();

function guestAt(view: TreeView, path: string) {
  if (!path.endsWith('.mdx') && !mayHoldCode(path)) return undefined;
  const known = remember(guests, view, () => new Map());
  return remember(known, path, () => guestIn(path, () => textOf(view, path) ?? ''));
}

/** The language of the code that a file has, by its name or else by its content. */
export const languageAt = (view: TreeView, path: string): Language | undefined =>
  languageOf(path) ?? guestAt(view, path)?.language;

export const dialectAt = (view: TreeView, path: string): string =>
  languageOf(path) ? dialectOf(path) : (guestAt(view, path)?.dialect ?? '');

export const familyAt = (view: TreeView, path: string): string | undefined =>
  familyOf(path) ?? guestAt(view, path)?.language.name;
