import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { testVerdicts, verdictOf, withRules } from '../support/rules.js';

const rule = (language, match, more = {}) =>
  JSON.stringify({ type: 'no_syntax', language, match, ...more });

/** Each has the call on its second line, and the same words in a string or a comment. */
const CALLS = {
  go: ['a.go', 'package a\nfunc f() { log.Fatal(1) } // log.Fatal(1)\n', 'log.Fatal($$$)'],
  typescript: ['a.tsx', '// bad(1)\nconst a = <b>{bad(1)}</b>;\n'],
  javascript: ['a.js', '"bad(1)";\nbad(1);\n'],
  python: ['a.py', '# bad(1)\nbad(1)\n'],
  java: ['A.java', 'class A { // bad(1)\nvoid f() { bad(1); } }\n'],
  kotlin: ['a.kt', '// bad(1)\nfun f() { bad(1) }\n'],
  scala: ['a.scala', '// bad(1)\nobject A { bad(1) }\n'],
  csharp: ['A.cs', 'class A { // bad(1)\nvoid F() { bad(1); } }\n'],
  rust: ['a.rs', '// bad(1)\nfn f() { bad(1); }\n'],
  c: ['a.c', '// bad(1)\nvoid f() { bad(1); }\n'],
  cpp: ['a.cc', '// bad(1)\nvoid f() { bad(1); }\n'],
  ruby: ['a.rb', '# bad(1)\nbad(1)\n'],
  php: ['a.php', '<?php // bad(1)\nbad(1);\n'],
  swift: ['a.swift', '// bad(1)\nfunc f() { bad(1) }\n'],
  dart: [
    'a.dart',
    '// bad(1)\nvoid f() { bad(1); }\n',
    { kind: 'identifier', regex: '^bad$', precedes: { kind: 'selector' } },
  ],
  elixir: ['a.ex', '# bad(1)\nbad(1)\n'],
  shell: ['a.sh', '# bad 1\nbad 1\n', 'bad $A'],
  terraform: ['a.tf', '# bad(1)\na = bad(1)\n'],
};

testVerdicts(
  Object.entries(CALLS).map(([language, [path, text, pattern = 'bad($A)']]) => [
    `a pattern finds a call in ${language}`,
    rule(language, pattern),
    { [path]: text },
    `failed ${path}:2`,
  ]),
);

const OPEN = {
  pattern: 'open($$$)',
  not: { has: { kind: 'keyword_argument', regex: '^encoding', stopBy: 'end' } },
};
const examples = {
  fails: ['open(p)'],
  passes: ["open(p, encoding='utf-8')", 'webbrowser.open(url)'],
};

testVerdicts([
  [
    'a clause is a pattern without its statement',
    rule('python', 'except Exception: $$$'),
    { 'a.py': 'try:\n    a()\nexcept Exception:\n    pass\n' },
    'failed a.py:3',
  ],
  [
    'a rule with examples',
    rule('python', OPEN, { examples }),
    { 'a.py': "open(p, encoding='a')\n" },
    'passed',
  ],
  [
    'a rule sees what is around a node',
    rule('python', {
      kind: 'import_statement',
      inside: { kind: 'function_definition', stopBy: 'end' },
    }),
    { 'a.py': 'import a\ndef f():\n    import b\n' },
    'failed a.py:3',
  ],
  [
    'constraints apply',
    rule('js', { rule: { pattern: 'log($A)' }, constraints: { A: { kind: 'number' } } }),
    { 'a.js': 'log(a);\nlog(1);\n' },
    'failed a.js:2',
  ],
  [
    'a component has its scripts searched',
    rule('ts', 'bad($A)'),
    { 'a.vue': '<script>\nbad(1)\n</script>\n<p>bad(1)</p>\n' },
    'failed a.vue:2',
  ],
  [
    'a syntax error that has the words leaves it unchecked',
    rule('python', 'open($A)'),
    { 'a.py': 'def f(:\n  open(p\n' },
    'unchecked',
  ],
  [
    'one that lacks them does not',
    rule('python', 'open($A)'),
    { 'a.py': 'open(a, b)\n', 'b.py': 'def f(:\n' },
    'passed',
  ],
]);

