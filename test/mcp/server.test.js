import { cpSync, existsSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLI, PROJECT, Repo, temporaryFolder } from '../support/repo.js';

async function withClient(repo, args, use, program = CLI) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [program, 'mcp', ...args],
      cwd: repo.dir,
      env: repo.env,
    }),
  );
  const call = async (name, values = {}) => {
    const result = await client.callTool({ name, arguments: values });
    return { ...result, text: result.content[0].text };
  };
  try {
    await use(call, (await client.listTools()).tools, client);
  } finally {
    await client.close();
  }
}

test('the tools have hints, name records by ref, and stay fresh across a switch', () => {
  const repo = Repo.create();
  return withClient(repo, [], async (call, tools) => {
    assert.equal(
      tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name),
      ['orient', 'why', 'find', 'recall', 'impact', 'review_diff', 'show', 'verify', 'try_rule'],
    );
    assert.is(tools.length, 14);
    repo.git('switch', '-qc', 'side');
    const [ref] = /decision:[\w-]+/.exec(
      (await call('record', { title: '--json', reasoning: '-', affects: ['OpenStore'] })).text,
    );
    assert.is(
      (await call('link', { from: ref, relation: 'affects', to: 'main.go' })).structuredContent
        .state,
      'resolved',
    );
    const answers = await Promise.all([
      call('why', { targets: ['OpenStore'] }),
      call('orient'),
      call('find', { symbol: 'OpenStore' }),
      call('recall', { query: 'json' }),
      call('impact', { targets: ['OpenStore'] }),
    ]);
    for (const { text } of answers) {
      assert.ok(text.includes(`${ref}: --json`) && !/#\d/.test(text), text);
    }
    assert.match((await call('review_diff')).text, 'added decision');
    repo.commit().git('switch', '-q', 'main');
    assert.not.match((await call('why', { targets: ['OpenStore'] })).text, ref);
  });
});

test('a bad call is a tool error, and the server lives on', () =>
  withClient(Repo.create(), [], async (call) => {
    for (const [name, values] of [
      ['find', { symbol: 'Nothing' }],
      ['find', { symbol: 3 }],
      ['why', { targets: [] }],
      ['review_diff', { range: '--output=x' }],
    ]) {
      assert.ok((await call(name, values)).isError, name);
    }
    assert.match((await call('find', { symbol: 'OpenStore' })).text, 'store.go:7');
  }));

test('--tools adds flows, entity and think, which echoes its links', () =>
  withClient(Repo.create(), ['--tools', 'all'], async (call) => {
    const { id } = (await call('think', { content: 'First' })).structuredContent;
    const { links } = (
      await call('think', {
        content: 'Second',
        session_id: 's',
        previous_thought_id: id,
        confidence: 2,
      })
    ).structuredContent;
    assert.equal(links, { session_id: 's', previous_thought_id: id, confidence: 1 });
    await call('entity', { action: 'add', name: 'Acme', type: 'org' });
    assert.match((await call('entity', { name: 'acme' })).text, 'entity:org-acme');
    assert.is((await call('flows')).text, 'No pathways.');
  }));

const OPENING = [
  {
    id: 0,
    method: 'initialize',
    params: {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'test', version: '1' },
    },
  },
  { method: 'notifications/initialized' },
];
const recording = (id, title) => ({
  id,
  method: 'tools/call',
  params: { name: 'record', arguments: { title } },
});

/** Sends the messages at once, closes stdin, and gives the ids that were answered. */
function answered(repo, messages) {
  const input = [...OPENING, ...messages]
    .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    .join('');
  const { stdout } = repo.spawn(process.execPath, [CLI, 'mcp'], { input });
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).id);
}

test('a call is answered though stdin closes right after it', () => {
  assert.equal(answered(Repo.create(), [recording(1, 'A')]), [0, 1]);
});

