import { resolve } from 'node:path';
import { OPERATION_NAMES } from './operations/catalogue.ts';
import { Session } from './operations/session.ts';
import { badInput } from './platform/errors.ts';
import { camelCase } from './platform/wording.ts';

export { ReconError } from './platform/errors.ts';

/**
 * The library: one method for each operation, named as its command in camel case. The published
 * types are generated from the operations' declarations by `.build/types.ts`.
 */
export async function open(
  folder = '.',
  options: { env?: Record<string, string | undefined> } = {},
) {
  const session = new Session(
    resolve(folder),
    { ...(options.env ?? process.env) },
    'Start this program again.',
  );
  // A folder that is in no repository fails here, not at the first call.
  void session.workspace;
  let isClosed = false;
  const methods = OPERATION_NAMES.map((name) => [
    camelCase(name),
    async (input?: unknown) => {
      if (isClosed) throw badInput('This repository was closed. Open it again.');
      const { result } = await session.perform(name, input, { spell: (one) => `"${one}"` });
      // Exactly what `--json` prints, with no key that has no value.
      return JSON.parse(JSON.stringify(result)) as unknown;
    },
  ]);
  const close = () => {
    isClosed = true;
    return session.close();
  };
  return { ...Object.fromEntries(methods), close };
}
