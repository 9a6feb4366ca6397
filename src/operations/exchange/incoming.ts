import { ReconError } from '../../platform/errors.ts';
import { asRecord } from '../../platform/json.ts';
import { type Data, type Field, fieldAt } from '../../records/fields.ts';
import type { Kind } from '../../records/kinds.ts';
import { migrate } from '../../records/migrations.ts';
import { isReconPath, recordPath } from '../../records/record-paths.ts';
import { keyName, readDocument } from '../../records/yaml/read.ts';
import { writeDocument } from '../../records/yaml/write.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { pathOfRecord } from '../../store/queries/records.ts';
import { brokenFileOf } from '../../store/queries/surroundings.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import type { TypedRefs } from '../typed/typed-refs.ts';

export interface IncomingRecord {
  kind: Kind;
  id: string;
  data: Data;
}

/** Null is an absent key. The reader would take it for the word, in a title or in prose. */
function withoutNulls(field: Field | undefined, value: unknown): unknown {
  if (field?.type === 'list') {
    const items = (item: unknown) => withoutNulls(field.item, item);
    return Array.isArray(value) ? value.map(items) : items(value);
  }
  const values = asRecord(value);
  if (field?.type !== 'map' || !values) return value;
  const entries = Object.entries(values).flatMap(([key, inner]) => {
    const declared = fieldAt(field.fields, keyName(field.fields, key));
    return declared && inner === null ? [] : [[key, withoutNulls(declared, inner)]];
  });
  return Object.fromEntries(entries);
}

/** What an importer works with. It reports whatever it cannot carry over, and goes on. */
export class Incoming {
  readonly skipped: string[] = [];
  /** How many whole records were left out, though they were meant to come in. */
  dropped = 0;
  /** By path. */
  readonly records = new Map<string, IncomingRecord>();
  /** Where each record came from, by its ref. */
  readonly #sources = new Map<string, string>();

  constructor(
    readonly edits: Edits,
    readonly snapshot: Snapshot,
    readonly refs: TypedRefs,
    readonly view: TreeView,
  ) {}

  /** Notes what was left out. Returns undefined, for a caller that has nothing to give. */
  skip(source: string, reason: string): undefined {
    this.skipped.push(`${source}: ${reason}`);
  }

  /** Like `skip`, for a whole record. */
  drop(source: string, reason: string): undefined {
    this.dropped++;
    this.skip(source, reason);
  }

  /** Values as a record's data. JSON is YAML, so the reader of records is the judge. */
  read(source: string, kind: Kind, values: unknown): Data | undefined {
    const json = JSON.stringify(
      withoutNulls({ type: 'map', fields: kind.fields, about: '' }, values),
    );
    const parsed = readDocument(kind.fields, Buffer.from(json));
    if ('error' in parsed) return this.drop(source, parsed.error.message);
    // A line of JSONL does not say its format.
    migrate(parsed.data, 1, this.view.tree);
    return parsed.data;
  }

  /** The data of the record with this id, to be changed in place: the existing one's, or else `fresh`. */
  put(source: string, kind: Kind, id: string, fresh: Data, subfolder?: string): Data | undefined {
    const ref = `${kind.name}:${id.normalize('NFC')}`;
    const earlier = this.#sources.get(ref);
    if (earlier !== undefined) return this.drop(source, `it has the same id as ${earlier}`);
    try {
      writeDocument(kind.fields, fresh);
      // The local part of an upstream's record is indexed under that record's ref.
      const isLocalPart =
        fresh.upstream !== undefined && this.view.tree.files.has(recordPath(kind, id, subfolder));
      const path = isLocalPart
        ? recordPath(kind, id, subfolder)
        : (pathOfRecord(this.snapshot, ref) ?? brokenFileOf(this.snapshot, ref)?.path);
      if (path && !isReconPath(path) && fresh.document !== path)
        return this.drop(source, `${path} is a record already`);
      const data = path ? this.edits.open(path) : fresh;
      this.records.set(path ?? this.edits.create(kind, id, data, subfolder), { kind, id, data });
      this.#sources.set(ref, source);
      return data;
    } catch (error) {
      if (!(error instanceof ReconError)) throw error;
      return this.drop(source, error.message);
    }
  }
}
