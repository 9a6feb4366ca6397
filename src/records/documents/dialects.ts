/** reStructuredText and AsciiDoc as Markdown, line for line, as far as a record's parts need. */
export function asMarkdown(path: string, text: string): string {
  if (/\.rst$/i.test(path)) return fromRst(text.split('\n'));
  return /\.(adoc|asciidoc)$/i.test(path) ? fromAsciiDoc(text.split('\n')) : text;
}

const RULE = /^([=\-~^"'`#*+.:_])\1{2,}\s*$/;
const FIELD = /^:([^:]{1,40}):(?=\s|$)/;

function fromRst(lines: string[]): string {
  const levels: string[] = [];
  /** How the indented lines below a directive are taken. */
  let below: 'prose' | 'nothing' | 'code' = 'code';
  const converted = lines.map((line, at) => {
    const [underline = '', overline = ''] = [lines[at + 1], lines[at - 1]];
    if (RULE.test(line) || /^\s*(\+[-=+]+\+|=+( +=+)+)\s*$/.test(line)) return '';
    if (line.trim() && RULE.test(underline) && (/^\S/.test(line) || RULE.test(overline))) {
      const style = `${underline[0]}${overline[0] === underline[0]}`;
      if (!levels.includes(style)) levels.push(style);
      return `${'#'.repeat(Math.min(6, levels.indexOf(style) + 1))} ${line.trim()}`;
    }
    if (/^\s/.test(line) || line === '') {
      if (below === 'nothing') return '';
      return below === 'code'
        ? line.replace(/^\s+/, '    ')
        : line.trim().replace(/^(\* )?- /, '- ');
    }
    const [, directive, rest = ''] = /^\.\.(?: +([\w-]+)::(.*)| .*)?$/.exec(line) ?? [];
    const isCode =
      /^(code|source|(literal)?include)/.test(directive ?? '') ||
      (!directive && line.endsWith('::'));
    below = isCode ? 'code' : 'prose';
    if (!/^\.\.( |$)/.test(line)) return line;
    if (!directive) below = 'nothing';
    return isCode ? '' : rest.trim();
  });
  return converted
    .map((line) => line.replace(FIELD, '$1:'))
    .join('\n')
    .replace(/``([^`]{1,200})``/g, '`$1`')
    .replace(
      /(?::(?:doc|ref):)?`([^`<]{1,300})<([^`>]{1,300})>`_{0,2}/g,
      (_, text, target) => `[${text.trim()}](<${target}>)`,
    )
    .replace(/:(?:doc|ref):`([^`]{1,300})`|`([^`]{1,300})`_{1,2}/g, '[$1$2](<$1$2>)');
}

function fromAsciiDoc(lines: string[]): string {
  let isComment = false;
  return lines
    .map((line) => {
      if (/^\/{4,}\s*$/.test(line)) isComment = !isComment;
      if (isComment || /^\/\/|^\[.*\]\s*$|^\|={3,}|^(={4,}|\*{4,}|_{4,})\s*$/.test(line)) return '';
      if (/^(-{4,}|\.{4,})\s*$/.test(line)) return '```';
      return line
        .replace(/^={1,6}(?= )/, (marks) => '#'.repeat(marks.length))
        .replace(FIELD, '$1:')
        .replace(/^\*{2,}(?= )/, '  *')
        .replace(/(?:xref:|link:|(?=https?:))([^\s[]{1,300})\[([^\]]{0,300})\]/g, '[$2]($1)')
        .replace(/<<([^,>\s]{1,300}),? ?([^>]{0,300})>>/g, '[$2]($1)');
    })
    .join('\n');
}
