import type { Command } from '../../cli/command.ts';
import { exportFeatures } from '../../operations/flows/feature-export.ts';
import { depthOf } from '../../operations/flows/feature-model.ts';
import { draftFeatures, listFeatures, showFeature } from '../../operations/flows/features.ts';
import type { Statement } from '../../operations/flows/statement-writer.ts';
import { state } from '../../operations/flows/statements.ts';
import { counted } from '../../platform/wording.ts';
import { pathwayList, statedOutput } from '../parts/flow-text.ts';
import { andMore, columns, firstOf, indent, paragraphs, section } from '../parts/layout.ts';
import { recordLines } from '../parts/record-text.ts';
import { bold, dim } from '../parts/terminal.ts';

export const add: Command = {
  args: '<name>',
  about: 'Its tier and its code follow from its parent.',
  options: {
    '--parent <feature>': 'By code, id or name',
    '--description <text>': 'What it achieves',
    '--entry <entry>...': 'One of its entry points',
    '--through <code>...': 'Keep only the pathways through this code',
  },
  examples: [
    'recon features add "Order management"',
    'recon features add "Place an order" --parent F-001 --entry "POST /api/orders"',
  ],
  async run(input, { workspace }) {
    const values = {
      name: input.args[0],
      parent: input.text('parent'),
      description: input.text('description'),
      entry_points: input.list('entry'),
      through: input.list('through'),
    };
    return statedOutput(await state(workspace, [{ kind: 'feature', ...values }]));
  },
};

export const list: Command = {
  options: { '--limit <n>': 'Features to show (default 300)' },
  examples: ['recon features list'],
  async run(input, { workspace }) {
    const features = await listFeatures(workspace);
    const lineOf = ({ code, name, pathways }: (typeof features)[number]) => {
      const size = pathways.length > 0 ? dim(` (${counted(pathways.length, 'pathway')})`) : '';
      return indent(`${code} ${name}${size}`, depthOf(code));
    };
    const text = firstOf(features, input.count('limit', 300), lineOf, '--limit');
    return {
      json: { features },
      text: features.length > 0 ? text : 'No features. `recon features suggest` drafts some.',
    };
  },
};

export const show: Command = {
  args: '<feature>',
  examples: ['recon features show F-001.01'],
  async run(input, { workspace }) {
    const feature = await showFeature(workspace, input.args[0] ?? '');
    const traced = new Set(feature.pathways.map(({ entry }) => entry.ref));
    const idle = feature.entry_points.filter((ref) => !traced.has(ref));
    const text = paragraphs(
      `${feature.code} ${bold(feature.name)} (${feature.tier})`,
      feature.description || undefined,
      section(
        bold('Parts'),
        feature.parts.map(({ code, name }) => `${code} ${name}`),
      ),
      feature.pathways.length > 0 && pathwayList(feature.pathways, 50),
      section(bold('With no known outcome'), idle),
      section(
        bold('Governed by'),
        feature.decisions.map((record) => recordLines(record)),
      ),
    );
    return { json: feature, text };
  },
};

export const suggest: Command = {
  options: { '--write': 'Record the drafts, to be edited afterwards' },
  examples: ['recon features suggest', 'recon features suggest --write'],
  async run(input, { workspace }) {
    const drafts = await draftFeatures(workspace);
    const statements = drafts.flatMap(({ name, children }): Statement[] => [
      { kind: 'feature', name },
      ...children.map((child) => ({ kind: 'feature', parent: name, ...child })),
    ]);
    if (input.has('write')) return statedOutput(await state(workspace, statements));
    const text = firstOf(drafts, 50, ({ name, children }) =>
      section(bold(name), [
        columns(
          children.slice(0, 30).map((child) => [child.name, dim(child.entry_points.join(', '))]),
        ),
        andMore(children.length - 30),
      ]),
    );
    return {
      json: { drafts },
      text:
        drafts.length > 0
          ? [text, dim('--write records these.')]
          : 'Every entry point has a feature.',
    };
  },
};

export const exportFiles: Command = {
  args: '[folder]',
  about:
    'The default folder is docs/features. A file that Recon did not write is never overwritten.',
  options: { '--check': 'Write nothing, and exit 2 if the files are out of date' },
  examples: ['recon features export', 'recon features export --check'],
  async run(input, { workspace }) {
    const check = input.has('check');
    const result = await exportFeatures(workspace, input.args[0], check);
    const changed = [...result.written, ...result.removed];
    const text =
      changed.length > 0
        ? section(
            check
              ? `Out of date in ${result.folder}; run \`recon features export\`:`
              : `Updated in ${result.folder}:`,
            firstOf(changed, 20, (name) => name),
          )
        : `${result.folder} is up to date.`;
    return { json: result, text, exitCode: check && changed.length > 0 ? 2 : 0 };
  },
};
