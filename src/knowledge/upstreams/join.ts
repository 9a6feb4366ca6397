import { compareText, groupBy, uniqueBy } from '../../platform/collections.ts';
import { shortHash } from '../../platform/hash.ts';
import { edgesOf } from '../../records/edges.ts';
import type { Check, CheckKey, Known } from '../../records/evidence.ts';
import { describeCheck, evidenceOf, knownIdentity } from '../../records/evidence.ts';
import type { Data, Value } from '../../records/fields.ts';
import { canonical, isData, listAt, textAt, textsAt } from '../../records/fields.ts';
import type { LoadedRecord } from '../../records/record.ts';
import { refOfRecord } from '../../records/record.ts';
import { pathInCopy } from '../../records/upstream-paths.ts';
import { findCheckType } from '../../rules/check-types.ts';
import { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Joined } from '../records/documents.ts';
import { brokenAt } from '../records/load-records.ts';
import type { Copy } from './copies.ts';
import { copiesIn, governingRecordsOf } from './copies.ts';

/** Brings upstreams' records among a tree's own, each with the local record that holds this repository's part. */

/** The rules that a record has from its upstream. */
export function upstreamRules(data: Data): Check[] {
  return evidenceOf(data).flatMap(({ check }) => (check?.upstream ? check : []));
}

/** What a local `known` list can call a rule: its type, with each thing that it is about. A new scope leaves that alone. */
export function namesOfRule(check: Check): string[] {
  const key = findCheckType(check.type)?.needs.find((one) => one !== 'scope');
  const subjects = key === undefined ? [] : [check[key] ?? []].flat();
  const spelled = subjects.map((one) => (isData(one) ? shortHash(canonical(one), 8) : one));
  return [...spelled.map((one) => `${check.type} ${one}`), check.type];
}

const isKnownFor = (item: Value, check: Check) =>
  namesOfRule(check).includes(textAt(item, 'rule') ?? check.type);

/** A check that only says what its code has, such as that a file exists, is no rule for others. */
export const isForOthers = ({ type }: Check) =>
  !findCheckType(type) || Boolean(findCheckType(type)?.mend);

/** A waiver opts out of an upstream's rules, unless it is only for the change that added it. */
export const optsOut = (waiver: Value) => isData(waiver) && waiver.once !== true;

/** An upstream's rule as it applies here. Its debt, its examples and the symbols that it exempts are about its own code. */
function ruleHere(check: Check, name: string, own: Data): Check {
  const takes = (key: CheckKey) => findCheckType(check.type)?.takes.includes(key) === true;
  const except = [
    ...(check.except ?? []).filter(
      (value) => typeof value !== 'string' || !/^(symbol|file|package):/.test(value),
    ),
    ...textsAt(own, 'except'),
  ];
  const known = listAt(own, 'known').filter((item) => isKnownFor(item, check)) as Known[];
  return {
    ...check,
    upstream: name,
    examples: undefined,
    except: takes('except') && except.length > 0 ? except : undefined,
    known: takes('known') && known.length > 0 ? known : undefined,
  };
}

function recordHere(
  { name, folder, source }: Copy,
  record: LoadedRecord,
  siblings: ReadonlySet<string>,
  local: LoadedRecord | undefined,
): LoadedRecord {
  const { kind, data, document } = record;
  const here = (path: string) => `${folder}/${pathInCopy(path)}`;
  const id = `${name}/${record.id}`;
  const label = `${name}/${document?.label ?? record.id}`;
  const own = local?.data ?? {};
  const edges = edgesOf(data).flatMap(({ relation, to, index }) => {
    const target = siblings.has(to) ? to.replace(':', `:${name}/`) : /^(glob|url):/.test(to) && to;
    return target ? { index, item: { relation, to: target, source: 'declared' } } : [];
  });
  const rules = evidenceOf(data).flatMap(({ check, summary, index }) =>
    check && isForOthers(check)
      ? { index, item: { summary: summary || undefined, check: ruleHere(check, name, own) } }
      : [],
  );
  const isOptedOut = listAt(own, 'waivers').some(optsOut);
  const lists = { edges, evidence: isOptedOut ? [] : rules };
  const lines = { ...(local ?? record).lines };
  const joined: Data = {
    ...data,
    confirmed: undefined,
    imported_from: undefined,
    unlinked: undefined,
    waivers: undefined,
    document: undefined,
    ...own,
    upstream: id,
    known: undefined,
    except: undefined,
  };
  for (const [key, theirs] of Object.entries(lists)) {
    const ours = listAt(own, key);
    joined[key] =
      ours.length + theirs.length > 0 ? [...ours, ...theirs.map(({ item }) => item)] : undefined;
    for (const [at, { index }] of theirs.entries())
      lines[`${key}.${ours.length + at}`] =
        (local ? local.lines.upstream : record.lines[`${key}.${index}`]) ?? 1;
  }
  const path = document?.path ?? record.path;
  return {
    kind,
    id,
    path: local?.path ?? here(record.path),
    data: joined,
    lines,
    warnings: local?.warnings ?? [],
    document: document && {
      ...document,
      path: here(path),
      label: document.label && label,
      names: [],
      doubts: [],
      own: { ...document.own, status: undefined, ...own },
    },
    origin: {
      name,
      url: source?.url ?? '',
      commit: source?.commit ?? '',
      path,
      copy: here(path),
      label,
      opted_out: isOptedOut ? rules.map(({ item }) => describeCheck(item.check)) : [],
    },
  };
}

