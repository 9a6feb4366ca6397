import * as fs from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { decision, edges, GO_PROJECT, Repo, temporaryFolder } from './repo.js';

export const ROUTE = 'GET /orders';

/** Code with an entry point, and a record of every kind. */
export const EVERY_KIND = {
  ...GO_PROJECT,
  'server/server.go': `package server

import (
	"net/http"
	"os"
)

func Orders(w http.ResponseWriter, r *http.Request) { os.WriteFile("orders", nil, 0o600) }

func Audit() { os.Remove("orders") }

func Serve() { http.HandleFunc("${ROUTE}", Orders) }
`,
  ...decision('a', 'A', '# Kept by hand', edges('affects', 'symbol:internal/store:OpenStore')),
  ...decision('b', 'B', edges('affects', 'symbol:internal/store:OpenStore', 'file:main.go')),
  '.recon/patterns/p.yaml': `title: P\n${edges('reinforces', 'decision:a')}\n`,
  '.recon/entities/acme.yaml': 'name: Acme\ntype: org\n',
  '.recon/thoughts/t.yaml': 'content: Acme wants orders\n',
  '.recon/features/f.yaml': `name: Orders\ncode: F-001\nentry_points: ["entry:http:${ROUTE}"]\n`,
  '.recon/annotations/n.yaml': 'text: Slow\ndimension: logic\nat: symbol:server:Orders\n',
  '.recon/connections/c.yaml':
    'title: C\ntype: event\nfrom: symbol:server:Orders\nto: symbol:server:Audit\n',
};

/** Path → text, for every file below `.recon/`. */
export function recordFiles(repo) {
  const paths = fs.readdirSync(repo.path('.recon'), { recursive: true });
  return Object.fromEntries(
    paths
      .map((name) => `.recon/${name}`)
      .filter((path) => fs.statSync(repo.path(path)).isFile())
      .sort()
      .map((path) => [path, repo.read(path)]),
  );
}

/** Temporary files anywhere, and git's lock files. */
export function strays(repo) {
  return fs
    .readdirSync(repo.dir, { recursive: true })
    .filter((path) =>
      /recon-tmp$|^\.git\/(?!recon\/|worktrees\/[^/]+\/recon\/).*\.lock$/.test(path),
    );
}

/** What the index says, without numbers or row ids. */
export const CONTENT = `
  SELECT json_array(ref, path, title, status, governs, data) AS row FROM records
  UNION ALL SELECT json_array(path, message) FROM record_errors
  UNION ALL SELECT json_array(file, ref, line_start) FROM symbols
  UNION ALL SELECT json_array(ref, state, target) FROM ref_states WHERE ref NOT GLOB 'entry:*'
  UNION ALL SELECT json_array(r.ref, relation, target) FROM edges
    LEFT JOIN records r ON kind = from_type AND number = from_id
  ORDER BY 1`;

/** A command's JSON, with the index, cache and numbers in a folder of their own. */
export function elsewhere(repo, cacheFolder, ...args) {
  const other = new Repo(repo.dir);
  other.env = { ...repo.env, RECON_CACHE_DIR: cacheFolder };
  return other.json(...args);
}

export function assertAnswersRight(repo, context) {
  const fresh = temporaryFolder();
  assert.equal(repo.json('sql', CONTENT), elsewhere(repo, fresh, 'sql', CONTENT), context);
  fs.rmSync(fresh, { recursive: true });
}

/** An export of `count` decisions whose reasoning says `version`. Returns its path. */
export function exportFile(count, version) {
  const lines = Array.from({ length: count }, (_, n) => {
    const fields = { title: `Imported ${n}`, reasoning: `${version} `.repeat(300).trim() };
    return `${JSON.stringify({ kind: 'decision', id: `imported-${n}`, fields })}\n`;
  });
  return join(new Repo(temporaryFolder()).write({ 'in.jsonl': lines.join('') }).dir, 'in.jsonl');
}
