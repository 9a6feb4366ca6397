import { oneLine } from '../../platform/markup.ts';
import { describeUnread, type Unread } from '../../snapshot/tree/gaps.ts';
import type { CallView } from '../../store/code/calls.ts';
import { andMore, columns, firstOf, type Lines, section } from './lines.ts';
import { dim, yellow } from './terminal.ts';

/** What an answer could not take into account. `named` adds the first files of each cause. */
export function unreadLines(unread: Unread[], named = true): Lines {
  const textOf = (one: Unread) => yellow(oneLine(named ? describeUnread(one) : `${one.message}.`));
  return firstOf(unread, named ? 6 : 3, textOf, '`recon status --json` lists all');
}

export function possibleCallerLines(calls: CallView[], total: number, limit = calls.length): Lines {
  const rows = calls
    .slice(0, limit)
    .map(({ name, file, line, via }) => [name, `${file}:${line}`, dim(via ?? '')]);
  return section(`possible callers, by name alone (${total}):`, [
    columns(rows),
    andMore(total - rows.length, '--limit'),
  ]);
}
