import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** The one tool call that the model makes. After that it only says "Done". */
export interface Edit {
  tool: string;
  input: Record<string, string> | string;
}

type Event = { type?: string; [key: string]: unknown };

const anthropic = (edit: Edit | undefined): Event[] => [
  {
    type: 'message_start',
    message: {
      id: `m${Math.random()}`,
      type: 'message',
      role: 'assistant',
      model: 'stand-in',
      content: [],
      usage: { input_tokens: 1, output_tokens: 1 },
    },
  },
  {
    type: 'content_block_start',
    index: 0,
    content_block: edit
      ? { type: 'tool_use', id: 'call_1', name: edit.tool, input: {} }
      : { type: 'text', text: '' },
  },
  {
    type: 'content_block_delta',
    index: 0,
    delta: edit
      ? { type: 'input_json_delta', partial_json: JSON.stringify(edit.input) }
      : { type: 'text_delta', text: 'Done' },
  },
  { type: 'content_block_stop', index: 0 },
  {
    type: 'message_delta',
    delta: { stop_reason: edit ? 'tool_use' : 'end_turn' },
    usage: { output_tokens: 1 },
  },
  { type: 'message_stop' },
];

const openai = (edit: Edit | undefined): Event[] => [
  { type: 'response.created', response: { id: 'r' } },
  {
    type: 'response.output_item.done',
    item: edit
      ? {
          call_id: 'call_1',
          name: edit.tool,
          ...(typeof edit.input === 'string'
            ? { type: 'custom_tool_call', input: edit.input }
            : { type: 'function_call', arguments: JSON.stringify(edit.input) }),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] },
  },
  {
    type: 'response.completed',
    response: { id: 'r', usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
  },
];

const gemini = (edit: Edit | undefined): Event[] => [
  {
    candidates: [
      {
        finishReason: 'STOP',
        content: {
          role: 'model',
          parts: [
            edit ? { functionCall: { name: edit.tool, args: edit.input } } : { text: 'Done' },
          ],
        },
      },
    ],
  },
];

const APIS = { '/v1/messages': anthropic, '/responses': openai, streamGenerateContent: gemini };

/** A model server on this machine that scripts one edit, and keeps the requests of the conversation. */
export async function standInModel(edit: Edit, prompt: string) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, eventsOf] =
      Object.entries(APIS).find(([path]) => request.url?.replace(/\?.*/, '').endsWith(path)) ?? [];
    if (!eventsOf) return void response.writeHead(404).end('{}');
    const isConversation =
      body.includes(prompt) && body.includes('"tools"') && body.includes(edit.tool);
    if (isConversation) requests.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const events = eventsOf(isConversation && requests.length === 1 ? edit : undefined);
    response.end(
      events
        .map(
          (event) =>
            `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
        )
        .join(''),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  return { requests, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
