import { Group, Mesh, type SceneNode } from "rastile";
import { gradient, SPECTRUM, toHex } from "../content/colors.ts";
import { COMPOSED_ASPECT } from "../gallery/framing.ts";
import type { Workload } from "./scene.ts";

/** In a picture of the composed aspect or wider. A narrower picture gets a narrower wall. */
const WALL = { width: 13, height: 6.4 };
const MODEL_SHARE_OF_CELL = 0.47;

/**
 * Spinning copies of a model of radius 1, side by side on a wall. More copies are smaller, so none is ever hidden or
 * out of view, and the load adds triangles and objects while the pixels stay much the same.
 */
export function crowd(model: SceneNode, { isTinted = false } = {}): Workload {
  const copies = new Group();
  // The hidden original goes with the root, so that its geometry is disposed of along with the copies.
  const original = Object.assign(new Group().add(model), { visible: false });
  let width = WALL.width;

  function arrange(): void {
    const count = copies.children.length;
    const rows = Math.min(Math.max(Math.round(Math.sqrt((count * WALL.height) / width)), 1), count);
    const columns = Math.ceil(count / rows);
    const cell = Math.min(width / columns, WALL.height / rows);
    copies.children.forEach((copy, index) => {
      const [column, row] = [index % columns, Math.floor(index / columns)];
      copy.position.set(column - (columns - 1) / 2, (rows - 1) / 2 - row, 0).scale(cell);
      copy.scale.set(1, 1, 1).scale(cell * MODEL_SHARE_OF_CELL);
      if (isTinted && copy instanceof Mesh) copy.tint = toHex(gradient(SPECTRUM, (column + row) / (columns + rows)));
    });
  }

  return {
    root: new Group().add(original, copies),
    eye: [0, 0, 10],
    target: [0, 0, 0],
    setLoad(count) {
      while (copies.children.length > count) copies.children.at(-1)?.dispose();
      while (copies.children.length < count) copies.add(model.clone());
      arrange();
    },
    setAspect(aspect) {
      const former = width;
      width = WALL.width * Math.min(aspect / COMPOSED_ASPECT, 1);
      if (width !== former) arrange();
    },
    animate(seconds) {
      copies.children.forEach((copy, index) => {
        copy.quaternion.setEuler(0.4, seconds + index * 0.7, 0);
      });
    },
  };
}
