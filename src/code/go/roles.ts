import type { Role } from '../model/roles.ts';

const NEW_NAME = /(?:\s*,\s*\w+){0,20}(?:[ \t]*(?::|=[^=])|[ \t]+(?:[\w*[]|\.\.\.|<-\s*chan))/y;
const KEYWORD_BEFORE = /\b(?:return|go|defer|case|range|if|switch|for)\s+$/;

/** The role of a name in Go's code, by the tokens beside it. The reader of bodies says more about a use. */
export function roleInGo(code: string, start: number, end: number): Role {
  const before = code.slice(Math.max(code.lastIndexOf('\n', start) + 1, start - 200), start);
  if (/^\s*(package|import)\b/.test(before)) return 'imports';
  if (/\.\s*$/.test(before) && !before.endsWith('...')) return 'uses';
  NEW_NAME.lastIndex = end;
  if (/(?:\b(?:func|type|var|const|goto|break|continue)|^func\s*\([^()]*\))\s*$/.test(before))
    return 'declares';
  if (NEW_NAME.test(code)) return 'declares';
  const isAfterName = /(?:[\w)]\s+|\])[*[\]]*$/.test(before) && !KEYWORD_BEFORE.test(before);
  return isAfterName && !/[(.]/.test(code[end] ?? '') ? 'type' : 'uses';
}
