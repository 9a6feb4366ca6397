import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryGit } from '../../git/run.ts';
import { writeAtomically } from '../../platform/files.ts';
import { locateRecord } from '../../records/layout.ts';
import { mergeRecord } from '../../records/merge/merge-record.ts';
import type { Command } from '../command.ts';

export const mergeDriver: Command = {
  args: '<base> <ours> <theirs> <markerSize> <path>',
  examples: ['recon merge-driver %O %A %B %L %P'],
  async run(input, { cwd, env }) {
    const [base = '', ours = '', theirs = '', markerSize, path = ''] = input.args;
    const read = (file: string) => readFileSync(resolve(cwd, file));
    const kind = locateRecord(path)?.kind;
    const wanted = tryGit({ top: cwd, env }, ['config', '--get', 'merge.conflictStyle']);
    const style = wanted === 'diff3' || wanted === 'zdiff3' ? wanted : undefined;
    const merged =
      kind &&
      mergeRecord(
        kind,
        { base: read(base), ours: read(ours), theirs: read(theirs) },
        { size: Number(markerSize) || 7, style },
      );
    if (!merged) return { json: 'declined', text: 'declined' };
    writeAtomically(resolve(cwd, ours), merged.content, { durable: false });
    const answer = merged.conflict ? 'conflict' : 'merged';
    return { json: answer, text: answer };
  },
};
