import type { Suggested } from '../operations/record/suggest.ts';
import type { Session } from '../operations/session.ts';
import { oneLine } from '../platform/markup.ts';
import { counted } from '../platform/wording.ts';
import type { Lines } from '../render/parts/lines.ts';
import { indent } from '../render/parts/lines.ts';
import { nameOf } from '../render/parts/record-text.ts';
import { bold, dim } from '../render/parts/terminal.ts';

const KEYS = 'y yes · n no · a it is about the whole repository · s skip · q quit';

/** Asks about each unlinked record in turn. Every answer is stored at once, so quitting loses none. */
export async function walkSuggestions(
  { results }: Suggested,
  session: Session,
  print: (lines: Lines) => void,
  readKey: () => Promise<string>,
): Promise<Lines> {
  let linked = 0;
  const ask = async (allowed: string) => {
    for (;;) {
      const key = (await readKey()).toLowerCase();
      if (['', '\u0003', '\u0004', '\u001b'].includes(key)) return 'q';
      if (allowed.includes(key)) return key;
    }
  };
  print(dim(KEYS));
  for (const [at, { ref, suggestions, ...record }] of results.entries()) {
    print([
      '',
      `${dim(`${at + 1}/${results.length}`)} ${nameOf({ ref, ...record })}: ${bold(oneLine(record.title))}`,
    ]);
    const answer = (input: object) =>
      session.perform('suggest', { ref, ...input }, { spell: String });
    let key = 'n';
    for (const { to, reasons } of suggestions) {
      print(indent(oneLine(`${to}? ${dim(`(${reasons.slice(0, 2).join('; ')})`)}`)));
      key = await ask('ynasq');
      if (key === 'y' || key === 'n') await answer({ [key === 'y' ? 'write' : 'reject']: to });
      if (key !== 'n') break;
    }
    if (key === 'n') {
      print(indent('Nothing else points to code. Is it about the whole repository?'));
      key = (await ask('ynasq')).replace('y', 'a');
    }
    if (key === 'q') break;
    if (key === 'a') await answer({ everywhere: true });
    linked += Number(key === 'y' || key === 'a');
    print(
      indent(dim({ y: 'Linked.', a: 'Linked to the whole repository.' }[key] ?? 'Left unlinked.')),
    );
  }
  return [
    '',
    `Linked ${linked} of ${counted(results.length, 'record')}.${linked > 0 ? ' Commit .recon/ to keep that.' : ''}`,
  ];
}
