import { type ChildProcess, spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { badInput, cancelled, messageOf, ReconError } from '../platform/errors.ts';
import { CLI_PATH } from '../platform/installation.ts';
import type { Ask, Reply } from './messages.ts';

type Unnumbered<Each> = Each extends Ask ? Omit<Each, 'id'> : never;

/**
 * The process that does the library's work. Parsing needs V8's flags changed, which hold for a whole
 * process, and would stop the program's event loop. So none of that happens in the program itself.
 */
export class WorkProcess {
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #requests = 0;
  hasEnded = false;

  constructor() {
    this.#child = spawn(process.execPath, [CLI_PATH, '--library'], {
      cwd: tmpdir(),
      env: { ...process.env, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    });
    const end = (cause: unknown) => {
      this.hasEnded = true;
      for (const [id, take] of this.#waiting) take({ id, error: ended(cause) });
    };
    this.#child.on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply));
    this.#child.on('error', end).on('exit', (code, signal) => end(signal ?? `exit code ${code}`));
  }

  async ask(request: Unnumbered<Ask>, signal?: AbortSignal): Promise<unknown> {
    if (signal?.aborted) throw cancelled();
    const id = ++this.#requests;
    const cancel = () => this.#child.send({ is: 'cancel', id }, () => {});
    signal?.addEventListener('abort', cancel);
    try {
      const { json, error } = await new Promise<Reply>((resolve) => {
        if (this.hasEnded) return resolve({ id, error: ended('earlier') });
        this.#waiting.set(id, resolve);
        this.#holdProgram();
        this.#child.send({ ...request, id }, () => {});
      });
      if (error) throw new ReconError(error.code, error.message, error.details);
      return json && JSON.parse(json);
    } catch (error) {
      throw error instanceof ReconError
        ? error
        : badInput(`The input is no plain data: ${messageOf(error)}`);
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#waiting.delete(id);
      this.#holdProgram();
    }
  }

  end(): void {
    this.hasEnded = true;
    if (this.#child.connected) this.#child.disconnect();
  }

  /** The program may end whenever it is not waiting for an answer. */
  #holdProgram(): void {
    for (const handle of [this.#child, this.#child.channel])
      handle?.[this.#waiting.size > 0 ? 'ref' : 'unref']();
  }
}

function ended(cause: unknown): NonNullable<Reply['error']> {
  return {
    code: 'restart_needed',
    message: `Recon's process ended (${messageOf(cause)}). Open the repository again.`,
    details: {},
  };
}
