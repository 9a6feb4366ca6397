import { type Handler, marksThat, type Spot, spotOf } from '../../flows/marks.ts';
import { locatorOf, type Node } from '../../flows/nodes.ts';
import { type Pathway, passesThrough } from '../../flows/pathways.ts';
import type { Survey } from '../../flows/survey.ts';
import { groupBy, uniqueBy } from '../../platform/collections.ts';
import { DIMENSIONS } from '../../records/flow-kinds.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { Db } from '../../sqlite/sqlite.ts';
import { type Note, notesOf } from './notes.ts';

/** An annotation that names no record was derived from the code. */
export interface Item extends Spot, Partial<Pick<Note, 'record' | 'stale'>> {
  text: string;
}

export type Dimensions = Record<string, Item[]>;

export type Annotate = (pathway: Pathway) => Dimensions;

const CHECKS_ACCESS =
  /^(?:\w+\.)?_?(?:(?:check|require|ensure|verify)_?(?:auth|access|permission|login)|authori[sz]e|authenticate|can[A-Z_])/;
const GUARD = /auth|login|jwt|token|permission|role|guard|csrf|session/i;

/** Gives each pathway its six dimensions: what the code shows, then what records add. */
export async function annotatorOf(db: Db, view: TreeView, survey: Survey): Promise<Annotate> {
  const notes = await notesOf(db, view, survey.entries);
  const shown = groupBy(shownBy(survey), ({ node }) => node);
  return (pathway) => {
    const derived = [
      ...pathway.entry.middleware.map(middlewareItem),
      ...pathway.steps.flatMap(({ node }) => shown.get(node) ?? []),
      ...pathway.onTheWay
        .filter(({ via, name }) => via !== 'middleware' && CHECKS_ACCESS.test(name))
        .map((step) => ({ dimension: 'auth', item: itemAt(step, `Calls ${step.name}`) })),
    ];
    const said = notes
      .filter(({ entry, at }) =>
        entry ? entry === pathway.entry.ref : at && passesThrough(pathway, at),
      )
      .map(({ dimension, record, stale, ...note }) => {
        return { dimension, item: { ...itemAt(note, note.text), record, stale } };
      });
    const all = [...derived, ...said];
    const itemsOf = (name: string) =>
      uniqueBy(
        all.filter(({ dimension }) => dimension === name).map(({ item }) => item),
        ({ text }) => text,
      );
    return Object.fromEntries(DIMENSIONS.map((name) => [name, itemsOf(name)]));
  };
}

function itemAt(spot: Spot, text: string): Item {
  return { text, ...spotOf(spot) };
}

function middlewareItem(handler: Handler) {
  const dimension = handler.guards || GUARD.test(handler.name) ? 'auth' : 'logic';
  return { dimension, item: itemAt(handler, `Middleware ${handler.name}`) };
}

function shownBy({ marks, outcomes }: Survey): { node: Node; dimension: string; item: Item }[] {
  const locate = locatorOf(marks);
  const at = (spot: Spot, dimension: string, text: string) => {
    return { node: locate(spot), dimension, item: itemAt(spot, text) };
  };
  return [
    ...marksThat(marks, 'env').map((mark) => at(mark, 'config', `Reads ${mark.name}`)),
    ...marksThat(marks, 'emit').map((mark) => at(mark, 'side_effects', `Emits ${mark.key}`)),
    ...outcomes
      .filter(({ category }) => category !== 'http_response')
      .map((one) => at(one, one.category === 'db_write' ? 'data' : 'side_effects', one.label)),
  ];
}
