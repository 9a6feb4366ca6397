import makeGlue from '@ast-grep/wasm/wasm_bg.js';
import { type Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import type { Gaps, LoadedParser } from '../../code/model/parser.ts';
import { loadParser } from '../../code/model/parser.ts';
import { ParseTimeout } from '../../code/model/patience.ts';
import { wasmNamed } from '../../code/model/wasm.ts';
import { syntaxOf } from '../../code/snippets.ts';
import { gapsOf } from '../../code/typescript/grammar-gaps.ts';
import { lazy, remember } from '../../platform/collections.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Span } from '../model/patterns.ts';

/** ast-grep's engine for one grammar, on Recon's own parser. */
export interface Engine extends LoadedParser {
  /** The kind of node that a pattern is. It throws the engine's own complaint about one that it cannot read. */
  kindOf(pattern: string): string | undefined;
  /** Where a rule matches in some parts of a tree. `tick` is called as it goes, and may throw. */
  find(text: string, root: Node, parts: Node[], rule: object, tick: () => void): Span[];
}

const compiled = lazy(() => new WebAssembly.Module(wasmNamed('ast-grep')));
const engines = new Map<string, Promise<Engine>>();

export function engineFor(grammar: string): Promise<Engine> {
  return remember(engines, grammar, () => start(grammar));
}

/** The engine asks JavaScript for every step from one node to another. */
const STEP = /^__wbg_(typeId|children|parent|nextSibling|previousSibling)_/;
const STEPS_PER_TICK = 512;
/** What one search of one file may take. A rule that looks around from every node stays far below it. */
const [LEAST_STEPS, STEPS_PER_CHARACTER] = [1_000_000, 100];

function gapsOfGrammar(grammar: string): Gaps {
  // Go's `new` may take a value, where the grammar wants a type.
  if (grammar === 'go')
    return { rescue: (source, parse) => parse(source.replace(/\bnew\(/g, 'neW(')) };
  return /script$|^tsx$/.test(grammar) ? gapsOf(grammar) : {};
}

async function start(grammar: string): Promise<Engine> {
  const parser = await loadParser(grammar, gapsOfGrammar(grammar));
  const { language } = parser;
  const ofPatterns = new Parser().setLanguage(language);
  /** The engine never frees a tree. */
  const patternTrees: Tree[] = [];
  /** What it gets for the next text that it asks to have parsed. */
  let parsed: Node | undefined;
  let [steps, onTick] = [0, () => {}];

  class LentParser {
    static init = async () => {};
    readonly language = language;
    setLanguage(_: Language) {}
    parse(source: string) {
      const rootNode = parsed;
      parsed = undefined;
      const tree = rootNode ? undefined : ofPatterns.parse(source);
      if (tree) patternTrees.push(tree);
      const lent = { rootNode: rootNode ?? tree?.rootNode, language, copy: () => lent };
      return lent;
    }
  }

  const glue = makeGlue(LentParser, { load: async () => language });
  const imports = Object.entries(
    glue as unknown as Record<string, (...args: unknown[]) => unknown>,
  ).map(([name, real]) => {
    const counting = (first: unknown, second: unknown) => {
      if (++steps % STEPS_PER_TICK === 0) onTick();
      return real(first, second);
    };
    return [name, STEP.test(name) ? counting : real];
  });
  const { exports } = new WebAssembly.Instance(compiled(), {
    './wasm_bg.js': Object.fromEntries(imports),
  });
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  await glue.initializeTreeSitter();
  await glue.registerDynamicLanguage({
    [grammar]: { libraryPath: grammar, expandoChar: syntaxOf(grammar).expando },
  });

  const search = (text: string, rule: object): Span[] => {
    const whole = glue.parse(grammar, text);
    const top = whole.root();
    const spans = top.findAll(rule).map((node): Span => {
      const range = node.range();
      const [from, to] = [range.start, range.end];
      const span: Span = [from.index, to.index];
      for (const held of [from, to, range, node]) held.free();
      return span;
    });
    top.free();
    whole.free();
    return spans;
  };
  return {
    ...parser,
    kindOf(pattern) {
      try {
        const tree = glue.dumpPattern(grammar, pattern) as { kind?: string; pattern?: string };
        return tree.pattern === 'metaVar' ? undefined : tree.kind;
      } catch (error) {
        // A clause without its statement falls into several nodes, and may be one inside a frame.
        if (messageOf(error).includes('Multiple AST nodes')) return 'ERROR';
        throw error;
      }
    },
    find(text, root, parts, rule, tick) {
      const most = LEAST_STEPS + text.length * STEPS_PER_CHARACTER;
      steps = 0;
      onTick = () => {
        tick();
        if (steps > most) throw new ParseTimeout();
      };
      // The tree may be that of a text that was mended for the grammar.
      Object.assign(root.tree, { textCallback: (offset: number) => text.slice(offset) });
      // The search goes down from a root that has only those parts. Each still knows its real parent.
      parsed = parts[0] === root ? root : Object.create(root, { children: { value: parts } });
      try {
        return search(text, rule);
      } catch (error) {
        // What is thrown through the engine leaves it in disorder, so the next rule gets a new one.
        engines.delete(grammar);
        throw error;
      } finally {
        onTick = () => {};
        for (const tree of patternTrees.splice(0)) tree.delete();
      }
    },
  };
}
