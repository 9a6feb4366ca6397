import type { InputFor, OperationName, ResultOf } from '../../operations/catalogue.ts';
import type { Lines } from '../parts/lines.ts';

export interface Rendered {
  text?: Lines;
  /** A document for another program, printed in place of `text` with no changes. */
  raw?: string;
  /** In place of the result's own. */
  warnings?: string[];
}

/** How an operation's result reads as text. */
export type View<Name extends OperationName> = (
  result: ResultOf<Name>,
  input: InputFor<Name>,
) => Lines | Rendered;

export type Views = { [Name in OperationName]?: View<Name> };
