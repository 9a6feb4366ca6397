import { lineAt } from '../../platform/encoding.ts';
import { isBinaryName } from '../../platform/paths.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope } from '../model/scope.ts';

export async function shortEnough(context: CheckContext): Promise<Found> {
  const { view, check } = context;
  const most = check.lines ?? 0;
  const paths = filesInScope(context, (path) => !isBinaryName(path));
  const found: Found = { hits: [], gaps: [] };
  const counts = await perBlob(
    context,
    'lines',
    paths,
    async (unknown, keep: (path: string, lines: number) => void) => {
      for (const [path, text] of readTexts(view, unknown, found.gaps))
        keep(path, text === '' ? 0 : lineAt(text, text.length - 1));
    },
  );
  for (const [path, lines] of counts)
    if (lines > most)
      found.hits.push({
        path,
        line: 0,
        what: '',
        size: lines,
        violation: `has ${lines} lines, over the limit of ${most}`,
      });
  return found;
}
