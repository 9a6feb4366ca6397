import type { Node } from 'web-tree-sitter';
import { languageOf, loadScanner } from '../../code/languages.ts';
import type { Hidden } from '../../code/model/lexed.ts';
import type { Problem } from '../../code/model/outline.ts';
import { lineFinder } from '../../code/model/outline.ts';
import { problemOf } from '../../code/model/parser.ts';
import { ParseTimeout, TOO_TANGLED } from '../../code/model/patience.ts';
import { writtenIn } from '../../code/snippets.ts';
import { remember } from '../../platform/collections.ts';
import { badInput, messageOf, ReconError } from '../../platform/errors.ts';
import { shortHash } from '../../platform/hash.ts';
import type { Data } from '../../records/fields.ts';
import { canonical } from '../../records/fields.ts';
import type { Budget } from '../../snapshot/facts/budget.ts';
import type { Gap } from '../../snapshot/tree/gaps.ts';
import { perBlob } from '../../snapshot/tree/per-blob.ts';
import { dialectAt, languageAt } from '../../snapshot/tree/sources.ts';
import { readTexts } from '../../snapshot/tree/texts.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import type { Match } from '../model/patterns.ts';
import { matchesOf } from '../model/patterns.ts';
import { filesInScope } from '../model/scope.ts';
import { configOfMatch, framed, kindsOf, requiredWords } from './syntax-rule.ts';

/** What a rule finds in one file. */
interface Searched {
  matches: Match[];
  /** A syntax error that could hide a match. */
  problem?: Problem;
}

export async function neverWritten(context: CheckContext): Promise<Found> {
  const { view, check } = context;
  const { budget } = view.facts;
  const isWritten = writtenIn(check.language ?? '');
  const paths = filesInScope(context, (path) => isWritten(path, languageAt(view, path)));
  const config = configOfMatch(check.match ?? '');
  const key = `syntax ${shortHash(canonical(config), 32)}`;
  const searchers = new Map<string, Promise<Searcher>>();
  // JSX is no TypeScript, and a type is no JavaScript. The rule runs wherever it can match.
  const searcherOf = (grammar: string): Promise<Searcher> =>
    remember(searchers, grammar, () =>
      compile(grammar, config, budget).catch(async (error) => {
        const others =
          SCRIPT_GRAMMARS.includes(grammar) && error instanceof ReconError ? SCRIPT_GRAMMARS : [];
        const tried = await Promise.allSettled(
          others.map((other) => compile(other, config, budget)),
        );
        if (tried.every(({ status }) => status === 'rejected')) throw error;
        return { required: [['(?!)']], search: () => ({ matches: [] }) };
      }),
    );
  // A rule whose words are cached is valid, so the engine need only load for a file that has them.
  const tests = new Map<string, Promise<(text: string) => boolean>>();
  const testOf = async (grammar: string) => {
    const cached = view.facts.cache.get<string[][]>(`${key} ${grammar}`);
    const required = cached ?? (await searcherOf(grammar)).required;
    if (!cached) view.facts.cache.set(`${key} ${grammar}`, required);
    return speller(required, grammar);
  };
  const isOfCode = !MAY_MEAN_TEXT.test(canonical(config));
  const gaps: Gap[] = [];
  const found = await perBlob<Searched | 0>(context, key, paths, async (unknown, keep) => {
    for (const [path, whole] of readTexts(view, unknown, gaps)) {
      budget.spend();
      const [language, dialect] = [languageAt(view, path), dialectAt(view, path)];
      const holder = (await loadScanner(language, dialect))?.embedded?.(whole);
      const grammar = holder?.grammar ?? dialect;
      const spells = await remember(tests, grammar, () => testOf(grammar));
      const text = holder && (holder.isEscaped || spells(whole)) ? holder.code() : whole;
      const hiddenIn = isOfCode ? (await loadScanner(language, grammar))?.hidden : undefined;
      const searched =
        spells(text) && (!hiddenIn || spells(outside(text, hiddenIn(text) ?? [])))
          ? (await searcherOf(grammar)).search(
              await withoutSilentParts(context, path, text, spells),
            )
          : { matches: [] };
      if (searched.problem?.reason === TOO_TANGLED) {
        gaps.push({ path, ...searched.problem });
        // A search that was broken off leaves the engine in disorder.
        searchers.clear();
      } else keep(path, searched.matches.length > 0 || searched.problem ? searched : 0);
    }
  });
  const all = [...found].flatMap(([path, searched]) => (searched ? { path, ...searched } : []));
  return {
    hits: all.flatMap(({ path, matches }) =>
      matches.map((match) => ({ path, ...match, violation: 'matches' })),
    ),
    gaps: [...gaps, ...all.flatMap(({ path, problem }) => (problem ? { path, ...problem } : []))],
  };
}

