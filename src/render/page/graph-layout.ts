import type { GraphNode } from '../../operations/ask/graph/graph.ts';
import { groupBy } from '../../platform/collections.ts';

export const CARD = { width: 190, height: 52 };
export const CHIP = { width: 150, height: 24 };
const GAP = 14;
const BETWEEN_MODULES = 70;

/**
 * Each module is a box with its records on the left and its code on the right, and the boxes fill
 * rows. A force layout would take many seconds on a thousand records, and differ on every load.
 */
export function positionsOf(
  nodes: GraphNode[],
  aspect: number,
): Map<string, { x: number; y: number }> {
  const boxes = [...groupBy(nodes, ({ module }) => module).values()].map((own) => {
    const [cards, chips] = [
      own.filter(({ text }) => text !== undefined),
      own.filter(({ text }) => text === undefined),
    ];
    const rows = Math.max(
      Math.min(cards.length, 4),
      Math.ceil(Math.sqrt((cards.length + chips.length / 2) * 2.5)),
    );
    const chipRows = Math.ceil(rows * 1.7);
    const left =
      Math.ceil(cards.length / rows) * (CARD.width + GAP) +
      (cards.length > 0 && chips.length > 0 ? 40 : 0);
    const places = [
      ...cards.map(({ id }, at) => ({
        id,
        x: Math.floor(at / rows) * (CARD.width + GAP) + CARD.width / 2,
        y: (at % rows) * (CARD.height + GAP) + CARD.height / 2,
      })),
      ...chips.map(({ id }, at) => ({
        id,
        x: left + Math.floor(at / chipRows) * (CHIP.width + GAP) + CHIP.width / 2,
        y: (at % chipRows) * (CHIP.height + GAP) + CARD.height / 2,
      })),
    ];
    return {
      places,
      width: left + Math.ceil(chips.length / chipRows) * (CHIP.width + GAP) + BETWEEN_MODULES,
      height: Math.max(...places.map(({ y }) => y)) + CARD.height / 2 + BETWEEN_MODULES + 10,
    };
  });
  const rowWidth =
    Math.sqrt(boxes.reduce((area, { width, height }) => area + width * height, 0) * aspect) * 1.15;
  const positions = new Map<string, { x: number; y: number }>();
  let [left, top, bottom] = [0, 0, 0];
  for (const { places, width, height } of boxes.sort((a, b) => b.height - a.height)) {
    if (left > 0 && left + width > rowWidth) [left, top] = [0, bottom];
    for (const { id, x, y } of places) positions.set(id, { x: left + x, y: top + y });
    left += width;
    bottom = Math.max(bottom, top + height);
  }
  return positions;
}
