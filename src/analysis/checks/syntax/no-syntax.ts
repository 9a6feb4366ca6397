import type { Node } from 'web-tree-sitter';
import { dialectOf } from '../../../code/languages.ts';
import type { Problem } from '../../../code/model/outline.ts';
import { lineFinder } from '../../../code/model/outline.ts';
import { problemOf } from '../../../code/model/parser.ts';
import { ParseTimeout, TOO_TANGLED } from '../../../code/model/patience.ts';
import { writtenIn } from '../../../code/snippets.ts';
import { splitComponent } from '../../../code/typescript/components.ts';
import { remember } from '../../../platform/collections.ts';
import { badInput, messageOf, ReconError } from '../../../platform/errors.ts';
import { shortHash } from '../../../platform/hash.ts';
import type { Data } from '../../../records/fields.ts';
import { canonical } from '../../../records/fields.ts';
import type { Gap } from '../../tree/gaps.ts';
import { readTexts } from '../../tree/texts.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import type { CheckClock } from '../model/clock.ts';
import type { Match } from '../model/patterns.ts';
import { matchesOf } from '../model/patterns.ts';
import { perBlob } from '../model/per-blob.ts';
import { filesInScope } from '../model/scope.ts';
import { configOfMatch, framed, kindsOf, requiredWords } from './syntax-rule.ts';

/** What a rule finds in one file. */
interface Searched {
  matches: Match[];
  /** A syntax error that could hide a match. */
  problem?: Problem;
}

export async function neverWritten(context: CheckContext): Promise<Found> {
  const { view, check, clock } = context;
  const paths = await filesInScope(context, writtenIn(check.language ?? ''));
  const config = configOfMatch(check.match ?? '');
  const required = requiredWords(config.rule);
  const mayMatch = (text: string) => {
    const lower = required.length > 0 ? text.toLowerCase() : '';
    return required.every((words) => words.some((word) => lower.includes(word)));
  };
  const searchers = new Map<string, Promise<Searcher>>();
  const searcherOf = (path: string) =>
    remember(searchers, grammarOf(path), () =>
      clock.parsing(grammarOf(path), () => compile(grammarOf(path), config, mayMatch, clock)),
    );
  const gaps: Gap[] = [];
  const key = `syntax ${shortHash(canonical(config), 32)}`;
  const found = await clock.run(() =>
    perBlob<Searched | 0>(context, key, paths, async (unknown, keep, known) => {
      // A rule with cached results is valid, so the engine need only load for a file that may match.
      if (known.length === 0 && paths[0]) await searcherOf(paths[0]);
      for (const [path, text] of readTexts(view, unknown, gaps)) {
        clock.tick();
        const searched = mayMatch(text)
          ? await (await searcherOf(path))(path, text)
          : { matches: [] };
        if (searched.problem?.reason === TOO_TANGLED) gaps.push({ path, ...searched.problem });
        else keep(path, searched.matches.length > 0 || searched.problem ? searched : 0);
      }
    }),
  );
  const all = [...found].flatMap(([path, searched]) => (searched ? { path, ...searched } : []));
  return {
    hits: all.flatMap(({ path, matches }) =>
      matches.map((match) => ({ path, ...match, violation: 'matches' })),
    ),
    gaps: [...gaps, ...all.flatMap(({ path, problem }) => (problem ? { path, ...problem } : []))],
  };
}

const grammarOf = (path: string) =>
  dialectOf(path) === 'component' ? 'typescript' : dialectOf(path);

type Searcher = (path: string, text: string) => Promise<Searched>;

async function compile(
  grammar: string,
  written: Data & { rule: Data },
  mayMatch: (text: string) => boolean,
  clock: CheckClock,
): Promise<Searcher> {
  const engine = await (await import('./ast-grep.ts')).engineFor(grammar);
  const { config, kinds } = refusing(() => {
    const whole = framed(written, grammar, engine) as typeof written;
    engine.read(
      '',
      (tree) => tree && engine.find('', tree.rootNode, [tree.rootNode], whole, () => {}),
    );
    return { config: whole, kinds: kindsOf(whole.rule, engine) };
  });
  const search = (text: string, root: Node): Searched => {
    const spells = (node: Node) => mayMatch(text.slice(node.startIndex, node.endIndex));
    const parts =
      kinds && !kinds.includes(root.type)
        ? outermost(root.descendantsOfType(kinds).filter(spells))
        : [root];
    const spans =
      parts.length > 0 ? engine.find(text, root, parts, config, () => clock.tick()) : [];
    const problem = problemOf(root.tree, lineFinder(text), (node) => !spells(node));
    return { matches: matchesOf(text, spans), problem };
  };
  return async (path, whole) => {
    const text = dialectOf(path) === 'component' ? splitComponent(whole).script : whole;
    try {
      const started = clock.excusing(path);
      return engine.read(text, (tree) => {
        started();
        return tree
          ? search(text, tree.rootNode)
          : { matches: [], problem: { reason: TOO_TANGLED } };
      });
    } catch (error) {
      if (!(error instanceof ParseTimeout)) throw error;
      return { matches: [], problem: { reason: TOO_TANGLED } };
    }
  };
}

/** The engine complains in several lines, of which the last says most. */
function refusing<T>(compileRule: () => T): T {
  try {
    return compileRule();
  } catch (error) {
    if (error instanceof ReconError) throw error;
    throw badInput(
      `ast-grep refuses its match: ${messageOf(error).trim().split('|->').at(-1)?.replace(/\s+/g, ' ')}`,
    );
  }
}

function outermost(nodes: Node[]): Node[] {
  let end = -1;
  return nodes.filter(({ startIndex, endIndex }) => {
    if (startIndex < end) return false;
    end = endIndex;
    return true;
  });
}
