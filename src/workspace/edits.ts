import { formatNeededBy } from '../analysis/records/format.ts';
import type { Db } from '../db/sqlite.ts';
import type { Repository } from '../git/repository.ts';
import { badInput, ReconError } from '../platform/errors.ts';
import { formatOf } from '../records/config.ts';
import type { Data } from '../records/fields.ts';
import { type Kind, kindNamed } from '../records/kinds.ts';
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
import { type FileEdit, FileEdits } from './file-edits.ts';

/** After a colon, the content would go to a hidden stream of another file. */
const UNFIT_FOR_WINDOWS = /[<>:"|?*]|\/(con|prn|aux|nul|com\d|lpt\d)[./]/i;

/** Planned changes that include records and the config, which are edited as data. */
export class Edits extends FileEdits {
  constructor(
    repository: Repository,
    private readonly db: Db,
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
      const data = { format: '1' };
      this.planned.set(path, { before, data, after: () => writeDocument(fields, data) });
      return data;
    }
    const parsed = readDocument(fields, before);
    if ('error' in parsed) throw doesNotLoad({ path, ...parsed.error });
    const { data } = parsed;
    this.planned.set(path, {
      before,
      data,
      after: () => editDocument(fields, before, withoutEmpty(data)),
    });
    return data;
  }

  /** A document or an upstream's record is never written to. What it cannot hold goes in a YAML file, which is made when it first has something to say. */
  #openBeside(other: string): Data {
    const { type, target } = splitRef(
      this.db.value<string>(
        'SELECT ref FROM records WHERE document = ? OR path = ?',
        other,
        other,
      ) ?? '',
    );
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

  /** Teammates on an older release are told to upgrade, where that release would misread what is written. */
  #raiseFormat(files: FileEdit[]): boolean {
    const needed = files.reduce(
      (most, { data, after }) => Math.max(most, data && after ? formatNeededBy(data) : 1),
      1,
    );
    return needed > 1 && this.requireFormat(needed);
  }

  /** Returns whether the config had to change. */
  requireFormat(needed: number): boolean {
    const config = this.open(CONFIG_PATH);
    if (Number(formatOf(config)) >= needed) return false;
    config.format = String(needed);
    return true;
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
    this.planned.set(path, { before: this.read(path), data, after: () => content });
  }

  override render(): FileEdit[] {
    const files = super.render();
    return this.#raiseFormat(files) ? super.render() : files;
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
