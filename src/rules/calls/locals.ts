import type { Declaration, Outline } from '../../code/model/outline.ts';
import type { Occurrence } from '../../code/occurrences.ts';

export function enclosing(
  { outline }: { outline: Outline },
  line: number,
): Declaration | undefined {
  return outline.symbols.findLast(({ start, end }) => start <= line && line <= end);
}

/** Whether the function around a bare name has a variable or a parameter of that name. */
export function isVariable(
  scene: { outline: Outline; occurrences: Occurrence[] },
  { word, line }: Occurrence,
): boolean {
  const around = enclosing(scene, line);
  const isSymbol = (at: number) => enclosing(scene, at)?.name === word;
  return scene.occurrences.some(
    (other) =>
      other.role === 'declares' &&
      other.word === word &&
      other.line <= line &&
      enclosing(scene, other.line) === around &&
      !isSymbol(other.line),
  );
}
