import { ambiguous, ReconError } from '../../platform/errors.ts';
import { labelKey, meansLabel, stemOf } from '../../records/documents/labels.ts';
import { foldName } from '../../records/entity.ts';
import { findKind, KINDS } from '../../records/kinds.ts';
import { splitRef } from '../../records/refs.ts';
import { upstreamOfRef } from '../../records/upstream-paths.ts';
import { documentsOf, recordsBy, titlesOf } from '../../store/queries/records.ts';
import { brokenFiles } from '../../store/queries/surroundings.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';

/** Finds a record by what people call it: a number, the start of an id, a label or a name. */
export class TypedRecords {
  constructor(protected readonly snapshot: Snapshot) {}

  /** A record that must exist. `kinds` says what a bare number, id or prefix may be. */
  record(typed: string, kinds?: string[]): string {
    const found = this.findRecord(typed, kinds);
    if (found) return found;
    const what = kinds?.length === 1 ? kinds[0] : 'record';
    // A record that does not load has no number to be found by.
    const broken = /^([a-z]+:)?#?\d+$/.test(typed) && this.#broken()[0];
    if (broken) {
      const message = `No ${what} that loads is called "${typed}". If you mean ${broken.path}, mend it first: ${broken.message}.`;
      throw new ReconError('not_found', message, { ref: typed });
    }
    throw new ReconError(
      'not_found',
      `No ${what} is called "${typed}". \`recon recall <text>\` finds records and their numbers.`,
      { ref: typed },
    );
  }

  findRecord(typed: string, kinds?: string[]): string | undefined {
    const [, written, key = ''] = /^(?:([a-z]+)(?::|\s*(?=#)))?#?(.*)$/is.exec(typed.trim()) ?? [];
    const kind = written?.toLowerCase();
    // `C#` and `Acme: Europe` are names, not a kind and a key.
    if (kind && !findKind(kind)) {
      const [labelled, rival] = this.#labelled(typed) ?? [];
      if (labelled && !rival) return labelled;

      return this.#named(typed).find((ref) => kinds?.includes(splitRef(ref).type) ?? true);
    }
    if (key === '') return undefined;
    const allowed = (ref: string) =>
      (kind ? [kind] : kinds)?.includes(ref.slice(0, ref.indexOf(':'))) ?? true;
    const by = (what: Parameters<typeof recordsBy>[1]) =>
      recordsBy(this.snapshot, what, key).filter(allowed);
    const broken = this.#broken().filter(
      ({ ref }) => allowed(ref) && ref.startsWith(key, ref.indexOf(':') + 1),
    );

    const isNumber = /^\d+$/.test(key);
    const labelled = /^[1-9]\d*$/.test(key) ? undefined : this.#labelled(key);
    const byKey = by(isNumber && !labelled ? 'number' : 'name');
    const exact = byKey.length > 0 ? byKey : (labelled ?? this.#named(key)).filter(allowed);
    const isPrefix = exact.length === 0 && !isNumber && !labelled;
    const found = isPrefix ? by('start of id') : exact;
    const [bad] = isPrefix ? broken : [];
    if (bad && (found.length === 0 || bad.ref.endsWith(`:${key}`))) {
      throw new ReconError(
        'invalid_record',
        `${bad.path}:${bad.line} does not load: ${bad.message}. Mend the file first.`,
        bad,
      );
    }
    if (found.length + (bad ? 1 : 0) > 1) {
      throw ambiguous(typed, [...found, ...(bad ? [bad.ref] : [])]);
    }
    return found[0];
  }

  #broken(): { ref: string; path: string; line: number; message: string }[] {
    return brokenFiles(this.snapshot).flatMap(({ ref, ...file }) => (ref ? { ref, ...file } : []));
  }

  /** The documents that a label or a file's stem means. Undefined if it is neither, or no log has such labels. */
  #labelled(written: string): string[] | undefined {
    const [, upstream, typed = written] = /^([a-z][\w-]*)\/([^/]+)$/.exec(written) ?? [];
    const all = documentsOf(this.snapshot).map((one) => ({
      ...one,
      label: one.label?.replace(/^.*\//, ''),
    }));
    const own = all.filter(({ ref }) => upstreamOfRef(ref) === upstream);
    // A bare label is an upstream's only where there is no log here.
    const documents = upstream || own.some(({ label }) => label) ? own : all;
    const key = labelKey(typed);
    const found = documents.filter(({ path, label }) =>
      key ? meansLabel(key, label) : stemOf(path) === typed,
    );
    const isLabel =
      key &&
      documents.some(
        ({ label }) => label && meansLabel(key.replace(/\d+$/, '1'), label.replace(/\d+$/, '1')),
      );
    return found.length > 0 || isLabel ? found.map(({ ref }) => ref) : undefined;
  }

  /** Entities go by their names. */
  #named(name: string): string[] {
    return titlesOf(
      this.snapshot,
      KINDS.filter(({ uniqueAs }) => uniqueAs),
    )
      .filter(({ title }) => foldName(title) === foldName(name))
      .map(({ ref }) => ref);
  }
}
