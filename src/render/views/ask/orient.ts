import type { Module } from '../../../operations/ask/modules.ts';
import type { ResultOf } from '../../../operations/catalogue.ts';
import { counted } from '../../../platform/wording.ts';
import type { Summary } from '../../../store/queries/summary.ts';
import { andMore, columns, indent, type Lines, paragraphs, section } from '../../parts/lines.ts';
import { findingLine } from '../../parts/news-text.ts';
import { nameOf } from '../../parts/record-text.ts';
import { bold, dim, red, yellow } from '../../parts/terminal.ts';
import { unreadLines } from '../../parts/unread-text.ts';
import type { Views } from '../view.ts';

function recordLine(record: Summary): string {
  return `${nameOf(record)}: ${record.title}${record.failing_evidence.length > 0 ? red(' [a rule fails]') : ''}`;
}

function orientationLines({
  branch,
  counts,
  languages,
  frameworks,
  problems,
  modules,
  general,
  omitted,
  unread,
}: ResultOf<'orient'>): Lines {
  const heat = (module: Module) =>
    ({ hot: red('[HOT]'), warm: yellow('[WARM]'), cold: '' })[module.heat];
  const heads = columns(
    modules.map((module) => [
      module.path,
      counted(module.files, 'file'),
      module.lines > 0 ? counted(module.lines, 'line') : '',
      heat(module),
    ]),
    36,
  );
  const sizes = [
    `${counted(counts.files, 'file')}${unread.length > 0 ? ' read' : ''}`,
    counted(counts.decisions, 'decision'),
    counted(counts.patterns ?? 0, 'pattern'),
  ];
  return paragraphs(
    [
      `${branch?.slice(0, 40) ?? 'Detached HEAD'}: ${sizes.join(', ')}`,
      languages.length > 0 &&
        `Written in ${languages
          .slice(0, 6)
          .map(({ name, files }) => `${name} (${files})`)
          .join(', ')}${frameworks.length > 0 ? `, with ${frameworks.join(', ')}` : ''}.`,
      unreadLines(unread, false),
    ],
    section(bold('Broken:'), [
      problems.map(findingLine),
      andMore(omitted.problems, 'recon status'),
    ]),
    section(bold('Modules:'), [
      modules.map((module, at) => [
        heads[at],
        indent([module.knowledge.map(recordLine), andMore(module.more)]),
      ]),
      andMore(omitted.modules, '--budget, --path'),
    ]),
    section(bold('Tied to no module:'), [general.map(recordLine), andMore(omitted.general)]),
    dim('Before you change code, ask `recon why <path>`.'),
  );
}

export const views = {
  orient: orientationLines,
} satisfies Views;
