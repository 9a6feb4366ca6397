import { entryFinding } from '../marks.ts';
import { siteKey } from '../router-keys.ts';
import { type Call, handlerOf, mark, option, receiverOf, textOf } from './call.ts';
import { functionHandler } from './handlers.ts';

/** A call that names a command, which may have an action or further commands. */
export function scanSubcommand(call: Call): void {
  const parent = call.site.form === 'literal' ? null : receiverOf(call, 'subcommand');
  const child = siteKey(call.file, call.index);
  mark(call, { is: 'attach', child, parent, prefix: commandName(call), own: true });
}

/** A call that gives a command its action. A literal or a decorator also names it. */
export function scanCommand(call: Call): void {
  const { file, site } = call;
  const names = site.form === 'literal' || site.decorates !== undefined;
  if (names) scanSubcommand(call);
  const router = names ? siteKey(file, call.index) : receiverOf(call, 'subcommand');
  const handler = handlerOf(call, option(call, 'RunE', 'Run') ?? site.args.at(-1));
  if (handler) mark(call, entryFinding('cli_command', '', handler, router));
}

function commandName(call: Call): string {
  const { file, site } = call;
  const usage = textOf(call, option(call, 'Use', 'name') ?? site.args[0]);
  if (usage !== undefined) return usage.replace(/[ <[].*/s, '');
  if (site.decorates === undefined) return '';
  return functionHandler(file, site.decorates).handler.name.replaceAll('_', '-');
}
