import { SYMBOL_KINDS } from '../../../code/model/outline.ts';
import { allowOnly, oneOf } from '../../contract/check-input.ts';
import { count, flag, optionalArgument, text } from '../../contract/inputs.ts';
import { operation } from '../../contract/operation.ts';
import { findSymbols } from './symbols.ts';

export const FOUND_BY_DEFAULT = 20;

export const find = operation({
  summary: 'Show a symbol with its knowledge',
  inputs: {
    symbol: optionalArgument(text('symbol', 'A Name, a Type.Method or a ref')),
    package: text('name', 'Only in this package, by path or short name'),
    file: text('path', 'Only in this file'),
    kind: text('kind', `Only this kind: ${SYMBOL_KINDS.join(', ')}`),
    limit: count('Symbols and calls to show (default 20)'),
    noBody: flag('Leave the source out'),
    maxBodyLines: count('Lines of source to show (default 40)', 0),
    context: flag('Show the knowledge in full'),
    callers: flag('Show what calls it'),
    callees: flag('Show what it calls'),
    listPackages: flag('List the packages'),
    importsOf: text('package', 'List what a package or file imports'),
    importedBy: text('package', 'List the files that import a package or file'),
  },
  examples: [
    'recon find ExitError',
    'recon find Store.Open --callers',
    'recon find --imported-by internal/db',
  ],
  async run(workspace, input) {
    const mode = oneOf(input, 'listPackages', 'importsOf', 'importedBy');
    if (mode) {
      allowOnly(input, mode, 'limit');
      const { importsAround, listPackages } = await import('./packages.ts');
      if (mode === 'listPackages') return listPackages(workspace);
      return importsAround(workspace, input[mode] ?? '', mode === 'importsOf' ? 'of' : 'by');
    }
    const { symbol: name, limit = FOUND_BY_DEFAULT } = input;
    const brief = input.noBody || input.callers || input.callees || name === undefined;
    return findSymbols(workspace, {
      ...input,
      name,
      limit,
      bodyLines: input.maxBodyLines ?? (brief ? 0 : 40),
    });
  },
});
