import { spell, UNKNOWN } from '../../../code/model/detail.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import { entryFinding, type Handler } from '../marks.ts';
import { ask, type Call, handlerOf, mark, option, receiverOf, textOf } from './call.ts';

/** Calls whose first argument is a key: events, topics, schedules and variables. */

function keyOf(call: Call): string | undefined {
  return textOf(call, option(call, 'queue', 'routing_key') ?? call.site.args[0]);
}

function listenerOf(call: Call): Handler | null {
  const candidates = [option(call, 'on_message_callback'), ...call.site.args.toReversed()];
  return candidates.map((expr) => handlerOf(call, expr)).find(Boolean) ?? null;
}

export function scanJob(call: Call): void {
  const handler = listenerOf(call);
  if (!handler) return;
  const label = [keyOf(call), handler.end ? '' : handler.name].filter(Boolean).join(' ');
  mark(call, entryFinding('scheduled_job', label, handler));
}

export function scanConsumer(call: Call, rule: Rule): void {
  const handler = listenerOf(call);
  if (handler) mark(call, entryFinding('message_consumer', keyOf(call) ?? handler.name, handler));
  if (call.site.decorates === undefined) scanEvent(call, rule);
}

export function scanEvent(call: Call, { role, category: channel = 'pubsub' }: Rule): void {
  const { site, file } = call;
  const key = keyOf(call);
  const emitter = channel === 'event' ? receiverOf(call, role) : null;
  if (key === undefined) {
    const written = `${spell(file.detail, site.callee)}(${spell(file.detail, site.args[0] ?? UNKNOWN)})`;
    mark(call, { is: 'question', type: 'dynamic_key', key: written });
  } else if (role === 'emit') {
    mark(call, { is: 'emit', channel, key, emitter });
  } else {
    mark(call, { is: 'listen', channel, key, emitter, handler: listenerOf(call) });
  }
}

export function scanVariable(call: Call): void {
  const name = keyOf(call);
  if (name) mark(call, { is: 'env', name });
}

export function scanReflection(call: Call): void {
  const isNamed = lastName(call.name) === 'getattr' && textOf(call, call.site.args[1]);
  if (!isNamed) ask(call, 'reflection', call.site.callee);
}
