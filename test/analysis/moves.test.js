import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { decision, edges, Repo } from '../support/repo.js';

const LICENCE = `/*\n${' * You may use this file under the terms of the licence that came with it.\n'.repeat(12)} */\npackage shop;\nimport java.util.List;\nimport java.util.Map;\nimport java.util.Set;\n`;
const IS_VALID =
  '    def is_valid(self, data):\n        return all(check(data, self.rules) for check in self.checks if check.enabled)\n';
const FORM =
  'class LoginForm(forms.Form):\n    email = forms.EmailField(max_length=200)\n    password = forms.CharField(min_length=8, strip=False)\n';
const methods = (type, body) =>
  `package config\ntype ${type} struct{ ${body} int }\n${['Port', 'Host', 'Debug', 'Root'].map((name) => `func (o *${type}) ${name}() int { return ${body === 'a' ? `o.${name.toLowerCase()}` : `lookUp(o.values["${name}"]).parse(1)`} }\n`).join('')}`;
const form = (name, typed = '') =>
  `export default function ${name}({ onSave }${typed}) {\n  const [value, setValue] = useState('');\n  return send(value, onSave, setValue, 'form');\n}\n`;
const PAGE =
  'export default function Page({ children }) {\n  const user = useUser();\n  if (!user) return redirect("/login");\n  return render(user, children, "main");\n}\n';
const wrapping = (name, args) =>
  `class A {\n  Statement ${name}(Method method, Statement next) {\n    return method.expects() ? new Expect(${args}) : next;\n  }\n}\n`;
const ESCAPE = 'return s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")';

/** A ref, the versions of the code that follow each other, and what becomes of the ref. */
const CASES = {
  'a method whose name was reworded, and half of whose code changed': [
    'symbol:A.java:A.handleExceptions',
    [
      { 'A.java': wrapping('handleExceptions', 'method.getExpected(), next, test, true, first') },
      { 'A.java': wrapping('expectExceptions', 'annotationOf(method).expected, "x"') },
    ],
    'moved A.java:A.expectExceptions',
  ],
  'the same change under an unrelated name is no move': [
    'symbol:A.java:A.handleExceptions',
    [
      { 'A.java': wrapping('handleExceptions', 'method.getExpected(), next, test, true, first') },
      { 'A.java': wrapping('runTwice', 'annotationOf(method).expected, "x"') },
    ],
    'missing',
  ],
  'an unrelated file with the same licence and imports is no successor': [
    'file:A.java',
    [
      { 'A.java': `${LICENCE}class A { int size; }` },
      { 'A.java': null, 'B.java': `${LICENCE}interface B { void run(); }` },
    ],
    'missing',
  ],
  'nor is one in a language that is not read': [
    'file:a.zig',
    [
      { 'a.zig': `${LICENCE.split('package')[0]}const a = 1;` },
      { 'a.zig': null, 'b.zig': `${LICENCE.split('package')[0]}fn b() {}` },
    ],
    'missing',
  ],
  'a default export does not follow the layout that was split from its page': [
    'symbol:app/page.tsx:default',
    [
      { 'app/page.tsx': PAGE.replace(' Page', '') },
      {
        'app/page.tsx': null,
        'app/main/layout.tsx': PAGE.replace(' Page', ''),
        'app/main/page.tsx': 'export default function () {\n  return dashboard();\n}\n',
      },
    ],
    /^(missing|moved app\/main\/page)/,
  ],
  'a class that was copied before its original went': [
    'symbol:forms.py:LoginForm',
    [{ 'forms.py': `${FORM}A = 1\n` }, { 'login.py': FORM }, { 'forms.py': 'A = 1\n' }],
    'moved login.py:LoginForm',
  ],
  'a short member of a class that was copied before its original went': [
    'symbol:forms.py:LoginForm.to',
    [
      { 'forms.py': `${FORM}    to = 1\nA = 1\n` },
      { 'login.py': `${FORM}    to = 1\n` },
      { 'forms.py': 'A = 1\n' },
    ],
    'moved login.py:LoginForm.to',
  ],
  'a member that the copy of its class lacks': [
    'symbol:forms.py:LoginForm.to',
    [
      { 'forms.py': `${FORM}    to = 1\nA = 1\n` },
      { 'login.py': `${FORM}class Other:\n    to = 1\n` },
      { 'forms.py': 'A = 1\n' },
    ],
    'missing',
  ],
  'a short constant with a name of its own, copied before its original went': [
    'symbol:forms.py:MOST_TRIES',
    [
      { 'forms.py': 'MOST_TRIES = 3\nA = 1\n' },
      { 'login.py': 'MOST_TRIES = 3\n' },
      { 'forms.py': 'A = 1\n' },
    ],
    'moved login.py:MOST_TRIES',
  ],
  'a short constant with a common name, which another file has too': [
    'symbol:forms.py:LIMIT',
    [
      { 'forms.py': 'LIMIT = 3\nA = 1\n' },
      { 'login.py': 'LIMIT = 3\n' },
      { 'forms.py': 'A = 1\n' },
    ],
    'missing',
  ],
  'a method that went, while a test gained one like it': [
    'symbol:forms.py:Form.is_valid',
    [
      { 'forms.py': `class Form:\n    a = 1\n${IS_VALID}` },
      { 'forms.py': 'class Form:\n    a = 1\n', 'test_forms.py': `class Fake:\n${IS_VALID}` },
    ],
    'missing',
  ],
  'a rewritten type whose methods keep their names': [
    'symbol:config:Options',
    [
      { 'config/a.go': methods('Options', 'a') },
      { 'config/a.go': methods('configOptions', 'values') },
    ],
    'moved config:configOptions',
  ],
  'one of two equal exports follows its own file': [
    'symbol:b.js:store',
    [
      { 'a.js': 'export const store = make();\n', 'b.js': 'export const store = make();\n' },
      {
        'a.js': null,
        'b.js': null,
        'a.ts': 'export const store = make();\n',
        'b.ts': 'export const store = make();\n',
      },
    ],
    'moved b.ts:store',
  ],
  'one of two look-alike files gets a new ending': [
    'file:Join.js',
    [
      { 'Add.js': form('Add'), 'Join.js': form('Join') },
      {
        'Add.js': null,
        'Join.js': null,
        'Add.ts': form('Add', ': Props'),
        'Join.ts': form('Join', ': Props'),
      },
    ],
    'moved Join.ts',
  ],
  'a constant loses its capital in another file': [
    'symbol:api:FeedPrefix',
    [
      { 'api/a.go': 'package api\nconst FeedPrefix = "feed/"\n' },
      { 'api/a.go': 'package api\n', 'api/b.go': 'package api\nconst feedPrefix = "feed/"\n' },
    ],
    'moved api:feedPrefix',
  ],
  'a function is renamed and edited, and its callers switch': [
    'symbol:url.ts:buildUrl',
    [
      {
        'url.ts':
          'export function buildUrl(url, params) {\n  const query = encode(params);\n  return query ? url + "?" + query : url;\n}\n',
        'a.ts': 'const a = load(buildUrl(base, {}));\n',
      },
      {
        'url.ts':
          'export function buildPath(path, params = {}) {\n  const query = encode(params);\n  return query ? path + "?" + query : path;\n}\n',
        'a.ts': 'const a = load(buildPath(base, {}));\n',
      },
    ],
    'moved url.ts:buildPath',
  ],
  'a function becomes a method': [
    'symbol:a.py:escape',
    [
      { 'a.py': `class Mail: pass\ndef escape(s):\n    ${ESCAPE}\n` },
      { 'a.py': `class Mail:\n    def escape(self, s):\n        ${ESCAPE}\n` },
    ],
    'moved a.py:Mail.escape',
  ],
  'a deleted function is not taken for another of its name that was always there': [
    'symbol:a.py:close',
    [{ 'a.py': 'def close(): pass\n', 'b.py': 'def close(): pass\n' }, { 'a.py': '' }],
    'missing',
  ],
};

