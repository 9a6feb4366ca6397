import { posix } from 'node:path';
import stringWidth from 'fast-string-width';
import { uniqueBy } from '../../platform/collections.ts';
import { badInput } from '../../platform/errors.ts';
import { folderOf } from '../../platform/paths.ts';
import type { Document, Labelled } from '../documents/read.ts';
import { readDocumentFile } from '../documents/read.ts';
import { statusReader } from '../documents/status.ts';
import type { Data } from '../fields.ts';
/** A document that is being edited, line by line. Lines that are not set keep their bytes. */
export class Draft {
  readonly #lines: string[];
  readonly #ending: string;

  constructor(
    readonly path: string,
    text: string,
    private readonly words: Data,
  ) {
    this.#lines = text.split(/(?<=\n|\r(?!\n))/);
    this.#ending = ['\r\n', '\n', '\r'].find((ending) => text.includes(ending)) ?? '\n';
  }

  get text(): string {
    return this.#lines.join('');
  }

  get length(): number {
    return this.#lines.length;
  }

  /** What a reader makes of it now. */
  read(): Document {
    const document = readDocumentFile(this.path, Buffer.from(this.text));
    if ('error' in document)
      throw badInput(
        `${this.path}:${document.error.line} cannot be read: ${document.error.message}.`,
      );
    return document;
  }

  line(number: number): string {
    return this.#lines[number - 1]?.replace(ENDING, '') ?? '';
  }

