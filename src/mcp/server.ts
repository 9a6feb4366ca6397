import { type CallToolResult, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { CATALOGUE } from '../cli/catalogue.ts';
import type { Context } from '../cli/command.ts';
import { parseInput } from '../cli/parse.ts';
import { badInput, explain } from '../platform/errors.ts';
import { VERSION } from '../platform/installation.ts';
import { flatten } from '../render/parts/layout.ts';
import { problemLine } from '../render/parts/problem-text.ts';
import { forAgent } from '../render/parts/terminal.ts';
import { brokenFiles } from '../tables/problems.ts';
import { TOOLS, type Tool } from './tools.ts';

const MOST_CHARACTERS = 24_000;

type Values = Record<string, unknown>;

function schemaOf({ parameters }: Tool) {
  const properties = Object.entries(parameters).map(
    ([name, { required: _, flag: __, ...schema }]) => [
      name,
      schema.type === 'array' ? { ...schema, items: { type: 'string' } } : schema,
    ],
  );
  const required = Object.keys(parameters).filter((name) => parameters[name]?.required);
  return fromJsonSchema<Values>({
    type: 'object',
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  });
}

/** Values are attached to their flags, and arguments follow `--`, so no text can act as a flag. */
function wordsOf({ parameters, flags = [] }: Tool, values: Values): string[] {
  const [options, args] = [flags.map((name) => `--${name}`), [] as string[]];
  for (const [name, { flag = name }] of Object.entries(parameters)) {
    for (const value of flag === null ? [] : [values[name] ?? []].flat()) {
      if (flag === '') args.push(String(value));
      else if (value !== false) options.push(value === true ? `--${flag}` : `--${flag}=${value}`);
    }
  }
  return [...options, '--', ...args];
}

async function call(tool: Tool, values: Values, context: Context): Promise<CallToolResult> {
  const reply = (text: string) => {
    const bounded =
      text.length > MOST_CHARACTERS
        ? `${text.slice(0, MOST_CHARACTERS)}\n… cut here; ask for less.`
        : text;
    return { content: [{ type: 'text' as const, text: bounded }] };
  };
  try {
    const { workspace } = context;
    const name = tool.command(values);
    const command = await CATALOGUE.find((entry) => entry.name === name)?.load();
    if (!command) throw badInput(`There is no command "${name}".`);
    const output = await command.run(parseInput(name, command, wordsOf(tool, values)), context);
    workspace.cache.flush();
    const answer = tool.answer?.(output);
    if (answer) return { ...reply(JSON.stringify(answer)), structuredContent: answer };
    const warnings = [
      ...(output.warnings ?? []),
      ...(workspace.hasSynced ? brokenFiles(workspace.db).slice(0, 3).map(problemLine) : []),
    ];
    return reply(
      forAgent(flatten([output.text, warnings.map((warning) => `warning: ${warning}`)]).join('\n')),
    );
  } catch (error) {
    return { ...reply(forAgent(explain(error).message)), isError: true };
  }
}

/** Serves until the client closes stdin. */
export function serve(context: Context, extra: string[]): Promise<void> {
  const optional = TOOLS.filter((tool) => tool.optional).map(({ name }) => name);
  const unknown = extra.find((name) => name !== 'all' && !optional.includes(name));
  if (unknown !== undefined) {
    throw badInput(`--tools takes ${optional.join(', ')} or all, not "${unknown}".`);
  }
  const served = TOOLS.filter(
    (tool) => !tool.optional || extra.includes(tool.name) || extra.includes('all'),
  );
  // Stdin is the protocol's, so a text of "-" is just that.
  const own: Context = Object.create(context, { readStdin: { value: () => '-' } });
  // Calls share one connection to the index, so they take turns.
  let queue: Promise<unknown> = Promise.resolve();

  serveStdio(() => {
    const server = new McpServer({ name: 'recon', version: VERSION });
    for (const tool of served) {
      const annotations = {
        readOnlyHint: !tool.writes,
        destructiveHint: false,
        openWorldHint: false,
      };
      server.registerTool(
        tool.name,
        { description: tool.description, inputSchema: schemaOf(tool), annotations },
        (values) => {
          const result = queue.then(() => call(tool, values, own));
          queue = result;
          return result;
        },
      );
    }
    return server;
  });
  return new Promise((resolve) => process.stdin.once('close', () => queue.then(() => resolve())));
}
