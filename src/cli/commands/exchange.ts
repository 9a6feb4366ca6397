import { resolve } from 'node:path';
import { exportAll } from '../../operations/exchange/export.ts';
import { importFrom } from '../../operations/exchange/import.ts';
import { firstOf, paragraphs, section } from '../../render/parts/layout.ts';
import { bold, dim, safeJson } from '../../render/parts/terminal.ts';
import type { Command } from '../command.ts';

export const importRecords: Command = {
  args: '<source>',
  about:
    'The source is a folder of ADRs, a database of the Go Recon, or JSON or JSONL from `snapshot export`. Safe to repeat. It exits 2 if a record was left out.',
  options: { '--dry-run': 'Show the result and write nothing' },
  examples: ['recon snapshot import docs/adr', 'recon snapshot import .recon/recon.db --dry-run'],
  async run(input, { workspace, cwd }) {
    const [name = ''] = input.args;
    const result = await importFrom(workspace, resolve(cwd, name), name, input.has('dry-run'));
    const changed = result.records.filter(({ action }) => action !== 'unchanged');
    const totals = ['created', 'updated', 'unchanged'].map(
      (action) => `${result.records.filter((record) => record.action === action).length} ${action}`,
    );
    const text = paragraphs(
      [
        `${result.dry_run ? 'Would import' : 'Imported'} ${name}: ${totals.join(', ')}.`,
        firstOf(changed, 30, ({ action, title }) => `  ${action}: ${title}`),
      ],
      section(
        bold('Not carried over'),
        firstOf(result.skipped, 50, (line) => line, '--json lists all'),
      ),
      result.checkpoint &&
        dim(`Undo with \`recon snapshot restore ${result.checkpoint} --exact\`.`),
    );
    return { json: result, text, warnings: result.warnings, exitCode: result.dropped > 0 ? 2 : 0 };
  },
};

export const exportRecords: Command = {
  options: { '--format <format>': 'json (default) or jsonl' },
  examples: ['recon snapshot export --format jsonl > knowledge.jsonl'],
  async run(input, { workspace }) {
    const lines = input.choice('format', ['json', 'jsonl']) === 'jsonl';
    const result = await exportAll(workspace);
    return {
      json: result,
      text: [],
      raw: lines
        ? result.records.map((record) => `${safeJson(record, 0)}\n`).join('')
        : `${safeJson(result)}\n`,
    };
  },
};
