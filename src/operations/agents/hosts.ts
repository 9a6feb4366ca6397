/** The moments at which a host calls Recon. `failed` is `after` for a shell command that failed. */
export const MOMENTS = ['start', 'before', 'after', 'failed', 'end', 'compact'] as const;
export type Moment = (typeof MOMENTS)[number];

/** Everything that sets one coding agent's host apart. */
export interface Host {
  name: string;
  /** Files that show that a team uses it. Without these, it is installed by default. */
  signs?: string[];
  /** Where its MCP servers are listed, and under which key. TOML has none. */
  servers: { path: string; key?: string }[];
  hooksFile: string;
  /** Its hooks file starts with `"version": 1`. */
  isVersioned?: true;
  /** Its name for each moment that it has. One that takes no text before an edit gets that with the edit's result. */
  events: Partial<Record<Moment, string>>;
  /** A pattern for the names of the tools that write files. */
  tools: string;
  /** The same for those that run a shell command. */
  shells: string;
  /** A matcher for the compactions that are sure to happen, if it announces others too. */
  compactions?: string;
  entry(command: string, matcher: string | undefined): object;
  /** The files that it takes instructions from. The first that exists counts, or else the last. */
  instructions: string[];
  /** The guides and rule files that it loads by itself, beside its instructions. */
  loads: RegExp;
  /** Files that keep it from loading AGENTS.md. */
  hidesAgents?: string[];
  /** How much of its instructions it reads. */
  mostBytes?: number;
  /** It runs Claude Code's hooks beside its own. This key of its calls gives it away. */
  signature?: string;
  /** What to print so that the model gets a text. `mustAct` is set for a violation. */
  reply(moment: Moment, event: string, text: string, mustAct: boolean): object;
}

/** It ends well where Recon is absent or too old, and reads the same in sh and in PowerShell. */
export const harmless = (command: string) => `${command}; exit 0`;

const nested = (command: string, matcher: string | undefined) => ({
  matcher,
  hooks: [{ type: 'command', command: harmless(command) }],
});
const asContext = (hookEventName: string, additionalContext: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});
/** After an edit or at the end, `block` undoes nothing. It makes the model go on with the reason. */
const goOn = (reason: string) => ({ decision: 'block', reason });
const contextUntilTheEnd: Host['reply'] = (moment, event, text) =>
  moment === 'end' ? goOn(text) : asContext(event, text);
const EVENTS = { start: 'SessionStart', before: 'PreToolUse', after: 'PostToolUse', end: 'Stop' };

export const HOSTS: Host[] = [
  {
    name: 'claude',
    servers: [{ path: '.mcp.json', key: 'mcpServers' }],
    hooksFile: '.claude/settings.json',
    events: { ...EVENTS, failed: 'PostToolUseFailure' },
    tools: 'Edit|MultiEdit|Write|NotebookEdit',
    shells: 'Bash|PowerShell',
    loads: /(^|\/)(CLAUDE\.md$|\.claude\/rules\/)/,
    hidesAgents: ['CLAUDE.local.md'],
    entry: nested,
    instructions: ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'],
    reply: (moment, event, text, mustAct) =>
      mustAct && moment !== 'failed' ? goOn(text) : asContext(event, text),
  },
  {
    name: 'cursor',
    signature: 'cursor_version',
    servers: [{ path: '.cursor/mcp.json', key: 'mcpServers' }],
    hooksFile: '.cursor/hooks.json',
    isVersioned: true,
    events: { start: 'sessionStart', after: 'postToolUse', end: 'stop', compact: 'preCompact' },
    tools: 'Write|Delete|StrReplace|Edit',
    shells: 'Shell',
    loads: /(^|\/)(AGENTS\.md$|\.cursor\/rules\/)/,
    entry: (command, matcher) => ({ command: harmless(command), matcher }),
    instructions: ['AGENTS.md'],
    reply: (moment, _, text) =>
      moment === 'end' ? { followup_message: text } : { additional_context: text },
  },
  {
    name: 'codex',
    servers: [{ path: '.codex/config.toml' }],
    hooksFile: '.codex/hooks.json',
    events: EVENTS,
    tools: 'apply_patch|Edit|Write',
    shells: 'Bash|shell|exec_command|shell_command',
    loads: /^AGENTS\.md$/,
    entry: nested,
    instructions: ['AGENTS.override.md', 'AGENTS.md'],
    hidesAgents: ['AGENTS.override.md'],
    mostBytes: 32 * 1024,
    reply: contextUntilTheEnd,
  },
  {
    name: 'copilot',
    signature: 'timestamp',
    signs: [
      '.github/copilot-instructions.md',
      '.github/instructions',
      '.github/hooks',
      '.github/agents',
      '.vscode/mcp.json',
    ],
    servers: [
      { path: '.vscode/mcp.json', key: 'servers' },
      { path: '.mcp.json', key: 'mcpServers' },
    ],
    hooksFile: '.github/hooks/recon.json',
    isVersioned: true,
    events: {
      start: 'sessionStart',
      after: 'postToolUse',
      end: 'agentStop',
      compact: 'preCompact',
    },
    tools:
      'edit|create|apply_patch|str_replace_editor|editFiles|create_file|insert_edit_into_file|edit_notebook_file|(multi_)?replace_string_in_file|Edit|Write',
    shells: 'bash|powershell|run_in_terminal|runTerminalCommand|Bash',
    loads: /^(AGENTS\.md$|\.github\/instructions\/)/,
    entry: (command) => ({
      type: 'command',
      bash: harmless(command),
      powershell: `try { ${command} } catch {}; exit 0`,
    }),
    instructions: ['.github/copilot-instructions.md', 'AGENTS.md'],
    // The command line reads a reply at the top level, and VS Code only inside `hookSpecificOutput`.
    reply(moment, _, text) {
      const said = moment === 'end' ? goOn(text) : { additionalContext: text };
      const hookEventName = { ...EVENTS, failed: 'PostToolUseFailure', compact: 'PreCompact' }[
        moment
      ];
      return { ...said, hookSpecificOutput: { hookEventName, ...said } };
    },
  },
  {
    name: 'gemini',
    signs: ['GEMINI.md', '.gemini'],
    servers: [{ path: '.gemini/settings.json', key: 'mcpServers' }],
    hooksFile: '.gemini/settings.json',
    events: {
      start: 'SessionStart',
      after: 'AfterTool',
      end: 'AfterAgent',
      compact: 'PreCompress',
    },
    tools: 'write_file|replace',
    shells: 'run_shell_command',
    loads: /(^|\/)GEMINI\.md$/,
    // It announces an automatic one at every turn, before it looks whether one is due.
    compactions: 'manual',
    entry: nested,
    instructions: ['GEMINI.md'],
    reply: contextUntilTheEnd,
  },
];

export const HOST_NAMES = HOSTS.map(({ name }) => name);
