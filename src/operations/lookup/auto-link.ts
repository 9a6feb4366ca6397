import { refOfCheck } from '../../analysis/checks/types.ts';
import { lastPart } from '../../analysis/tree/code-source.ts';
import type { Db } from '../../db/sqlite.ts';
import { uniqueBy } from '../../platform/collections.ts';
import type { Check } from '../../records/evidence.ts';
import { isReconPath } from '../../records/layout.ts';
import { requireCode } from '../../tables/pending-code.ts';
import type { TypedRefs } from './typed-refs.ts';

export interface AutoLink {
  to: string;
  reason: string;
}

/** Names that look like identifiers but are ordinary in prose. */
const PRODUCT_NAMES = new Set(
  `github gitlab javascript typescript postgresql mysql mongodb dynamodb graphql openapi openai
   websocket websockets webassembly youtube linkedin paypal wordpress powershell asciidoc commonmark
   postcss tailwindcss nodejs cloudfront cloudflare bigquery clickhouse elasticsearch rabbitmq fastapi
   freebsd openbsd netbsd openssl webhook webhooks filesystem`.split(/\s+/),
);

/**
 * The links that a record's text plainly implies. One wrong link costs the trust in all of them,
 * so only whole tokens count, and only those that no ordinary sentence would contain.
 */
export function findAutoLinks(
  db: Db,
  refs: TypedRefs,
  text: { title?: string; prose?: string; checks?: Check[] },
): AutoLink[] {
  const links = [
    ...packagesIn(refs, text.prose ?? '').map((path) => ({
      to: `package:${path}`,
      reason: 'package path in reasoning',
    })),
    ...symbolsNamedIn(db, text.title ?? '').map((ref) => ({
      to: `symbol:${ref}`,
      reason: 'symbol name in title',
    })),
    ...(text.checks ?? [])
      .flatMap((check) => filesOf(refs, check))
      .map((path) => ({ to: `file:${path}`, reason: 'file named by a check' })),
  ];
  return uniqueBy(links, ({ to }) => to);
}

/** A top-level folder is a single word, so it counts only when it is written as a path, like `hugolib/`. */
function packagesIn(refs: TypedRefs, prose: string): string[] {
  return (prose.match(/[\p{L}\p{N}_./@~:+-]+/gu) ?? []).flatMap((token) => {
    const written = token.replace(/[.:]+$/, '');
    const path = written.replace(/^\.\//, '').replace(/\/$/, '');
    const isPath = written.includes('/') || /[a-z]_[a-z]/.test(path);
    return isPath &&
      /\w/.test(path) &&
      !isReconPath(`${path}/`) &&
      refs.typeOfPath(path) === 'package'
      ? [path]
      : [];
  });
}

/** Distinctive means made of several words, like `ExitError` or `load_config`. */
function symbolsNamedIn(db: Db, title: string): string[] {
  // In `Is{Page,Site}`, the words in braces are only parts of names.
  return (
    title
      .replace(/\w\{[^{}]*\}\w*|\{[^{}]*\}\w+/g, '{}')
      .match(/[\p{L}\p{N}_$]+(?:[./-][\p{L}\p{N}_$]+)*/gu) ?? []
  ).flatMap((token) => {
    const compound = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]_[A-Za-z]|^[A-Z]\w+\.\w/.test(token);
    if (token.length < 6 || !compound || PRODUCT_NAMES.has(token.toLowerCase())) return [];
    requireCode(db);
    const rows = db.all<{
      ref: string;
      exported: number;
      is_test: number;
      receiver: string;
      kind: string;
    }>(
      'SELECT ref, exported, is_test, receiver, kind FROM symbols WHERE name = ? AND NOT minor',
      lastPart(token),
    );
    const meant = uniqueBy(
      rows.filter(({ ref }) => !token.includes('.') || ref.endsWith(`:${token}`)),
      ({ ref }) => ref,
    );
    const [only] = meant;
    return only && meant.length === 1 && only.exported && !only.is_test ? [only.ref] : [];
  });
}

/** `no_import` names what the record keeps out, not what it is about. */
function filesOf(refs: TypedRefs, check: Check): string[] {
  const subject =
    check.type === 'file_exists' ? refOfCheck(check)?.ref.replace(/^\w+:/, '') : undefined;
  return [subject, check.scope?.replace(/^\.\//, '')].filter(
    (path): path is string => !!path && refs.typeOfPath(path) === 'file',
  );
}
