import type { Field, Fields } from './fields.ts';

type Schema = Record<string, unknown>;

/** An editor reads `title: 2024` as a number, where Recon reads text. */
const TEXT = { type: ['string', 'number', 'boolean'] };

function objectOf(fields: Fields, names: string[]): Schema {
  const properties = Object.entries(fields).map(([key, field]) => [
    key,
    { description: field.about, ...shapeOf(field, names), default: field.default },
  ]);
  const required = Object.keys(fields).filter(
    (key) => fields[key]?.required && !fields[key].unless,
  );
  const either = Object.entries(fields).flatMap(([key, { unless }]) =>
    unless ? [key, ...unless] : [],
  );
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: required.length > 0 ? required : undefined,
    anyOf: either.length > 0 ? either.map((key) => ({ required: [key] })) : undefined,
  };
}

function shapeOf(field: Field, names: string[]): Schema {
  switch (field.type) {
    case 'map':
      return field.shorthand
        ? { anyOf: [TEXT, objectOf(field.fields, names)] }
        : objectOf(field.fields, names);
    case 'texts':
      return { anyOf: [TEXT, { type: 'array', items: TEXT }] };
    case 'count':
      return { type: 'integer', minimum: 1 };
    case 'list':
      return { type: 'array', items: shapeOf(field.item, names) };
    case 'choice': {
      const known = { enum: [...field.values, ...Object.keys(field.aliases ?? {})] };
      return field.open ? { anyOf: [known, { type: 'string' }] } : known;
    }
    case 'name':
      return { anyOf: [{ enum: names }, { type: 'string' }] };
    case 'unit':
      return field.clamp ? { type: 'number' } : { type: 'number', minimum: 0, maximum: 1 };
    case 'flag':
      return { type: 'boolean' };
    case 'metadata':
      return field.orText ? { anyOf: [TEXT, { type: 'object' }] } : { type: 'object' };
    case 'time':
      return { type: 'string', pattern: '^\\d{4}[-/.]' };
    default:
      return TEXT;
  }
}

/** A JSON Schema for editors, from the fields that the reader validates by. `names` are the types of check. */
export function schemaOf(title: string, fields: Fields, names: string[]): Schema {
  return { $schema: 'http://json-schema.org/draft-07/schema#', title, ...objectOf(fields, names) };
}
