import { asRecord } from '../../platform/json.ts';
import { CONFIG_FIELDS, configOf, type Log } from '../../records/config.ts';
import type { Fields } from '../../records/fields.ts';
import { type Data, fieldAt, isData, listAt, sameValue, withItem } from '../../records/fields.ts';
import { migrate } from '../../records/migrations.ts';
import { CONFIG_PATH } from '../../records/record-paths.ts';
import { folderOfCopy } from '../../records/upstream-paths.ts';
import { readDocument } from '../../records/yaml/read.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Incoming } from './incoming.ts';

/** Adds what a config lacks. A setting that it has already stands. */
function addSettings(
  incoming: Incoming,
  source: string,
  fields: Fields | undefined,
  own: Data,
  given: Data,
): void {
  for (const [key, value] of Object.entries(given)) {
    const [field, old] = [fieldAt(fields, key), own[key]];
    if (key === '__proto__' || sameValue(old, value)) continue;
    if (old === undefined) own[key] = value;
    else if (field?.type === 'list') {
      for (const item of listAt(given, key))
        if (!listAt(own, key).some((one) => field.identity(one) === field.identity(item)))
          own[key] = withItem(field, listAt(own, key), item);
    } else if (isData(old) && isData(value))
      addSettings(incoming, source, field?.type === 'map' ? field.fields : undefined, old, value);
    else incoming.skip(source, `${CONFIG_PATH} has another value for "${key}", which stays`);
  }
}

/** Takes an export's config, and returns the logs that are in force afterwards. */
export function importConfig(
  incoming: Incoming,
  view: TreeView,
  source: string,
  values: unknown,
): Log[] {
  const parsed = readDocument(CONFIG_FIELDS, Buffer.from(JSON.stringify(values)));
  if ('error' in parsed) {
    incoming.drop(source, parsed.error.message);
    return view.config.documents;
  }
  migrate(parsed.data, 1, view.tree);
  const { format: _, ...given } = parsed.data;
  const logs = configOf(given).documents.filter(
    ({ path }) =>
      view.filesBelow(path).length > 0 ||
      incoming.skip(source, `${path} is not here, so its documents became plain records`),
  );
  const own = incoming.edits.open(CONFIG_PATH);
  addSettings(incoming, source, CONFIG_FIELDS, own, {
    ...given,
    documents: logs.length > 0 ? logs : undefined,
  });
  return configOf(own).documents;
}

/** A copy is not the team's own, so an export only says where it came from. */
export function noteUpstream(
  incoming: Incoming,
  view: TreeView,
  source: string,
  values: unknown,
): void {
  const { name, url, ref, only } = asRecord(values) ?? {};
  if (view.hasFolder(folderOfCopy(String(name)))) return;
  const flags = [
    ...(ref ? [`--ref ${ref}`] : []),
    ...[only ?? []].flat().map((glob) => `--only '${glob}'`),
  ];
  incoming.skip(
    source,
    `the copy of ${name} is no part of an export. Run \`${['recon upstream add', name, url, ...flags].join(' ')}\``,
  );
}
