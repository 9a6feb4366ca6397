/** Records' text stays text in Markdown, in Mermaid and in HTML. */

const BREAK = '\u200b';

/** A path or ref may hold line breaks, with which it could forge lines of output. */
export function oneLine(text: string): string {
  return text.replaceAll('\n', ' ');
}

function excerptOf(text: string, most: number): string {
  const line = text
    .slice(0, most * 2)
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim();
  return (line.length > most ? `${line.slice(0, most)}…` : line).replace(/\p{Cs}/gu, '');
}

function escapeHtml(text: string): string {
  return text.replace(
    /[&<>"]/g,
    (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character] ?? '&quot;',
  );
}

/** One line without markup. An invisible break keeps GitHub from making mentions, references and links. */
export function markdownText(text: string, most = 200): string {
  return escapeHtml(excerptOf(text, most).replace(/[\\`*_[\]()~|!$#]|^[-+=]/g, '\\$&'))
    .replace(/@|#|(?<!:):(?=[^\s:])|(?<=www)\.|(?<=\bGH)-/gi, `$&${BREAK}`)
    .replace(/^(\d+)\./, '$1\\.');
}

/** One line in which only the code spans are markup. */
export function markdownProse(text: string, most = 200): string {
  return excerptOf(text, most)
    .split(/(?<!`)`([^`]+)`(?!`)/)
    .map((piece, at) =>
      at % 2 === 1
        ? markdownCode(piece, most)
        : piece.replace(/\S(?:.*\S)?/, (words) => markdownText(words, most + 1)),
    )
    .join('');
}

/** A name in a code span, with look-alikes for the signs of markup. */
export function markdownCode(text: string, most = 200): string {
  const inert = excerptOf(text, most).replace(
    /[`<>]/g,
    (sign) => ({ '<': '‹', '>': '›' })[sign] ?? "'",
  );
  return markdownVerbatim(inert, most + 1);
}

/** The text as it is, in one code span. Its fence is longer than any run of backticks inside, and an invisible break keeps bots from seeing a mention. */
export function markdownVerbatim(text: string, most = 200): string {
  const line = (text.length > most ? `${text.slice(0, most)}…` : text)
    .replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, ' ')
    .replace(/\p{Cs}/gu, '');
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const pad = /^[` ]|[` ]$|^$/.test(line) ? ' ' : '';
  return `${fence}${pad}${line.replaceAll('@', `@${BREAK}`)}${pad}${fence}`;
}

/** A quoted label. All that is not plainly harmless is written as a character code. */
export function mermaidLabel(text: string, most = 50): string {
  const label = excerptOf(text, most).replace(
    /[^\p{L}\p{N} .,/:'…-]/gu,
    (character) => `#${character.codePointAt(0)};`,
  );
  return `"${label || ' '}"`;
}

const FRONT_MATTER =
  /^\s*(?:---[ \t]*\r?\n((?:[\s\S]*?\n)??)(?:---|\.\.\.)|\+\+\+[ \t]*\r?\n([\s\S]*?\n)\+\+\+)[ \t]*(?:\r?\n|$)/;

/** The start of a document that is fenced off as its front matter, and the YAML or the TOML in it. */
export function frontMatterOf(text: string): { whole: string; yaml?: string; toml?: string } {
  const [whole = '', yaml, toml] = FRONT_MATTER.exec(text) ?? [];
  return { whole, yaml, toml };
}
