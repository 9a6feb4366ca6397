import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryGit } from '../git/run.ts';
import { argument, text } from '../operations/contract/inputs.ts';
import { writeAtomically } from '../platform/files.ts';
import { eachSide } from '../records/merge/merge-data.ts';
import { mergeRecord } from '../records/merge/merge-record.ts';
import { locateRecord } from '../records/record-paths.ts';
import { builtIn } from './command.ts';

const FILE = argument(text('file', 'One version of the record'));

export const mergeDriver = builtIn({
  summary: 'What git runs to merge a record',
  inputs: {
    base: FILE,
    ours: FILE,
    theirs: FILE,
    markerSize: argument(text('n', 'The length of a conflict marker')),
    path: argument(text('path', 'Where the record is')),
  },
  examples: ['recon merge-driver %O %A %B %L %P'],
  async run({ base, ours, theirs, markerSize, path }, { folder }, { env }) {
    const files = eachSide({ base, ours, theirs }, (file) => readFileSync(resolve(folder, file)));
    const kind = locateRecord(path)?.kind;
    const wanted = tryGit({ top: folder, env }, ['config', '--get', 'merge.conflictStyle']);
    const style = wanted === 'diff3' || wanted === 'zdiff3' ? wanted : undefined;
    const merged = kind && mergeRecord(kind, files, { size: Number(markerSize) || 7, style });
    if (!merged) return { json: 'declined', text: 'declined' };
    writeAtomically(resolve(folder, ours), merged.content, { durable: false });
    const answer = merged.conflict ? 'conflict' : 'merged';
    return { json: answer, text: answer };
  },
});
