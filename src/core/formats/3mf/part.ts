// What one model part of a 3MF file says, with its lengths in millimetres and its references still as ids.
import { NumberList } from "../number-list.ts";

export const NONE = -1;

/** sRGB bytes and alpha, as 0xrrggbbaa. */
export type Rgba = number;

export interface BaseMaterial {
  name: string;
  color: Rgba;
  displayId: number;
}

/** A list of properties, which triangles' corners index. */
export type PropertyGroup =
  | { kind: "base"; materials: BaseMaterial[] }
  | { kind: "colors"; colors: NumberList<Int32Array> }
  | { kind: "uvs"; textureId: number; uvs: NumberList<Float32Array> }
  /** Each is a blend of the base materials at `indices`, with a weight for each. */
  | { kind: "composite"; baseId: number; indices: number[]; weights: number[][] }
  /** Each has an index into each of the groups, which are layers from the bottom up. */
  | { kind: "multi"; groupIds: number[]; methods: string[]; indices: NumberList<Int32Array> };

export interface TextureUse {
  path: string;
  tileStyles: string[];
  filter: string;
}

/** How shiny or clear a base material is. */
export interface Finish {
  metalness?: number;
  roughness: number;
  transmission?: number;
  ior?: number;
}

export class MeshData {
  readonly positions: NumberList<Float64Array> = new NumberList(Float64Array);
  readonly indices: NumberList<Int32Array> = new NumberList(Int32Array);
  /** For each triangle up to the last that has any: the id of a property group, and an index for each corner. */
  readonly properties: NumberList<Int32Array> = new NumberList(Int32Array);
  /** Likewise, a slicer's code for the filaments painted on each. */
  readonly paint: string[] = [];
}

/** A build item, or a component of an object. */
export interface Placement {
  objectId: number;
  /** Of the part that holds the object, if that is another. */
  path: string | undefined;
  /** In columns. */
  matrix: number[] | undefined;
}

export interface ModelObject {
  id: number;
  name: string;
  /** Whether it is only there to change how a slicer treats other objects. */
  isModifier: boolean;
  /** Its type says that it is not to be built. Bambu Studio gives that to all but its solid parts. */
  isOther: boolean;
  groupId: number;
  propertyIndex: number;
  mesh?: MeshData;
  components: Placement[];
}

export interface Part {
  /** For messages. */
  name: string;
  objects: Map<number, ModelObject>;
  groups: Map<number, PropertyGroup>;
  textures: Map<number, TextureUse>;
  finishes: Map<number, Finish[]>;
  items: Placement[];
  /** The kinds of shape that it has and that cannot be drawn. */
  leftOut: Set<string>;
}
