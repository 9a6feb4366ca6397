import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CST, Lexer } from 'yaml';
import { decode } from '../../platform/encoding.ts';
import { badInput } from '../../platform/errors.ts';
import { isData, listAt, textAt, type Value } from '../../records/fields.ts';
import { kindNamed } from '../../records/kinds.ts';
import { holdersOf } from '../../store/queries/mentions.ts';
import type { Edits } from '../../workspace/edits.ts';
import type { Snapshot } from '../../workspace/snapshot/snapshot.ts';
import { DRY_RUN } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { AN_ENTITY, changeEntities } from './entities.ts';
import { foldEntity, foldItem } from './fold-entity.ts';

/** Points every edge and relation that leads to `from` at `to`, or removes them. Returns the values that clashed. */
function redirect(
  edits: Edits,
  snapshot: Snapshot,
  from: string,
  to: string | undefined,
): string[] {
  const lost: string[] = [];
  const holders = holdersOf(snapshot, from).filter(({ ref }) => ref !== from);
  for (const { ref, kind, path } of holders) {
    const data = edits.open(path);
    for (const key of ['edges', 'relations']) {
      const field = kindNamed(kind).fields[key];
      if (field?.type !== 'list') continue;
      const leadsThere = (item: Value) => textAt(item, 'to') === from;
      const moved = listAt(data, key).filter(leadsThere).filter(isData);
      data[key] = listAt(data, key).filter((item) => !leadsThere(item));
      for (const item of to ? moved : [])
        data[key] = foldItem(field, listAt(data, key), { ...item, to }, lost, `${ref} `);
    }
  }
  return lost;
}

function commentsIn(text: string): string[] {
  const tokens = [...new Lexer().lex(text)];
  return tokens.filter((token, at) => token.startsWith('#') && tokens[at - 1] !== CST.SCALAR);
}

export const mergeEntities = operation({
  summary: 'Fold one entity into another',
  about: 'The first is deleted, and all that pointed at it points at the second.',
  inputs: { from: AN_ENTITY, into: AN_ENTITY, dryRun: DRY_RUN },
  examples: ['recon entity merge Billing Payments'],
  /** The entity that stays keeps its own values. What the other said differently, and its comments, go into its notes. */
  run: (workspace, typed) =>
    changeEntities(workspace, 'merging entities', (edits, snapshot, find) => {
      const [from, into] = [find(typed.from), find(typed.into)];
      if (from.ref === into.ref) throw badInput('Name two different entities.');
      const [theirs, data] = [edits.open(from.path), edits.open(into.path)];
      const lost: string[] = [];
      foldEntity(data, theirs, [from.ref, into.ref], lost);
      lost.push(...redirect(edits, snapshot, from.ref, into.ref));
      lost.push(...commentsIn(decode(readFileSync(join(workspace.repository.top, from.path)))));
      edits.remove(from.path);
      const carried = [
        `Also known as ${from.title}.`,
        theirs.notes !== data.notes && theirs.notes,
        ...lost,
      ];
      data.notes = [data.notes, carried.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
      return { action: 'merged', ref: into.ref, other: from };
    }),
});

export const removeEntity = operation({
  summary: 'Delete an entity with its relations',
  inputs: { name: AN_ENTITY, dryRun: DRY_RUN },
  examples: ['recon entity remove Checkout'],
  run: (workspace, { name }) =>
    changeEntities(workspace, 'removing an entity', (edits, snapshot, find) => {
      const gone = find(name);
      redirect(edits, snapshot, gone.ref, undefined);
      edits.remove(gone.path);
      return { action: 'removed', ref: gone.ref, gone };
    }),
});
