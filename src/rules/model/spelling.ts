import { cleanPath } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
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
