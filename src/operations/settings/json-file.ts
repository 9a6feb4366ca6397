import { applyEdits, type JSONPath, modify, type ParseError, parse } from 'jsonc-parser';
import { lineAt } from '../../platform/encoding.ts';
import { badInput } from '../../platform/errors.ts';

/** The value at a path of a JSON file that may have comments. */
export function jsonAt(text: string, name: string, path: JSONPath): unknown {
  const errors: ParseError[] = [];
  const root: unknown = parse(text.replace(/^\ufeff/, ' '), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  if (errors[0]) {
    throw badInput(`${name}:${lineAt(text, errors[0].offset)} is not valid JSON. Mend it first.`);
  }
  return path.reduce<unknown>(
    (value, key) => (value as Record<string, unknown> | null | undefined)?.[key],
    root,
  );
}

/** Sets one value, or removes it, in the file's own indentation. */
export function withJson(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  };
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}
