import { resolve } from 'node:path';
import { openingOf } from '../operations/agents/briefing.ts';
import type { HookCall } from '../operations/agents/call.ts';
import { readCall } from '../operations/agents/call.ts';
import {
  folderOfConversations,
  forgetOld,
  inConversation,
} from '../operations/agents/conversation.ts';
import { isConnected } from '../operations/agents/host-files.ts';
import type { Host, Moment } from '../operations/agents/hosts.ts';
import { HOST_NAMES, HOSTS, MOMENTS } from '../operations/agents/hosts.ts';
import type { Work } from '../operations/agents/moments.ts';
import { afterTool, atTheEnd, beforeEdit, beginWork } from '../operations/agents/moments.ts';
import { placesOf } from '../operations/agents/repositories.ts';
import { argument, optionalArgument, text, texts } from '../operations/contract/inputs.ts';
import type { Session } from '../operations/session.ts';
import { PROBE } from '../operations/setup/hooks/script.ts';
import { explain } from '../platform/errors.ts';
import { isInside } from '../platform/files.ts';
import { BUILD_ID } from '../platform/installation.ts';
import { MAX_INPUT_BYTES } from '../platform/limits.ts';
import {
  briefing,
  closingText,
  findingsText,
  NOT_CHECKED_YET,
  openingText,
} from '../render/parts/agent-text.ts';
import { forAgent, safeJson } from '../render/parts/terminal.ts';
import { OverBudget } from '../snapshot/facts/budget.ts';
import { builtIn } from './command.ts';

/** An edit must not wait for a first index. */
const BUDGET_MS = 5000;

interface Said {
  text: string;
  mustAct?: boolean;
}

async function textFor(
  moment: Moment,
  call: HookCall,
  paths: string[] | undefined,
  work: Work,
): Promise<Said> {
  const { workspace, conversation, host } = work;
  if (moment === 'compact' || moment === 'start') conversation.shown = {};
  if (moment === 'compact') return { text: '' };
  if (moment === 'start') {
    forgetOld(folderOfConversations(workspace.places));
    if (!call.isContinued || !conversation.start) await beginWork(work);
    else await workspace.read(() => {});
    return {
      text: openingText(
        await workspace.reread((snapshot) => openingOf(snapshot, workspace.repository, host)),
      ),
    };
  }
  if (moment === 'end')
    return { text: call.isRepeat ? '' : closingText(await atTheEnd(work)), mustAct: true };
  workspace.budget.limitTo(Number(workspace.repository.env.RECON_HOOK_BUDGET_MS ?? BUDGET_MS));
  const known = conversation.shown[call.agent] ?? [];
  if (moment === 'before' && !conversation.start) await beginWork(work);
  const advice =
    moment === 'before'
      ? await beforeEdit(work, paths ?? [], known, call.replaced)
      : await afterTool(work, paths ? { paths } : { durationMs: call.durationMs }, known);
  const { text, shown } = briefing(advice);
  if (shown.length > 0) conversation.shown[call.agent] = [...known, ...shown];
  return {
    text: [findingsText(advice), text].filter(Boolean).join('\n\n'),
    mustAct: advice.findings.length + advice.weakened.length > 0,
  };
}

/** Trouble in Recon never stops the agent. But silence after a change would say that it is fine. */
async function textIn(
  session: Session,
  host: Host,
  moment: Moment,
  call: HookCall,
  paths: string[] | undefined,
): Promise<Said> {
  try {
    const { workspace } = session.lookAhead();
    return await inConversation(workspace.places, call.conversation, (conversation, others) =>
      workspace.turn(() => textFor(moment, call, paths, { workspace, host, conversation, others })),
    );
  } catch (error) {
    const isAfter = moment === 'after' || moment === 'failed';
    if (!(error instanceof OverBudget))
      return {
        text: isAfter && paths ? `Recon: this edit was not checked. ${explain(error).message}` : '',
      };
    (await import('../workspace/run-hook.ts')).startInBackground(session.workspace.repository);
    return { text: isAfter ? NOT_CHECKED_YET : '' };
  } finally {
    await session.close();
  }
}

/** Cursor and Copilot run Claude Code's hooks too. Those answer only for a host that is not installed by default, and has none of its own. */
function hostOf(named: Host | undefined, call: HookCall, top: string): Host | undefined {
  const real = named?.name === 'claude' && HOSTS.find(({ name }) => name === call.host);
  if (!real) return named;
  return real.signs && !isConnected(top, real) ? real : undefined;
}

export const agentHook = builtIn({
  summary: "What the hooks of a coding agent's host run",
  inputs: {
    host: argument(text('host', HOST_NAMES.join(', '))),
    moment: argument(text('moment', MOMENTS.join(', '))),
    rest: optionalArgument(texts('word', 'Ignored. cmd.exe hands over "; exit 0" as arguments')),
  },
  examples: ['recon agent-hook claude before'],
  async run(input, session, io) {
    const named = HOSTS.find(({ name }) => name === input.host);
    const moment = MOMENTS.find((known) => known === input.moment.replace(/;$/, ''));
    if (io.env[PROBE]) return { raw: `${named && moment ? BUILD_ID : ''}\n` };
    try {
      const call = readCall(io.readStdin(MAX_INPUT_BYTES));
      const host = hostOf(named, call, resolve(session.folder, call.folders[0] ?? '.'));
      if (!host || !moment) return {};
      const isTool = (names: string) => new RegExp(`^(${names})$`).test(call.tool);
      const isAroundTool = moment === 'before' || moment === 'after' || moment === 'failed';
      const isEdit = isAroundTool && isTool(host.tools);
      if (isAroundTool && !isEdit && (moment === 'before' || !isTool(host.shells))) return {};
      const places = placesOf(call, session.folder, io.env, isEdit);
      const all: Said[] = [];
      for (const { top, paths } of places) {
        const said = await textIn(session.at(top), host, moment, call, isEdit ? paths : undefined);
        const isElsewhere =
          places.length > 1 || !isInside(resolve(session.folder, call.folders[0] ?? '.'), top);
        if (said.text)
          all.push({ ...said, text: isElsewhere ? `In ${top}:\n${said.text}` : said.text });
      }
      if (all.length === 0) return {};
      const text = forAgent(all.map((said) => said.text).join('\n\n'));
      const reply = host.reply(
        moment,
        host.events[moment] ?? '',
        text,
        all.some(({ mustAct }) => mustAct),
      );
      // PowerShell would pass other characters through its console's code page.
      const ascii = safeJson(reply, 0).replace(
        /[^\0-~]/g,
        (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
      );
      return { raw: `${ascii}\n` };
    } catch (error) {
      return { warnings: [explain(error).message] };
    }
  },
});
