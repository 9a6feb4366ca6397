import type { Repository } from '../git/repository.ts';
import { badInput, ReconError } from '../platform/errors.ts';
import { FORMAT, formatOf } from '../records/config.ts';
import type { Data } from '../records/fields.ts';
import { type Kind, kindNamed } from '../records/kinds.ts';
import { mayNeedMigrating, migrate } from '../records/migrations.ts';
import {
  CONFIG_PATH,
  fieldsOfFile,
  isReconPath,
  locateRecord,
  recordPath,
} from '../records/record-paths.ts';
import { splitRef } from '../records/refs.ts';
import { isUpstreamPath } from '../records/upstream-paths.ts';
import { readDocument } from '../records/yaml/read.ts';
import { editDocument, writeDocument } from '../records/yaml/write.ts';
import type { Stored } from '../store/model/index.ts';
import { recordOfFile } from '../store/queries/records.ts';
import { indexedFiles, storedConfig } from '../store/queries/surroundings.ts';
import { type FileEdit, FileEdits } from './file-edits.ts';

/** After a colon, the content would go to a hidden stream of another file. */
const UNFIT_FOR_WINDOWS = /[<>:"|?*]|\/(con|prn|aux|nul|com\d|lpt\d)[./]/i;

/** Planned changes that include records and the config, which are edited as data. */
export class Edits extends FileEdits {
  /** Files that are put back as they were, which says nothing of their format. */
  readonly #verbatim = new Set<string>();

  constructor(
    repository: Repository,
    private readonly stored: Stored,
  ) {
    super(repository);
  }

  /** The record's data, for the caller to change in place. */
  open(path: string): Data {
    const opened = this.planned.get(path)?.data;
    if (opened) return opened;
    if (!isReconPath(path) || isUpstreamPath(path)) return this.#openBeside(path);
    const before = path === CONFIG_PATH ? this.read(path) : this.existing(path);
    const fields = fieldsOfFile(path);
    if (!before) {
      const data = { format: String(FORMAT) };
      this.planned.set(path, { before, data, after: () => writeDocument(fields, data) });
      return data;
    }
    const parsed = readDocument(fields, before);
    if ('error' in parsed) throw doesNotLoad({ path, ...parsed.error });
    const { data } = parsed;
    if (this.#format < FORMAT) migrate(data, this.#format, { files: indexedFiles(this.stored.db) });
    this.planned.set(path, {
      before,
      data,
      after: () => editDocument(fields, before, withoutEmpty(data)),
    });
    return data;
  }

  /** A document or an upstream's record is never written to. What it cannot hold goes in a YAML file, which is made when it first has something to say. */
  #openBeside(other: string): Data {
    const { type, target } = splitRef(recordOfFile(this.stored, other) ?? '');
    const [kind, id] = [kindNamed(type), target.replace('/', '--')];
    const path = recordPath(kind, id);
    const data: Data =
      this.planned.get(path)?.data ??
      (isUpstreamPath(other) ? { upstream: target } : { document: other });
    if (this.planned.has(path)) return data;
    this.create(kind, id, data);
    const isIdle = () =>
      Object.values(withoutEmpty(data)).filter((value) => value !== undefined).length === 1;
    this.planned.set(path, {
      before: undefined,
      data,
      after: () => (isIdle() ? undefined : writeDocument(kind.fields, withoutEmpty(data))),
    });
    return data;
  }

  get #format(): number {
    const { data, error } = storedConfig(this.stored.db);
    // A config that does not load cannot be raised, and must not stop other writes.
    return error ? FORMAT : Number(formatOf(data));
  }

  /** The first write stores the migrations. Teammates on an older release are then told to upgrade. */
  #raiseFormat(): void {
    for (const path of indexedFiles(this.stored.db).keys()) {
      const bytes = locateRecord(path) && !this.planned.has(path) ? this.read(path) : undefined;
      if (
        bytes &&
        mayNeedMigrating(bytes.toString()) &&
        'data' in readDocument(fieldsOfFile(path), bytes)
      )
        this.open(path);
    }
    this.open(CONFIG_PATH).format = String(FORMAT);
  }

  /** Returns the new file's path. `data` may still be changed. */
  create(kind: Kind, id: string, data: Data, subfolder?: string): string {
    const path = recordPath(kind, id, subfolder);
    if (locateRecord(path)?.id !== id.normalize('NFC')) {
      throw badInput(`"${id}" cannot be a record's id.`);
    }
    if (process.platform === 'win32' && UNFIT_FOR_WINDOWS.test(path)) {
      throw badInput(`${path} cannot be a file's name on Windows.`);
    }
    if (this.planned.has(path) || this.read(path)) throw badInput(`${path} exists already.`);
    this.planned.set(path, {
      before: undefined,
      data,
      after: () => writeDocument(kind.fields, withoutEmpty(data)),
    });
    return path;
  }

  put(path: string, content: Buffer): void {
    const parsed = readDocument(fieldsOfFile(path), content);
    const data = 'error' in parsed ? undefined : parsed.data;
    this.#verbatim.add(path);
    this.planned.set(path, { before: this.read(path), data, after: () => content });
  }

  override render(): FileEdit[] {
    const files = super.render();
    const isWritten = ({ path, after }: FileEdit) =>
      after && isReconPath(path) && !this.#verbatim.has(path);
    if (this.#format === FORMAT || !files.some(isWritten)) return files;
    this.#raiseFormat();
    return super.render();
  }
}

export function doesNotLoad({
  path,
  line,
  message,
}: {
  path: string;
  line: number;
  message: string;
}): ReconError {
  return new ReconError(
    'invalid_record',
    `${path}:${line} does not load: ${message}. Mend the file first.`,
    { path, line },
  );
}

/** An emptied list goes with its key, as it would not be read back. */
function withoutEmpty(data: Data): Data {
  const isEmpty = (key: string) =>
    /^(edges|evidence|unlinked|relations)$/.test(key) &&
    Array.isArray(data[key]) &&
    data[key].length === 0;
  return Object.fromEntries(Object.entries(data).filter(([key]) => !isEmpty(key)));
}