/** Without any of this in its JSON, a rule's words are tokens of code. A file that has them only in comments and strings need not be parsed. */
const MAY_MEAN_TEXT = /"(regex|context)":|['`#/<]|\\"/;

const outside = (source: string, hidden: Hidden[]) =>
  [...hidden, { start: source.length }]
    .map(({ start }, at) => source.slice(hidden[at - 1]?.end ?? 0, start))
    .join(' ');

const SCRIPT_GRAMMARS = ['tsx', 'typescript', 'javascript'];

/** The words are plain text between word boundaries, so these expressions cannot backtrack. */
function speller(required: string[][], grammar: string): (text: string) => boolean {
  const patterns = required.map(
    (words) => new RegExp(words.join('|'), grammar === 'php' ? 'i' : ''),
  );
  return (text) => patterns.every((pattern) => pattern.test(text));
}

/** Where a reader of its own finds a file's functions quickly, those that cannot match are not parsed. Lines stay as they are. */
async function withoutSilentParts(
  { check, code }: CheckContext,
  path: string,
  text: string,
  spells: (text: string) => boolean,
): Promise<string> {
  const rule = canonical(check.match);
  const looksAround =
    /"(follows|precedes|nthChild|range|matches)"|source_file/.test(rule) ||
    /"inside":\{(?!.*"kind")/.test(rule);
  if (looksAround || !languageOf(path)?.streamed || (await code.doubtAbout(path))) return text;
  const lines = text.split('\n');
  for (const { kind, start, end } of await code.symbolsOf(path)) {
    const own = lines.slice(start - 1, end);
    const isAlone =
      /^(func|method)$/.test(kind) && own[0]?.startsWith('func') && own.at(-1) === '}';
    if (isAlone && !spells(own.join('\n'))) lines.fill('', start - 1, end);
  }
  return lines.join('\n');
}

interface Searcher {
  required: string[][];
  search(text: string): Searched;
}

async function compile(
  grammar: string,
  written: Data & { rule: Data },
  budget: Budget,
): Promise<Searcher> {
  const engine = await (await import('./ast-grep.ts')).engineFor(grammar);
  const { config, kinds, required } = refusing(() => {
    const whole = framed(written, grammar, engine) as typeof written;
    engine.read(
      '',
      (tree) => tree && engine.find('', tree.rootNode, [tree.rootNode], whole, () => {}),
    );
    return {
      config: whole,
      kinds: kindsOf(whole.rule, engine),
      required: requiredWords(whole.rule, grammar, engine),
    };
  });
  const mayMatch = speller(required, grammar);
  const searchTree = (text: string, root: Node): Searched => {
    const spells = (node: Node) => mayMatch(text.slice(node.startIndex, node.endIndex));
    const parts =
      kinds && !kinds.includes(root.type)
        ? outermost(root.descendantsOfType(kinds).filter(spells))
        : [root];
    const spans =
      parts.length > 0 ? engine.find(text, root, parts, config, () => budget.spend()) : [];
    const problem = problemOf(root.tree, lineFinder(text), (node) => !spells(node));
    return { matches: matchesOf(text, spans, 1000), problem };
  };
  const search = (text: string): Searched => {
    try {
      return engine.read(text, (tree) => {
        return tree
          ? searchTree(text, tree.rootNode)
          : { matches: [], problem: { reason: TOO_TANGLED } };
      });
    } catch (error) {
      if (!(error instanceof ParseTimeout)) throw error;
      return { matches: [], problem: { reason: TOO_TANGLED } };
    }
  };
  return { required, search };
}

/** The engine complains in several lines, of which the last says most. */
function refusing<T>(compileRule: () => T): T {
  try {
    return compileRule();
  } catch (error) {
    if (error instanceof ReconError) throw error;
    throw badInput(
      `ast-grep refuses its match: ${messageOf(error).trim().split('|->').at(-1)?.replace(/\s+/g, ' ').replace(/\.$/, '')}`,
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
