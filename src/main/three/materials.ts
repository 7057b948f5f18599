import {
  AdditiveBlending,
  BackSide,
  type Color,
  DoubleSide,
  FrontSide,
  type Side,
  type Material as ThreeMaterial,
  type Texture as ThreeTexture,
} from "three";
import { Material, type MaterialOptions } from "../../core/scene/material.ts";
import type { UvTransform } from "../../core/scene/uv-transform.ts";
import type { AllowList } from "./allowed/list.ts";
import {
  type AnyMaterial,
  attributesNeededBy,
  castsAsInThree,
  checkDefaults,
  checkValues,
  kindOfMaterial,
  listOfMaterial,
  MAP_NAMES,
  type MaterialKind,
  Primitive,
} from "./allowed/materials.ts";
import type { Context } from "./context.ts";
import { blankDigest, mapBitsOf, updateDigest } from "./material-digest.ts";
import { Watch } from "./watch.ts";

/** three.js draws a transparent, double-sided object twice: its back faces, and then its front faces. */
export type SidePass = "whole" | "back" | "front";

const PASSES: SidePass[] = ["whole", "back", "front"];

const clamp = (value: number): number => Math.min(Math.max(value, 0), 1);

export function linearOf({ r, g, b }: Color): [number, number, number] {
  return [r, g, b];
}

function sideOf(side: Side): "front" | "back" | "double" {
  return side === DoubleSide ? "double" : side === BackSide ? "back" : "front";
}

/** Unless it is told otherwise, three.js casts shadows from the faces that it does not draw. */
function shadowSideOf({ side, shadowSide }: AnyMaterial): Side {
  return shadowSide ?? (side === FrontSide ? BackSide : side === BackSide ? FrontSide : DoubleSide);
}

function blendingOf({ blending, transparent }: AnyMaterial): MaterialOptions["blending"] {
  return blending === AdditiveBlending ? "additive" : transparent ? "alpha" : "opaque";
}

function uvTransformOf({ channel, matrix }: ThreeTexture): UvTransform {
  const [a, b, , c, d, , tx, ty] = matrix.elements;
  return { uvSet: channel === 1 ? 1 : 0, matrix: [a, b, c, d, tx, ty] };
}

/** A three.js material as the engine has it, for one pass. The engine refuses the values that it cannot draw. */
export class MaterialMirror {
  readonly material: Material;
  /** The bits of the kinds of object that it can be drawn on. */
  readonly primitives: number;
  /** The frame in which it was last brought up to date. */
  frame = -1;
  /** Whether it matters when it is drawn, since the depth buffer does not settle what shows. */
  needsItsTurn = false;
  isWireframe = false;
  isAdditive = false;
  castsAsInThree = false;
  /** The bits of the attributes that it reads. */
  attributes = 0;
  readonly #source: AnyMaterial;
  readonly #kind: MaterialKind;
  readonly #pass: SidePass;
  readonly #list: AllowList;
  readonly #digest = blankDigest();
  readonly #values = new Watch();
  readonly #maps = new Watch();
  readonly #transforms = new Watch();
  #hasMaps = false;

