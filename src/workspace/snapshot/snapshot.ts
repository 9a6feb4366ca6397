import type { Flows } from '../../flows/pathways.ts';
import type { Survey } from '../../flows/survey.ts';
import type { Knowledge } from '../../knowledge/records/knowledge.ts';
import { lazy } from '../../platform/collections.ts';
import type { Check } from '../../records/evidence.ts';
import type { Surroundings } from '../../refs/ref-states.ts';
import type { Finding } from '../../review/findings/finding.ts';
import { findCheckType } from '../../rules/check-types.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { readJson, readMetadata, writeMetadata } from '../../sqlite/index-file.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import type { Overview } from '../../store/lazy/overview.ts';
import type { Index, Part } from '../../store/model/index.ts';
import { deferredChecks } from '../../store/queries/results.ts';
import { indexSurroundings } from '../../store/queries/surroundings.ts';
import { HURRIED_MS, updateResults } from '../../store/sync/state-tables.ts';
import { DEFERRED, type Origin, stampOf } from './deferred.ts';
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

/** One tree with its records: the work tree, the staged files or a commit. Every answer is a query on it. */
export class Snapshot implements Index {
  readonly db: Db;
  readonly head: string | undefined;
  readonly view = lazy(() => this.storage.view());
  readonly #current = new Set<Part>();

  constructor(private readonly storage: Storage) {
    this.db = storage.db;
    this.head = storage.head;
  }

  /** Calls must not overlap, since each may write to the index. */
  async with(...parts: Part[]): Promise<Db> {
    for (const part of parts) if (this.#isBehind(part)) await this.#build(part);
    return this.db;
  }

  async withSome(part: Part, items: string[]): Promise<Db> {
    if (items.length > 0) await this.#build(part, items);
    return this.db;
  }

  /** What is wrong, errors first. Commands differ only in what they select. */
  findings(selection: Selection = {}): Promise<Finding[]> {
    return selectFindings(this, selection);
  }

  /** All the records as plain data, with the citations in some files or in all. */
  async knowledge(citedIn?: string[]): Promise<Knowledge> {
    const { readKnowledge } = await import('../../store/queries/knowledge.ts');
    return readKnowledge(this, await this.around(), citedIn);
  }

  /** The tree's files, symbols and imports, as refs and checks need them. */
  async around(): Promise<Surroundings> {
    return indexSurroundings(this.storage.db, await this.view());
  }

  /** Runs the rules of live records that have no verdict yet, as far as the time allows. */
  judge(allowedMs?: number): Promise<void> {
    return this.#run(deferredChecks(this, 'live'), allowedMs);
  }

  /** Gives a new index the verdicts that a sync keeps up to date, so that the next hook can tell what is news. */
  async judgeAsSyncDoes(): Promise<void> {
    const specs = deferredChecks(this, 'live').filter(
      (spec) => findCheckType((JSON.parse(spec) as Check).type)?.dependsOn !== 'calls',
    );
    await this.#run(specs, HURRIED_MS);
  }

  async #run(specs: string[], allowedMs?: number): Promise<void> {
    if (specs.length === 0) return;
    const around = await this.around();
    await this.storage.write(() => updateResults(this.db, around, specs, allowedMs));
  }

  /** Does now what a sync may have left for later. */
  async complete(): Promise<void> {
    await this.with('code', 'comments');
    await this.judge(BACKGROUND_MS);
  }

  /** The languages, frameworks and folders. */
  async overview(): Promise<Overview> {
    await this.with('overview');
    return (
      readJson<Overview>(this.db, 'overview') ?? { languages: [], frameworks: [], folders: [] }
    );
  }

  /** The entry points and outcomes. */
  async survey(): Promise<Survey> {
    await this.with('survey');
    return (await import('../../store/flows/stored.ts')).storedSurvey(this.storage.db);
  }

  async flows(): Promise<Flows> {
    await this.with('traces');
    return (await import('../../store/flows/stored.ts')).storedFlows(
      this.storage.db,
      await this.survey(),
    );
  }

  #isBehind(part: Part): boolean {
    if (this.#current.has(part)) return false;
    const { db } = this.storage;
    const { pending, isIdle } = DEFERRED[part];
    const isBehind = pending
      ? pending(db).length > 0
      : readMetadata(db, `built ${part}`) !== stampOf(part, this.storage) && !isIdle?.(db);
    if (!isBehind) this.#current.add(part);
    return isBehind;
  }

  async #build(part: Part, only?: string[]): Promise<void> {
    const { storage } = this;
    const { after, pending, load } = DEFERRED[part];
    await this.with(...(after?.(storage.db) ?? []));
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
