import { carryBack, namesOfRule } from '../../knowledge/upstreams/join.ts';
import { unique } from '../../platform/collections.ts';
import { badInput, named, ReconError } from '../../platform/errors.ts';
import { readingsOf } from '../../platform/paths.ts';
import {
  type Check,
  describeCheck,
  evidenceOf,
  type Known,
  knownIdentity,
} from '../../records/evidence.ts';
import { canonical, type Data } from '../../records/fields.ts';
import { isShared, knownOf } from '../../rules/known.ts';
import type { Hit, Ruling } from '../../rules/model/check-type.ts';
import { allHitsOf, describeHit } from '../../rules/model/results.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import { rulings } from '../../store/queries/results.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { argument, DRY_RUN, required, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { writeRecord } from '../record/record.ts';
import { holderOf } from './add.ts';

/** The rules that have a hit at a place, or through it. Those that fail go before those that only a comparison would report. */
function ruleAt(
  all: Ruling[],
  paths: string[],
  line: number | undefined,
): { ruling: Ruling; hits: Hit[] }[] {
  const isThere = (hit: Hit) =>
    (paths.includes(hit.path) && (line === undefined || hit.line === line)) ||
    paths.some((path) => hit.via?.at(-1) === `${path}:${line}`);
  const among = (hitsOf: (ruling: Ruling) => Hit[]) =>
    all
      .map((ruling) => ({ ruling, hits: hitsOf(ruling).filter(isThere) }))
      .filter(({ hits }) => hits.length > 0);
  const failing = among(({ hits }) => hits);
  return failing.length > 0 ? failing : among(allHitsOf);
}

async function find(workspace: Workspace, place: string, owner: string | undefined) {
  const [, typed = '', line] = /^(.*?)(?::(\d+))?(?::\d+)?:?$/s.exec(place) ?? [];
  const paths = readingsOf(workspace.repository.prefix, typed);
  return workspace.read(async (snapshot) => {
    const all = (await rulings(snapshot, 'live')).filter(
      (ruling) => (owner ?? ruling.owner) === ruling.owner,
    );
    const found = ruleAt(all, paths, line === undefined ? undefined : Number(line));
    const [first] = found;
    if (!first)
      throw new ReconError(
        'not_found',
        `No rule has a violation or an unexplained place at ${place}. \`recon verify\` lists them.`,
      );
    const candidates = found.flatMap(({ ruling, hits }) =>
      hits
        .slice(0, line ? 1 : undefined)
        .map((hit) => `${describeHit(hit)}, against ${ruling.owner}`),
    );
    const isOne =
      unique(
        found.flatMap(({ ruling, hits }) =>
          hits.map((hit) => `${ruling.owner} ${line ?? hit.line}`),
        ),
      ).length === 1;
    if (!isOne)
      throw new ReconError(
        'ambiguous',
        `Say which, by its line and ${named('record')}:\n  ${candidates.slice(0, 10).join('\n  ')}`,
        { candidates },
      );
    const view = await snapshot.view();
    if (!first.hits.every((hit) => isShared(view, hit)))
      throw badInput(
        `A record would name a file that git does not track. Add ${first.hits[0]?.path} to git first.`,
      );
    return { found, view };
  });
}

/** A rule's `known`, with room for some hits and the reason for them. */
function withAllowed(
  view: TreeView,
  known: Known[],
  { check, hits: failing }: Ruling,
  hits: Hit[],
  reason: string,
): Known[] {
  const entries = [...known];
  // Hits that are too many for one entry fail together, and the place that is named is one of them.
  const isFailing = hits.every((hit) => failing.includes(hit));
  for (const { count = 1, ...entry } of knownOf(view, check, hits)) {
    const at = entries.findIndex((old) => knownIdentity(old) === knownIdentity(entry));
    const old = entries[at];
    const reasons = unique([old?.reason ?? [], reason].flat()).join(' ');
    if (old)
      entries[at] = { ...old, count: (old.count ?? 1) + (isFailing ? count : 0), reason: reasons };
    else entries.push({ ...entry, count, reason });
  }
  return entries;
}

/** An upstream's rule has its entries in the local record, each with the rule's name. */
function allowInPart(local: Data, check: Check, allow: (known: Known[]) => Known[]): void {
  const known = allow(check.known ?? []).map((entry) => ({
    rule: namesOfRule(check)[0],
    ...entry,
  }));
  carryBack({ evidence: [{ check: { ...check, known } }] }, local);
}

export const allowPlace = operation({
  summary: 'Let one violation or unexplained place pass, with a reason',
  about: 'It needs no waiver, and leads the report of its branch. Any other place still fails.',
  inputs: {
    place: argument(text('path:line', 'The place, as a finding gives it')),
    reason: required(text('text', 'Why it may stay')),
    record: text('record', 'The record of the rule, where several have a hit there'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon rule allow src/plugins/load.ts:12 --reason "The name comes from the settings, and is always a plugin."',
  ],
  async run(workspace, { place, reason, record }) {
    if (reason.trim() === '') throw badInput(`Say why, with ${named('reason')}.`);
    const given = record === undefined ? undefined : await holderOf(workspace, record);
    const { found, view } = await find(workspace, place, given?.ref);
    const holder = given ?? (await holderOf(workspace, found[0]?.ruling.owner ?? ''));
    return writeRecord(
      workspace,
      holder.kind,
      { update: holder.ref, values: {} },
      async ({ data }) => {
        for (const { ruling, hits } of found) {
          const own = evidenceOf(data).find(
            ({ check }) => check && canonical(check) === canonical(ruling.check),
          )?.check;
          const allow = (known: Known[]) => withAllowed(view, known, ruling, hits, reason.trim());
          if (own) own.known = allow(own.known ?? []);
          else allowInPart(data, ruling.check, allow);
        }
        return {
          allowed: found.flatMap(({ ruling, hits }) =>
            hits.map(({ path, line, violation }) => ({
              path,
              line,
              violation,
              rule: describeCheck(ruling.check),
            })),
          ),
        };
      },
    );
  },
});
