import { folderOf, joinPath } from '../../platform/paths.ts';
import type { Heading } from '../record.ts';
import { slugOf } from '../slug.ts';

/** A guide is a file of conventions, such as AGENTS.md. It is one pattern that governs its folder. */

const GUIDE =
  /(^|\/)((AGENTS|CLAUDE|GEMINI)(\.override|\.local)?\.md|\.(cursor|windsurf|cline)rules|\.github\/copilot-instructions\.md)$/i;
const OTHER_GUIDE = /\b(AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md\b/i;
const OWN_SECTION = /<!-- recon:begin -->[\s\S]*?<!-- recon:end -->/;
const IMPORTED = /(?<=^|\s)@((?:\.{1,2}\/)*[\w.][\w./-]*\.(?:mdx?|mdc|rst|adoc))\b/g;
/** What a host's own template opens with. */
const BOILERPLATE = /^This file provides guidance to\b/i;

/** In a manual, `agents.md` is a page about agents. */
const PAGE = /(^|\/)(docs?|content|pages)\/(.*\/)?[a-z]+\.md$/;

export const isGuideName = (path: string) => GUIDE.test(path) && !PAGE.test(path);

/** The folder that a guide or a rule file is for: the one that holds it, or holds its tool's folder. */
export function homeOf(path: string): string {
  return folderOf(
    path.replace(
      /(^|\/)\.(github|claude|cursor|gemini|codex)\/((rules|instructions)\/.*|[^/]*)$/,
      '$1-',
    ),
  );
}

export function idOfGuide(path: string): string {
  return (
    path
      .replace(/\.\w+$/, '')
      .split('/')
      .map(slugOf)
      .filter(Boolean)
      .join('-') || 'guide'
  );
}

/** Whether a text says nothing but to read another guide, beside the section that Recon itself adds. */
export function isPointer(text: string): boolean {
  const rest = text
    .replace(OWN_SECTION, '')
    .replace(/^#.*|<!--[\s\S]*?-->/gm, '')
    .trim();
  return rest
    .replace(IMPORTED, '')
    .split(/(?<=[.!?])\s+|\n\s*\n|\n\s*[-*] /)
    .every(
      (sentence) =>
        !/\p{L}/u.test(sentence) ||
        BOILERPLATE.test(sentence.trim()) ||
        (OTHER_GUIDE.test(sentence) && sentence.length < 200),
    );
}

/** The files that a guide pulls in with `@path`, from its own folder. */
export function importedBy(path: string, text: string): string[] {
  const prose = text.replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  return [...prose.matchAll(IMPORTED)].flatMap(
    ([, target = '']) => joinPath(folderOf(path), target) ?? [],
  );
}

/** A heading of a guide with its text. */
export interface GuideSection {
  heading: string;
  /** As in the address of the heading on GitHub. */
  anchor: string;
  line: number;
  text: string;
}

export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .trim()
    .replaceAll(' ', '-');
}

/** `text` starts at `firstLine` of its file. A section ends at the next heading or, if `whole`, at the next of its level. */
export function sectionsIn(
  text: string,
  firstLine: number,
  headings: Heading[],
  whole = false,
): GuideSection[] {
  const lines = text.split('\n');
  return headings.map(([heading, level, line], at) => {
    const end = headings.find(([, inner], other) => other > at && (!whole || inner <= level))?.[2];
    const own = lines.slice(line - firstLine + 1, end === undefined ? undefined : end - firstLine);
    return {
      heading,
      anchor: anchorOf(heading),
      line,
      text: own
        .join('\n')
        .replace(/^([-=~^]){3,}\s*/, '')
        .trim(),
    };
  });
}
