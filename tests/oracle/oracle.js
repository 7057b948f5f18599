// The oracle: a plain, slow rasterizer in doubles, which shares no code with the kernels. For each triangle in
// drawing order, it visits the pixels of the bounding box, weighs the corners, tests depth, shades and blends.
//
// The kernels project in single precision, so a vertex may snap to the subpixel next to the oracle's. Where so
// small a shift could change a pixel by more than rounding does, the oracle says that it is unsure of that pixel.
import { PerspectiveCamera } from "rastile";
import { times } from "../support/random.js";
import { bytesOf } from "./color.js";
import { meanOf, SAMPLES } from "./multisample.js";
import { screenTriangles } from "./project.js";
import { depthOf, positionAt, readScene } from "./read-scene.js";
import { blend, Shader } from "./shade.js";
import { Triangle } from "./triangle.js";

/** In pixels: two subpixels. */
const HAIR = 1 / 128;
/** How far the choice of a mip level may be off. */
const LEVEL_HAIR = 1 / 64;
/** Depths that differ by less than this share, some 30 steps of a float, are a tie. */
const DEPTH_HAIR = 2 ** -18;
/** How far the faces of a wireframe without hidden lines may be pushed back: in pixels of slope, and as a share. */
const PUSH_BACK = { pixels: 1.5, share: 2 ** -14 };

/** Three steps around a point that enclose every shift of up to a hair, each with a push on the mip level. */
const NUDGES = [
  { right: 2, down: 0, push: 0 },
  { right: -1, down: Math.sqrt(3), push: 1 },
  { right: -1, down: -Math.sqrt(3), push: -1 },
];

/** Whether two shaded points differ by more than one step of a byte, or in passing the alpha test. */
function differ(a, b) {
  if (!a || !b) return a !== b;
  return a.some((value, channel) => Math.abs(value - b[channel]) > (channel < 3 ? 1 : 1 / 255));
}

/** As in OpenGL, a draw that skips the depth test leaves the depth buffer alone. */
const writesDepth = (material) => material.depthTest && material.depthWrite;

/** The faces of a wireframe only hide what is behind them. */
const isMask = ({ material, corners }) => material.wireframe && corners.length === 3;

class Reference {
  constructor(scene, camera, { width, height, isExact = false, sample }) {
    const { lights, primitives } = readScene(scene, camera);
    Object.assign(this, { camera, width, height, isExact, sample, hair: isExact ? 0 : HAIR });
    this.shader = new Shader(lights, scene.fog);
    this.background = bytesOf(scene.background);
    this.triangles = primitives.flatMap((primitive) =>
      screenTriangles(primitive, this).map((corners) => ({ primitive, triangle: new Triangle(corners) })),
    );
  }

  /** Draws the pixels whose index `isWanted`, and leaves the others undefined. */
  draw(isWanted, doubtsColors) {
    // The depth buffer holds a range, since an earlier doubt may have left either of two surfaces there.
    const depth = { nearest: Infinity, farthest: Infinity };
    this.doubtsColors = doubtsColors;
    this.pixels = times(this.width * this.height, (index) =>
      isWanted(index)
        ? { bytes: this.background, depth, isDrawn: false, isUnsure: false, lastBlended: undefined }
        : undefined,
    );
    for (const { primitive, triangle } of this.triangles) this.#drawTriangle(primitive, triangle);
    return this.pixels;
  }

