import type { Flows } from '../../flows/pathways.ts';
import type { Survey } from '../../flows/survey.ts';
import type { Knowledge } from '../../knowledge/records/knowledge.ts';
import { lazy } from '../../platform/collections.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Governed } from '../../review/context.ts';
import type { Finding } from '../../review/findings/finding.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, readMetadata, writeMetadata } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Overview } from '../../store/lazy/overview.ts';
import { NotLoaded, type Part } from '../../store/model/pending.ts';
import { deferredChecks } from '../../store/queries/results.ts';
import { indexSurroundings } from '../../store/queries/surroundings.ts';
import { updateResults } from '../../store/sync/state-tables.ts';
import { DEFERRED, type Origin, partsReadBy, stampOf } from './deferred.ts';
import { type Selection, selectFindings } from './findings.ts';

const BACKGROUND_MS = 20_000;

/** Where a snapshot's index lies, and how it is changed. */
export interface Storage extends Origin {
  view(): Promise<TreeView>;
  /** Changes the index, and goes on with the result. */
  write(change: () => Promise<void>): Promise<void>;
  /** Waits for another process that may be parsing these very files. */
  beforeParsing?(view: TreeView, paths: string[]): Promise<void>;
}

/**
 * One tree with its records: the work tree, the staged files or a commit. Every answer comes from
 * here. A query asks `db` or an accessor, and never knows what was left for later: when it meets
 * such a part, that part is loaded and the query runs again.
 */
export class Snapshot {
  readonly db: Db;
  readonly view = lazy(() => this.storage.view());
  readonly #loaded = new Set<Part>();
  readonly #admitted = new Set<string>();

  constructor(private readonly storage: Storage) {
    this.db = storage.db.guardedBy((sql) => {
      if (this.#admitted.has(sql)) return;
      for (const part of partsReadBy(sql)) if (this.#isBehind(part)) throw new NotLoaded(part);
      this.#admitted.add(sql);
    });
  }

  /** Runs a query until it has all that it asks for. It must not change anything before then. */
  async ask<T>(query: (db: Db) => T | Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await query(this.db);
      } catch (error) {
        if (!(error instanceof NotLoaded)) throw error;
        await this.#load(error.part, error.only);
      }
    }
  }

  /** What is wrong, errors first. Commands differ only in what they select. */
  findings(selection: Selection = {}): Promise<Finding[]> {
    return this.ask(() => selectFindings(this, selection));
  }

  /** Every tie of a governing record to some files. */
  governing(paths: string[]): Promise<Governed[]> {
    return this.ask(async (db) =>
      (await import('../../store/queries/knowledge.ts')).tiesOfFiles(db, paths),
    );
  }

  /** All the records as plain data, with the citations in some files or in all. */
  knowledge(citedIn?: string[]): Promise<Knowledge> {
    return this.ask(async (db) =>
      (await import('../../store/queries/knowledge.ts')).readKnowledge(
        db,
        await this.around(),
        citedIn,
      ),
    );
  }

  /** The tree's files, symbols and imports, as refs and checks need them. */
  async around(): Promise<Surroundings> {
    return indexSurroundings(this.storage.db, await this.view());
  }

  /** Runs the rules of live records that have no verdict yet, as far as the time allows. */
  async judge(allowedMs?: number): Promise<void> {
    const { db } = this.storage;
    const specs = deferredChecks(db, 'live');
    if (specs.length === 0) return;
    const around = await this.around();
    await this.storage.write(() => updateResults(db, around, specs, allowedMs));
  }

  /** Does now what a sync may have left for later. */
  async complete(): Promise<void> {
    for (const part of ['code', 'comments'] as const) await this.#load(part);
    await this.judge(BACKGROUND_MS);
  }

  /** The languages, frameworks and folders. */
  async overview(): Promise<Overview> {
    await this.#load('overview');
    return (
      readJson<Overview>(this.db, 'overview') ?? { languages: [], frameworks: [], folders: [] }
    );
  }

  /** The entry points and outcomes. */
  async survey(): Promise<Survey> {
    await this.#load('survey');
    return (await import('../../store/flows/stored.ts')).storedSurvey(this.storage.db);
  }

  async flows(): Promise<Flows> {
    await this.#load('traces');
    return (await import('../../store/flows/stored.ts')).storedFlows(
      this.storage.db,
      await this.survey(),
    );
  }

  #isBehind(part: Part): boolean {
    if (this.#loaded.has(part)) return false;
    const { db } = this.storage;
    const { pending, isIdle } = DEFERRED[part];
    const isBehind = pending
      ? pending(db).length > 0
      : readMetadata(db, `built ${part}`) !== stampOf(part, this.storage) && !isIdle?.(db);
    if (!isBehind) this.#loaded.add(part);
    return isBehind;
  }

  async #load(part: Part, only?: string[]): Promise<void> {
    const { storage } = this;
    const { after, pending, load } = DEFERRED[part];
    if (!only && !this.#isBehind(part)) return;
    for (const earlier of after?.(storage.db) ?? []) await this.#load(earlier);
    const view = await this.view();
    const some = only ?? pending?.(storage.db) ?? [];
    if (part === 'code') await storage.beforeParsing?.(view, some);
    await storage.write(async () => {
      // Another process may have done it while this one waited for the lock.
      if (!only && !this.#isBehind(part)) return;
      await load(storage, view, some);
      if (!pending) writeMetadata(storage.db, `built ${part}`, stampOf(part, this.storage));
    });
  }
}