function after(ref, [first, ...later]) {
  const repo = Repo.create({ ...first, ...decision('a', 'A', edges('affects', ref)) });
  for (const files of later) repo.commit(files);
  return repo;
}

for (const [name, [ref, versions, expected]] of Object.entries(CASES)) {
  test(name, () => {
    const state = after(ref, versions)
      .states()[0]
      .slice(ref.length + 1);
    assert.ok(expected.test?.(state) ?? state === expected, state);
  });
}

test('in a change of hundreds of look-alikes, each renamed function is followed to its own', () => {
  const numbers = Array.from({ length: 320 }, (_, at) => at);
  const version = (verb) => ({
    'a.py': numbers
      .map(
        (at) =>
          `def ${verb}_${at}(a):\n    return store.put(limit_${at}(a, ${at}) + a.size * ${at}, 'item ${at}')\n`,
      )
      .join(''),
  });
  assert.equal(after('symbol:a.py:load_7', [version('load'), version('fetch')]).states(), [
    'symbol:a.py:load_7 moved a.py:fetch_7',
  ]);
});

test('a file that is split has its parts as candidates', () => {
  const [mail, sms] = ['Mail', 'Sms'].map(
    (name) => `class ${name}:\n    def send_${name}(self): return ${name.length}\n`,
  );
  const repo = after('file:all.py', [
    { 'all.py': mail + sms, 'mail.py': 'A = 1\n', 'sms.py': 'B = 1\n' },
    { 'all.py': null, 'mail.py': mail, 'sms.py': sms },
  ]);
  assert.equal(repo.json('heal').unresolved[0].candidates, ['file:mail.py', 'file:sms.py']);
});

test.run();
