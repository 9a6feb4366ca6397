import type { Operation } from './contract/operation.ts';

function from<Module, Key extends keyof Module>(
  group: string,
  load: () => Promise<Module>,
  key: Key,
) {
  return { group, load: async () => (await load())[key] };
}

/** Every operation, by the words of its command. Only the one that runs is loaded. */
export const CATALOGUE = {
  diff: from('Review', () => import('./review/diff.ts'), 'diff'),
  verify: from('Review', () => import('./review/verify.ts'), 'verify'),
  heal: from('Review', () => import('./review/heal.ts'), 'heal'),
  'snapshot log': from('Review', () => import('./review/log.ts'), 'log'),
  'snapshot save': from('Review', () => import('./review/checkpoints.ts'), 'saveCheckpoint'),
  'snapshot list': from('Review', () => import('./review/checkpoints.ts'), 'listCheckpoints'),
  'snapshot restore': from('Review', () => import('./review/restore.ts'), 'restore'),
  'snapshot import': from('Review', () => import('./exchange/import.ts'), 'importRecords'),
  'snapshot export': from('Review', () => import('./exchange/export.ts'), 'exportRecords'),
  'snapshot rebuild': from('Review', () => import('./setup/sync.ts'), 'rebuild'),
  'rule try': from('Rules', () => import('./rules/try.ts'), 'tryRule'),
  'rule add': from('Rules', () => import('./rules/add.ts'), 'addRule'),
  'rule edit': from('Rules', () => import('./rules/edit.ts'), 'editRule'),
  'rule remove': from('Rules', () => import('./rules/edit.ts'), 'removeRule'),
  'rule allow': from('Rules', () => import('./rules/allow.ts'), 'allowPlace'),
  'rule list': from('Rules', () => import('./rules/list.ts'), 'listRules'),
  'rule discover': from('Rules', () => import('./rules/discover.ts'), 'discover'),
  'rule import': from('Rules', () => import('./rules/import.ts'), 'importRules'),
  'rule waive': from('Rules', () => import('./rules/waive.ts'), 'waive'),
  'upstream add': from('Upstreams', () => import('./upstreams/commands.ts'), 'addUpstream'),
  'upstream update': from('Upstreams', () => import('./upstreams/commands.ts'), 'updateUpstreams'),
  'upstream list': from('Upstreams', () => import('./upstreams/commands.ts'), 'listUpstreams'),
  'upstream remove': from('Upstreams', () => import('./upstreams/commands.ts'), 'removeUpstream'),
  'upstream survey': from('Upstreams', () => import('./upstreams/survey.ts'), 'surveyClones'),
  why: from('Ask', () => import('./ask/why/why.ts'), 'why'),
  list: from('Ask', () => import('./ask/list.ts'), 'list'),
  orient: from('Ask', () => import('./ask/orient.ts'), 'orient'),
  find: from('Ask', () => import('./ask/code/find.ts'), 'find'),
  recall: from('Ask', () => import('./ask/recall.ts'), 'recall'),
  show: from('Ask', () => import('./ask/show.ts'), 'show'),
  thoughts: from('Thoughts', () => import('./ask/thoughts.ts'), 'thoughts'),
  impact: from('Ask', () => import('./ask/code/impact.ts'), 'impact'),
  sql: from('Ask', () => import('./ask/sql.ts'), 'sql'),
  graph: from('Ask', () => import('./ask/graph/graph.ts'), 'graph'),
  'entity show': from('Entities', () => import('./ask/entities/entities.ts'), 'showEntity'),
  'entity list': from('Entities', () => import('./ask/entities/entities.ts'), 'listEntities'),
  'entity neighbors': from('Entities', () => import('./ask/entities/entity-walk.ts'), 'neighbors'),
  'entity path': from('Entities', () => import('./ask/entities/entity-walk.ts'), 'pathBetween'),
  'entity stats': from('Entities', () => import('./ask/entities/entities.ts'), 'entityStats'),
  'entity log': from('Entities', () => import('./ask/entities/entities.ts'), 'entityLog'),
  decide: from('Record', () => import('./record/decide.ts'), 'decide'),
  pattern: from('Record', () => import('./record/decide.ts'), 'pattern'),
  'adr new': from('Record', () => import('./adr/new.ts'), 'newAdr'),
  'adr status': from('Record', () => import('./adr/status.ts'), 'adrStatus'),
  'adr renumber': from('Record', () => import('./adr/renumber.ts'), 'renumberAdr'),
  edges: from('Record', () => import('./record/edges.ts'), 'edges'),
  suggest: from('Record', () => import('./record/suggest.ts'), 'suggest'),
  think: from('Thoughts', () => import('./record/think.ts'), 'think'),
  'entity add': from('Entities', () => import('./record/entities.ts'), 'addEntity'),
  'entity relate': from('Entities', () => import('./record/entities.ts'), 'relate'),
  'entity unrelate': from('Entities', () => import('./record/entities.ts'), 'unrelate'),
  'entity merge': from('Entities', () => import('./record/retire-entities.ts'), 'mergeEntities'),
  'entity remove': from('Entities', () => import('./record/retire-entities.ts'), 'removeEntity'),
  'flows list': from('Flows', () => import('./flows/queries.ts'), 'listPathways'),
  'flows show': from('Flows', () => import('./flows/queries.ts'), 'showPathways'),
  'flows entries': from('Flows', () => import('./flows/queries.ts'), 'listEntries'),
  'flows outcomes': from('Flows', () => import('./flows/queries.ts'), 'listOutcomes'),
  'flows questions': from('Flows', () => import('./flows/queries.ts'), 'openQuestions'),
  'flows connect': from('Flows', () => import('./flows/statements.ts'), 'connectCode'),
  'flows resolve': from('Flows', () => import('./flows/statements.ts'), 'resolveQuestion'),
  'flows annotate': from('Flows', () => import('./flows/statements.ts'), 'annotate'),
  'flows declare': from('Flows', () => import('./flows/statements.ts'), 'declareEndpoint'),
  'flows import': from('Flows', () => import('./flows/statements.ts'), 'importStatements'),
  'features suggest': from('Flows', () => import('./flows/features.ts'), 'suggestFeatures'),
  'features add': from('Flows', () => import('./flows/features.ts'), 'addFeature'),
  'features list': from('Flows', () => import('./flows/features.ts'), 'listFeatures'),
  'features show': from('Flows', () => import('./flows/features.ts'), 'showFeature'),
  'features export': from('Flows', () => import('./flows/feature-export.ts'), 'exportFeatures'),
  init: from('Set up', () => import('./setup/init.ts'), 'init'),
  adopt: from('Set up', () => import('./setup/adopt.ts'), 'adopt'),
  status: from('Set up', () => import('./ask/status.ts'), 'status'),
  doctor: from('Set up', () => import('./doctor/doctor.ts'), 'doctor'),
  sync: from('Set up', () => import('./setup/sync.ts'), 'sync'),
  uninstall: from('Set up', () => import('./setup/uninstall.ts'), 'uninstall'),
  'hooks install': from('Set up', () => import('./setup/hooks.ts'), 'hooksInstall'),
  'hooks uninstall': from('Set up', () => import('./setup/hooks.ts'), 'hooksUninstall'),
  'hooks status': from('Set up', () => import('./setup/hooks.ts'), 'hooksStatus'),
  'ci install': from('Set up', () => import('./setup/ci/install.ts'), 'installCi'),
  'agents install': from('Set up', () => import('./agents/install.ts'), 'installAgents'),
  'agents uninstall': from('Set up', () => import('./agents/install.ts'), 'uninstallAgents'),
};

export type OperationName = keyof typeof CATALOGUE;

export const OPERATION_NAMES = Object.keys(CATALOGUE) as OperationName[];

/** Other names for operations. */
export const ALIASES: Record<string, OperationName> = {
  'snapshot diff': 'diff',
  check: 'verify',
  'snapshot verify': 'verify',
  'snapshot heal': 'heal',
};

type OperationOf<Name extends OperationName> = Awaited<
  ReturnType<(typeof CATALOGUE)[Name]['load']>
>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<OperationOf<Name>['run']>>;
export type Results = { [Name in OperationName]: ResultOf<Name> };
export type InputFor<Name extends OperationName> = Parameters<OperationOf<Name>['run']>[1];

export function loadOperation(name: OperationName): Promise<Operation> {
  return CATALOGUE[name].load();
}
