import type { OpenRef } from '../../../operations/ask/status.ts';
import { findingList } from '../../parts/finding-text.ts';
import {
  ALL,
  columns,
  firstOf,
  indent,
  type Lines,
  paragraphs,
  section,
} from '../../parts/lines.ts';
import { stateText } from '../../parts/record-text.ts';
import { bold, dim } from '../../parts/terminal.ts';
import { unreadLines } from '../../parts/unread-text.ts';
import type { Views } from '../view.ts';

function refLines(ref: OpenRef): Lines {
  return [
    `${ref.ref}${stateText(ref)}${ref.note ? dim(` ${ref.note}`) : ''}`,
    indent([
      firstOf(ref.candidates, 3, (candidate) => `perhaps ${candidate}`),
      firstOf(ref.held_by, 3, ({ path, line }) => dim(`${path}:${line}`)),
    ]),
  ];
}

export const views = {
  status(result) {
    const { packages, files, symbols, ...knowledge } = result.counts;
    const listed = (counts: Record<string, number>) =>
      Object.entries(counts)
        .filter(([name, number]) => number > 0 || /^(files|decisions)$/.test(name))
        .map(([name, number]) => `${name} ${number}`)
        .join(', ');
    const unchecked = result.unresolved_refs.filter(({ state }) => state === 'unchecked');
    const problems = paragraphs(
      findingList(result.findings),
      section(bold('Refs that are not checked'), firstOf(unchecked, 100, refLines, ALL)),
    );
    return paragraphs(
      columns([
        [
          'Code',
          listed({ packages, files, symbols }) +
            (result.excluded_files > 0 ? dim(` (excluded files ${result.excluded_files})`) : ''),
        ],
        ['Knowledge', listed(knowledge)],
        ['Index', result.index],
        [
          'Hooks',
          result.hooks.installed
            ? `installed (${result.hooks.manager})`
            : 'not installed; `recon hooks install` installs them',
        ],
      ]),
      problems.length > 0 ? problems : 'Every ref resolves, and no rule fails.',
      section(
        bold('Known violations'),
        firstOf(
          result.known_violations,
          50,
          ({ record, check, listed, remaining }) =>
            `${remaining} of ${listed} left: ${record.title} ${dim(`(${check})`)}`,
          ALL,
        ),
      ),
      section(bold('Not read'), unreadLines(result.unread)),
    );
  },
} satisfies Views;
