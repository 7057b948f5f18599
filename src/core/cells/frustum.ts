import { Box3 } from "../math/box3.ts";
import { Mat4 } from "../math/mat4.ts";
import { Vec3 } from "../math/vec3.ts";
import { type CellBox, type CellMap, lengthOf, type Triple } from "./cell-map.ts";

/** In cells. Corners are snapped to subpixels, so a wall may touch a pixel that it misses in theory. */
const MARGIN = 1 / 64;
const PLANE_COUNT = 6;
/** a, b, c and d, with ax + by + cz + d >= 0 inside; then the most that a unit cube adds to that at its lowest corner. */
const PLANE_LENGTH = 5;
/** A plane through the eye replaces the near plane, since the flood follows rays from the eye. */
const EYE_PLANE = 5;
const FAR_PLANE = 4;

/** A camera's frustum, in cell coordinates. */
export class Frustum {
  /** The point that all its rays come from. An orthographic camera has none. */
  readonly eye: Triple | null;
  /** The four sides, the far plane and the eye's. */
  readonly #planes = new Float64Array(PLANE_LENGTH * PLANE_COUNT);
  /** Holds the eye and the near plane's rectangle, between which nothing is drawn. */
  readonly #nearBox = new Box3();

  constructor(clipFromNode: Mat4, cellSize: number) {
    const clipFromCells = clipFromNode
      .clone()
      .multiply(new Mat4().compose(Vec3.ZERO, undefined, [cellSize, cellSize, cellSize]));
    const m = clipFromCells.elements;
    for (let plane = 0; plane < PLANE_COUNT; plane++) {
      const [row, sign] = [plane >> 1, plane === EYE_PLANE ? 0 : plane & 1 ? 1 : -1];
      this.#setPlane(
        plane,
        [0, 4, 8, 12].map((column) => m[column + 3] + sign * m[column + row]),
      );
    }
    const cellsFromClip = clipFromCells.clone().invert();
    // The eye is the one point whose clip x, y and w are all 0.
    const [x, y, z, w] = cellsFromClip.elements.slice(8, 12);
    const isPerspective = m[3] !== 0 || m[7] !== 0 || m[11] !== 0;
    this.eye = isPerspective ? [x / w, y / w, z / w] : null;
    if (this.eye) this.#nearBox.include(this.eye);
    for (let corner = 0; corner < 4; corner++) {
      this.#nearBox.include(new Vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, -1).transform(cellsFromClip));
    }
  }

  /** Moves the far plane of a perspective view to that depth. */
  setFarDepth(depth: number): this {
    const [a, b, c, d] = this.#planes.subarray(PLANE_LENGTH * EYE_PLANE);
    this.#setPlane(FAR_PLANE, [-a, -b, -c, depth - d + MARGIN * lengthOf([a, b, c])]);
    return this;
  }

  /** Whether the cube with this lowest corner may reach into the frustum. */
  intersectsCube(x: number, y: number, z: number, side: number): boolean {
    const planes = this.#planes;
    for (let at = 0; at < planes.length; at += PLANE_LENGTH) {
      if (planes[at] * x + planes[at + 1] * y + planes[at + 2] * z + planes[at + 3] + planes[at + 4] * side < 0)
        return false;
    }
    return true;
  }

  /** The cells of a row along x that may reach into the frustum: from `left` up to `right`, within the grid's width. */
  spanOfRow(y: number, z: number, width: number): { left: number; right: number } {
    const planes = this.#planes;
    let lowest = 0;
    let highest = width - 1;
    for (let at = 0; at < planes.length; at += PLANE_LENGTH) {
      const slope = planes[at];
      const atZero = planes[at + 1] * y + planes[at + 2] * z + planes[at + 3] + planes[at + 4];
      if (slope * lowest + atZero < 0) lowest = slope > 0 ? Math.min(-atZero / slope, width) : width;
      else if (slope * highest + atZero < 0 && slope < 0) highest = -atZero / slope;
      if (lowest > highest) return { left: 0, right: 0 };
    }
    return { left: Math.ceil(lowest) | 0, right: (highest | 0) + 1 };
  }

  /** Whether every ray starts in the open. If the near plane cuts a wall, some start behind it. */
  startsInTheOpen(map: CellMap): boolean {
    const box: CellBox = {
      min: this.#nearBox.min.toArray().map(Math.floor) as Triple,
      max: this.#nearBox.max.toArray().map((end) => Math.floor(end) + 1) as Triple,
    };
    let isOpen = map.contains(...box.min) && map.contains(box.max[0] - 1, box.max[1] - 1, box.max[2] - 1);
    if (!isOpen) return false;
    map.forEach(box, (_index, x, y, z) => {
      isOpen &&= map.isOpen(x, y, z);
    });
    return isOpen;
  }

  #setPlane(plane: number, [a, b, c, d]: number[]): void {
    const cubeExtent = Math.max(a, 0) + Math.max(b, 0) + Math.max(c, 0);
    this.#planes.set([a, b, c, d + MARGIN * lengthOf([a, b, c]), cubeExtent], PLANE_LENGTH * plane);
  }
}
