import type { File } from '../../calls/model/program.ts';
import { isFunction, isTypeLike, ownerOf } from '../../calls/model/value.ts';
import { argumentsOf } from '../../code/model/detail.ts';
import { entryFinding } from '../marks.ts';
import { type Call, entriesWritten, mark, option, textsOf } from './call.ts';
import { scanController, scanRoutes } from './controllers.ts';
import type { FlowEvaluator } from './flow-evaluator.ts';
import { namedHandler } from './handlers.ts';
import { having, type Noted, notedOn } from './noted.ts';
import { scanOutcome } from './outcomes.ts';

/** Finds what the annotations of a file's functions and their classes say. */
export function scanAnnotations(evaluator: FlowEvaluator, file: File): void {
  for (const symbol of file.symbols) {
    if (isTypeLike(symbol)) scanController(evaluator, symbol);
    if (!(symbol.shape.annotations ?? symbol.shape.decorators) || !isFunction(symbol)) continue;
    const own = notedOn(evaluator, symbol);
    if (own.every(({ rules }) => rules.length === 0)) continue;
    const owner = ownerOf(symbol);
    const ofClass = owner ? notedOn(evaluator, owner) : [];
    if (!owner) scanRoutes({ handler: symbol, own, around: [] });
    for (const { call, rule } of having(own, 'outcome'))
      scanOutcome(withStatement(call, own), rule);
    for (const [role, category] of [
      ['job', 'scheduled_job'],
      ['consumer', 'message_consumer'],
    ] as const) {
      for (const { call } of having(own, role)) {
        // A listener may be a whole class, whose methods only say that they handle its messages.
        const key =
          [call, ...having(ofClass, role).map((outer) => outer.call)].map(keyOf).find(Boolean) ??
          '';
        const label = role === 'job' ? `${key} ${symbol.name}`.trim() : key || symbol.name;
        mark(call, entryFinding(category, label, namedHandler(symbol)));
      }
    }
    for (const rule of own.flatMap(({ rules }) => rules)) evaluator.matched.add(rule);
  }
}

/** A job's schedule, or what a consumer listens to. */
function keyOf(call: Call): string {
  const written = option(call, 'cron', 'topics', 'queues', 'destination', 'value');
  return textsOf(call, written ?? call.site.args[0]).join(', ');
}

/** The statement may be in another annotation of the same method. */
function withStatement(call: Call, all: Noted[]): Call {
  const given = all.flatMap((one) => argumentsOf(one.call.site));
  const args = given.map((one) => entriesWritten(call.file, one)[0]?.[1] ?? one);
  return { ...call, site: { ...call.site, args } };
}
