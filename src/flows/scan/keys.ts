import type { File, Sym } from '../../calls/model/program.ts';
import { instanceOf, isTypeLike } from '../../calls/model/value.ts';
import { spell, UNKNOWN } from '../../code/model/detail.ts';
import { lastName, type Rule } from '../frameworks/rules.ts';
import { entryFinding, type Handler } from '../marks.ts';
import { ask, type Call, handlerOf, mark, option, receiverOf, textOf, valueAt } from './call.ts';
import { type FlowEvaluator, nameOf } from './flow-evaluator.ts';
import { namedHandler, spotOfSymbol } from './handlers.ts';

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
  const message = channel === 'dispatch' ? valueAt(call, site.args[0]) : undefined;
  const key = message?.is === 'instance' ? keyOfType(message.of) : keyOf(call);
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

const keyOfType = ({ file, name }: Sym) => `${lastName(file.package)}.${name}`;

/** A class that implements `IRequestHandler<Order>` listens for that type, with its `Handle`. */
export function scanHandlerTypes(evaluator: FlowEvaluator, file: File): void {
  for (const of of evaluator.rules.hasBases ? file.symbols.filter(isTypeLike) : []) {
    for (const base of evaluator.lineageOfType(of).filter((one) => one?.is === 'external')) {
      const rule = evaluator.rules.for(nameOf(base)).find(({ by }) => by === 'base');
      const run = rule && evaluator.member(instanceOf(of), 'Handle');
      if (!rule || !base.owner || run?.is !== 'symbol') continue;
      evaluator.marks.push({
        ...spotOfSymbol(of),
        is: 'listen',
        channel: rule.category ?? '',
        key: keyOfType(base.owner),
        emitter: null,
        handler: namedHandler(run.symbol),
      });
    }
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