for (const [fault, check, said] of [
  ['half a statement', rule('python', 'if a =='), 'no whole piece of code'],
  ['a kind that the grammar lacks', rule('python', { kind: 'cal' }), 'Kind `cal` is invalid'],
  ['an unknown language', rule('cobol', 'a'), 'is none of'],
  ['a language that no file has', rule('go', 'a()'), 'matches no file'],
])
  test(`${fault} is refused by name`, () => {
    assert.match(verdictOf(withRules({ 'a.py': 'a = 1\n' }, check)).why, said);
  });

testVerdicts(
  [
    ['a template', 'typescript', 'bad($A)', 'a.ts', `// bad\nconst a = \`bad \${bad(1)}\`;\n`],
    ['an f-string', 'python', 'bad($A)', 'a.py', '# bad\na = f"bad {bad(1)}"\n'],
    ['a page', 'typescript', 'bad($A)', 'a.mdx', 'Not bad.\n<A b={["bad", bad(1)]} />\n'],
    ['a string that it spells', 'typescript', "f('bad')", 'a.ts', "\nf('bad');\n"],
    ['a comment', 'python', { kind: 'comment', regex: 'bad' }, 'a.py', '\n# bad\n'],
    ['the text of an element', 'typescript', '<b>bad</b>', 'a.tsx', '\nf(<b>bad</b>);\n'],
  ].map(([place, language, match, path, text]) => [
    `a rule finds its words in ${place}`,
    rule(language, match),
    { [path]: text, 'b.ts': 'export {};\n' },
    `failed ${path}:2`,
  ]),
);

/** Code that a pass over tokens could take for a string or a regular expression. */
const LOOKS_HIDDEN = [
  ['a.py', 'a = f"{d["k"] + bad(1)}"'],
  ['a.py', 'a = f"{x["a"]+bad("b")}"'],
  ['a.py', `a = rf'{f"{bad(1)}"}'`],
  ['a.py', 'a = f"{bad(1) + { 1: {2: {3: 4}}}[1] }"'],
  ['a.ts', 'const a = {} / bad(1) / 2;'],
  ['a.ts', 'const a = function () {} / bad(1) / 2;'],
  ['a.ts', 'const a = of / bad(1) / 2;'],
];

testVerdicts(
  LOOKS_HIDDEN.flatMap(([path, code]) =>
    [
      rule(path === 'a.py' ? 'python' : 'typescript', 'bad($A)'),
      JSON.stringify({ type: 'no_call', symbol: 'bad' }),
    ].map((check) => [
      `${check} finds ${code}`,
      check,
      { [path]: `${code}\n` },
      `failed ${path}:1`,
    ]),
  ),
);

test('a match has its column after wide letters, and the message stands for the pattern', () => {
  const repo = withRules(
    { 'a.py': 'a = "😀é"; open(p)\n' },
    rule('python', OPEN, { message: 'Pass encoding=.' }),
  );
  const [{ hits, message, reason }] = JSON.parse(repo.recon('check', '--json').stdout).errors;
  assert.equal([hits[0].column, hits[0].what, reason], [12, 'open(p)', 'Pass encoding=.']);
  assert.not.match(message, 'keyword_argument');
});

test('a pattern that would take for ever leaves its file unexplained, and the next rule still runs', () => {
  const far = (inner) => ({ follows: { stopBy: 'end', ...inner } });
  const slow = {
    kind: 'expression_statement',
    ...far(far(far(far({ kind: 'class_declaration' })))),
  };
  const repo = withRules(
    { 'a.js': `${'a();\n'.repeat(400)}bad(1);\n` },
    rule('js', slow),
    rule('js', 'bad($A)'),
  );
  const { said, why } = verdictOf(repo);
  assert.is(said, 'failed a.js:401');
  assert.match(why, 'too tangled');
});

test.run();
