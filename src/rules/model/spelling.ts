import { globIfValid } from '../../platform/glob.ts';
import { cleanPath } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import { describeCheck, describeExceptions } from '../../records/evidence.ts';
import { type Data, isData, textsAt } from '../../records/fields.ts';
import { widened } from './variables.ts';

/** How the keys of checks spell paths and modules. */

export const withoutType = (text: string) => text.replace(/^(file|package|symbol):/, '');

/** `internal/db/...`, `internal/db/**` and `shop.db.*` all mean the module with its parts. */
export function moduleOf(path: string): string {
  return withoutType(path).replace(/(\/(\.\.\.|\*\*(\/\*)?|\*)|(?<!\/[^/]*)\.\*\*?)$/, '');
}

/** The globs of the files that a check is about. None means all. */
export function globsOfCheck(check: Check): string[] {
  return check.scope
    ? textsAt(check, 'scope').map((glob) => widened(check, glob))
    : [...textsAt(check, 'layers'), ...componentsOf(check).flatMap((one) => one.in)].map(
        globOfLayer,
      );
}

/** Each with lists in place of single values. */
export function componentsOf({ components = {} }: Check) {
  return Object.entries(components).map(([name, one]) => {
    const at = (key: string) => (isData(one) ? textsAt(one, key) : []);
    return { name, in: at('in'), uses: at('uses'), exposes: at('exposes') };
  });
}

/** A layer's name is a folder from the top level, where a scope's would be a base name anywhere. */
export function globOfLayer(layer: string): string {
  return layer.includes('/') || layer.startsWith('*')
    ? withoutType(layer)
    : `./${withoutType(layer)}`;
}

/** The modules that a key lists. */
export function modulesAt(check: Data, key: string): string[] {
  return textsAt(check, key)
    .map((path) => moduleOf(path))
    .map((name) =>
      /^\.?\/|\/$/.test(name) ? (cleanPath(name) ?? name) : name.replace(/^node:/, ''),
    );
}

/** A rule as it bears on one file or folder. Of many layers or components, only its own matters. */
export function describeAt(check: Check, path: string): string {
  const fit = (place: string) =>
    globIfValid(globOfLayer(place))?.matches(path) ? place.length : 0;
  const closest = <Item>(items: Item[], placesOf: (item: Item) => string[]) =>
    items
      .map((item) => ({ item, fit: Math.max(0, ...placesOf(item).map(fit)) }))
      .filter((one) => one.fit > 0)
      .sort((a, b) => b.fit - a.fit)[0]?.item;
  const layers = textsAt(check, 'layers');
  const above = layers.slice(0, Math.max(0, layers.indexOf(closest(layers, (one) => [one]) ?? '')));
  const own = closest(componentsOf(check), (one) => one.in);
  const asked =
    above.length > 0
      ? `do not import the layers above: ${above.reverse().join(', ')}`
      : own && `as part of ${own.name}, import only ${['itself', ...own.uses].join(', ')}`;
  return asked ? `${asked} ${describeExceptions(check)}`.trim() : describeCheck(check);
}
