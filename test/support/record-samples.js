import { Lexer } from 'yaml';
import { decode } from '../../src/platform/encoding.ts';
import { withItem } from '../../src/records/fields.ts';
import { kindNamed } from '../../src/records/kinds.ts';
import { readDocument } from '../../src/records/yaml/read.ts';
import { mutate } from './mutation.js';

/** Every kind of record, as Recon and as people lay them out. */
export const SAMPLES = [
  [
    'decision',
    `# Agreed in review
title: Use SQLite # short
status: proposed
created: 2026-02-16T10:30:00Z
reasoning: |
  One file.

  # No server.
evidence:
  - summary: It is there
    check: { type: file_exists, path: go.mod }
edges:
  # the main one
  - { relation: affects, to: "package:b", source: auto } # why
  - { relation: related, to: "decision:d" }
`,
  ],
  [
    'pattern',
    `Title: 'Wrap errors'
description: >-
  Add what was
  being done.
owner: [a, b]
edges:
- relation: affects # long form
  # of the target
  to: file:a.go
unlinked: ["file:b.go"]
`,
  ],
  [
    'entity',
    `name: Payments
type: org
confidence: 0.9
metadata:
  size: 4 # people
  tags: [x, "2"]
relations:
  - { type: owns, to: "entity:e", strength: 0.8 }
`,
  ],
  ['thought', '---\ncontent: "Try a\\ncache"\nconfidence: 0.5\nsession_id: &s one\nchain_id: *s\n'],
  ['feature', 'name: Order\ncode: F-001\nentry_points:\n  - "entry:http:GET /a" # public\n'],
  ['annotation', 'text: Needs a token\n  of an admin\ndimension: auth\nat: "symbol:a:B"\n'],
  ['connection', '{ "title": "A leads to B", "type": "event", "from": "symbol:a:A" }\n'],
];

export const YAML_PIECES = [
  ...'{}[]:,&*!|>\'"#-?%@`\\/.~',
  ...'null true 1.10 007 1e3 -0 12345678901234567890 0000-01-01 2026-02-30 ../x'.split(' '),
  ...'edges title status manual inferred __proto__ constructor toString |+ |2 >- !!set'.split(' '),
  ...': ;- ;? ;<<: ;&a ;*a;!x ;!!str ;# a;# note;---;...;x: y;x:;  '.split(';'),
];

export function dataOf(kind, bytes) {
  return readDocument(kindNamed(kind).fields, Buffer.from(bytes)).data;
}

/** Mutates until the text still loads. */
export function mutateGently(random, kind, text) {
  for (;;) {
    const mutated = mutate(random, text, YAML_PIECES, 2);
    if (dataOf(kind, mutated)) return mutated;
  }
}

export function textOf(bytes) {
  return decode(Buffer.from(bytes)).replace(/\r\n?/g, '\n');
}

/** By the YAML library's lexer, which announces the text of a scalar with U+001F. */
export function commentsOf(bytes) {
  const lexemes = [...new Lexer().lex(textOf(bytes))];
  return lexemes
    .filter((lexeme, at) => lexeme[0] === '#' && lexemes[at - 1] !== '\x1f')
    .map((comment) => comment.trimEnd());
}

const WORDS = ['New', 'no', '1.10', 'a: b # c', '- x', '"q"', "it's", '数据库', '*x*', 'a\u0007b'];

function valueFor(random, field) {
  const makers = {
    prose: () => random.pick([...WORDS, 'Two\n\nparts', '  indented\nline', '# not\n# comments']),
    choice: () => random.pick(field.values),
    time: () => `2026-03-0${1 + random.below(9)}T00:00:00Z`,
    unit: () => random.below(11) / 10,
    flag: () => random.oneIn(2),
    ref: () => `file:${random.pick([...'acez'])}`,
    metadata: () => ({ size: random.below(9), [random.pick(WORDS)]: random.pick(WORDS) }),
    list: () => [valueFor(random, field.item)],
    map: () => {
      const chosen = Object.entries(field.fields).filter(
        ([, inner], at) => at === 0 || inner.required || random.oneIn(3),
      );
      return Object.fromEntries(chosen.map(([key, inner]) => [key, valueFor(random, inner)]));
    },
  };
  return makers[field.type]?.() ?? random.pick(WORDS);
}

/** One change such as a command makes. `removes` tells whether it takes anything away. */
export function changed(random, kind, data) {
  const { fields } = kindNamed(kind);
  const key = random.pick(Object.keys(random.oneIn(2) ? fields : data));
  const field = Object.hasOwn(fields, key) ? fields[key] : { type: 'text' };
  const old = data[key];
  const withValue = (value, removes) => {
    const entries = Object.entries({ ...data, [key]: value });
    return { key, removes, data: Object.fromEntries(entries.filter(([, v]) => v !== undefined)) };
  };
  if (field.type === 'list' && old) {
    const at = random.below(old.length);
    const item = valueFor(random, field.item);
    if (random.oneIn(3)) return withValue(old.length > 1 ? old.toSpliced(at, 1) : undefined, true);
    if (random.oneIn(3)) return withValue(old.with(at, item), true);
    return withValue(withItem(field, old, item), false);
  }
  if (!field.required && random.oneIn(4)) return withValue(undefined, true);
  return withValue(valueFor(random, field), field.type === 'metadata');
}
