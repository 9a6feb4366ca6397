import { groupBy, uniqueBy } from '../platform/collections.ts';
import { textAt } from '../records/fields.ts';
import type { LoadedRecord } from '../records/record.ts';
import type { EntryPoint } from './entries.ts';
import { contentId } from './ids.ts';
import { type Mark, marksThat, type Router, type Spot, spotOf } from './marks.ts';
import { locatorOf, type Node, nodeOf, nodesOf } from './nodes.ts';
import { isMadeAtTopLevel } from './router-keys.ts';

/** A link between two functions that is not a call, such as an event and its listener. */
export interface Connection extends Spot {
  from: Node;
  to: Node;
  type: string;
  key: string;
  source: 'derived' | 'record';
}

type Gap = Spot & { type: string; key: string };

export interface Question extends Gap {
  id: string;
  /** The code that it is about, for a record to anchor by. */
  at: string;
  resolution: string | null;
}

/** Gives the ref that a record's ref has moved to, or else that ref. */
export type Follow = (ref: string) => string;

/** The connections that the marks and the connection records give, and what stays open. */
export function connect(
  marks: Mark[],
  entries: EntryPoint[],
  records: LoadedRecord[],
  follow: Follow,
): { connections: Connection[]; questions: Question[] } {
  const events = joinEvents(marks);
  const { stated, answers } = readStatements(records, follow);
  const connections = [...events.connections, ...entries.flatMap(middlewareOf), ...stated];
  const questions = [...marksThat(marks, 'question'), ...events.gaps].map((gap): Question => {
    const { file, symbol, type, key } = gap;
    const at = symbol ? `symbol:${symbol}` : `file:${file}`;
    const subject = `${at} ${type} ${key}`;
    const resolution = answers.get(subject) ?? answers.get(at) ?? null;
    return { id: contentId('Q', subject), type, key, at, ...spotOf(gap), resolution };
  });
  return {
    connections: uniqueBy(
      connections,
      ({ from, to, type, key }) => `${from} ${to} ${type} ${type === 'middleware' || key}`,
    ),
    questions: uniqueBy(questions, ({ id }) => id),
  };
}

/** Two emitters that are each made at the top level are known to differ. Any other may be the same. */
function differ(a: Router | null, b: Router | null): boolean {
  return a !== b && isMadeAtTopLevel(a) && isMadeAtTopLevel(b);
}

/** A broker's other side may be another program, so only events and IPC can be one-sided. */
function joinEvents(marks: Mark[]): { connections: Connection[]; gaps: Gap[] } {
  const locate = locatorOf(marks);
  const listeners = marksThat(marks, 'listen');
  const byKey = groupBy(listeners, ({ channel, key }) => `${channel} ${key}`);
  const connections: Connection[] = [];
  const gaps: Gap[] = [];
  const heard = new Set<Mark>();
  for (const emit of marksThat(marks, 'emit')) {
    const { channel: type, key } = emit;
    const matching = byKey
      .get(`${type} ${key}`)
      ?.filter((one) => !differ(one.emitter, emit.emitter));
    if (!matching?.length && type !== 'pubsub') gaps.push({ ...emit, type: 'unheard_event' });
    for (const listener of matching ?? []) {
      heard.add(listener);
      const to = listener.handler && nodeOf(listener.handler);
      if (!to) {
        gaps.push({ ...listener, type: 'unknown_listener' });
      } else {
        connections.push({ ...spotOf(emit), from: locate(emit), to, type, key, source: 'derived' });
      }
    }
  }
  const unsent = listeners.filter((one) => !heard.has(one) && one.channel !== 'pubsub');
  return {
    connections,
    gaps: [...gaps, ...unsent.map((one) => ({ ...one, type: 'unsent_event' }))],
  };
}

function middlewareOf({
  handlers: [handler],
  middleware,
  file,
  line,
  label,
}: EntryPoint): Connection[] {
  const from = handler && nodeOf(handler);
  if (!from) return [];
  const spot = { file, line, symbol: handler.symbol };
  return nodesOf(middleware).map((to) => {
    return { ...spot, from, to, type: 'middleware', key: label, source: 'derived' };
  });
}

/** A record with a `to` is a connection, and answers every question about its `from`. */
function readStatements(records: LoadedRecord[], follow: Follow) {
  const stated: Connection[] = [];
  const answers = new Map<string, string>();
  const nodeAt = (ref: string) =>
    ref.startsWith('file:') ? `${ref.slice('file:'.length)}@0` : ref.replace(/^symbol:/, '');
  for (const { data, path, lines } of records) {
    const text = (key: string) => textAt(data, key) ?? '';
    const [from, to] = [follow(text('from')), follow(text('to'))];
    const subject = to ? from : `${from} ${text('type')} ${text('key')}`;
    answers.set(subject, text('note') || text('title'));
    if (!to) continue;
    stated.push({
      file: path,
      line: lines.from ?? 1,
      symbol: nodeAt(from),
      from: nodeAt(from),
      to: nodeAt(to),
      type: text('type'),
      key: text('title'),
      source: 'record',
    });
  }
  return { stated, answers };
}
