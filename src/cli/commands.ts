import {
  ALIASES,
  CATALOGUE,
  loadOperation,
  OPERATION_NAMES,
  type OperationName,
} from '../operations/catalogue.ts';
import type { Operation } from '../operations/contract/operation.ts';
import type { BuiltIn } from './command.ts';

export interface Command {
  name: string;
  /** Aliases, and the commands that only git runs, have none. */
  group?: string;
  operation?: OperationName;
  /** The first thing that it does is to read the index. */
  readsFirst?: boolean;
  load(): Promise<Operation | BuiltIn>;
}

function ofOperation(name: string, operation: OperationName, group?: string): Command {
  const readsFirst =
    CATALOGUE[operation].group === 'Ask' ||
    /^(sync|thoughts|entity (show|list|neighbors|path|stats|log))$/.test(operation);
  return { name, group, operation, readsFirst, load: () => loadOperation(operation) };
}

export const COMMANDS: Command[] = [
  ...OPERATION_NAMES.map((name) => ofOperation(name, name, CATALOGUE[name].group)),
  ...Object.entries(ALIASES).map(([alias, name]) => ofOperation(alias, name)),
  { name: 'browse', group: 'Ask', load: async () => (await import('./browse.ts')).browse },
  { name: 'lsp', group: 'Set up', load: async () => (await import('./lsp.ts')).lsp },
  { name: 'mcp', group: 'Set up', load: async () => (await import('./mcp.ts')).mcp },
  {
    name: 'completion',
    group: 'Set up',
    load: async () => (await import('./completion.ts')).completionOf(COMMANDS),
  },
  { name: 'hook', readsFirst: true, load: async () => (await import('./hook.ts')).hook },
  { name: 'agent-hook', load: async () => (await import('./agent-hook.ts')).agentHook },
  { name: 'merge-driver', load: async () => (await import('./merge-driver.ts')).mergeDriver },
];
