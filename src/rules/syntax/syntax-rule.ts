import { syntaxOf } from '../../code/snippets.ts';
import { badInput } from '../../platform/errors.ts';
import { shortened } from '../../platform/wording.ts';
import type { Data, Value } from '../../records/fields.ts';
import { canonical, isData, textAt } from '../../records/fields.ts';
import { requiredText } from '../model/patterns.ts';
import type { Engine } from './ast-grep.ts';

/** A rule of ast-grep, as a record has it. */

const MOST_CHARACTERS = 10_000;

/** `match` may be a pattern, a rule, or a rule with `constraints` and `utils` beside it. */
export function configOfMatch(match: Value): Data & { rule: Data } {
  if (canonical(match).length > MOST_CHARACTERS)
    throw badInput(`its match is over ${MOST_CHARACTERS} characters`);
  if (!isData(match)) return { rule: { pattern: String(match) } };
  return isData(match.rule) ? { ...match, rule: match.rule } : { rule: match };
}

const rulesAt = (rule: Data, key: string) => [rule[key] ?? []].flat().filter(isData);

/** What any node that matches must spell: one of each list. Each is the source of a regular expression. */
export function requiredWords(rule: Data, grammar: string, engine: Engine): string[][] {
  const { pattern, regex } = rule;
  const code = typeof pattern === 'string' ? pattern : selectedIn(pattern, grammar, engine);
  // A word counts only as a whole token: not in a number, a variable of the pattern, or after an escape.
  const words = (code.match(/(?:\\.|[\w$\u0080-\uffff])+/g) ?? []).filter((token) =>
    /^[A-Za-z_]\w+$/.test(token),
  );
  const own = [
    ...words.map((word) => `\\b${word}\\b`),
    typeof regex === 'string' ? requiredText(regex) : '',
  ]
    .filter(Boolean)
    .map((word) => [word]);
  const inner = (one: Data) => requiredWords(one, grammar, engine);
  const options = rulesAt(rule, 'any').map(
    (one) => inner(one).sort((a, b) => b.join().length - a.join().length)[0],
  );
  const either =
    options.length > 0 && options.every(Boolean) ? [options.flatMap((one) => one ?? [])] : [];
  return [
    ...own,
    ...either,
    ...[...rulesAt(rule, 'all'), ...rulesAt(rule, 'has')].flatMap(inner),
  ].sort((a, b) => b.join().length - a.join().length);
}

const withExpando = (pattern: string, grammar: string) =>
  pattern.replace(/\$+(?=[A-Z_])|\$\$\$/g, (signs) =>
    (syntaxOf(grammar).expando ?? '$').repeat(signs.length),
  );

/** The part of a pattern's `context` that is matched. With a `strictness`, its words need not be. */
function selectedIn(pattern: Value | undefined, grammar: string, engine: Engine): string {
  const [context, selector] = [textAt(pattern, 'context'), textAt(pattern, 'selector')];
  if (!context || !selector || textAt(pattern, 'strictness')) return '';
  return engine.read(
    withExpando(context, grammar),
    (tree) => tree?.rootNode.descendantsOfType(selector)[0]?.text ?? '',
  );
}

/** The kinds of node that can match, if the rule tells. */
export function kindsOf(rule: Data, engine: Engine): string[] | undefined {
  const { pattern, kind } = rule;
  const own = [
    kind,
    textAt(pattern, 'selector'),
    typeof pattern === 'string' && engine.kindOf(pattern),
  ].find((one) => typeof one === 'string' && /^[a-z][a-z_]*$/.test(one));
  if (own) return [String(own)];
  const options = rulesAt(rule, 'any').map((one) => kindsOf(one, engine));
  if (options.length > 0 && options.every(Boolean)) return options.flatMap((one) => one ?? []);
  return rulesAt(rule, 'all')
    .map((one) => kindsOf(one, engine))
    .find(Boolean);
}

/** Gives each pattern that cannot stand alone the code around it, as a call in Go needs. One that is no code at all is refused. */
export function framed(
  value: Value | undefined,
  grammar: string,
  engine: Engine,
  key = '',
): Value | undefined {
  if (Array.isArray(value)) return value.map((item) => framed(item, grammar, engine) ?? null);
  if (isData(value))
    return Object.fromEntries(
      Object.entries(value).map(([inner, one]) => [inner, framed(one, grammar, engine, inner)]),
    );
  // YAML reads `pattern: 0` as a number.
  if (key === 'regex') return String(value);
  return key === 'pattern' ? framedPattern(String(value), grammar, engine) : value;
}

function framedPattern(pattern: string, grammar: string, engine: Engine): Value {
  const { frames = [], misread } = syntaxOf(grammar);
  const kind = engine.kindOf(pattern) ?? '';
  if (kind !== 'ERROR' && !misread?.test(kind)) return pattern;
  const code = withExpando(pattern.trim(), grammar);
  for (const frame of frames.toReversed().filter((one) => one !== '…')) {
    const start = frame.indexOf('…');
    const selector = engine.read(
      frame.replace('…', () => code),
      (tree) => {
        const node = tree?.rootNode.hasError
          ? undefined
          : tree?.rootNode.namedDescendantForIndex(start, start + code.length);
        return node?.startIndex === start ? node.type : undefined;
      },
    );
    if (selector) return { context: frame.replace('…', () => pattern.trim()), selector };
  }
  throw badInput(
    `its pattern \`${shortened(pattern, 60)}\` is no whole piece of code, so nothing can match it. Use a rule with "kind", or a pattern with "context" and "selector"`,
  );
}
