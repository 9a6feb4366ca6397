import { parse as parseToml, TomlError } from 'smol-toml';
import { lineAt } from '../../platform/encoding.ts';
import { asRecord } from '../../platform/json.ts';
import { frontMatterOf } from '../../platform/markup.ts';
import { readLoose } from '../scalars.ts';
import { Unreadable } from '../yaml/documents.ts';
import type { Syntax } from '../yaml/syntax.ts';
import { parseYaml } from '../yaml/syntax.ts';

/** A key of the front matter, with every text in its value. */
export interface Matter {
  key: string;
  values: string[];
  line: number;
}

/** The lines that open and close a front matter. */
export interface Fence {
  start: number;
  end: number;
  isToml: boolean;
}

/** Keys and a closing line, after an opening that is missing or mistyped. */
const DAMAGED =
  /^(?:(?!# ).{0,20}\n){0,3}?((?:\W{0,4}[a-z][\w-]*:.*\n|[ \t].*\n){1,40})---[ \t]*\n/;

const keyOf = (written: string) => written.toLowerCase().replace(/[\s_-]/g, '');

function ofToml(whole: string, toml: string): Matter[] {
  const lineOf = (key: string) =>
    whole.split('\n').findIndex((line) => line.trimStart().startsWith(key)) + 1 || 1;
  try {
    const { extra, params, ...own } = parseToml(toml);
    return Object.entries({ ...asRecord(extra), ...asRecord(params), ...own }).map(
      ([key, value]) => ({
        key: keyOf(key),
        values: [value]
          .flat()
          .filter((one) => one instanceof Date || typeof one !== 'object')
          .map((one) => (one instanceof Date ? one.toISOString() : String(one))),
        line: lineOf(key),
      }),
    );
  } catch (error) {
    if (error instanceof TomlError) throw new Unreadable(error.line + 1, 'a fault in its TOML');
    throw error;
  }
}

function fenceOf(whole: string): Fence {
  const start = whole.search(/\S/);
  const end = lineAt(whole, whole.trimEnd().length);
  return { start: lineAt(whole, start), end, isToml: whole[start] === '+' };
}

/** The front matter, and the text with blank lines in its place. Throws `Unreadable`. */
export function splitFrontMatter(text: string): {
  matter: Matter[];
  body: string;
  fence?: Fence;
  damage?: number;
} {
  const without = (head: string) => head.replace(/.+/g, '') + text.slice(head.length);
  const { whole, yaml = '', toml } = frontMatterOf(text);
  if (toml) return { matter: ofToml(whole, toml), body: without(whole), fence: fenceOf(whole) };
  // Two rules with prose between them are no front matter, unless a status shows that a line went astray.
  const isProse = !/^(\s*#.*\n)*\s*([\w -]+:|$)/.test(yaml.slice(0, 2000));
  const [damaged, keys = ''] =
    (whole ? isProse && [whole, yaml] : DAMAGED.exec(text.slice(0, 4000))) || [];
  const stated = damaged && /^\W{0,4}status:(.*)/m.exec(keys);
  if (stated) {
    const line = lineAt(text, text.indexOf(stated[0]));
    return {
      matter: [{ key: 'status', values: [stated[1]?.trim() ?? ''], line }],
      body: without(damaged),
      fence: whole ? fenceOf(whole) : undefined,
      damage: 1,
    };
  }
  if (!whole || isProse) return { matter: [], body: text };
  const fence = fenceOf(whole);
  const root = parseYaml('\n'.repeat(fence.start) + quoteLoose(yaml));
  const matter = (root?.type === 'map' ? root.pairs : []).map(({ key, value }) => ({
    key: keyOf(key.text),
    values: textsIn(value),
    line: key.line,
  }));
  return { matter, body: without(whole), fence };
}

/** Editors take `globs: *.ts` and `title: Use: this` for text, though YAML does not. */
function quoteLoose(yaml: string): string {
  return yaml
    .replace(
      /^([\w -]{1,80}:)[ \t]*\[(?=(?:.*, *)? *[*!])(.{0,2000})\][ \t]*$/gm,
      (_, key, list) => `${key} ${JSON.stringify(list)}`,
    )
    .replace(
      /^([\w -]{1,80}:|[ \t]{0,40}-(?! [\w -]{1,80}:))[ \t]+([*!@`].*|\[[^\]\n]{0,300}\]\(.*|\{[^:\n]*\}.*|[^\s"'[{|>#].{0,300}?(?:: |:$).*)$/gm,
      (_, key, value) => `${key} ${JSON.stringify(value.trim())}`,
    );
}

function textsIn(node: Syntax): string[] {
  if (node.type === 'list') return node.items.flatMap(textsIn);
  if (node.type === 'scalar')
    return node.plain && readLoose(node.text) === null ? [] : [node.text.trim()];
  // An entry may name a package, a table or a route instead.
  const type = node.pairs.find(({ key }) => key.text === 'type')?.value;
  if (type?.type === 'scalar' && !/^(path|glob|file|dir|folder)/i.test(type.text)) return [];
  return node.pairs
    .filter(({ key }) => /^(path|pattern|glob|id)$/.test(key.text))
    .flatMap(({ value }) => textsIn(value));
}