test('a queued call that is cancelled writes nothing', () => {
  const repo = Repo.create();
  answered(repo, [
    recording(1, 'A'),
    recording(2, 'B'),
    { method: 'notifications/cancelled', params: { requestId: 2 } },
  ]);
  assert.equal(repo.titles(), ['A']);
});

test('after the repository has moved, the server asks for a restart and makes no folder', async () => {
  const repo = Repo.create();
  await withClient(repo, [], async (call) => {
    await call('orient');
    renameSync(repo.dir, `${repo.dir}-moved`);
    assert.match((await call('record', { title: 'A' })).text, 'Restart the server');
  });
  assert.not.ok(existsSync(repo.dir));
});

test('after an upgrade, the server asks for a restart', () => {
  const [repo, home] = [Repo.create(), temporaryFolder()];
  for (const part of ['dist', 'migrations'])
    cpSync(join(PROJECT, part), join(home, part), { recursive: true });
  symlinkSync(join(PROJECT, 'node_modules'), join(home, 'node_modules'));
  const program = join(home, 'dist', 'recon.cjs');
  return withClient(
    repo,
    [],
    async (call) => {
      cpSync(CLI, program);
      assert.match((await call('orient')).text, /upgraded.*Restart the server/);
    },
    program,
  );
});

test('the default tools take under 2,000 tokens, at four characters each', () =>
  withClient(Repo.create(), [], async (_, tools) => {
    const { length } = JSON.stringify(tools);
    assert.ok(length < 8000, `${length} characters`);
  }));

test('an agent can store a rule, correct, unlink, confirm and archive its record', () => {
  const repo = Repo.create();
  return withClient(repo, [], async (call) => {
    const check = { type: 'grep_absent', pattern: 'panic', scope: '*.go' };
    const [ref] = /pattern:[\w-]+/.exec(
      (await call('record', { kind: 'pattern', title: 'Return errors', affects: ['main.go'] }))
        .text,
    );
    await call('add_rule', { to: ref, check });
    assert.match(
      (await call('record', { kind: 'pattern', title: 'Return the error' })).text,
      `${ref} has a similar title`,
    );
    await call('update', { ref, reasoning: 'Callers decide.', unlink: ['main.go'] });
    await call('update', { ref, action: 'confirm' });
    repo.commit().write({ 'a.go': 'package main // panic' });
    assert.match((await call('verify')).text, 'a.go:1');
    assert.match((await call('review_diff')).text, new RegExp(`${ref}[\\s\\S]*Callers decide`));
    await call('update', { ref, action: 'archive' });
    assert.match(
      (await call('show', { ref })).text,
      /archived[\s\S]*confirmed[\s\S]*Callers decide/,
    );
    assert.equal(repo.json('edges').edges, []);
  });
});

test("a server that was started elsewhere finds the repository from the client's roots", async () => {
  const repo = Repo.create();
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: `file://${repo.dir}` }] }));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      cwd: temporaryFolder(),
      env: repo.env,
    }),
  );
  const { content } = await client.callTool({ name: 'find', arguments: { symbol: 'OpenStore' } });
  const instructions = client.getInstructions();
  await client.close();
  assert.match(content[0].text, 'store.go');
  assert.match(instructions, 'Call why');
});

test('an agent is prompted to draft rules, and can try and store them', () => {
  const repo = Repo.create();
  return withClient(repo, [], async (call, _, client) => {
    const { messages } = await client.getPrompt({
      name: 'draft_rules',
      arguments: { source: 'AGENTS.md' },
    });
    assert.match(messages[0].content.text, /"AGENTS.md"[\s\S]*- no_syntax: language, match/);
    const check = {
      type: 'no_syntax',
      language: 'go',
      match: 'panic($A)',
      examples: { fails: ['panic(1)'] },
    };
    assert.match((await call('try_rule', { check })).text, 'The rule holds.');
    assert.match((await call('add_rule', { title: 'Nothing panics', check })).text, 'Added a rule');
  });
});

test.run();
