import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { HookCall } from '../operations/agents/call.ts';
import { readCall } from '../operations/agents/call.ts';
import type { Conversation } from '../operations/agents/conversation.ts';
import { forgetOldConversations, inConversation } from '../operations/agents/conversation.ts';
import type { Moment } from '../operations/agents/hosts.ts';
import { HOST_NAMES, HOSTS, MOMENTS } from '../operations/agents/hosts.ts';
import { aroundEdit, atTheEnd, beginWork } from '../operations/agents/moments.ts';
import { argument, text } from '../operations/contract/inputs.ts';
import type { Session } from '../operations/session.ts';
import { PROBE } from '../operations/setup/hooks/script.ts';
import { explain } from '../platform/errors.ts';
import { BUILD_ID } from '../platform/installation.ts';
import { MAX_INPUT_BYTES } from '../platform/limits.ts';
import { RECON_FOLDER } from '../records/record-paths.ts';
import { briefing, closingText, findingsText } from '../render/parts/agent-text.ts';
import { flatten } from '../render/parts/lines.ts';
import { forAgent, safeJson } from '../render/parts/terminal.ts';
import { builtIn } from './command.ts';

/** An edit must not wait for a first index. */
const BUDGET_MS = 5000;

async function textFor(
  moment: Moment,
  call: HookCall,
  session: Session,
  conversation: Conversation,
): Promise<{ text: string; mustAct?: boolean }> {
  const { workspace } = session;
  if (moment === 'compact' || moment === 'start') conversation.shown = {};
  if (moment === 'compact') return { text: '' };
  if (moment === 'start') {
    forgetOldConversations(workspace.places);
    if (!call.isContinued || !conversation.start)
      await workspace.turn(() => beginWork(workspace, conversation));
    const { render } = await import('../render/render.ts');
    return {
      text: flatten(
        (await render(await session.perform('orient', {}, { spell: String }))).text,
      ).join('\n'),
    };
  }
  if (moment === 'end')
    return {
      text: call.isRepeat
        ? ''
        : closingText(await workspace.turn(() => atTheEnd(workspace, conversation))),
      mustAct: true,
    };
  workspace.budget.limitTo(BUDGET_MS);
  const advice = await workspace.turn(async () => {
    if (moment === 'before' && !conversation.start) await beginWork(workspace, conversation);
    return aroundEdit(workspace, conversation, call, moment === 'after');
  });
  const { text, shown } = briefing(advice);
  conversation.shown[call.agent] = [...(conversation.shown[call.agent] ?? []), ...shown];
  conversation.told = advice.told ?? conversation.told;
  return {
    text: [findingsText(advice), text].filter(Boolean).join('\n\n'),
    mustAct: advice.findings.length > 0,
  };
}

export const agentHook = builtIn({
  summary: "What the hooks of a coding agent's host run",
  inputs: {
    host: argument(text('host', HOST_NAMES.join(', '))),
    moment: argument(text('moment', MOMENTS.join(', '))),
  },
  examples: ['recon agent-hook claude before'],
  async run(input, started, io) {
    const host = HOSTS.find(({ name }) => name === input.host);
    const moment = MOMENTS.find((known) => known === input.moment);
    if (io.env[PROBE]) return { raw: `${host && moment ? BUILD_ID : ''}\n` };
    let session: Session | undefined;
    try {
      const call = readCall(io.readStdin(MAX_INPUT_BYTES));
      const isEdit =
        (moment !== 'before' && moment !== 'after') ||
        new RegExp(`^(${host?.tools})$`).test(call.tool);
      if (!host || !moment || !isEdit || (call.host ?? host.name) !== host.name) return {};
      const own = started.at(resolve(started.folder, call.folder ?? '.'));
      session = own;
      const { repository, places } = own.workspace;
      if (!existsSync(join(repository.top, RECON_FOLDER))) return {};
      const { text: said, mustAct = false } = await inConversation(
        places,
        call.conversation,
        (conversation) => textFor(moment, call, own, conversation),
      );
      return said
        ? {
            raw: `${safeJson(host.reply(moment, host.events[moment] ?? '', forAgent(said), mustAct), 0)}\n`,
          }
        : {};
    } catch (error) {
      // Trouble in Recon must never stop the agent.
      return { warnings: [explain(error).message] };
    } finally {
      await session?.close();
    }
  },
});
