import { badInput } from '../../platform/errors.ts';
import type { Data } from '../../records/fields.ts';
import { newId } from '../../records/layout.ts';
import { THOUGHT, THOUGHT_LINKS } from '../../records/thought.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { changeRecords } from '../../workspace/write.ts';
import { fieldInput } from '../lookup/field-input.ts';
import { type Summary, summaryOf } from '../lookup/summary.ts';
import { TypedRefs } from '../lookup/typed-refs.ts';

const CONTINUITY = ['session_id', 'chain_id', ...THOUGHT_LINKS, 'confidence'] as const;

export type ThinkInput = { content: string; id?: string } & Partial<
  Record<(typeof CONTINUITY)[number], string>
>;

export interface Thinking
  extends Pick<Summary, 'kind' | 'id' | 'number' | 'ref' | 'title' | 'path' | 'created'> {
  action: 'created';
  links: Data;
  /** What was dropped or changed on the way, and links that do not resolve yet. */
  telemetry: { notes: string[]; unresolved: string[] };
  warnings: string[];
}

export function think(workspace: Workspace, input: ThinkInput): Promise<Thinking> {
  const content = String(fieldInput('thought', THOUGHT.fields.content, input.content));
  if (input.id !== undefined && !/^(?!\d+$)[A-Za-z0-9][\w.-]{0,119}$/.test(input.id)) {
    throw badInput('An id is made of letters, digits, ".", "_" and "-", and is not all digits.');
  }
  return changeRecords(
    workspace,
    { reason: 'recording a thought' },
    (edits, db) => {
      // Some file systems ignore case.
      const sql = `SELECT 1 FROM (SELECT ref FROM records UNION ALL SELECT ref FROM record_errors)
         WHERE ref = ? COLLATE NOCASE`;
      const isTaken = (id: string) => db.value(sql, `thought:${id}`) !== undefined;
      if (input.id !== undefined && isTaken(input.id)) {
        throw badInput(`The id "${input.id}" is taken.`);
      }
      let id = input.id ?? newId(THOUGHT, content.slice(0, 40));
      while (isTaken(id)) id = newId(THOUGHT, content.slice(0, 40));

      const links: Data = Object.fromEntries(
        CONTINUITY.map((key) => [key, fieldInput(key, THOUGHT.fields[key], input[key])]),
      );
      const refs = new TypedRefs(db, workspace.repository);
      const resolved = new Set<string>();
      for (const key of THOUGHT_LINKS) {
        const typed = links[key];
        const found =
          typeof typed === 'string' && typed !== id
            ? refs.findRecord(typed, ['thought'])
            : undefined;
        // A number means nothing in another clone, so it cannot be stored to resolve later.
        if (!found && /^(thought:)?#?\d+$/.test(String(typed))) {
          refs.record(String(typed), ['thought']);
        }
        if (!found?.startsWith('thought:')) continue;
        links[key] = found.slice('thought:'.length);
        resolved.add(key);
      }
      const notes = THOUGHT.tidy?.(links, id) ?? [];
      if (links.confidence !== undefined && links.confidence !== Number(input.confidence)) {
        notes.push(`confidence was clamped to ${links.confidence}`);
      }
      edits.create(THOUGHT, id, { content, created: new Date().toISOString(), ...links });
      return {
        id,
        links,
        telemetry: {
          notes,
          unresolved: THOUGHT_LINKS.filter((key) => links[key] !== undefined && !resolved.has(key)),
        },
      };
    },
    ({ plan, warnings }, db) => {
      const { kind, number, ref, title, path, created } = summaryOf(db, `thought:${plan.id}`);
      return { action: 'created', kind, ...plan, number, ref, title, path, created, warnings };
    },
  );
}
