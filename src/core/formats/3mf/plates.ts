import { Group, type SceneNode } from "../../scene/node.ts";
import { addChildren } from "../model.ts";

/** Between plates, as a share of the largest. */
const GAP = 0.15;

/**
 * A group for each of a slicer's build plates. The file spreads them out by the size of the printer's bed, which leaves
 * specks in a picture of them all, so they are moved into a close grid.
 */
export function gatherPlates(plates: Map<number | undefined, SceneNode[]>): SceneNode[] {
  const groups = [...plates]
    .sort(([one = Infinity], [other = Infinity]) => one - other)
    .map(([plate, nodes]) => {
      const name = plate === undefined ? "no plate" : `plate ${plate + 1}`;
      return Object.assign(addChildren(new Group(), nodes), { name });
    });
  const boxes = groups.map((group) => group.getBounds());
  const [width, depth] = (["x", "y"] as const).map((axis) =>
    boxes.reduce((most, { size }) => Math.max(most, size[axis]), 0),
  );
  const gap = GAP * Math.max(width, depth);
  const columns = Math.ceil(Math.sqrt(groups.length));
  for (const [index, group] of groups.entries()) {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const { center, isEmpty } = boxes[index];
    if (!isEmpty) group.position = [column * (width + gap) - center.x, -row * (depth + gap) - center.y, 0];
  }
  return groups;
}
