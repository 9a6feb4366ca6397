import { tableOf } from '../../../operations/ask/sql.ts';
import { andMore, columns } from '../../parts/lines.ts';
import { bold } from '../../parts/terminal.ts';
import type { Views } from '../view.ts';

export const views = {
  sql(result, { limit }) {
    const { columns: names, rows } = tableOf(result);
    const cells = rows
      .slice(0, limit)
      .map((row) => row.map((value) => String(value ?? 'NULL').replaceAll('\n', '\\n')));
    return [
      columns([names.map(bold), ...cells]),
      andMore(rows.length - limit, '--limit or --json'),
    ];
  },
} satisfies Views;
