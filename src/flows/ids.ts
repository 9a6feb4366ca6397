import { shortHash } from '../platform/hash.ts';

/** Ids come from content, so they are the same in every clone and survive unrelated edits. */
export function contentId(
  prefix: 'EP' | 'FO' | 'PW' | 'SYM' | 'FAN' | 'Q',
  content: string,
): string {
  return `${prefix}-${shortHash(content, 8)}`;
}
