import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findRepository } from '../../src/git/repository.ts';
import { commitTree, resolveCommit, type Tree } from '../../src/git/tree.ts';
import { uniqueBy } from '../../src/platform/collections.ts';
import { History } from '../../src/refs/moves/history.ts';
import { declaredIn } from '../../src/refs/moves/items.ts';
import { Budget } from '../../src/snapshot/facts/budget.ts';
import { Facts } from '../../src/snapshot/facts/facts.ts';
import { TreeView } from '../../src/snapshot/tree/tree-view.ts';
import { FactCache } from '../../src/sqlite/fact-cache.ts';
import { percent } from '../scratch.ts';

/**
 * Moves against the oracle of jodavimehran/code-tracker, which its authors labelled:
 * `npm run bench:moves -- <folder of its JSON files> <clone>…`. A case counts if a clone has its commit.
 */

interface Event {
  commitId: string;
  changeType: string;
  elementFileBefore: string;
  elementNameBefore: string;
  elementFileAfter: string;
  elementNameAfter: string;
}

const [folder = '', ...clones] = process.argv.slice(2);
const events = readdirSync(folder)
  .flatMap((name): Event[] => JSON.parse(readFileSync(join(folder, name), 'utf8')).expectedChanges)
  .filter(({ changeType }) => /^(moved|rename|container change)$/.test(changeType))
  .sort(
    (a, b) =>
      Number(a.changeType === 'container change') - Number(b.changeType === 'container change'),
  );
const home = mkdtempSync(join(tmpdir(), 'recon-moves-'));
const cache = new FactCache(home);
const counts = {
  method: { all: 0, followed: 0, wrong: 0, first: 0 },
  class: { all: 0, followed: 0, wrong: 0, first: 0 },
};

for (const clone of clones) {
  const facts = new Facts(
    findRepository(clone, process.env),
    cache,
    new Budget(),
    async () => new Map(),
  );
  /** `src/org.junit.Runner#run(Notifier)` as a ref. */
  const refOf = async (tree: Tree, path: string, element: string) => {
    const name = `.${element.replace(/\(.*/, '').replace('#', '.').replace(/.*\//, '')}`;
    const found = (await declaredIn(facts, tree, [path])).findLast(({ target }) =>
      name.endsWith(`.${target.slice(path.length + 1)}`),
    );
    return found && `symbol:${found.target}`;
  };
  let latest: { commit: string; history: History } | undefined;
  const cases = uniqueBy(events, (one) => one.commitId + one.elementNameBefore);
  for (const event of cases.sort((a, b) => a.commitId.localeCompare(b.commitId))) {
    const { commitId, elementFileBefore, elementNameBefore } = event;
    const parent = resolveCommit(facts.repository, `${commitId}^`);
    if (!parent) continue;
    const after = commitTree(facts.repository, commitId);
    const from = await refOf(
      commitTree(facts.repository, parent),
      elementFileBefore,
      elementNameBefore,
    );
    const to = await refOf(after, event.elementFileAfter, event.elementNameAfter);
    // While an overload keeps the name, the ref still resolves.
    if (!from || !to || from === (await refOf(after, elementFileBefore, elementNameBefore)))
      continue;
    if (latest?.commit !== commitId)
      latest = { commit: commitId, history: new History(await TreeView.of(facts, after)) };
    const { successor, candidates } = await latest.history.successorOf(from, commitId);
    const count = counts[event.changeType === 'container change' ? 'class' : 'method'];
    count.all++;
    count.followed += Number(successor === to);
    count.wrong += Number(successor !== undefined && successor !== to);
    count.first += Number(candidates[0] === to);
    const short = (ref = '') => ref.replace(/.*:/, '');
    if (successor !== to)
      console.log(
        `${successor ? 'WRONG' : 'missed'} ${clone} ${commitId.slice(0, 8)} ${short(from)} → ${short(to)}: ${short(successor) || candidates.slice(0, 3).map(short)}`,
      );
  }
}
for (const [what, { all, followed, wrong, first }] of Object.entries(counts))
  console.log(
    `The ${what} moved or was renamed: followed ${percent(followed, all)}, wrong ${wrong}, left with the right first candidate ${first}`,
  );
cache.close();
rmSync(home, { recursive: true });
