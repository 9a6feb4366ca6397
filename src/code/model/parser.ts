import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import { remember } from '../../platform/collections.ts';
import { type Problem, syntaxErrorAt } from './outline.ts';
import { allowedMs, ParseTimeout, TOO_TANGLED } from './patience.ts';
import { type Steps, startRuntime } from './runtime.ts';
import { compileUnoptimised, wasmNamed } from './wasm.ts';

/** Ways round valid code that a grammar cannot parse. Every offset must stay the same. */
export interface Gaps {
  /** Rewrites every source before it is parsed. */
  mend?(source: string): string;
  /** Tries again after a syntax error. `parseClean` gives no tree for a source with an error. */
  rescue?(source: string, parseClean: (source: string) => Tree | null): Tree | null;
}

export interface LoadedParser {
  language: Language;
  steps: Steps;
  /** The tree lives only while `use` runs. There is none if the parser gave up. */
  read<T>(source: string, use: (tree: Tree | null) => T): T;
}

/** A step of deep nesting holds 17 kB. Real code takes a step for every 130 bytes or more. */
const MAX_STEPS = 8000;
const MAX_RECOVERIES = 400;
const UNWATCHED_MS = 20;
const CHUNK = 4096;

const languages = new Map<string, Language>();

export async function loadParser(grammar: string, gaps: Gaps = {}): Promise<LoadedParser> {
  const { steps, emptyStack } = await startRuntime();
  const language = remember(languages, grammar, () =>
    Language.loadSync(compileUnoptimised(wasmNamed(`tree-sitter-${grammar}`))),
  );
  let parser = new Parser().setLanguage(language);
  const parse = (source: string) => {
    try {
      return parseAroundGaps(parser, source, gaps);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      // The stack overflowed in the middle of a step, so that parser cannot even be deleted.
      emptyStack();
      parser = new Parser().setLanguage(language);
      return null;
    }
  };
  return {
    language,
    steps,
    read(source, use) {
      const tree = parse(source);
      try {
        return use(tree);
      } finally {
        tree?.delete();
      }
    },
  };
}

function parseAroundGaps(parser: Parser, source: string, { mend, rescue }: Gaps): Tree | null {
  const mended = mend?.(source) ?? source;
  const tree = parseWithinBudget(parser, mended, MAX_RECOVERIES);
  if (!tree?.rootNode.hasError) return tree;
  const rescued = rescue?.(mended, (rewritten) => {
    const trial = parseWithinBudget(parser, rewritten, 0);
    if (!trial?.rootNode.hasError) return trial;
    trial.delete();
    return null;
  });
  if (!rescued) return tree;
  tree.delete();
  return rescued;
}

/**
 * Error recovery can take minutes on garbage. The budget counts the parser's steps, so that a file
 * gives the same facts on every machine. On some garbage a single step reads the whole rest of the
 * file, so time is limited too: by how far the parser has come, and far beyond what real code takes.
 */
function parseWithinBudget(parser: Parser, source: string, maxRecoveries: number): Tree | null {
  let steps = Math.min(200 + source.length / 40, MAX_STEPS);
  let recoveries = maxRecoveries;
  let reached = 0;
  const hasTaken = stopwatch();
  const isLate = () => hasTaken(allowedMs(reached));
  let late = false;
  const chunkAt = (offset: number) => {
    late ||= isLate();
    return late ? '' : source.slice(offset, offset + CHUNK);
  };
  const tree = parser.parse(chunkAt, null, {
    progressCallback: ({ hasError, currentOffset }) => {
      reached = currentOffset;
      late ||= isLate();
      return late || --steps < 0 || (hasError && --recoveries < 0);
    },
  });
  if (tree && !late)
    return Object.assign(tree, { textCallback: (offset: number) => source.slice(offset) });
  tree?.delete();
  parser.reset();
  if (late) throw new ParseTimeout();
  return null;
}

/** Time in which the process did not run, as on a busy or sleeping machine, does not count. Asking for that is slow, so most parses never do. */
function stopwatch(): (ms: number) => boolean {
  const start = performance.now();
  let usage: NodeJS.CpuUsage | undefined;
  return (ms) => {
    const taken = performance.now() - start;
    if (taken > UNWATCHED_MS) usage ??= process.cpuUsage();
    return taken > ms && process.cpuUsage(usage).user > (ms - UNWATCHED_MS) * 1000;
  };
}

/** Why a file was only partly understood, if it was. */
export function problemOf(
  tree: Tree | null,
  line: (offset: number) => number,
  isHarmless: (holder: Node) => boolean = () => false,
): Problem | undefined {
  if (!tree) return { reason: TOO_TANGLED };
  const search = (node: Node, depth: number): number | undefined => {
    if (!node.hasError || isHarmless(node)) return undefined;
    const inner = depth < 200 ? node.children.filter(({ hasError }) => hasError) : [];
    for (const candidate of inner) {
      const found = search(candidate, depth + 1);
      if (found !== undefined) return found;
    }
    return inner.length === 0 || node.isError ? node.startIndex : undefined;
  };
  const error = search(tree.rootNode, 0);
  return error === undefined ? undefined : syntaxErrorAt(line(error));
}
