import { loadOperation } from '../operations/catalogue.ts';
import type { Parameter } from '../operations/contract/inputs.ts';
import { groupBy } from '../platform/collections.ts';
import type { Tool } from './tools.ts';

const JSON_TYPES = {
  text: 'string',
  texts: 'array',
  flag: 'boolean',
  count: 'integer',
  number: 'number',
};

/** A tool's JSON Schema, from the declarations of its operations. */
export async function schemaOfTool({ uses, chosenBy, schema = {} }: Tool) {
  const offered: { name: string; choice?: string; parameter: Parameter | undefined }[] = [];
  for (const { operation, inputs, choice } of uses) {
    const declared = (await loadOperation(operation)).inputs;
    for (const [name, input] of Object.entries(inputs))
      offered.push({ name, choice, parameter: declared[input] });
  }
  const properties: Record<string, object> = {};
  const required: string[] = [];
  if (chosenBy) {
    properties[chosenBy] = {
      type: 'string',
      description: `Default: ${uses[0]?.choice}`,
      enum: uses.map(({ choice }) => choice),
    };
  }
  for (const [name, offers] of groupBy(offered, (offer) => offer.name)) {
    const { parameter, choice } = offers[0] ?? {};
    if (!parameter) continue;
    const { required: isRequired, ...own } = schema[name] ?? {};
    const isEverywhere = offers.length === uses.length;
    const type = own.type ?? JSON_TYPES[parameter.type];
    const choices = offers.map((offer) => offer.choice).join(' or ');
    const description = `${isEverywhere || !choice ? '' : `To ${choices}: `}${parameter.about}`;
    properties[name] = {
      type,
      description,
      enum: parameter.choices,
      items: type === 'array' ? { type: 'string' } : undefined,
      ...own,
    };
    if (isRequired || (isEverywhere && parameter.required)) required.push(name);
  }
  // Keys without a value would be taken for parts of the schema.
  return JSON.parse(
    JSON.stringify({ type: 'object', properties, required, additionalProperties: false }),
  ) as Record<string, unknown>;
}
