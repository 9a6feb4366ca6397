import { lacksHooks } from '../../operations/setup/hooks/place.ts';
import { oneLine } from '../../platform/markup.ts';
import { brokenFiles, type Problem, takeNews } from '../../tables/problems.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { excerpt, firstOf, type Lines } from './layout.ts';
import { dim, yellow } from './terminal.ts';

const MOST_LINES = 5;

export function problemLine({ type, path, line, message, record }: Problem): string {
  const text =
    type === 'record'
      ? `${path}:${line} ${message}`
      : `${message} (${excerpt(record?.title ?? '', 1, 80)})`;
  return oneLine(text);
}

/** Five lines at most. */
export function newsLines(news: Problem[]): Lines {
  const shown = news.slice(0, MOST_LINES - 1);
  const more = news.length > shown.length ? `and ${news.length - shown.length} more; ` : '';
  const next = news.some(({ moved_to }) => moved_to)
    ? '`recon snapshot heal` follows moves'
    : '`recon status` has details';
  const lines = shown.map((problem) => excerpt(problemLine(problem), 1, 300).join());
  return (
    news.length > 0 && [...lines, dim(more + next)].map((line) => `${yellow('recon:')} ${line}`)
  );
}

/** What every command adds on stderr: files that do not load, news, and a missing set-up. */
export async function noticesFor({ db, places, repository }: Workspace): Promise<Lines> {
  const news = takeNews(db, places).filter(({ type }) => type !== 'record');
  return [
    firstOf(
      brokenFiles(db),
      10,
      (problem) => `${yellow('warning:')} ${problemLine(problem)}`,
      '`recon status` lists them',
    ),
    newsLines(news),
    (await lacksHooks(repository, places)) &&
      dim("hint: Recon's hooks are not installed in this clone. `recon init` installs them."),
  ];
}
