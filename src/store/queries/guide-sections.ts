import type { GuideSection } from '../../records/documents/guides.ts';
import { sectionsIn } from '../../records/documents/guides.ts';
import { textAt } from '../../records/fields.ts';
import type { Stored } from '../model/index.ts';
import { dataOf, documentPartOf } from './summary.ts';

export interface ShownSection extends GuideSection {
  document: string;
}

/** The sections of a record, if it is a guide. */
export function sectionsOfGuide(stored: Stored, ref: string): ShownSection[] {
  const part = documentPartOf(stored, ref);
  if (!part?.guide) return [];
  const sections = sectionsIn(
    textAt(dataOf(stored, ref), 'description') ?? '',
    part.lines.description ?? 1,
    part.guide,
  );
  return sections.map((section) => ({ ...section, document: part.path }));
}

/** A section with only those of its paragraphs and list items that pass a test. */
export function narrowed(section: ShownSection, isWanted: (text: string) => boolean): ShownSection {
  const wanted = section.text.split(/\n\s*\n|\n(?=[-*+] |\d+\. )/).filter(isWanted);
  return { ...section, text: wanted.length > 0 ? wanted.join('\n') : section.text };
}
