import { groupBy } from '../platform/collections.ts';
import type { Handler, Mark, Spot } from './marks.ts';

/** A symbol, as `<place>:<name>`, or an inline handler, as `<file>@<line>`. Line 0 is the top level. */
export type Node = string;

export function nodeOf(handler: Handler): Node | null {
  return handler.end === undefined ? handler.symbol : `${handler.file}@${handler.line}`;
}

export function nodesOf(handlers: Handler[]): Node[] {
  return handlers.flatMap((handler) => nodeOf(handler) ?? []);
}

export function inlineSpot(node: Node): Spot | undefined {
  const [, file, line] = /^(.*)@(\d+)$/s.exec(node) ?? [];
  return file ? { file, line: Number(line), symbol: null } : undefined;
}

export function nameOfNode(node: Node): string {
  return inlineSpot(node) ? '(inline)' : node.slice(node.lastIndexOf(':') + 1);
}

/** The functions that a mark hands to a framework. */
export function registeredBy(mark: Mark): Handler[] {
  if (mark.is === 'use') return [mark.middleware];
  if (mark.is !== 'entry' && mark.is !== 'listen') return [];
  return [...(mark.handler ? [mark.handler] : []), ...(mark.is === 'entry' ? mark.middleware : [])];
}

/** Tells which node a spot belongs to. Code inside an inline handler is that handler's, not its registrar's. */
export function locatorOf(marks: Mark[]): (spot: Spot) => Node {
  const innermostFirst = marks
    .flatMap(registeredBy)
    .filter(({ end }) => end !== undefined)
    .sort((a, b) => b.line - a.line);
  const inline = groupBy(innermostFirst, ({ file }) => file);
  return ({ file, line, symbol }) => {
    const around = inline.get(file)?.find((one) => one.line <= line && line <= (one.end ?? 0));
    return (around && nodeOf(around)) ?? symbol ?? `${file}@0`;
  };
}
