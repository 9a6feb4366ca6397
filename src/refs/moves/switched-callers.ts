import type { TokenList } from '../../code/model/outline.ts';
import { remember, unique } from '../../platform/collections.ts';
import { lastPart } from '../../snapshot/tree/code-source.ts';

/** How many places of some code have each name where they had another: old name → new name → count. An old name is there with its qualifier too. */
export type Switches = Map<string, Map<string, number>>;

const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
/** The words that come before a name where it is declared. */
const DECLARING = /^(func|function|def|class|type|fn|fun|const|let|var|val|struct|interface|enum)$/;

/** The surroundings of each use of some names: the tokens before and after, without a qualifier or other changing names. */
function usesIn(
  { texts, lines }: TokenList,
  wanted: ReadonlySet<string>,
  declared: ReadonlySet<number>,
  isQualified = false,
): Map<string, string[]> {
  const uses = new Map<string, string[]>();
  for (let at = 0; at < texts.length; at++) {
    const name = texts[at] ?? '';
    if (
      !wanted.has(name) ||
      !NAME.test(name) ||
      DECLARING.test(texts[at - 1] ?? '') ||
      declared.has(lines[at] ?? 0)
    )
      continue;
    const start = texts[at - 1] === '.' ? at - 2 : at;
    const around = [
      ...texts.slice(Math.max(0, start - 3), start),
      '§',
      ...texts.slice(at + 1, at + 3),
    ];
    remember(uses, around.join(' '), () => []).push(
      isQualified && start < at ? `${texts[start]}.${name}` : name,
    );
  }
  return uses;
}

/** One file on one side of a change, with the lines on which its symbols are declared. */
export interface Version {
  tokens: TokenList;
  declaring: ReadonlySet<number>;
}

/** Finds the callers that switched from a removed name to an added one. */
export function switchedCallers(
  files: [before: Version, after: Version][],
  removed: ReadonlySet<string>,
  added: ReadonlySet<string>,
): Switches {
  const switches: Switches = new Map();
  for (const [before, after] of files) {
    const now = usesIn(after.tokens, added, after.declaring);
    for (const [around, names] of usesIn(before.tokens, removed, before.declaring, true)) {
      const [[old, otherOld], [next, otherNext]] = [unique(names), unique(now.get(around) ?? [])];
      if (!old || !next || otherOld || otherNext) continue;
      for (const name of unique([old, lastPart(old)])) {
        const counts = remember(switches, name, () => new Map());
        counts.set(next, (counts.get(next) ?? 0) + 1);
      }
    }
  }
  return switches;
}
