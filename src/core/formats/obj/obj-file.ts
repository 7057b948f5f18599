// An OBJ file in memory, as it is between parsing and building its meshes.
import { NumberList } from "../number-list.ts";
import type { Name } from "../text-scanner.ts";
import { VertexColors } from "./vertex-colors.ts";

/** A corner is three indices from 0, at these places. */
export const POSITION = 0;
export const UV = 1;
export const NORMAL = 2;
export const CORNER_SIZE = 3;
/** In place of the index of a UV or a normal. */
export const ABSENT = -1;
export const NO_SMOOTHING = 0;

export type ElementKind = "faces" | "lines" | "points";

/** The elements of one kind that share an object, a group and a material. It becomes one node. */
export class Part {
  readonly kind: ElementKind;
  readonly object: Name;
  readonly group: Name;
  readonly material: Name;
  /** Of each face in turn, or two for each line, or one for each point. */
  readonly corners = new NumberList<Int32Array>(Int32Array);
  readonly faceSizes = new NumberList<Int32Array>(Int32Array);
  readonly smoothingGroups = new NumberList<Int32Array>(Int32Array);

  constructor(kind: ElementKind, object: Name, group: Name, material: Name) {
    this.kind = kind;
    this.object = object;
    this.group = group;
    this.material = material;
  }

  /** Whether any corner has a UV, or a normal. */
  has(place: typeof UV | typeof NORMAL): boolean {
    const { data, length } = this.corners;
    for (let index = place; index < length; index += CORNER_SIZE) if (data[index] !== ABSENT) return true;
    return false;
  }

  /** Removes the elements that use a flagged position, and says how many there were. */
  dropElementsUsing(isFlagged: Uint8Array): number {
    const { kind, corners, faceSizes, smoothingGroups } = this;
    let [kept, keptLength, element] = [0, 0, 0];
    for (let start = 0, end = 0; start < corners.length; start = end, element++) {
      end += CORNER_SIZE * (kind === "faces" ? faceSizes.data[element] : kind === "lines" ? 2 : 1);
      let isSound = true;
      for (let at = start + POSITION; at < end; at += CORNER_SIZE) isSound &&= !isFlagged[corners.data[at]];
      if (!isSound) continue;
      corners.data.copyWithin(keptLength, start, end);
      keptLength += end - start;
      if (kind === "faces") for (const { data } of [faceSizes, smoothingGroups]) data[kept] = data[element];
      kept++;
    }
    corners.length = keptLength;
    if (kind === "faces") faceSizes.length = smoothingGroups.length = kept;
    return element - kept;
  }
}

export class ObjFile {
  readonly positions = new NumberList<Float64Array>(Float64Array);
  readonly colors = new VertexColors();
  readonly uvs = new NumberList<Float32Array>(Float32Array);
  /** Of any length. */
  readonly normals = new NumberList<Float64Array>(Float64Array);
  parts: Part[] = [];
  readonly libraries = new Set<string>();
}
