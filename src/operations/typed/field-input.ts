import { badInput } from '../../platform/errors.ts';
import type { Field, Value } from '../../records/fields.ts';
import { readScalar, WrongValue } from '../../records/scalars.ts';

/** Reads an argument by the rules of the field that will store it. A blank one gives undefined. */
export function fieldInput(
  name: string,
  field: Field | undefined,
  text: string | undefined,
): Value | undefined {
  if (text === undefined || !field) return undefined;
  try {
    const value = readScalar(field, text);
    if (value === undefined && (field.required || field.default !== undefined)) {
      throw new WrongValue('must not be blank');
    }
    return value;
  } catch (error) {
    throw error instanceof WrongValue ? badInput(`The ${name} ${error.message}.`) : error;
  }
}
