import { CHECK_KEYS } from '../records/evidence.ts';
import { CHECK_TYPES } from '../rules/check-types.ts';
import type { CheckType } from '../rules/model/check-type.ts';

const typeLine = ({ name, needs, takes }: CheckType) =>
  `- ${name}: ${[...needs, ...takes.filter((key) => key !== 'known' && !needs.includes(key)).map((key) => `${key}?`)].join(', ')}`;

/** Has the user's own agent turn prose into rules. Recon only checks the drafts. */
export function draftRules(source: string | undefined): string {
  const keys = Object.entries(CHECK_KEYS).filter(([key]) => key !== 'known');
  return [
    `Turn the conventions in ${source ? JSON.stringify(source) : "this repository's AGENTS.md files and ADRs"} into rules that Recon enforces.`,
    '',
    '1. Read the text, and list each convention that a program could check. Skip those that recall shows a rule for.',
    '2. Draft one rule for each. Prefer a type on imports, calls or syntax to a regular expression. Give it a message that says what to do, and examples of code that fails and of code that passes, with a near miss among those that pass.',
    '3. Call try_rule, and read the violations. If one is not what the text forbids, correct the rule. Never add an exception only to make a rule pass.',
    '4. Show the user the drafts, their violations, and the conventions that no rule can state.',
    '5. Store those that the user accepts with add_rule. Use "to" for the ADR that states it, and acceptExisting where old code breaks it.',
    '',
    'The types and their keys, of which those with ? are optional:',
    ...CHECK_TYPES.map(typeLine),
    '',
    ...keys.map(([key, { about }]) => `- ${key}: ${about}.`),
    '',
    '$name in a scope stands for one folder or file name, and repeats in allow or path. For example:',
    '{"type": "only_imports", "scope": "src/features/$f/**", "allow": ["src/shared"]}',
    '{"type": "companion", "scope": "src/tools/$tool.go", "path": "src/tools/$tool.md"}',
    '{"type": "no_syntax", "language": "python", "match": {"pattern": "print($$$)"}, "message": "Use the logger.", "examples": {"fails": ["print(a)"], "passes": ["pprint(a)"]}}',
  ].join('\n');
}
