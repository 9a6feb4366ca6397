import { lineAt } from '../../platform/encoding.ts';
import { readLoose } from '../scalars.ts';
import type { Syntax } from '../yaml/syntax.ts';
import { parseYaml } from '../yaml/syntax.ts';

/** A key of the front matter, with every text in its value. */
export interface Matter {
  key: string;
  values: string[];
  line: number;
}

const FRONT_MATTER = /^\s*---[ \t]*\n((?:[\s\S]*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** The front matter, and the text with blank lines in its place. Throws `Unreadable`. */
export function splitFrontMatter(text: string): { matter: Matter[]; body: string } {
  const [whole, yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  // Two rules with prose between them are no front matter.
  if (!whole || !/^(\s*#.*\n)*\s*([\w -]+:|$)/.test(yaml.slice(0, 2000)))
    return { matter: [], body: text };
  const lead = '\n'.repeat(lineAt(whole, whole.indexOf('---')));
  const root = parseYaml(lead + quoteLoose(yaml));
  const matter = (root?.type === 'map' ? root.pairs : []).map(({ key, value }) => ({
    key: key.text.toLowerCase().replace(/[\s_-]/g, ''),
    values: textsIn(value),
    line: key.line,
  }));
  return { matter, body: whole.replace(/.+/g, '') + text.slice(whole.length) };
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
  return node.pairs
    .filter(({ key }) => /^(path|pattern|glob|id)$/.test(key.text))
    .flatMap(({ value }) => textsIn(value));
}
