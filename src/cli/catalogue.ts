import type { Command } from './command.ts';

export interface Entry {
  name: string;
  /** Commands that only git runs have none. */
  group: string | undefined;
  summary: string;
  /** Only the command that runs is loaded. */
  load(): Promise<Command>;
}

function from<Name extends string>(
  group: string | undefined,
  load: () => Promise<Record<NoInfer<Name>, Command>>,
  commands: Record<Name, [name: string, summary: string]>,
): Entry[] {
  return (Object.keys(commands) as Name[]).map((key) => {
    const [name, summary] = commands[key];
    return { name, group, summary, load: async () => (await load())[key] };
  });
}

export const CATALOGUE: Entry[] = [
  ...from('Set up', () => import('../render/views/setup.ts'), {
    init: ['init', 'Set this repository up'],
    hooksInstall: ['hooks install', 'Install the git hooks'],
    hooksUninstall: ['hooks uninstall', 'Remove the git hooks and restore what was there'],
    hooksStatus: ['hooks status', 'Show which hooks are installed'],
  }),
  ...from('Set up', () => import('./commands/agents.ts'), {
    install: ['agents install', 'Connect Claude Code, Cursor and Codex to Recon'],
    uninstall: ['agents uninstall', 'Disconnect them'],
  }),
  ...from('Set up', () => import('./commands/doctor.ts'), {
    doctor: ['doctor', 'Check the set-up, and say how to mend it'],
  }),
  ...from('Set up', () => import('./commands/sync.ts'), {
    sync: ['sync', 'Bring the index up to date'],
  }),
  ...from('Set up', () => import('../render/views/status.ts'), {
    status: ['status', 'Show counts, the set-up, and all that does not resolve'],
  }),
  ...from('Record', () => import('../render/views/record.ts'), {
    decide: ['decide', 'Record, list or change decisions'],
    pattern: ['pattern', 'Record, list or change patterns'],
  }),
  ...from('Record', () => import('../render/views/edges.ts'), {
    edges: ['edges', 'List, create or delete edges'],
  }),
  ...from('Record', () => import('./commands/entity.ts'), {
    add: ['entity add', 'Create or update a person, team, project or other entity'],
    relate: ['entity relate', 'Relate two entities'],
    unrelate: ['entity unrelate', 'Remove a relation'],
    merge: ['entity merge', 'Fold one entity into another'],
    remove: ['entity remove', 'Delete an entity with its relations'],
  }),
  ...from('Record', () => import('../render/views/entities.ts'), {
    show: ['entity show', 'Show an entity with its relations'],
    list: ['entity list', 'List entities'],
    neighbors: ['entity neighbors', 'List the entities around one'],
    path: ['entity path', 'Show how two entities are connected'],
    stats: ['entity stats', 'Count entities and relations'],
    log: ['entity log', 'Show how entities changed in the last 90 days'],
  }),
  ...from('Record', () => import('../render/views/thoughts.ts'), {
    think: ['think', 'Record a step of reasoning'],
  }),
  ...from('Ask', () => import('../render/views/orient.ts'), {
    orient: ['orient', 'Show the modules, what governs them and what is broken'],
  }),
  ...from('Ask', () => import('../render/views/why.ts'), {
    why: ['why', 'Show what governs some code'],
  }),
  ...from('Ask', () => import('../render/views/find.ts'), {
    find: ['find', 'Show a symbol with its knowledge'],
  }),
  ...from('Ask', () => import('../render/views/recall.ts'), {
    recall: ['recall', 'Search the records'],
  }),
  ...from('Ask', () => import('../render/views/show.ts'), {
    show: ['show', 'Show one record whole'],
  }),
  ...from('Ask', () => import('../render/views/thoughts.ts'), {
    thoughts: ['thoughts', 'Show thoughts as a tree'],
  }),
  ...from('Ask', () => import('../render/views/impact.ts'), {
    impact: ['impact', 'Show what depends on some code'],
  }),
  ...from('Ask', () => import('./commands/sql.ts'), {
    sql: ['sql', 'Run one read-only query on the index'],
  }),
  ...from('Ask', () => import('./commands/graph.ts'), {
    graph: ['graph', 'Draw the records and their edges'],
  }),
  ...from('Ask', () => import('./commands/agents.ts'), {
    mcp: ['mcp', 'Serve Recon to an agent over stdio'],
  }),
  ...from('Snapshot', () => import('./commands/diff.ts'), {
    diff: ['snapshot diff', 'Show what a change does to the knowledge'],
  }),
  ...from('Snapshot', () => import('./commands/verify.ts'), {
    verify: ['snapshot verify', 'Check that records load, refs resolve and evidence holds'],
  }),
  ...from('Snapshot', () => import('../render/views/heal.ts'), {
    heal: ['snapshot heal', 'Rewrite refs to follow code that moved'],
  }),
  ...from('Snapshot', () => import('./commands/log.ts'), {
    log: ['snapshot log', 'Show who changed records, and when'],
  }),
  ...from('Snapshot', () => import('../render/views/checkpoints.ts'), {
    save: ['snapshot save', 'Take a checkpoint of the records'],
    list: ['snapshot list', 'List the checkpoints, newest first'],
    restore: ['snapshot restore', 'Bring records back from a checkpoint or a revision'],
  }),
  ...from('Snapshot', () => import('./commands/exchange.ts'), {
    importRecords: ['snapshot import', 'Bring in ADRs, a database of the Go Recon, or an export'],
    exportRecords: ['snapshot export', 'Print all records as JSON or JSONL'],
  }),
  ...from('Outcomes', () => import('../render/views/flows.ts'), {
    list: ['flows list', 'List pathways from entry points to outcomes'],
    show: ['flows show', 'Show pathways with their steps and annotations'],
    entries: ['flows entries', 'List routes, commands, jobs and consumers'],
    outcomes: ['flows outcomes', 'List writes, responses, requests and other outcomes'],
    questions: ['flows questions', 'List what static analysis could not connect'],
    connect: ['flows connect', 'Record a hidden connection'],
    resolveQuestion: ['flows resolve', 'Answer a question without a connection'],
    annotate: ['flows annotate', 'Record what the code does not show about a pathway'],
    importLines: ['flows import', 'Merge connections, annotations and features from JSONL'],
  }),
  ...from('Outcomes', () => import('../render/views/features.ts'), {
    suggest: ['features suggest', 'Draft features from the entry points'],
    add: ['features add', 'Record a feature'],
    list: ['features list', 'List the features'],
    show: ['features show', 'Show a feature with its pathways and decisions'],
    exportFiles: ['features export', 'Write the features as Markdown and JSON'],
  }),
  ...from(undefined, () => import('./commands/merge-driver.ts'), {
    mergeDriver: ['merge-driver', 'What git runs to merge a record'],
  }),
  ...from('Snapshot', () => import('./commands/sync.ts'), {
    rebuild: ['snapshot rebuild', 'Build the index from scratch'],
  }),
  ...from(undefined, () => import('./commands/hook.ts'), {
    hook: ['hook', 'What the git hooks run'],
  }),
];