/** A local record whose upstream record is gone stays as it is, and governs nothing. */
function orphan(record: LoadedRecord): LoadedRecord {
  return { ...record, data: { title: record.data.upstream, status: 'archived', ...record.data } };
}

/** `joined` must have all the records that name an upstream's. */
export async function joinUpstreams(view: TreeView, joined: Joined): Promise<Joined> {
  const locals = joined.loaded
    .filter(({ data }) => data.upstream !== undefined)
    .sort((a, b) => compareText(a.path, b.path));
  const loaded = joined.loaded.filter(({ data }) => data.upstream === undefined);
  const broken = [...joined.broken];
  const documented = new Set([...joined.documented, ...locals.map(refOfRecord)]);
  const claims = groupBy(
    locals,
    ({ kind, data }) => `${kind.name}:${String(data.upstream).replace(/^(decision|pattern):/, '')}`,
  );
  for (const copy of await copiesIn(view)) {
    const theirs = await governingRecordsOf(await TreeView.of(view.facts, copy.tree));
    const siblings = new Set(theirs.loaded.map(refOfRecord));
    const faults = [
      ...(copy.fault ? [copy.fault] : []),
      ...theirs.broken.map((file) => ({
        ...file,
        path: `${copy.folder}/${pathInCopy(file.path)}`,
        ref: file.ref?.replace(':', `:${copy.name}/`) ?? null,
      })),
    ];
    broken.push(...faults);
    for (const { ref } of faults) documented.add(ref ?? '');
    for (const record of theirs.loaded) {
      const ref = `${record.kind.name}:${copy.name}/${record.id}`;
      const [local, ...twins] = claims.get(ref) ?? [];
      claims.delete(ref);
      for (const twin of twins) {
        const message = `${local?.path} has the same upstream; make one file of the two`;
        broken.push(brokenAt(twin, 'upstream', message));
      }
      loaded.push(recordHere(copy, record, siblings, local));
      documented.add(ref);
    }
  }
  loaded.push(...[...claims.values()].flat().map(orphan));
  return { ...joined, loaded, broken, documented };
}

/** Puts in a local record the `known` and `except` that the upstream's rules in `joined` have now. */
export function carryBack(joined: Data, local: Data): void {
  const rules = upstreamRules(joined);
  const others = listAt(local, 'known').filter(
    (item) => !rules.some((rule) => isKnownFor(item, rule)),
  );
  // An item that two rules share stays while either needs it.
  const held = rules
    .flatMap(({ known = [] }) => known)
    .sort((a, b) => (b.count ?? 1) - (a.count ?? 1));
  const identityOf = (item: Value) => `${textAt(item, 'rule') ?? ''} ${knownIdentity(item)}`;
  const known = uniqueBy([...others, ...held], identityOf).sort((a, b) =>
    compareText(identityOf(a), identityOf(b)),
  );
  local.known = known.length > 0 ? known : undefined;
  const count = listAt(local, 'except').length;
  if (count > 0)
    local.except = rules.find(({ except }) => except)?.except?.slice(-count) ?? local.except;
}
