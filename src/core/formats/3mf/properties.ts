// From a part's property groups to materials, and to the colours and UVs of triangles' corners.
import { RastileError } from "../../errors.ts";
import { LINEAR_FROM_BYTE } from "../../math/srgb.ts";
import { Material, type MaterialOptions } from "../../scene/material.ts";
import type { NumberList } from "../number-list.ts";
import { type Finish, NONE, type Part, type PropertyGroup, type Rgba } from "./part.ts";
import type { Textures } from "./textures.ts";

type Group<Kind extends PropertyGroup["kind"]> = Extract<PropertyGroup, { kind: Kind }>;
type Floats = NumberList<Float32Array>;

/** One drawing of a triangle. An index is that of a corner's property in the triangle's group. */
export interface Coat {
  /** Without one, the triangle looks as its object does. */
  materialAt(index: number): Material | undefined;
  /** Whether it is blended over the coats before it. */
  isOverlay?: boolean;
  /** Appends linear red, green, blue and alpha. */
  addColor?(index: number, colors: Floats): void;
  addUv?(index: number, uvs: Floats): void;
}

export interface Properties {
  count: number;
  /** From the bottom up. Only a multiproperties group, or a texture that does not tile, has several. */
  coats: Coat[];
}

export const OBJECT_COAT: Coat = { materialAt: () => undefined };

/** Slicers accept either winding. A name tells the studio that even white was meant. */
function createMaterial(name: string, options: MaterialOptions = {}): Material {
  return new Material({ name, side: "double", ...options });
}

/** Some programs leave alpha at zero, which does not mean an invisible material. */
export function coloredMaterial(name: string, color: Rgba, finish?: Finish): Material {
  const hex = `#${(color >>> 8).toString(16).padStart(6, "0")}`;
  const opacity = (color & 0xff) / 255 || 1;
  return createMaterial(name || hex, { color: color >>> 8, opacity, ...(finish && { shading: "pbr", ...finish }) });
}

function remembered<Value>(make: (key: number) => Value): (key: number) => Value {
  const made = new Map<number, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}

export class PartProperties {
  readonly #part: Part;
  readonly #textures: Textures;
  readonly #plain = remembered((id) => this.#read(id, false));
  readonly #overlays = remembered((id) => this.#read(id, true));
  readonly #colorMaterials = remembered((color) => coloredMaterial("", color | 0xff));

  constructor(part: Part, textures: Textures) {
    this.#part = part;
    this.#textures = textures;
  }

  /** Nothing, if the part has no such group. */
  get(groupId: number): Properties | undefined {
    return this.#part.groups.has(groupId) ? this.#plain(groupId) : undefined;
  }

  /** For a whole object, if the property is no more than a material or a colour. */
  materialAt(groupId: number, index: number): Material | undefined {
    const group = this.#part.groups.get(groupId);
    if (!group || group.kind === "uvs" || group.kind === "multi") return undefined;
    const { coats } = this.check(groupId, index);
    return group.kind === "colors" ? this.#colorMaterials(group.colors.data[index]) : coats[0].materialAt(index);
  }

