import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { parse } from 'yaml';
import { withoutCredentials } from '../../git/addresses.ts';
import { withRemoteClone } from '../../git/remote-clone.ts';
import type { Repository } from '../../git/repository.ts';
import { tryGit } from '../../git/run.ts';
import { resolveCommit } from '../../git/tree.ts';
import type { Copy, Source } from '../../knowledge/upstreams/copies.ts';
import { asCopied } from '../../knowledge/upstreams/copies.ts';
import { standingWith } from '../../knowledge/upstreams/standing.ts';
import { mapInTurn, unique } from '../../platform/collections.ts';
import { badInput, named } from '../../platform/errors.ts';
import { readIfPresent } from '../../platform/files.ts';
import { compileGlobs } from '../../platform/glob.ts';
import { asRecord } from '../../platform/json.ts';
import { MAX_RECORD_BYTES } from '../../platform/limits.ts';
import type { Data } from '../../records/fields.ts';
import { textAt, textsAt } from '../../records/fields.ts';
import { ATTRIBUTES_PATH } from '../../records/record-paths.ts';
import {
  pathInCopy,
  SOURCE_FILE,
  UPSTREAM_FOLDER,
  UPSTREAM_NAME,
} from '../../records/upstream-paths.ts';
import { rulings } from '../../store/queries/results.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { argument, DRY_RUN, flag, optionalArgument, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { setUp } from '../setup/init.ts';
import type { PlannedCopy } from './plan-copy.ts';
import type { Taken, Wanted } from './take.ts';
import { copiesHere, copyFrom, copyNamed, take } from './take.ts';

const NAME = text('name', 'What the upstream is called here, such as org');
const REF = text('ref', 'The branch, tag or commit to follow');
const ONLY = texts('glob', 'Take only the records whose path or id matches');
const TAKING = {
  acceptExisting: flag(
    "Let this repository's present violations of its rules pass, and fail on any new one",
  ),
  dryRun: DRY_RUN,
};

function together({ dryRun = false }: Workspace, upstreams: Taken[], notes: string[] = []) {
  return {
    dry_run: dryRun,
    upstreams,
    warnings: [...upstreams.flatMap(({ warnings }) => warnings), ...notes],
  };
}

/** A path is kept as seen from the top level, so that it means the same from every folder. */
function addressOf({ top, cwd }: Repository, typed: string): string {
  if (isAbsolute(typed) || !existsSync(resolve(cwd, typed)) || typed === '') return typed;
  const path = relative(top, resolve(cwd, typed)).replaceAll(sep, '/');
  return path.startsWith('../') ? path : `./${path}`;
}

function fetchCopy(workspace: Workspace, wanted: Wanted): Promise<PlannedCopy> {
  compileGlobs(wanted.only);
  return withRemoteClone(
    workspace.repository,
    { ...wanted, signal: workspace.budget.signal },
    (clone) => copyFrom(workspace, clone, wanted),
  );
}

function sourceOf({ name, source, fault }: Copy): Source {
  if (source) return source;
  throw badInput(
    `${fault?.path} does not load: ${fault?.message}. Mend it, or run \`recon upstream remove ${name}\` and add it again.`,
  );
}

const CONFLICT = /^<{7}.*?^>{7}[^\n]*/gms;

/** Two branches that each updated a copy conflict over its commit and digest, and an update writes both anew. */
function wantedOf({ top }: Repository, copy: Copy): Wanted {
  const text = copy.source ? '' : (readIfPresent(resolve(top, copy.folder, SOURCE_FILE)) ?? '');
  const conflicts = text.match(CONFLICT)?.flatMap((part) => part.split('\n')) ?? [];
  if (
    conflicts.length === 0 ||
    conflicts.some((line) => !/^([<=>|]{7}|commit:|digest:)/.test(line))
  )
    return sourceOf(copy);
  const data = asRecord(parse(text.replace(CONFLICT, ''), { schema: 'failsafe' })) as Data;
  return { url: textAt(data, 'url') ?? '', ref: textAt(data, 'ref'), only: textsAt(data, 'only') };
}

export const addUpstream = operation({
  summary: "Take another repository's decisions and rules",
  about: `They are copied to ${UPSTREAM_FOLDER}/<name>/, which you commit. Git fetches them, with your own credentials.`,
  inputs: {
    name: argument(NAME),
    url: argument(text('url', 'A git address or a path')),
    ref: REF,
    only: ONLY,
    ...TAKING,
  },
  examples: [
    'recon upstream add org https://github.com/acme/decisions --accept-existing',
    "recon upstream add security ../standards --ref v2 --only 'docs/adr/security/**'",
  ],
  reportsProblems: 'in_records',
  async run(workspace, { name, url: typed, ref, only, ...options }) {
    if (!UPSTREAM_NAME.test(name))
      throw badInput(
        `"${withoutCredentials(name)}" cannot be an upstream's name. Use up to 40 small letters, digits, "-" and "_", as in "org".`,
      );
    if ((await copiesHere(workspace)).some((copy) => copy.name === name))
      throw badInput(
        `There is an upstream "${name}" already. \`recon upstream update ${name}\` renews it.`,
      );
    const url = addressOf(workspace.repository, typed);
    const copy = await fetchCopy(workspace, { url, ref, only });
    const { tree } = await workspace.read((snapshot) => snapshot.view());
    if (!tree.files.has(ATTRIBUTES_PATH) && !options.dryRun)
      await setUp(workspace, { hooks: true, husky: false });
    const note =
      'The credentials in that address were not stored. Later updates need a git credential helper.';
    const taken = await take(workspace, name, undefined, copy, options);
    return together(workspace, [taken], copy.source.url === url ? [] : [note]);
  },
});

