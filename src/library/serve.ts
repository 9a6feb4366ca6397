import { Session } from '../operations/session.ts';
import { remember } from '../platform/collections.ts';
import { badInput, explain } from '../platform/errors.ts';
import type { Ask, Reply } from './messages.ts';

/** Runs the library's calls. It ends with the program that started it. */
export function serve(): void {
  const sessions = new Map<number, Session>();
  const running = new Map<number, AbortController>();
  const answer = async (ask: Ask): Promise<unknown> => {
    if (ask.is === 'open') {
      const session = new Session(ask.folder, ask.env, 'Start this program again.');
      // A folder that is in no repository fails here, not at the first call.
      void session.workspace;
      return void sessions.set(ask.handle, session);
    }
    const session = sessions.get(ask.handle);
    if (!session) throw badInput('This repository was closed. Open it again.');
    if (ask.is !== 'call') return sessions.delete(ask.handle) && session.close();
    const { signal } = remember(running, ask.id, () => new AbortController());
    const performing = session.perform(ask.name, ask.input, {
      spell: (input) => `"${input}"`,
      cancelled: signal,
    });
    return (await performing.finally(() => running.delete(ask.id))).result;
  };
  const send = (reply: Reply) => process.send?.(reply, () => {});
  process.on('message', (ask: Ask) => {
    const { id } = ask;
    if (ask.is === 'cancel') return running.get(id)?.abort();
    answer(ask).then(
      (result) => send({ id, json: JSON.stringify(result) }),
      (thrown) => {
        const { code, message, details } = explain(thrown);
        send({ id, error: { code, message, details } });
      },
    );
  });
  // A Ctrl-C is for the program, which may well go on.
  process.on('SIGINT', () => {});
  process.on('disconnect', () => {
    for (const call of running.values()) call.abort();
    for (const session of sessions.values()) void session.close();
  });
}
