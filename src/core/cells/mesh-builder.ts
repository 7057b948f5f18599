import { checkBoolean, checkInteger, checkOptions, checkPositive, refuse } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import { type Color, toRgba } from "../math/color.ts";
import { byteFromLinear } from "../math/srgb.ts";
import { cos, sin } from "../math/trig.ts";
import { toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import { Mesh } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";
import { Texture } from "../scene/texture.ts";
import { WALL_CORNERS } from "./wall-chunks.ts";
import { windOutward } from "./winding.ts";

export interface FaceOptions {
  /** White by default. */
  color?: Color | undefined;
  /** Whether it shows its colour whatever the light; false by default. */
  emissive?: boolean | undefined;
  /** Whether it shows from behind as well; false by default. */
  doubleSided?: boolean | undefined;
}

export interface BipyramidOptions extends FaceOptions {
  /** Of the corners around its waist; 4 by default. */
  sides?: number | undefined;
}

/** A number that `vertex` gave, or a point. */
type Corner = number | Vec3Like;

interface Face {
  corners: Vec3[];
  color: number[];
  emissive: boolean;
  doubleSided: boolean;
  /** The faces of boxes and bipyramids are wound right already. */
  needsWinding: boolean;
}

const FACE_OPTIONS = ["color", "emissive", "doubleSided"] as const;
const MAX_SIDES = 1024;
const BLACK = [0, 0, 0];

/**
 * Puts a flat-shaded mesh together, face by face. Corners may go round either way: faces are turned outward.
 *
 * @example
 * const drone = new MeshBuilder()
 *   .bipyramid([0, 0, 0], [1, 1.4, 1], { color: "slategray", sides: 6 })
 *   .box([0, 0, -0.45], [0.3, 0.1, 0.1], { color: "red", emissive: true })
 *   .build();
 */
export class MeshBuilder {
  readonly #vertices: Vec3[] = [];
  readonly #faces: Face[] = [];

  /** Gives a number that stands for the point in `triangle` and `quad`. */
  vertex(point: Vec3Like): number {
    return this.#vertices.push(toPoint(point, "A vertex")) - 1;
  }

  triangle(a: Corner, b: Corner, c: Corner, options: FaceOptions = {}): this {
    return this.#addPolygon("triangle", [a, b, c], options);
  }

  /** The corners go round it in order. */
  quad(a: Corner, b: Corner, c: Corner, d: Corner, options: FaceOptions = {}): this {
    return this.#addPolygon("quad", [a, b, c, d], options);
  }

  /** `size` is its width, height and depth. */
  box(center: Vec3Like, size: Vec3Like, options: FaceOptions = {}): this {
    // A box is a cell seen from outside.
    const faces = WALL_CORNERS.map((corners) => corners.map((corner) => corner.map((at) => at - 0.5)).reverse());
    return this.#addSolid(faces, center, size, checkOptions("MeshBuilder.box", options, FACE_OPTIONS));
  }

  /** Two pyramids base to base, with their tips along Y. The first corner of the waist points along -Z. */
  bipyramid(center: Vec3Like, size: Vec3Like, options: BipyramidOptions = {}): this {
    const { sides = 4 } = checkOptions("MeshBuilder.bipyramid", options, [...FACE_OPTIONS, "sides"]);
    const waist = Array.from({ length: checkInteger("sides", sides, 3, MAX_SIDES) }, (_, corner) => {
      const angle = (2 * Math.PI * corner) / sides;
      return [-sin(angle) / 2, 0, -cos(angle) / 2];
    });
    const faces = waist.flatMap((from, corner) => {
      const to = waist[(corner + 1) % sides];
      return [
        [from, to, [0, 0.5, 0]],
        [to, from, [0, -0.5, 0]],
      ];
    });
    return this.#addSolid(faces, center, size, options);
  }

  /** A new mesh of the faces so far. It is one draw with one material, so its `tint` and `flash` reach all of it. */
  build(): Mesh {
    const faces = this.#faces.map((face) => ({ ...face, corners: [...face.corners] }));
    const loose = faces.filter(({ needsWinding }) => needsWinding).map(({ corners }) => corners);
    const allCorners = faces.flatMap(({ corners }) => corners);
    windOutward(loose, allCorners);

    // An emissive face is black to the lights, and takes its glow from a strip of texels, of which the first is black.
    const texelOf = ({ emissive, color }: Face): string =>
      (emissive ? color.slice(0, 3) : BLACK).map(byteFromLinear).join();
    const texels = [...new Set([BLACK.join(), ...faces.map(texelOf)])];
    const columns = new Map(texels.map((texel, column) => [texel, column]));
    const [positions, colors, uvs, indices]: number[][] = [[], [], [], []];
    for (const face of faces) {
      const first = positions.length / 3;
      for (let last = first + 2; last < first + face.corners.length; last++) {
        indices.push(first, last - 1, last);
        if (face.doubleSided) indices.push(first, last, last - 1);
      }
      const u = ((columns.get(texelOf(face)) as number) + 0.5) / texels.length;
      for (const corner of face.corners) {
        positions.push(...corner);
        colors.push(...(face.emissive ? [...BLACK, face.color[3]] : face.color));
        uvs.push(u, 0.5);
      }
    }
    const blending = faces.some(({ color }) => color[3] < 1) ? "alpha" : "opaque";
    if (texels.length === 1) return new Mesh(new Geometry({ positions, colors, indices }), new Material({ blending }));
    const data = texels.flatMap((texel) => [...texel.split(",").map(Number), 255]);
    const emissiveMap = new Texture({ width: texels.length, height: 1, data, filter: "nearest", mipmaps: false });
    const material = new Material({ emissive: "white", emissiveMap, blending });
    return new Mesh(new Geometry({ positions, colors, uvs, indices }), material);
  }

  #addPolygon(kind: string, corners: Corner[], options: FaceOptions): this {
    const style = toFaceStyle(checkOptions(`MeshBuilder.${kind}`, options, FACE_OPTIONS));
    const points = corners.map((corner) => {
      if (typeof corner !== "number") return toPoint(corner, `A corner of a ${kind}`);
      const allowed = `a point, or the number of one of the ${this.#vertices.length} vertices`;
      return this.#vertices[corner] ?? refuse(`A corner of a ${kind}`, allowed, corner, "out-of-range");
    });
    this.#faces.push({ ...style, corners: points, needsWinding: true });
    return this;
  }

  /** The faces lie in the unit cube around the origin. */
  #addSolid(faces: number[][][], center: Vec3Like, size: Vec3Like, options: FaceOptions): this {
    const [style, middle] = [toFaceStyle(options), toPoint(center, "center")];
    const [width, height, depth] = [...toPoint(size, "size")].map((length) => checkPositive("Each size", length));
    for (const face of faces) {
      const corners = face.map(([x, y, z]) => new Vec3(x * width, y * height, z * depth).add(middle));
      this.#faces.push({ ...style, corners, needsWinding: false });
    }
    return this;
  }
}

function toFaceStyle(options: FaceOptions): Pick<Face, "color" | "emissive" | "doubleSided"> {
  const { color = "white", emissive = false, doubleSided = false } = options;
  return {
    color: toRgba("color", color),
    emissive: checkBoolean("emissive", emissive),
    doubleSided: checkBoolean("doubleSided", doubleSided),
  };
}