  /** Puts some lines in the place of `count` lines. */
  replace(number: number, count: number, ...lines: string[]): void {
    const last = this.#lines.length - 1;
    if (number > last + 1 && !/[\r\n]$/.test(this.#lines[last] ?? '\n'))
      this.#lines[last] += this.#ending;
    const ending =
      count === 1 && lines.length === 1
        ? ENDING.exec(this.#lines[number - 1] ?? '\n')?.[0]
        : this.#ending;
    this.#lines.splice(number - 1, count, ...lines.map((line) => line + ending));
  }

  field(isName: (name: string) => boolean): Labelled | undefined {
    return this.read().labelled.find(({ name }) => isName(name));
  }

  get status(): Labelled | undefined {
    return this.field(statusReader(this.words).isHeading);
  }

  /** The status in the front matter, and the one in the text. */
  get statuses(): Labelled[] {
    const { isHeading } = statusReader(this.words);
    return uniqueBy(
      this.read().labelled.filter(({ name }) => isHeading(name)),
      ({ line }) => this.isInFrontMatter(line),
    );
  }

  isInFrontMatter(line: number): boolean {
    return line <= (this.read().fence?.end ?? 0);
  }

  /** Puts a key of the front matter at a line. A key may stand only once, so one that is there gets the value before its own. */
  addKey(line: number, key: string, value: string): void {
    const field = this.field((name) => name === key.toLowerCase());
    const parts = field && this.isInFrontMatter(field.line) && this.partsOf(field);
    if (!parts) {
      const pair = this.read().fence?.isToml
        ? `${key} = ${JSON.stringify(value)}`
        : `${key}: ${value}`;
      this.replace(line, 0, pair);
      return;
    }
    const dash = /^\s*- /.exec(this.line(field.line + 1))?.[0];
    if (dash) this.replace(field.line + 1, 0, dash + value);
    else if (/^\[(?!.*\]\()/.test(parts.value))
      this.replace(
        field.line,
        1,
        this.line(field.line).replace('[', () => `[${JSON.stringify(value)}, `),
      );
    else this.setValue(field, [value, field.value].filter(Boolean).join(', '));
  }

  /** The parts of a line such as `* **Status:** Accepted` or `| Status | Accepted |`. Undefined for a value below a heading. */
  partsOf({ name, line }: Labelled): { head: string; value: string; tail: string } | undefined {
    const text = this.line(line);
    const [, head, value = '', tail = ''] =
      /^(\s*\|[^|]*\|\s*)(.*?)(\s*\|\s*)$/.exec(text) ??
      /^([\w-]+ *= *)(.*?)(\s*)$/.exec(text) ??
      /^(:?[^:：]{1,40}[:：](?:\*\*|__)?[ \t]*)(.*?)(\s*(?:<!--.*|<br ?\/?>|\\)?)$/.exec(text) ??
      [];
    return head
      ?.toLowerCase()
      .replace(/[\s_-]/g, '')
      .includes(name.replace(/[\s_-]/g, ''))
      ? { head, value, tail }
      : undefined;
  }

  /** Emphasis or quotes around the old value go around the new one. A template's hint goes, since log4brains would read it. */
  setValue(field: Labelled, value: string): void {
    const { line } = field;
    const isHeading = this.read().headings.some(([, , at]) => at === line);
    const parts = this.partsOf(field);
    if (isHeading && !parts) {
      this.replace(this.below(line), 0, '', value);
      return;
    }
    const { head = /^\s*(?:[-*+] )?/.exec(this.line(line))?.[0] ?? '', tail = '' } = parts ?? {};
    const old = parts?.value ?? this.line(line).slice(head.length);
    // reStructuredText has no link inside emphasis.
    const [, mark = ''] = (!value.includes(':doc:') && /^(\*\*|__|["'`*_]).*\1$/.exec(old)) || [];
    const isPlain =
      !this.isInFrontMatter(line) || mark !== '' || /^[\p{L}\p{N}][\p{L}\p{N} ._-]*$/u.test(value);
    // Between single quotes, TOML has no way to write another.
    const needsEscape =
      value.includes("'") && this.isInFrontMatter(line) && this.read().fence?.isToml;
    const written =
      mark === '"' || !isPlain || needsEscape
        ? JSON.stringify(value)
        : `${mark}${mark === "'" ? value.replaceAll("'", "''") : value}${mark}`;
    this.replace(
      line,
      1,
      `${parts && !/\s$/.test(head) ? `${head} ` : head}${written}${tail.includes('<!--') ? '' : tail}`,
    );
  }

  /** The first line after a heading, which may be underlined. */
  below(heading: number): number {
    return heading + (UNDERLINE.test(this.line(heading + 1)) ? 2 : 1);
  }

  /** The first line of a heading, which may have a rule above it too. */
  above(heading: number): number {
    const isOverlined =
      this.below(heading) > heading + 1 && this.line(heading - 1) === this.line(heading + 1);
    return isOverlined ? heading - 1 : heading;
  }

  /** Its title as it is written, with its label. */
  setTitle(make: (old: string) => string): void {
    const { title, labelled } = this.read();
    const keyed = labelled.find(
      ({ name, line }) => name === 'title' && this.partsOf({ name, line, value: '' }),
    );
    if (keyed) this.setValue(keyed, make(keyed.value));
    if (!title || title.line === keyed?.line) return;
    const [, marks = '', old = ''] =
      /^(\ufeff?(?:[#=]+ +)?)(.*)$/.exec(this.line(title.line)) ?? [];
    const text = make(old);
    this.replace(title.line, 1, marks + text);
    for (const at of marks.trim() === '' ? [title.line - 1, title.line + 1] : []) {
      const [, sign] = UNDERLINE.exec(this.line(at)) ?? [];
      if (sign && !this.isInFrontMatter(at))
        this.replace(at, 1, sign.repeat(Math.max(stringWidth(text), 3)));
    }
  }

  /** Another file's path from this one's folder. */
  wayTo(path: string): string {
    return posix.relative(`/${folderOf(this.path)}`, `/${path}`);
  }

  /** A link to another document, in this one's markup. */
  linkTo(path: string, text: string): string {
    const target = this.wayTo(path);
    if (/\.rst$/i.test(this.path))
      return `:doc:\`${text.replace(/[`<>]/g, '')} <${target.replace(/\.rst$/i, '')}>\``;
    if (/\.a(scii)?doc$/i.test(this.path)) return `xref:${target}[${text.replace(/[[\]]/g, '')}]`;
    return `[${text.replace(/[[\]]/g, '')}](${encodeURI(target).replace(/[()]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`)})`;
  }
}

const ENDING = /\r?\n?$/;
const UNDERLINE = /^([=\-~^*#+])\1{2,}\s*$/;
