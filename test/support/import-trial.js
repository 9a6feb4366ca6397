import * as assert from 'uvu/assert';
import { findRepository } from '../../src/git/repository.ts';
import { readSource } from '../../src/operations/exchange/import.ts';
import { Incoming } from '../../src/operations/exchange/incoming.ts';
import { TypedRefs } from '../../src/operations/typed/typed-refs.ts';
import { ReconError } from '../../src/platform/errors.ts';
import { CONFIG_PATH, locateRecord } from '../../src/records/record-paths.ts';
import { readDocument } from '../../src/records/yaml/read.ts';
import { Edits } from '../../src/workspace/edits.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { mutate, saved, trial, withBadByte } from './mutation.js';
import { decision, GO_PROJECT, Repo } from './repo.js';

export const repo = Repo.create({ ...GO_PROJECT, ...decision('old', 'Old # kept', 'owner: me') });

/**
 * Runs a trial inside one read of the index. `check` gets a function that imports a path, and gives
 * the files that would be written as they read back, or the message of a refusal.
 */
export async function importTrial(name, runs, draw, check) {
  const workspace = new Workspace(findRepository(repo.dir, repo.env));
  const counts = await workspace.read(async (snapshot) => {
    const view = await snapshot.view();
    const refs = new TypedRefs(snapshot, workspace.repository);
    const importPath = async (path) => {
      const edits = new Edits(workspace.repository, snapshot);
      const incoming = new Incoming(edits, snapshot, refs, view);
      try {
        await readSource(incoming, repo.dir, repo.path(path), path);
      } catch (error) {
        if (!(error instanceof ReconError)) throw error;
        assert.ok(error.message.includes(path), error.message);
        return { refusal: error.message };
      }
      // An edge to a glob raises the format in the config.
      const records = edits.render().filter(({ path }) => path !== CONFIG_PATH);
      const written = records.map(({ path, after }) => {
        const { kind, id } = locateRecord(path);
        const { data, error } = readDocument(kind.fields, after);
        assert.ok(data && !path.includes('/../'), `${path}: ${error?.message}`);
        return { ref: `${kind.name}:${id}`, data };
      });
      return { written, skipped: incoming.skipped };
    };
    return trial(name, runs, draw, (input) => check(input, importPath));
  });
  workspace.close();
  return counts;
}

export function damaged(random, text, pieces) {
  const bytes = saved(random, mutate(random, text, pieces, 2));
  return random.oneIn(20) ? withBadByte(random, bytes) : bytes;
}
