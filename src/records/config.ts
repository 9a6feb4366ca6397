import { canonical, type Data, type Field, type Fields, isData, listAt, textAt } from './fields.ts';

/** The newest layout of `.recon/` that this version reads. */
export const FORMAT = 1;

export interface Config {
  exclude: string[];
  reviewIgnore: string[];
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
] as const;

const RULE_FIELDS: Fields = {
  role: { type: 'choice', values: RULE_ROLES, required: true, about: 'What a matching call is' },
  module: {
    type: 'text',
    required: true,
    about: 'What was imported, or a path in the repository; several with |',
  },
  call: {
    type: 'text',
    required: true,
    about: 'The name of the function or method; several with |',
  },
  category: { type: 'text', about: 'For an outcome: its category, such as db_write' },
  on: { type: 'text', about: 'Text that the way from the import to the call must contain' },
};

export const CONFIG_FIELDS: Fields = {
  format: { type: 'text', about: 'The version of the file format' },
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

export function formatOf(data: Data): string {
  return textAt(data, 'format') ?? String(FORMAT);
}

export function configOf(data: Data): Config {
  const ignore = isData(data.review) ? listAt(data.review, 'ignore').map(String) : [];
  return {
    exclude: listAt(data, 'exclude').map(String),
    reviewIgnore: ignore.length > 0 ? ignore : LOCK_FILES_AND_MANIFESTS,
    data,
  };
}
