import { cleanPath } from '../platform/paths.ts';
import { canonical, type Data, type Field, type Fields, isData, listAt, textAt } from './fields.ts';
import { STATUSES } from './kinds.ts';

/** A folder of documents, or a single one, that Recon reads as records. */
export interface Log extends Data {
  path: string;
  prefix?: string;
  kind?: string;
  status?: string;
  folder?: string;
}

export interface Config {
  exclude: string[];
  reviewIgnore: string[];
  documents: Log[];
  /** A status, or `heading` → more words for it. */
  statusWords: Data;
  data: Data;
}

function globs(about: string): Field {
  return { type: 'list', item: { type: 'text', about: 'A glob' }, identity: String, about };
}

export const RULE_ROLES = [
  'route',
  'group',
  'mount',
  'command',
  'job',
  'consumer',
  'outcome',
  'emit',
  'listen',
  'env',
  'guard',
] as const;

export const RULE_WAYS = ['call', 'annotation', 'file', 'table'] as const;

const RULE_FIELDS: Fields = {
  role: { type: 'choice', values: RULE_ROLES, required: true, about: 'What a matching call is' },
  by: { type: 'choice', values: RULE_WAYS, about: 'How it is found. The default is call' },
  module: {
    type: 'text',
    required: true,
    about: 'What was imported, or a path in the repository; several with |, and * for any',
  },
  call: {
    type: 'text',
    required: true,
    about: 'The name of the function, method or annotation, or what a file exports; several with |',
  },
  category: { type: 'text', about: 'For an outcome: its category, such as db_write' },
  files: { type: 'text', about: 'By file: a glob of the files that are routes' },
  root: {
    type: 'text',
    about:
      'By file: the folder that paths start from. By table: the variable that holds the routes',
  },
  on: { type: 'text', about: 'Text that the way from the import to the call must contain' },
};

export const CONFIG_FIELDS: Fields = {
  format: { type: 'text', bare: true, about: 'The version of the file format' },
  shared: {
    type: 'flag',
    about:
      'These records are for other repositories, so a rule or glob that matches no file here is idle',
  },
  documents: {
    type: 'list',
    about: 'Folders of ADRs or rule files, and guides, whose documents are records',
    identity: (log) => textAt(log, 'path') ?? '',
    item: {
      type: 'map',
      shorthand: 'path',
      about: 'A folder, or one document',
      fields: {
        path: { type: 'text', required: true, about: 'From the top level' },
        prefix: { type: 'text', about: 'Makes the ids <prefix>-<stem>' },
        folder: { type: 'text', about: 'The folder that a guide governs, if not its own' },
        kind: {
          type: 'choice',
          values: ['decision', 'pattern', 'guide'],
          about: 'What the documents are. The default is decision',
        },
        status: {
          type: 'choice',
          values: STATUSES,
          aliases: { accepted: 'active' },
          about: 'The status of a document that states none',
        },
      },
    },
  },
  status_words: {
    type: 'map',
    about: 'Words that documents use, beside those that Recon knows',
    fields: Object.fromEntries(
      ['heading', ...STATUSES].map((name) => [
        name,
        { type: 'texts', about: name === 'heading' ? 'Words for "Status"' : `Words for ${name}` },
      ]),
    ),
  },
  exclude: globs('Code that is left out of the index'),
  flows: {
    type: 'map',
    about: 'Settings of `recon flows`',
    fields: {
      rules: {
        type: 'list',
        identity: canonical,
        about: 'Rules beside the built-in ones',
        item: { type: 'map', about: 'One rule', fields: RULE_FIELDS },
      },
    },
  },
  review: {
    type: 'map',
    about: 'Settings of `recon diff`',
    fields: { ignore: globs('Files whose changes never call for a review of a record') },
  },
};

const LOCK_FILES_AND_MANIFESTS = [
  '*.lock',
  '*.lockb',
  '*-lock.{json,yaml}',
  'npm-shrinkwrap.json',
  'package.json',
  'go.{mod,sum,work,work.sum}',
  'pyproject.toml',
  'requirements*.txt',
  'Pipfile',
  'Cargo.toml',
  'Gemfile',
  'composer.json',
];

/** The layout of `.recon/` that this version writes, and the newest that it reads. */
export const FORMAT = 4;

export function formatOf(data: Data): string {
  return textAt(data, 'format') ?? '1';
}

export function configOf(data: Data): Config {
  const ignore = isData(data.review) ? listAt(data.review, 'ignore').map(String) : [];
  return {
    exclude: listAt(data, 'exclude').map(String),
    reviewIgnore: ignore.length > 0 ? ignore : LOCK_FILES_AND_MANIFESTS,
    documents: (listAt(data, 'documents') as Log[]).map((log) => ({
      ...log,
      path: cleanPath(log.path.replace(/^\//, '')) ?? log.path,
    })),
    statusWords: isData(data.status_words) ? data.status_words : {},
    data,
  };
}
