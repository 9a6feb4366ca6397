import { lacksHooks } from '../operations/setup/hooks/place.ts';
import type { Lines } from '../render/parts/layout.ts';
import { firstOf } from '../render/parts/layout.ts';
import { newsLines, problemLine } from '../render/parts/problem-text.ts';
import { dim, yellow } from '../render/parts/terminal.ts';
import { brokenFiles } from '../tables/problems.ts';
import { takeNews } from '../workspace/news.ts';
import type { Workspace } from '../workspace/workspace.ts';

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
