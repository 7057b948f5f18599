// Where the scene graph puts each shape. All its transforms keep voxels on the grid.
import { RastileError } from "../../errors.ts";
import { Mat4 } from "../../math/mat4.ts";
import type { LoadContext } from "../format.ts";
import { type Attributes, isHidden, type Shape, type VoxFile } from "./parse-vox.ts";

export interface Placement {
  shape: Shape;
  /** From a voxel's x, y and z to the middle of its block. */
  worldFromVoxel: Mat4;
}

/** The file has Z up and Y away from the viewer. */
const Y_UP_FROM_Z_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1];
const NO_ROTATION = "4";

export function findPlacements(file: VoxFile, fileName: string, context: LoadContext): Placement[] {
  const fail = (reason: string): never => {
    throw new RastileError("invalid-file", `${fileName}: ${reason}`);
  };
  const { nodes, shapes } = file;
  if (shapes.length === 0) fail("it has no voxels");
  // Before there were scene graphs, further shapes were frames.
  if (file.isAnimated || (nodes.size === 0 && shapes.length > 1))
    context.warn("Only the first frame of the animation is loaded");
  const base = new Mat4(Y_UP_FROM_Z_UP);
  if (nodes.size === 0) return [place(shapes[0], base.multiply(new Mat4().compose([0, 0, shapes[0].size[2] >>> 1])))];

  const placements: Placement[] = [];
  const pending = [{ id: 0, worldFromParent: base, depth: 1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { id, worldFromParent, depth } = next;
    const node = nodes.get(id) ?? fail(`its scene graph lacks node ${id}`);
    if (depth > nodes.size) fail(`node ${id} of its scene graph is in a cycle`);
    if (isHidden(node.attributes) || file.hiddenLayers.has(node.layer)) continue;
    // Nodes may be shared, so a small graph can have any number of paths.
    context.budget.objects.spend(node.children.length, fileName);
    const local =
      node.frame && (transformOf(node.frame) ?? fail(`node ${id} has a rotation or a translation that is not valid`));
    const worldFromNode = local ? worldFromParent.clone().multiply(local) : worldFromParent;
    if (node.shape !== undefined) {
      placements.push(
        place(shapes[node.shape] ?? fail(`node ${id} shows shape ${node.shape} of ${shapes.length}`), worldFromNode),
      );
    }
    for (const child of node.children.toReversed())
      pending.push({ id: child, worldFromParent: worldFromNode, depth: depth + 1 });
  }
  return placements;
}

/** A shape's pivot is its centre, rounded down to a voxel's corner. */
function place(shape: Shape, worldFromNode: Mat4): Placement {
  const nodeFromVoxel = new Mat4().compose(shape.size.map((length) => 0.5 - (length >>> 1)));
  return { shape, worldFromVoxel: worldFromNode.clone().multiply(nodeFromVoxel) };
}

/** A rotation is a byte: two bits each for the columns of the first two rows' ones, then a bit for each row's sign. */
function transformOf(frame: Attributes): Mat4 | undefined {
  const rotation = Number(frame.get("_r") ?? NO_ROTATION);
  const translation = (frame.get("_t") ?? "0 0 0").trim().split(/\s+/).map(Number);
  const [first, second] = [rotation & 3, (rotation >> 2) & 3];
  const columns = [first, second, 3 - first - second];
  if (first === second || columns.includes(3) || translation.length !== 3) return undefined;
  if (!translation.every((distance) => Number.isInteger(distance) && Math.abs(distance) < 2 ** 31)) return undefined;
  const matrix = new Mat4().compose(translation, [0, 0, 0, 1], [0, 0, 0]);
  for (const [row, column] of columns.entries())
    matrix.elements[column * 4 + row] = (rotation >> (4 + row)) & 1 ? -1 : 1;
  return matrix;
}
