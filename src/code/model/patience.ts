/** The parser ran out of time on a file. */
export class ParseTimeout extends Error {}

export const TOO_TANGLED = 'too tangled to parse';

const MAX_MS = 6000;
let isHasty = false;

const patientMs = (offset: number) => Math.min(700 + offset / 100, MAX_MS);
const hastyMs = (offset: number) => 100 + offset / 400;

/** The time that a parse may have taken to reach an offset. Real code is read at 1,000 bytes a millisecond or more. */
export function allowedMs(offset: number): number {
  return isHasty ? hastyMs(offset) : patientMs(offset);
}

/** Whether reading a whole file took far longer than real code does. */
export function isSlow(ms: number, bytes: number): boolean {
  return ms > patientMs(0) + hastyMs(bytes);
}

/** Runs `read`, which must not wait, with less time for each parse if `hasty`. */
export function withHaste<T>(hasty: boolean, read: () => T): T {
  isHasty = hasty;
  try {
    return read();
  } finally {
    isHasty = false;
  }
}
