// three's order of drawing, told to the engine through `renderOrder`.
import { type Camera, Matrix4, type Mesh, Vector4 } from "three";
import { boundingSphereOf } from "./allowed/shadow-range.ts";
import type { Draw } from "./draw.ts";

const clipFromWorld = new Matrix4();
const point = new Vector4();

function byRenderOrder(a: Draw, b: Draw): number {
  return a.groupOrder - b.groupOrder || a.objectOrder - b.objectOrder || 0;
}

function isPlain(draw: Draw): boolean {
  return draw.groupOrder === 0 && draw.objectOrder === 0 && !draw.needsItsTurn;
}

/** In clip space, of the centre of the object's bounding sphere, or of a sprite's origin. */
function depthOf(object: Mesh): number {
  point.set(0, 0, 0, 1);
  if (!("isSprite" in object)) {
    const { x, y, z } = boundingSphereOf(object).center;
    point.set(x, y, z, 1);
  }
  return point.applyMatrix4(object.matrixWorld).applyMatrix4(clipFromWorld).z;
}

/** Neighbours share an order wherever they can, since the engine draws one order's triangles in any sequence. */
function orderOpaque(draws: Draw[], sorts: boolean): number {
  const isOneOrder = draws.every(isPlain);
  if (sorts && !isOneOrder) {
    for (const draw of draws) draw.depth = draw.needsItsTurn ? depthOf(draw.object) : 0;
    draws.sort((a, b) => byRenderOrder(a, b) || a.materialId - b.materialId || a.depth - b.depth);
  }
  let order = 0;
  for (let index = 0; index < draws.length; index++) {
    const draw = draws[index];
    if (!isOneOrder && index > 0) {
      const previous = draws[index - 1];
      if (byRenderOrder(previous, draw) !== 0 || previous.needsItsTurn || draw.needsItsTurn) order++;
    }
    draw.takeTurn(order);
  }
  return order + 1;
}

/** Opaque draws go first, by their orders and then by material. Transparent ones go by their orders, then from afar. */
export function orderDraws(opaque: Draw[], transparent: Draw[], camera: Camera, sorts: boolean): void {
  clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  let order = orderOpaque(opaque, sorts);
  if (sorts && transparent.length > 1) {
    for (const draw of transparent) draw.depth = depthOf(draw.object);
    transparent.sort((a, b) => byRenderOrder(a, b) || b.depth - a.depth || a.object.id - b.object.id);
  }
  for (const draw of transparent) draw.takeTurn(order++);
}

/**
 * Of two surfaces at one depth the later shows, and three.js draws opaque ones in the order of their materials. Most
 * frames have the draws of the last, and are not sorted again.
 */
export class MaterialOrder {
  #given: Draw[] = [];
  #materialIds: number[] = [];
  #sorted: Draw[] = [];

  sorted(draws: readonly Draw[]): readonly Draw[] {
    const [given, ids] = [this.#given, this.#materialIds];
    const isKnown = (draw: Draw, index: number): boolean => draw === given[index] && draw.materialId === ids[index];
    if (draws.length === given.length && draws.every(isKnown)) return this.#sorted;
    this.#given = [...draws];
    this.#materialIds = draws.map(({ materialId }) => materialId);
    this.#sorted = draws.toSorted((a, b) => a.materialId - b.materialId);
    return this.#sorted;
  }
}
