import type { EntryPoint } from '../../flows/entries.ts';
import { ENTRY_CATEGORIES } from '../../flows/entries.ts';
import { OUTCOME_CATEGORIES } from '../../flows/outcomes.ts';
import type { Flows } from '../../flows/pathways.ts';
import { mapInTurn, unique } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { type Data, listAt, textAt } from '../../records/fields.ts';
import { ANNOTATION, CONNECTION, ENDPOINT, FEATURE } from '../../records/flow-kinds.ts';
import type { Kind } from '../../records/kinds.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { newId } from '../../records/record-paths.ts';
import { toSeconds } from '../../records/scalars.ts';
import { recordsOf } from '../../store/flows/stored.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { fieldInput } from '../typed/field-input.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';
import { nextCode } from './feature-codes.ts';
import { entryNamed, notFound } from './queries.ts';

/** What a person or an agent says about flows: one command's flags, or one line of an import. */
export type Statement = Record<string, unknown>;

type Values = Record<string, string | undefined>;

function texts(statement: Statement, key: string): string[] {
  const values = [statement[key] ?? []].flat();
  if (values.every((value) => typeof value === 'string')) return values;
  throw badInput(`"${key}" must be text.`);
}

function optional(statement: Statement, key: string): string | undefined {
  const [only, ...others] = texts(statement, key);
  if (others.length > 0) throw badInput(`"${key}" must be one text, not a list.`);
  return only;
}

function required(statement: Statement, key: string): string {
  const value = optional(statement, key);
  if (!value?.trim()) throw badInput(`The ${statement.kind} needs "${key}".`);
  return value;
}

/** Turns statements into records. Saying the same again finds the same record. */
export class StatementWriter {
  readonly #known: LoadedRecord[];

