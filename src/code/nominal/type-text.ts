import { type Expr, listOf, UNKNOWN } from '../model/detail.ts';

const NOISE =
  /@[\w.]+\s*(?:\([^()]*\))?(?=\s+\w)|\bglobal::|\b(?:ref|in|out|readonly|scoped|final)\s|(?<=\[)[\s,]+/g;
const TOKEN = /[\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$]+)*|\S/gu;
const MAX_LENGTH = 600;

/** A type as Java and C# write it, such as `Map<String, List<? extends Pet>>[]`. */
export function readType(text: string, named: (name: string) => Expr): Expr {
  if (/^\w+$/.test(text)) return ['of', named(text)];
  if (text.length > MAX_LENGTH) return UNKNOWN;
  const tokens = text.replace(NOISE, '').match(TOKEN) ?? [];
  let at = 0;
  const list = (): Expr[] => {
    const types: Expr[] = [];
    do {
      if (tokens[++at] !== '>') types.push(next());
      // The parts of a tuple may have names.
      while (at < tokens.length && !',>)'.includes(tokens[at] ?? '')) at++;
    } while (tokens[at] === ',');
    at++;
    return types;
  };
  const base = (): Expr => {
    if (tokens[at] === '(') return list() && UNKNOWN;
    const name = tokens[at] ?? '';
    if (/^[,>)]?$/.test(name)) return UNKNOWN;
    at++;
    if (name === '?') return /^(extends|super)$/.test(tokens[at] ?? '') ? ++at && next() : UNKNOWN;
    const type: Expr = ['of', named(name), ...(tokens[at] === '<' ? list() : [])];
    return tokens[at] === '.' ? UNKNOWN : type;
  };
  const next = (): Expr => {
    let type = base();
    for (; /^[?[\]]$/.test(tokens[at] ?? ''); at++) if (tokens[at] === '[') type = listOf(type);
    return type;
  };
  return next();
}
