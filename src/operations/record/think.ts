import { badInput, named } from '../../platform/errors.ts';
import type { Data } from '../../records/fields.ts';
import { recordNamed } from '../../records/record.ts';
import { newId } from '../../records/record-paths.ts';
import { THOUGHT, THOUGHT_LINKS } from '../../records/thought.ts';
import { thoughtsOf } from '../../store/memory/thoughts.ts';
import { isRefTaken } from '../../store/queries/records.ts';
import { summaryOf } from '../../store/queries/summary.ts';
import { readWritten } from '../../workspace/read-variant.ts';
import { applyEdits, planEdits } from '../../workspace/write.ts';
import { argument, DRY_RUN, decimal, flag, prose, text, texts } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { fieldInput } from '../typed/field-input.ts';
import { TypedRefs } from '../typed/typed-refs.ts';
import { addManualEdge } from './edge-edits.ts';

export const think = operation({
  summary: 'Record a step of reasoning',
  about: 'A link that does not resolve is stored as typed.',
  inputs: {
    text: argument(prose('The thought')),
    session: text('id', 'The session that it belongs to'),
    chain: text('id', 'The line of reasoning that it belongs to'),
    previous: text('ref', 'The thought that it follows'),
    follow: flag('It follows the latest thought of its chain'),
    affects: texts('ref', 'Code that it is about'),
    revises: text('ref', 'The thought that it corrects'),
    branchFrom: text('ref', 'The thought that it is an alternative from'),
    confidence: decimal('Clamped to 0–1'),
    id: text('id', 'Its id, instead of a generated one'),
    dryRun: DRY_RUN,
  },
  examples: [
    'recon think "The cache misses come from the key" --chain cache',
    'recon think "No, from the TTL" --chain cache --revises 1',
  ],
  async run(workspace, input) {
    const content = String(fieldInput('thought', THOUGHT.fields.content, input.text));
    if (input.id !== undefined && !/^(?!\d+$)[A-Za-z0-9][\w.-]{0,119}$/.test(input.id)) {
      throw badInput('An id is made of letters, digits, ".", "_" and "-", and is not all digits.');
    }
    if (input.follow && (!input.chain?.trim() || input.previous !== undefined))
      throw badInput(
        `${named('follow')} goes with ${named('chain')}, and in place of ${named('previous')}.`,
      );
    const given = {
      session_id: input.session,
      chain_id: input.chain,
      previous_thought_id: input.previous,
      revises_thought: input.revises,
      branch_from: input.branchFrom,
      confidence: input.confidence?.toString(),
    };
    const plan = await planEdits(workspace, async (edits, snapshot) => {
      const isTaken = (id: string) => isRefTaken(snapshot, `thought:${id}`);
      if (input.id !== undefined && isTaken(input.id)) {
        throw badInput(`The id "${input.id}" is taken.`);
      }
      let id = input.id ?? newId(THOUGHT, content.slice(0, 40));
      while (isTaken(id)) id = newId(THOUGHT, content.slice(0, 40));

      const links: Data = Object.fromEntries(
        Object.entries(given).map(([key, text]) => [
          key,
          fieldInput(key, THOUGHT.fields[key], text),
        ]),
      );
      if (input.follow)
        links.previous_thought_id = thoughtsOf(snapshot, { chain: String(links.chain_id) }).at(
          -1,
        )?.id;
      const refs = new TypedRefs(snapshot, workspace.repository);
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
      if (links.confidence !== undefined && links.confidence !== input.confidence) {
        notes.push(`confidence was clamped to ${links.confidence}`);
      }
      const data = { content, created: new Date().toISOString(), ...links };
      for (const typed of input.affects)
        addManualEdge(snapshot, `thought:${id}`, data, {
          relation: 'affects',
          to: await refs.any(typed),
        });
      edits.create(THOUGHT, id, data);
      return {
        id,
        links,
        remarks: refs.remarks,
        telemetry: {
          notes,
          unresolved: THOUGHT_LINKS.filter((key) => links[key] !== undefined && !resolved.has(key)),
        },
      };
    });
    const written = await applyEdits(workspace, plan, 'recording a thought');
    const { id, links, telemetry, remarks } = plan.value;
    const { number, created, ...name } = await readWritten(workspace, plan, (snapshot) =>
      summaryOf(snapshot, `thought:${id}`),
    );
    const unresolved = telemetry.unresolved.map(
      (key) => `${key} "${links[key]}" does not resolve yet.`,
    );
    return {
      action: 'created' as const,
      ...recordNamed(name),
      number,
      created,
      links,
      /** What was dropped or changed on the way, and links that do not resolve yet. */
      telemetry,
      ...written,
      warnings: [...unresolved, ...remarks, ...written.warnings],
    };
  },
});