  #drawTriangle(primitive, triangle) {
    // A sliver may come out facing either way, and its attributes may be anything between those of its corners.
    const isSliver = triangle.thickness < 4 * this.hair;
    const side = primitive.corners.length === 3 ? primitive.material.side : "double";
    if (!isSliver && (triangle.area === 0 || side === (triangle.isFront ? "back" : "front"))) return;
    const [across, down] = this.sample ?? [0, 0];
    const [left, right] = triangle.span("x", this.width, this.hair + Math.abs(across));
    const [top, bottom] = triangle.span("y", this.height, this.hair + Math.abs(down));
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const pixel = this.pixels[row * this.width + column];
        const [x, y] = [column + 0.5 + across, row + 0.5 + down];
        if (!pixel || !triangle.covers(x, y, this.hair)) continue;
        if (isSliver) this.#doubt(pixel, primitive, this.#rangeOf(triangle.corners.map(({ vertex }) => vertex)));
        else this.#drawPoint(pixel, primitive, triangle, x, y);
      }
    }
  }

  #drawPoint(pixel, primitive, triangle, x, y) {
    const { depthTest, blending } = primitive.material;
    const depth = this.#depthAt(primitive, triangle, x, y);
    if (depthTest && depth.nearest > pixel.depth.farthest) return;
    const cutsNearby = primitive.planes
      ? NUDGES.map(({ right, down }) => primitive.planes.cuts(positionAt(triangle, x + right * HAIR, y + down * HAIR)))
      : [false];
    if (!cutsNearby.includes(false)) return;
    const isInside = triangle.covers(x, y, -this.hair) && !cutsNearby.includes(true);
    const isInFront = !depthTest || depth.farthest <= pixel.depth.nearest;
    if (!isInside || !isInFront) return this.#doubt(pixel, primitive, depth);
    if (isMask(primitive)) return void Object.assign(pixel, { bytes: this.background, depth, isUnsure: false });

    const color = this.shader.shade(primitive, triangle, x, y, 0);
    if (this.doubtsColors && this.#differsNearby(color, primitive, triangle, x, y))
      return this.#doubt(pixel, primitive, depth);
    if (!color) return;
    pixel.isUnsure = blending !== "opaque" && (pixel.isUnsure || this.#tiesInOrder(pixel.lastBlended, primitive));
    pixel.lastBlended = blending === "opaque" ? undefined : primitive;
    pixel.bytes = blend(blending, color, pixel.bytes);
    pixel.isDrawn = true;
    if (writesDepth(primitive.material)) pixel.depth = depth;
  }

  /** The primitive may or may not have been drawn here. */
  #doubt(pixel, { material }, depth) {
    if (material.depthTest && depth.nearest > pixel.depth.farthest) return;
    pixel.isUnsure = true;
    if (writesDepth(material)) pixel.depth = { ...pixel.depth, nearest: Math.min(pixel.depth.nearest, depth.nearest) };
  }

  /** Whether any nudge changes the colour. Snapping stretches a thin triangle, and moves its mip level more. */
  #differsNearby(color, primitive, triangle, x, y) {
    const levelHair = LEVEL_HAIR + (2 * HAIR) / triangle.thickness;
    return NUDGES.some(({ right, down, push }) =>
      differ(this.shader.shade(primitive, triangle, x + right * HAIR, y + down * HAIR, push * levelHair), color),
    );
  }

  #depthAt(primitive, triangle, x, y) {
    const around = (reach) =>
      NUDGES.map(({ right, down }) => positionAt(triangle, x + right * reach, y + down * reach));
    const range = this.#rangeOf(around(this.hair));
    if (!isMask(primitive)) return range;
    const pushed = this.#rangeOf(around(PUSH_BACK.pixels), PUSH_BACK.share);
    // A step over the horizon of a steep face comes back as a depth behind the camera.
    return { ...range, farthest: pushed.nearest < 0 ? Infinity : pushed.farthest };
  }

  #rangeOf(vertices, share = DEPTH_HAIR) {
    const depths = vertices.map(depthOf);
    const slack = this.#slackAt(depths[0], share);
    return { nearest: Math.min(...depths) - slack, farthest: Math.max(...depths) + slack };
  }

  /** Perspective depth is as precise as it is small, while orthographic depth is a share of the camera's range. */
  #slackAt(depth, share) {
    if (this.isExact) return 0;
    return share * (this.camera instanceof PerspectiveCamera ? Math.abs(depth) : this.camera.far - this.camera.near);
  }

  /** Equal depths go in the order of submission, but depths that are nearly equal may go either way. */
  #tiesInOrder(earlier, later) {
    if (earlier?.node.renderOrder !== later.node.renderOrder) return false;
    const gap = earlier.sortDepth - later.sortDepth;
    return gap > 0 && gap < this.#slackAt(later.sortDepth, DEPTH_HAIR);
  }
}

/**
 * Draws a scene, and returns `{ bytes, isDrawn, isUnsure }` for each pixel, top row first. With `isExact`, the caller
 * promises vertices that lie on the subpixel grid and triangles of constant depth, and no edge or tie is in doubt.
 *
 * Finding out whether a colour is in doubt takes three more shadings. If the caller can tell whether a pixel's bytes
 * `agree` with its picture, that is done only where they do not.
 */
export function drawReference(scene, camera, { width, height, isExact, agree }) {
  const reference = new Reference(scene, camera, { width, height, isExact });
  const pixels = reference.draw(() => true, !agree);
  const isSuspect = pixels.map(({ bytes, isUnsure }, index) => agree && !isUnsure && !agree(bytes, index));
  if (!isSuspect.includes(true)) return pixels;
  return reference.draw((index) => isSuspect[index], true).map((redrawn, index) => redrawn ?? pixels[index]);
}

/** The same with multisampling, for a scene whose triangles each have one colour. */
export function drawMultisampled(scene, camera, options) {
  const planes = SAMPLES.map((sample) => new Reference(scene, camera, { ...options, sample }).draw(() => true, false));
  return planes[0].map((_, index) => {
    const samples = planes.map((plane) => plane[index]);
    const [isDrawn, isUnsure] = ["isDrawn", "isUnsure"].map((flag) => samples.some((sample) => sample[flag]));
    return { bytes: meanOf(samples.map(({ bytes }) => bytes)), isDrawn, isUnsure };
  });
}
