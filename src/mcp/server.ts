import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { type CallToolResult, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Session } from '../operations/session.ts';
import { badInput, explain, named } from '../platform/errors.ts';
import { VERSION } from '../platform/installation.ts';
import { flatten } from '../render/parts/layout.ts';
import { problemLine } from '../render/parts/problem-text.ts';
import { forAgent } from '../render/parts/terminal.ts';
import { render } from '../render/render.ts';
import { brokenFiles } from '../tables/problems.ts';
import { schemaOfTool } from './schema.ts';
import { TOOLS, type Tool, type Use } from './tools.ts';

const MOST_CHARACTERS = 24_000;

type Values = Record<string, unknown>;

function reply(text: string): CallToolResult {
  const bounded =
    text.length > MOST_CHARACTERS
      ? `${text.slice(0, MOST_CHARACTERS)}\n… cut here; ask for less.`
      : text;
  return { content: [{ type: 'text', text: bounded }] };
}

function useFor(
  { uses, chosenBy }: Tool,
  { [chosenBy ?? '']: choice, ...values }: Values,
): [Use, Values] {
  const names = Object.keys(values);
  const fitting = uses.filter((use) => !chosenBy || use.choice === (choice ?? uses[0]?.choice));
  const use = fitting.find(({ inputs }) => names.every((name) => Object.hasOwn(inputs, name)));
  if (!use)
    throw badInput(
      `These parameters do not go together: ${[chosenBy ?? [], names].flat().join(', ')}.`,
    );
  return [
    use,
    { ...Object.fromEntries(names.map((name) => [use.inputs[name], values[name]])), ...use.fixed },
  ];
}

async function call(
  session: Session,
  tool: Tool,
  values: Values,
  cancelled: AbortSignal,
): Promise<CallToolResult> {
  try {
    const [{ operation, inputs, answer }, given] = useFor(tool, values);
    const spell = (input: string) =>
      `"${Object.keys(inputs).find((name) => inputs[name] === input) ?? input}"`;
    const performed = await session.perform(operation, given, { spell, cancelled });
    const structuredContent = answer?.(performed.result as never);
    if (structuredContent)
      return { ...reply(JSON.stringify(structuredContent)), structuredContent };
    const { text, warnings } = await render(performed);
    const { synced } = session;
    const broken = synced ? await synced.turn(async () => brokenFiles(synced.db).slice(0, 3)) : [];
    const notes = [...warnings, ...broken.map(problemLine)].map((warning) => `warning: ${warning}`);
    return reply(forAgent(flatten([text, notes]).join('\n')));
  } catch (error) {
    return { ...reply(forAgent(explain(error).message)), isError: true };
  }
}

/** Serves until the client has closed stdin, and every call that it made has its reply. */
export async function serve(session: Session, extra: string[]): Promise<void> {
  const optional = TOOLS.filter((tool) => tool.optional).map(({ name }) => name);
  const unknown = extra.find((name) => name !== 'all' && !optional.includes(name));
  if (unknown !== undefined)
    throw badInput(`${named('tools')} takes ${optional.join(', ')} or all, not "${unknown}".`);
  const served = TOOLS.filter(
    (tool) => !tool.optional || extra.includes(tool.name) || extra.includes('all'),
  );
  const tools = await Promise.all(
    served.map(async (tool) => ({
      tool,
      inputSchema: fromJsonSchema<Values>(await schemaOfTool(tool)),
    })),
  );
  const pending = new Set<Promise<unknown>>();
  const createServer = () => {
    const server = new McpServer({ name: 'recon', version: VERSION });
    for (const { tool, inputSchema } of tools) {
      const annotations = {
        readOnlyHint: !tool.writes,
        destructiveHint: false,
        openWorldHint: false,
      };
      server.registerTool(
        tool.name,
        { description: tool.description, inputSchema, annotations },
        (values, { mcpReq }) => {
          const result = call(session, tool, values, mcpReq.signal).finally(() =>
            pending.delete(result),
          );
          pending.add(result);
          return result;
        },
      );
    }
    return server;
  };
  // The transport drops every reply once its input ends, so it does not hear of the end.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  serveStdio(createServer, { transport: new StdioServerTransport(input, process.stdout) });
  await new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve));
  do await Promise.all([...pending, setImmediate()]).then(() => setImmediate());
  while (pending.size > 0);
}
