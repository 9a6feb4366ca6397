import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { flag } from '../operations/contract/inputs.ts';
import { writeAtomically } from '../platform/files.ts';
import { render } from '../render/render.ts';
import { builtIn } from './command.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

export const browse = builtIn({
  summary: 'Read the records in a browser',
  about:
    'It writes the page of `graph --format html` into the git dir, and opens it with $BROWSER or the default browser.',
  inputs: { flows: flag('Add the pathways'), noOpen: flag('Only write the page') },
  examples: ['recon browse', 'recon browse --flows --no-open'],
  async run({ flows, noOpen }, session, { env }) {
    const { raw = '' } = await render(
      await session.perform('graph', { format: 'html', flows }, { spell: String }),
    );
    const path = join(session.workspace.places.own, 'page.html');
    writeAtomically(path, raw, { durable: false });
    const opened =
      !noOpen && (await open(env.BROWSER || (OPENERS[process.platform] ?? 'xdg-open'), path, env));
    return {
      json: { path, opened },
      text: opened ? `Opened ${path}` : `Wrote ${path}. Open it in a browser.`,
    };
  },
});

function open(program: string, path: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const child = spawn(program, [path], { env, detached: true, stdio: 'ignore' });
  child.unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}
