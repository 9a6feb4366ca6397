const SQL_WRITE =
  /^\s*(?:with\b[^;]*?\b)?(?:insert\s+(?:or\s+\w+\s+)?into|replace\s+into|(?<!\b(?:for|do)\s+)update|delete\s+from)\s+["`]?([\w.]*)/i;

/** The table that a statement writes to. Undefined if it does not write. */
export function tableIn(statement: string): string | undefined {
  return SQL_WRITE.exec(statement)?.[1];
}
