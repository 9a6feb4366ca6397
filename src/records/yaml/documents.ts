import * as yaml from 'yaml';
import { MAX_RECORD_DEPTH, TOO_DEEP } from '../../platform/limits.ts';

const MAX_MESSAGE = 300;

/** Why a file does not load. The message may quote the file, so it is cut short. */
export class Unreadable extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message.length > MAX_MESSAGE ? `${message.slice(0, MAX_MESSAGE)}…` : message);
  }
}

/** Enough for 5,000 edges with every key. More would cost seconds and hundreds of megabytes. */
const MAX_TOKENS = 300_000;
/** Of a file with too many, these are still parsed, since nesting is the likelier fault. */
const SAMPLE_TOKENS = 2000;

/** The YAML library's documents, or its first error. `lines` is filled on the way. */
export function composeDocuments(text: string, lines: yaml.LineCounter): yaml.Document.Parsed[] {
  const tokens = tokenise(text, lines);
  const composer = new yaml.Composer({ schema: 'failsafe', uniqueKeys: false });
  keepOnlyFirstError(composer);
  const documents = [...composer.compose(tokens, true, text.length)];
  const error = documents.find(({ errors }) => errors.length > 0)?.errors[0];
  if (!error) return documents;
  const { line } = lines.linePos(Math.min(error.pos[0], text.length - 1));
  const written = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]);
  throw new Unreadable(line, `bad YAML: ${describe(error, written)}`);
}

type Report = (source: unknown, code: string, message: string, isWarning?: boolean) => void;

/** The library keeps an `Error` for every fault, which for 300,000 of them takes 200 MB. */
function keepOnlyFirstError(composer: yaml.Composer): void {
  const report: Report = Reflect.get(composer, 'onError');
  let hasError = false;
  const reportFirst: Report = (source, code, message, isWarning) => {
    if (hasError || isWarning) return;
    hasError = true;
    report(source, code, message);
  };
  Reflect.set(composer, 'onError', reportFirst);
}

/** Slips that the library's messages do not name, by the look of the line. */
const SLIPS: [RegExp, string][] = [
  [/^(```|~~~)/, 'remove the Markdown code fence around it'],
  [/^[\w -]{0,80}:?[\u00a0\u202f\u3000]/, 'it has a no-break or wide space where a space belongs'],
  [/^[ -]{0,80}\w{1,80}:\S/, 'put a space after the colon'],
];

function describe({ code, message }: yaml.YAMLError, line: string): string {
  if (code === 'BLOCK_AS_IMPLICIT_KEY') {
    return 'put quotes around a value that holds ": ", and check the indentation';
  }
  return SLIPS.find(([look]) => look.test(line))?.[1] ?? message.split('\n')[0] ?? '';
}

/** Limits apply while parsing, since the parser would otherwise exhaust the stack or the memory. */
function tokenise(text: string, lines: yaml.LineCounter): yaml.CST.Token[] {
  const parser = new yaml.Parser(lines.addNewLine);
  const tokens: yaml.CST.Token[] = [];
  const lexemes: string[] = [];
  // Counting first costs a fraction of parsing up to the limit.
  for (const lexeme of new yaml.Lexer().lex(text)) {
    if (lexemes.push(lexeme) > MAX_TOKENS) break;
  }
  const isCut = lexemes.length > MAX_TOKENS;
  lines.addNewLine(0);
  for (const lexeme of isCut ? lexemes.slice(0, SAMPLE_TOKENS) : lexemes) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > MAX_RECORD_DEPTH + 2) {
      throw new Unreadable(lines.lineStarts.length, TOO_DEEP);
    }
    if (tokens.at(-1)?.type === 'error') break;
  }
  if (isCut) throw new Unreadable(1, `it has over ${MAX_TOKENS} YAML tokens`);
  return [...tokens, ...parser.end()];
}

/** The comments of a text with `\n` line breaks, each from its `#` on. */
export function commentsIn(text: string): string[] {
  const comments: string[] = [];
  let previous = '';
  for (const lexeme of new yaml.Lexer().lex(text)) {
    if (lexeme.startsWith('#') && previous !== yaml.CST.SCALAR) comments.push(lexeme.trimEnd());
    previous = lexeme;
  }
  return comments;
}
