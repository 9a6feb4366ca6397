import type { Environment } from '../git/repository.ts';
import type { OperationName } from '../operations/catalogue.ts';
import type { ReconError } from '../platform/errors.ts';

/** What the library asks of its process. `handle` names one opened repository, and `id` one request. */
export type Ask = { id: number; handle: number } & (
  | { is: 'open'; folder: string; env: Environment }
  | { is: 'call'; name: OperationName; input: unknown }
  | { is: 'cancel' }
  | { is: 'close' }
);

/** A result is its JSON, exactly as `--json` prints it. */
export type Reply = {
  id: number;
  json?: string;
  error?: Pick<ReconError, 'code' | 'message' | 'details'>;
};
