import { lacksHooks } from '../operations/setup/hooks/missing.ts';
import { firstOf, type Lines } from '../render/parts/lines.ts';
import { findingLine, newsLines } from '../render/parts/news-text.ts';
import { dim, yellow } from '../render/parts/terminal.ts';
import { takeNews } from '../workspace/news.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What every command adds on stderr: files that do not load, news, and a missing set-up. */
export async function noticesFor(workspace: Workspace, withNews: boolean): Promise<Lines> {
  const { places, repository } = workspace;
  const [broken, taken] = await workspace.reread(
    async (snapshot) =>
      [
        await snapshot.findings({ topics: ['files'] }),
        withNews ? await takeNews(snapshot, places, 'ready') : [],
      ] as const,
  );
  const news = taken.filter(({ type }) => type !== 'record');
  return [
    firstOf(
      broken,
      10,
      (finding) => `${yellow('warning:')} ${findingLine(finding)}`,
      '`recon status` lists them',
    ),
    newsLines(news),
    withNews &&
      (await lacksHooks(repository, places)) &&
      dim("hint: Recon's hooks are not installed in this clone. `recon init` installs them."),
  ];
}