export const updateUpstreams = operation({
  summary: "Renew an upstream's copy",
  about:
    "It says what came, changed and went, and what now fails here. This repository's own links, exceptions and waivers stay.",
  inputs: {
    name: optionalArgument({ ...NAME, about: 'Without one, all' }),
    ref: REF,
    only: ONLY,
    ...TAKING,
  },
  examples: [
    'recon upstream update --dry-run',
    'recon upstream update org --ref v3 --accept-existing',
  ],
  reportsProblems: 'in_records',
  async run(workspace, { name, ref, only, ...options }) {
    const all = await copiesHere(workspace);
    const copies = name === undefined ? all : [copyNamed(all, name)];
    if (copies.length > 1 && (ref !== undefined || only.length > 0))
      throw badInput(`Name the upstream that ${named('ref')} or ${named('only')} is for.`);
    // All are fetched first, so that one which cannot be reached changes nothing.
    const fetched = await mapInTurn(copies, async (old) => {
      const wanted = wantedOf(workspace.repository, old);
      const copy = await fetchCopy(workspace, {
        url: wanted.url,
        ref: ref ?? wanted.ref,
        only: only.length > 0 ? only : wanted.only,
      });
      return { old, copy };
    });
    const upstreams = await mapInTurn(fetched, ({ old, copy }) =>
      take(workspace, old.name, old.source, copy, options),
    );
    return together(workspace, upstreams);
  },
});

export const removeUpstream = operation({
  summary: "Drop an upstream's copy",
  about: "This repository's own records for it stay, and are named.",
  inputs: { name: argument(NAME), dryRun: DRY_RUN },
  examples: ['recon upstream remove org'],
  reportsProblems: 'in_records',
  async run(workspace, { name, dryRun }) {
    const { source } = copyNamed(await copiesHere(workspace), name);
    return together(workspace, [await take(workspace, name, source, undefined, { dryRun })]);
  },
});

/** How far a copy is behind what it follows. */
async function lagOf(workspace: Workspace, { tree }: Copy, source: Source) {
  const wanted = { url: source.url, withHistory: true, signal: workspace.budget.signal };
  return withRemoteClone(workspace.repository, wanted, async (clone) => {
    const latest = await copyFrom(workspace, clone, source);
    const { commit } = latest.source;
    const count =
      resolveCommit(clone, source.commit) &&
      tryGit(clone, ['rev-list', '--count', `${source.commit}..${commit}`]);
    const have = new Map(
      [...tree.read([...tree.files.keys()], MAX_RECORD_BYTES)].map(([path, content]) => [
        pathInCopy(path),
        'unread' in content ? '' : asCopied(content),
      ]),
    );
    const paths = unique([...have.keys(), ...latest.files.keys()]).filter(
      (path) => path !== SOURCE_FILE,
    );
    const isTag =
      source.ref !== undefined && resolveCommit(clone, `refs/tags/${source.ref}`) !== undefined;
    const tags = isTag
      ? tryGit(clone, [
          'tag',
          '--sort=-version:refname',
          '--contains',
          commit,
          '--no-merged',
          commit,
        ])
      : '';
    return {
      commit,
      /** Null where the copy's commit is no longer in the upstream's history. */
      commits_behind: count ? Number(count) : null,
      files_changed: paths.filter((path) => have.get(path) !== latest.files.get(path)?.toString())
        .length,
      newer_tags: (tags ?? '').split('\n').filter(Boolean).slice(0, 10),
    };
  });
}

export const listUpstreams = operation({
  summary: 'List the upstreams, and how this repository stands with each',
  inputs: { remote: flag('Ask each upstream how far behind its copy is') },
  examples: ['recon upstream list --remote'],
  reportsProblems: 'in_records',
  async run(workspace, { remote }) {
    const copies = await copiesHere(workspace);
    const standings = await workspace.read(async (snapshot) => {
      const state = { ...(await snapshot.knowledge([])), rulings: await rulings(snapshot, 'live') };
      return copies.map((copy) => ({ copy, standing: standingWith(state, copy.name) }));
    });
    const upstreams = await mapInTurn(standings, async ({ copy, standing }) => {
      const { name, source, fault } = copy;
      return {
        name,
        url: source?.url ?? null,
        ref: source?.ref ?? null,
        commit: source?.commit ?? null,
        only: source?.only ?? [],
        fault: fault?.message ?? null,
        ...standing,
        remote: remote ? await lagOf(workspace, copy, sourceOf(copy)) : undefined,
      };
    });
    return { upstreams };
  },
});