  constructor(source: AnyMaterial, pass: SidePass) {
    this.#source = source;
    this.#kind = kindOfMaterial(source);
    this.#list = listOfMaterial(source);
    this.#pass = pass;
    this.primitives = this.#kind.primitives;
    this.material = new Material({ shading: this.#kind.shading, sort: "submitted" });
  }

  isOf(source: ThreeMaterial, pass: SidePass): boolean {
    return source === this.#source && pass === this.#pass;
  }

  follow(context: Context): void {
    const source = this.#source;
    const hadMaps = this.#hasMaps;
    checkDefaults(source, this.#list);
    const hasChanged = updateDigest(this.#digest, source);
    if (hasChanged) this.#review();
    if (hasChanged || this.primitives === Primitive.Points) this.#followValues(context);
    if (hadMaps || this.#hasMaps) this.#followMaps(context);
    this.frame = context.frame;
  }

  #review(): void {
    const source = this.#source;
    checkValues(source, this.#kind);
    this.attributes = attributesNeededBy(source, this.#kind);
    this.castsAsInThree = castsAsInThree(source);
    this.#hasMaps = mapBitsOf(source) !== 0;
  }

  /** Whatever this reads must be in the digest. */
  #followValues(context: Context): void {
    this.#values.restart();
    this.#followSurface();
    if (this.primitives === Primitive.Points) this.#followPoints(context);
    if (this.#kind.shading !== "unlit") this.#followLighting();
  }

  #followSurface(): void {
    const source = this.#source;
    const { shading } = this.#kind;
    const { opacity, alphaTest } = source;
    const blending = blendingOf(source);
    this.needsItsTurn = !source.depthTest || !source.depthWrite || blending !== "opaque";
    this.isWireframe = Boolean(source.wireframe);
    this.isAdditive = blending === "additive";
    if (shading !== "normal") this.#setColor("color", source.color);
    this.#set("blending", blending);
    // Where nothing blends, opacity counts in the alpha test alone.
    this.#set("opacity", blending === "opaque" ? 1 : clamp(opacity));
    this.#set("alphaTest", alphaTest > 0 ? (blending === "opaque" ? alphaTest / opacity : alphaTest) : 0);
    this.#set("side", this.#pass === "whole" ? sideOf(source.side) : this.#pass);
    this.#set("shadowSide", sideOf(shadowSideOf(source)));
    this.#set("depthTest", Boolean(source.depthTest));
    this.#set("depthWrite", Boolean(source.depthWrite));
    this.#set("wireframe", this.isWireframe);
    this.#set("vertexColors", Boolean(source.vertexColors) && shading !== "normal");
    this.#set("toneMapped", Boolean(source.toneMapped));
    this.#set("fog", Boolean(source.fog));
    this.#set("occlusionStrength", clamp(source.aoMapIntensity ?? 1));
    this.#set("lightMapIntensity", (source.lightMapIntensity ?? 1) / Math.PI);
  }

  /** three.js sizes an attenuated point as if the field of view were 90 degrees. */
  #followPoints({ camera, pixelRatio }: Context): void {
    const { size, sizeAttenuation } = this.#source;
    const projection = camera.projectionMatrix.elements;
    const isAttenuated = sizeAttenuation && projection[11] !== 0;
    this.#set("sizeAttenuation", isAttenuated);
    this.#set("pointSize", isAttenuated ? size / projection[5] : Math.max(size * pixelRatio, 1));
  }

  #followLighting(): void {
    const source = this.#source;
    const { x, y } = source.normalScale;
    this.#set("flatShading", source.flatShading === true && !source.wireframe);
    if (this.#values.anyDiffers(x, y)) this.material.normalScale = [x, y];
    this.#set("bumpScale", source.bumpScale);
    if (this.#kind.shading === "normal") return;
    this.#setColor("emissive", source.emissive);
    this.#set("emissiveIntensity", source.emissiveIntensity);
    if (this.#kind.shading === "pbr") {
      this.#set("metalness", source.metalness);
      this.#set("roughness", clamp(source.roughness));
    } else if (this.#kind.shading === "phong") {
      this.#setColor("specular", source.specular);
      this.#set("shininess", source.shininess);
    }
  }

  #followMaps(context: Context): void {
    const source = this.#source;
    this.#maps.restart();
    this.#transforms.restart();
    this.#setMap("map", source.map, context);
    this.#setMap("alphaMap", source.alphaMap, context);
    this.#setMap("occlusionMap", source.aoMap, context);
    this.#setMap("lightMap", source.lightMap, context);
    if (this.#kind.shading !== "unlit") {
      this.#setMap("normalMap", source.normalMap, context);
      this.#setMap("bumpMap", source.normalMap ? null : source.bumpMap, context);
      this.#setMap("emissiveMap", source.emissiveMap, context);
    }
    if (this.#kind.shading === "pbr") {
      this.#setMap("metalnessMap", source.metalnessMap, context);
      this.#setMap("roughnessMap", source.roughnessMap, context);
    } else if (this.#kind.shading === "phong") {
      this.#setMap("specularMap", source.specularMap, context);
    }
    if (!this.#maps.hasChanged && !this.#transforms.hasChanged) return;
    this.attributes = attributesNeededBy(source, this.#kind);
    const transforms = Object.entries(MAP_NAMES).flatMap(([name, sourceName]) => {
      const map = source[sourceName];
      return map ? [[name, uvTransformOf(map)]] : [];
    });
    this.material.uvTransforms = Object.fromEntries(transforms);
  }

  #set<Name extends keyof MaterialOptions>(name: Name, value: MaterialOptions[Name]): void {
    if (this.#values.differs(value)) (this.material as MaterialOptions)[name] = value;
  }

  #setColor(name: "color" | "emissive" | "specular", color: Color): void {
    if (this.#values.anyDiffers(color.r, color.g, color.b)) this.material[name] = linearOf(color);
  }

  #setMap(name: keyof typeof MAP_NAMES, map: ThreeTexture | null | undefined, context: Context): void {
    const texture = map ? context.textures.get(map) : null;
    if (this.#maps.differs(texture)) this.material[name] = texture;
    if (!map) return;
    if (map.matrixAutoUpdate) map.updateMatrix();
    this.#transforms.differs(map.channel);
    for (const element of map.matrix.elements) this.#transforms.differs(element);
  }
}

/** The mirrors of all the materials that a renderer has drawn. They hold nothing that needs disposing of. */
export class Materials {
  readonly #mirrors = new WeakMap<ThreeMaterial, MaterialMirror[]>();

  get(source: ThreeMaterial, pass: SidePass): MaterialMirror {
    let variants = this.#mirrors.get(source);
    if (!variants) {
      variants = [];
      this.#mirrors.set(source, variants);
    }
    const variant = PASSES.indexOf(pass);
    variants[variant] ??= new MaterialMirror(source as AnyMaterial, pass);
    return variants[variant];
  }
}