  constructor(
    private readonly edits: Edits,
    snapshot: Snapshot,
    private readonly flows: Flows,
    private readonly refs: TypedRefs,
  ) {
    this.#known = [CONNECTION, ANNOTATION, FEATURE, ENDPOINT].flatMap((kind) =>
      recordsOf(snapshot.db, kind),
    );
  }

  async write(statement: Statement): Promise<LoadedRecord> {
    switch (statement.kind) {
      case 'connection':
        return this.#connection(statement);
      case 'answer':
        return this.#answer(statement);
      case 'annotation':
        return this.#annotation(statement);
      case 'feature':
        return this.#feature(statement);
      case 'entry':
      case 'outcome':
        return this.#endpoint(statement.kind, statement);
      default:
        throw badInput('"kind" must be connection, annotation, feature, entry or outcome.');
    }
  }

  async #connection(statement: Statement): Promise<LoadedRecord> {
    const from = await this.#code(required(statement, 'from'));
    const to = await this.refs.symbol(required(statement, 'to'));
    const identity = { type: required(statement, 'type'), from, to };
    const title = `${from.split(':').at(-1)} leads to ${to.split(':').at(-1)}`;
    return this.#upsert(CONNECTION, identity, { title, note: optional(statement, 'note') });
  }

  async #endpoint(end: string, statement: Statement): Promise<LoadedRecord> {
    const categories = end === 'entry' ? ENTRY_CATEGORIES : OUTCOME_CATEGORIES;
    const category = optional(statement, 'category') ?? categories[0] ?? '';
    if (!categories.includes(category))
      throw badInput(`The category of an ${end} is one of ${categories.join(', ')}.`);
    const identity = {
      label: required(statement, 'label'),
      end,
      category,
      at: await this.refs.symbol(required(statement, 'at')),
    };
    return this.#upsert(ENDPOINT, identity, { note: optional(statement, 'note') });
  }

  #answer(statement: Statement): LoadedRecord {
    const typed = required(statement, 'question');
    const question = this.flows.questions.find(({ id }) => id === typed);
    if (!question) throw notFound('question', typed, 'flows questions');
    const { type, at: from, key } = question;
    const note = required(statement, 'note');
    return this.#upsert(CONNECTION, { type, from, key }, { title: `About ${key}`, note });
  }

  async #annotation(statement: Statement): Promise<LoadedRecord> {
    const typed = optional(statement, 'entry');
    const pathway = this.flows.pathways.find(({ id }) => id === typed);
    const entry =
      typed === undefined ? undefined : (pathway?.entry ?? entryNamed(this.flows.entries, typed));
    const at =
      entry && optional(statement, 'at') === undefined
        ? impliedCode(entry, pathway?.outcome.symbol)
        : await this.#code(required(statement, 'at'));
    const [text, dimension] = [required(statement, 'text'), required(statement, 'dimension')];
    return this.#upsert(ANNOTATION, { text, dimension, entry: entry?.ref, at }, {});
  }

  async #feature(statement: Statement): Promise<LoadedRecord> {
    const typed = optional(statement, 'parent');
    const parent = typed === undefined ? undefined : this.#featureNamed(typed);
    const above = parent && textAt(parent.data, 'code');
    if (above && above.split('.').length > 2) {
      throw badInput(`${above} is a behaviour, the lowest tier.`);
    }
    const { entries } = this.flows;
    const lists = {
      entry_points: texts(statement, 'entry_points').map((one) => entryNamed(entries, one).ref),
      through: await mapInTurn(texts(statement, 'through'), (one) => this.#code(one)),
    };
    const record = this.#upsert(
      FEATURE,
      { name: required(statement, 'name'), parent: parent?.id },
      { description: optional(statement, 'description') },
    );
    const taken = this.#known.flatMap(({ data }) => textAt(data, 'code') ?? []);
    record.data.code ??= nextCode(taken, above);
    for (const [key, refs] of Object.entries(lists)) {
      if (refs.length > 0) record.data[key] = unique([...listAt(record.data, key), ...refs.sort()]);
    }
    return record;
  }

  async #code(typed: string): Promise<string> {
    const { refs } = this;
    return (
      refs.findPath(typed.replace(/^file:/, '')) ??
      (await refs.atLine(typed)) ??
      (await refs.symbol(typed))
    );
  }

  #featureNamed(typed: string): LoadedRecord {
    const found = this.#known.find(
      ({ kind, id, data }) =>
        kind === FEATURE && [id, `feature:${id}`, data.code, data.name].includes(typed),
    );
    if (!found) throw notFound('feature', typed, 'features list');
    return found;
  }

  /** A title is only a suggestion, so one that was edited stays. */
  #upsert(kind: Kind, identity: Values, rest: Values): LoadedRecord {
    const read = (values: Values): Data =>
      Object.fromEntries(
        Object.entries(values).map(([key, text]) => [key, fieldInput(key, kind.fields[key], text)]),
      );
    const [same, others] = [read(identity), read(rest)];
    const record = this.#known.find(
      (known) =>
        known.kind === kind && Object.keys(same).every((key) => known.data[key] === same[key]),
    );
    if (!record) return this.#create(kind, { ...same, ...others, created: toSeconds(new Date()) });
    record.data = this.edits.open(record.path);
    for (const [key, value] of Object.entries(others)) {
      if (value !== undefined && key !== 'title') record.data[key] = value;
    }
    return record;
  }

  #create(kind: Kind, data: Data): LoadedRecord {
    const id = newId(kind, String(data[kind.titleKey]).slice(0, 50));
    const path = this.edits.create(kind, id, data);
    const record = { kind, id, data, path, lines: {}, warnings: [] };
    this.#known.push(record);
    return record;
  }
}

/** Without code of its own an annotation describes the handler, and is flagged when that changes. */
function impliedCode({ handlers, file }: EntryPoint, atOutcome: string | null | undefined): string {
  const symbol = atOutcome ?? handlers.find(({ end }) => end === undefined)?.symbol;
  return symbol ? `symbol:${symbol}` : `file:${file}`;
}
