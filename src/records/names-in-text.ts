import { unique } from '../platform/collections.ts';
import { ADDRESS } from './refs.ts';

/** Names that look like identifiers but are ordinary in prose. */
const PRODUCT_NAMES = new Set(
  `github gitlab javascript typescript postgresql mysql mongodb dynamodb graphql openapi openai websocket
   websockets webassembly youtube linkedin paypal wordpress powershell asciidoc commonmark postcss
   tailwindcss nodejs cloudfront cloudflare bigquery clickhouse elasticsearch rabbitmq fastapi freebsd
   openbsd netbsd openssl webhook webhooks filesystem macos oauth pagerduty whatsapp`.split(/\s+/),
);

const TOKEN = /(`)?([\p{L}\p{N}_$@.~][\p{L}\p{N}_$./@~:+#-]*)(\()?/gu;
const COMPOUND = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]_[A-Za-z]|^_[a-z]{3}/;
const MOST_NAMES = 300;

/**
 * The paths and names in prose that no ordinary sentence would have: those with a slash or an
 * ending, those of several words such as `ExitError`, and those in backticks or before a `(`.
 */
export function namesInText(text: string): string[] {
  // In `Is{Page,Site}`, the words in braces are only parts of names.
  const prose = text
    .replace(/\b\w{1,80}\{[^{}]{0,200}\}\w*|\{[^{}]{0,200}\}\w+/g, '{}')
    .replace(/\(\*(\w+)\)\./g, '$1.');
  const names = [...prose.matchAll(TOKEN)].flatMap(({ 1: quoted, 2: token = '', 3: called }) => {
    const written = token.slice(0, 300).replace(/[.:-]+$/, '');
    if (ADDRESS.test(written)) return /\/(?:blob|tree)\/[^/]+\/([^#]+)/.exec(written)?.[1] ?? [];
    const name = written
      .replace(/:\d+(?:[:-]\d+)?$|#L\d.*$/, '')
      .replace(/(?<=\w)(::|#)(?=\w)/g, '.');
    if (name.length < 4 || PRODUCT_NAMES.has(name.toLowerCase())) return [];
    const isCodeLike = /\/|\w\.[A-Za-z]/.test(name) || (name.length >= 6 && COMPOUND.test(name));
    return isCodeLike || called || (quoted && /[A-Z_.]/.test(name)) ? name : [];
  });
  return unique(names).slice(0, MOST_NAMES);
}
