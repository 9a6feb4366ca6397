import type { Stream } from './command.ts';

const SHOW_AFTER_MS = 1000;
const REDRAW_MS = 100;
const WIDTH = 24;

/** A progress bar that appears on a terminal once work has taken a second. */
export function progressOn(stream: Stream) {
  let nextDraw = Date.now() + SHOW_AFTER_MS;
  let shown = false;
  return {
    update(label: string, done: number, total: number): void {
      if (!stream.isTerminal || Date.now() < nextDraw) return;
      nextDraw = Date.now() + REDRAW_MS;
      shown = true;
      const bar = '#'.repeat(Math.round((done / total) * WIDTH)).padEnd(WIDTH, '.');
      stream.write(`\r\u001b[K${label} [${bar}] ${done}/${total}`);
    },
    clear(): void {
      if (shown) stream.write('\r\u001b[K');
      shown = false;
    },
  };
}