  check(groupId: number, index: number): Properties {
    const properties = this.#plain(groupId);
    if (index >= 0 && index < properties.count && Number.isInteger(index)) return properties;
    return this.#fail(
      `property ${index} of group ${groupId} is used, but that has ${properties.count}, counted from 0`,
    );
  }

  #fail(message: string): never {
    throw new RastileError("invalid-file", `${this.#part.name}: ${message}`);
  }

  #read(id: number, isOverlay: boolean): Properties {
    const group = this.#part.groups.get(id) ?? this.#fail(`there is no property group ${id}`);
    switch (group.kind) {
      case "base":
        return { count: group.materials.length, coats: [{ materialAt: this.#baseMaterials(group) }] };
      case "composite":
        return { count: group.weights.length, coats: [{ materialAt: this.#composites(group) }] };
      case "colors":
        return { count: group.colors.length, coats: [colorCoat(group, isOverlay)] };
      case "uvs":
        return { count: group.uvs.length / 2, coats: this.#textureCoats(group, isOverlay) };
      case "multi":
        return { count: group.indices.length / group.groupIds.length, coats: this.#layers(group) };
    }
  }

  #baseMaterials({ materials }: Group<"base">): (index: number) => Material {
    return remembered((index) => {
      const { name, color, displayId } = materials[index];
      const finishes = displayId === NONE ? undefined : this.#part.finishes.get(displayId);
      return coloredMaterial(name, color, finishes?.[index] ?? finishes?.[0]);
    });
  }

  #composites({ baseId, indices, weights }: Group<"composite">): (index: number) => Material {
    const base = this.#part.groups.get(baseId);
    if (base?.kind !== "base") this.#fail(`group ${baseId} is mixed as base materials, and is none`);
    for (const index of indices) this.check(baseId, index);
    return remembered((index) => {
      const given = indices.map((_, place) => Math.min(Math.max(weights[index][place] ?? 0, 0), 1));
      const total = given.reduce((sum, weight) => sum + weight);
      const shares = given.map((weight) => (total > 0 ? weight / total : 1 / given.length));
      const mix = (shift: number) =>
        indices.reduce((sum, at, place) => sum + shares[place] * linearAt(base.materials[at].color, shift), 0);
      return createMaterial(`composite ${index}`, { color: [mix(24), mix(16), mix(8)] });
    });
  }

  /** A texture's alpha counts only over another layer. Where one does not tile, the object shows around it. */
  #textureCoats({ textureId, uvs }: Group<"uvs">, isOverlay: boolean): Coat[] {
    const texture = this.#textures.get(this.#part, textureId);
    if (!texture) return isOverlay ? [] : [OBJECT_COAT];
    const blends = isOverlay || texture.hasBorder;
    const material = createMaterial(texture.name, { map: texture.map, blending: blends ? "alpha" : "opaque" });
    const addUv = (index: number, list: Floats): void => {
      for (const axis of [0, 1]) list.push(texture.coordinate(uvs.data[2 * index + axis], axis));
    };
    const coat = { materialAt: () => material, isOverlay: blends, addUv };
    return blends && !isOverlay ? [OBJECT_COAT, coat] : [coat];
  }

  /** A layer that multiplies joins the one below it, if one has colours and the other has none. */
  #layers({ groupIds, methods, indices }: Group<"multi">): Coat[] {
    const coats: Coat[] = [];
    for (const [layer, id] of groupIds.entries()) {
      if (this.#part.groups.get(id)?.kind === "multi") this.#fail(`group ${id} is both multiproperties and a layer`);
      const indexAt = (index: number): number => indices.data[index * groupIds.length + layer];
      for (let index = 0; index < indices.length / groupIds.length; index++) this.check(id, indexAt(index));
      const below = coats.at(-1);
      const product =
        below && methods[layer - 1] === "multiply" && multiply(below, through(this.#plain(id), indexAt)[0]);
      if (product) coats[coats.length - 1] = product;
      else coats.push(...through(layer === 0 ? this.#plain(id) : this.#overlays(id), indexAt));
    }
    return coats;
  }
}

const linearAt = (color: Rgba, shift: number): number => LINEAR_FROM_BYTE[(color >>> shift) & 0xff];

/** A colour's alpha counts only over another layer. */
function colorCoat({ colors }: Group<"colors">, isOverlay: boolean): Coat {
  const material = createMaterial("colors", { blending: isOverlay ? "alpha" : "opaque" });
  const addColor = (index: number, list: Floats): void => {
    const color = colors.data[index];
    list.push3(linearAt(color, 24), linearAt(color, 16), linearAt(color, 8));
    list.push(isOverlay ? (color & 0xff) / 255 : 1);
  };
  return { materialAt: () => material, isOverlay, addColor };
}

/** A layer's coats, as the indices of the multiproperties group reach them. */
function through({ coats }: Properties, indexAt: (index: number) => number): Coat[] {
  return coats.map(({ materialAt, isOverlay, addColor, addUv }) => ({
    isOverlay,
    materialAt: (index) => materialAt(indexAt(index)),
    addColor: addColor && ((index, list) => addColor(indexAt(index), list)),
    addUv: addUv && ((index, list) => addUv(indexAt(index), list)),
  }));
}

/** The engine multiplies one material's colour, one map and the vertices' colours. */
function multiply(below: Coat, above: Coat): Coat | undefined {
  if ((below.addColor && above.addColor) || (below.addUv && above.addUv)) return undefined;
  if (above.addColor) return { ...below, addColor: above.addColor };
  const products = new Map<Material | undefined, Material>();
  const materialAt = (index: number): Material | undefined => {
    const [base, map] = [below.materialAt(index), above.materialAt(index)?.map];
    if (base && !products.has(base)) products.set(base, Object.assign(base.clone(), { map }));
    return products.get(base);
  };
  return above.addUv && { ...below, materialAt, addUv: above.addUv };
}
