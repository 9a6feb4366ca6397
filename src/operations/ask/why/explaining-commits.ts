import { tryGit } from '../../../git/run.ts';
import { stampShallow } from '../../../git/status.ts';
import { splitRef } from '../../../records/refs.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { TypedRefs } from '../../typed/typed-refs.ts';

export interface ExplainingCommit {
  id: string;
  /** ISO 8601. */
  date: string;
  subject: string;
  /** The first paragraph of the message's body. */
  explanation: string;
}

const SHOWN = 3;
const CONSIDERED = 30;
/** How far back the walk goes, which bounds its time. */
const DEPTH = 1500;
const CHORE =
  /^(\w+(\(.*\))?: *)?(chore|style|bump|merge|release|revert|update dep|upgrade|format|lint|fix typo|typo)\b|\b(gofmt|prettier|copyright|licen[cs]e header)\b/i;
const REASON =
  /\b(because|since|so that|otherwise|instead|avoids?|prevents?|in order to|the reason)\b/i;
const NO_PROSE = /^([\w-]+: |(closes|fixes|resolves|see|updates) (gh-|#)|\(cherry|[*-] )/i;

/** The commits that changed some code and say why, the most telling first. */
export async function explainingCommits(
  workspace: Workspace,
  refs: TypedRefs,
  ref: string,
): Promise<ExplainingCommit[]> {
  const { repository, cache, seen } = workspace;
  const [symbol] = ref.startsWith('symbol:') ? await refs.symbolRows(ref) : [];
  const path = symbol?.file ?? splitRef(ref).target;
  if (!seen?.head || ref.startsWith('entry:')) return [];
  // Lines count in the committed file only.
  const lines =
    symbol && !seen.uncommitted.includes(path) && `${symbol.line_start},${symbol.line_end}`;
  const key = `explaining ${seen.head} ${stampShallow(repository)} ${lines} ${path}`;
  const known = cache.get<ExplainingCommit[]>(key);
  if (known) return known;

  const oldest = tryGit(repository, [
    'rev-parse',
    '-q',
    '--verify',
    `${seen.head}~${DEPTH}`,
  ])?.trim();
  const range = oldest ? `${oldest}..${seen.head}` : seen.head;
  const options = [
    'log',
    '--no-merges',
    `-${CONSIDERED}`,
    '-s',
    '--encoding=UTF-8',
    '--format=%x00%H%x00%aI%x00%s%x00%b',
    range,
  ];
  const args = [...options, ...(lines ? [`-L${lines}:${path}`] : ['--', `:(literal)${path}`])];
  const log = tryGit(repository, args);
  // A partial clone may lack what the walk needs. The answer then goes without, until it is fetched.
  if (log === undefined) return [];
  const commits = [...log.matchAll(/\0(\w+)\0([^\0]*)\0([^\0]*)\0([^\0]*)/g)].map(
    ([, id = '', date = '', subject = '', body = '']) => {
      const paragraphs = body
        .split(/\n\s*\n/)
        .map((paragraph) => paragraph.replace(/\s+/g, ' ').trim());
      const prose = paragraphs.filter(
        (paragraph) => paragraph.length > 30 && !NO_PROSE.test(paragraph),
      );
      return {
        id,
        date,
        subject,
        explanation: (prose.find((paragraph) => REASON.test(paragraph)) ?? prose[0] ?? '').slice(
          0,
          600,
        ),
      };
    },
  );
  const weight = ({ subject, explanation }: ExplainingCommit) =>
    Number(REASON.test(`${subject} ${explanation}`)) * 2 +
    Number(explanation !== '') +
    Number((symbol && `${subject} ${explanation}`.includes(symbol.name)) || false);
  const found = commits
    .filter((commit) => !CHORE.test(commit.subject) && weight(commit) > 0)
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, SHOWN);
  cache.set(key, found);
  return found;
}
