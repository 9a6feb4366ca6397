import { namesInText } from '../names-in-text.ts';

/** A path or a name in a document's text, with its place. */
export interface Mentioned {
  name: string;
  line: number;
  offset: number;
}

/** Such a sentence knows that the name is gone, or that it is yet to come. */
const OF_ANOTHER_TIME =
  /\b(removed|deleted|no longer|former(ly)?|renamed|used to|deprecated|legacy|replace[ds]|previously|there (is|are) no|(does ?n[o']t|do not) exist|the old|was (called|moved|split)|moved from|re-?introduce|resurrect|bring back|(do ?n[o']t|never|must not|avoid) (use|using|add|adding|create|creating|recreate|put|import))\b/i;

/** What a document declares in its own example is no name of the code. */
const DECLARED = /^\s*(?:async |export )*(?:def|function|class|fn|const|let|var) (\w+)/gm;

const MOST = 1500;

/** `isGuide`: its blocks of code show the repository's own, where an ADR's show a plan. */
export function mentionedIn(text: string, isGuide: boolean): Mentioned[] {
  const found: Mentioned[] = [];
  const declared = new Set([...text.matchAll(DECLARED)].map(([, name]) => name));
  let [offset, isFenced] = [0, false];
  for (const [at, line] of text.split('\n').entries()) {
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced;
    else if ((isGuide || !isFenced) && line.length < 5000 && !OF_ANOTHER_TIME.test(line)) {
      for (const name of [...namesInText(line)].filter((one) => !declared.has(one))) {
        for (
          let start = line.indexOf(name);
          start >= 0;
          start = line.indexOf(name, start + name.length)
        ) {
          const isWhole =
            !/[\w.@/-]/.test(line[start - 1] ?? '') ||
            (line[start - 1] === '/' && !/[\w./:*>}]/.test(line[start - 2] ?? ''));
          // In plain prose, `camelCase` is a word and CLAUDE.md a kind of file.
          const isCode =
            isFenced ||
            name.includes('/') ||
            line.slice(0, start).split('`').length % 2 === 0 ||
            line.endsWith('](', start);
          if (isWhole && isCode && !/^([\w/-]|\.\w)/.test(line.slice(start + name.length)))
            found.push({ name, line: at + 1, offset: offset + start });
        }
      }
    }
    offset += line.length + 1;
  }
  return found.slice(0, MOST);
}
