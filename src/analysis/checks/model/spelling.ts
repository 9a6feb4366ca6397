import type { Check } from '../../../records/evidence.ts';
import { textsAt } from '../../../records/fields.ts';

/** How the keys of checks spell paths and modules. */

export const withoutType = (text: string) => text.replace(/^(file|package|symbol):/, '');

/** `internal/db/...`, `internal/db/**` and `shop.db.*` all mean the module with its parts. */
export function moduleOf(path: string): string {
  return withoutType(path).replace(/(\/(\.\.\.|\*\*(\/\*)?|\*)|(?<!\/[^/]*)\.\*\*?)$/, '');
}

/** The globs of the files that a check is about. None means all. */
export function globsOfCheck(check: Check): string[] {
  return check.scope ? textsAt(check, 'scope') : textsAt(check, 'layers').map(globOfLayer);
}

/** A layer's name is a folder from the top level, where a scope's would be a base name anywhere. */
export function globOfLayer(layer: string): string {
  return layer.includes('/') || layer.startsWith('*')
    ? withoutType(layer)
    : `./${withoutType(layer)}`;
}
