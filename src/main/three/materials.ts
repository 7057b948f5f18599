import {
  AdditiveBlending,
  BackSide,
  Color,
  DoubleSide,
  NoBlending,
  NormalBlending,
  type Object3D,
  ObjectSpaceNormalMap,
  type Material as ThreeMaterial,
  type Texture as ThreeTexture,
} from "three";
import { MAX_STROKE } from "../../core/kernels/scene/constants.ts";
import { Material, type MaterialOptions } from "../../core/scene/material.ts";
import type { UvTransform } from "../../core/scene/uv-transform.ts";
import type { Context } from "./context.ts";
import { blankDigest, hasMaps, updateDigest } from "./material-digest.ts";
import { type AnyMaterial, MAP_NAMES, warnOfLimits } from "./material-limits.ts";
import { Watch } from "./watch.ts";

/** three.js draws a transparent, double-sided object twice: its back faces, and then its front faces. */
export type SidePass = "whole" | "back" | "front";

const PASSES: SidePass[] = ["whole", "back", "front"];
const STAND_IN_COLOR = new Color(0x999999);
/** How much of what is behind it the stand-in for a wholly transmissive material lets through. */
const TRANSMITTED = 0.7;
/** Not every property raises a material's version, so its limits are also checked once in this many frames. */
const LIMITS_INTERVAL = 64;

const clamp = (value: number, most = 1): number => Math.min(Math.max(value, 0), most);

/** The engine refuses negative light, which WebGL clamps in the end. */
export function linearOf({ r, g, b }: Pick<Color, "r" | "g" | "b">): [number, number, number] {
  return [Math.max(r, 0), Math.max(g, 0), Math.max(b, 0)];
}

function shadingOf(material: AnyMaterial): MaterialOptions["shading"] {
  if (material.isShaderMaterial) return "unlit";
  if (material.isMeshStandardMaterial) return "pbr";
  if (material.isMeshPhongMaterial) return "phong";
  if (material.isMeshLambertMaterial || material.isMeshToonMaterial) return "lambert";
  return material.isMeshNormalMaterial ? "normal" : material.isShadowMaterial ? "shadow" : "unlit";
}

/** For a shader, the likeliest guess is the first colour among its uniforms. */
function colorOf(material: AnyMaterial): Color {
  if (material.color?.isColor) return material.color;
  if (!material.uniforms) return STAND_IN_COLOR;
  const values = Object.values(material.uniforms).map((uniform) => uniform?.value as Color | undefined);
  return values.find((value) => value?.isColor) ?? STAND_IN_COLOR;
}

function blendingOf({ blending, transparent, transmission }: AnyMaterial): MaterialOptions["blending"] {
  if (blending === NoBlending || (blending === NormalBlending && !transparent && !(transmission > 0))) return "opaque";
  return blending === AdditiveBlending ? "additive" : "alpha";
}

function uvTransformOf({ channel, matrix }: ThreeTexture): UvTransform {
  const [a, b, , c, d, , tx, ty] = matrix.elements;
  return { uvSet: channel === 1 ? 1 : 0, matrix: [a, b, c, d, tx, ty] };
}

/** A three.js material as the engine has it, for one pass. */
export class MaterialMirror {
  readonly material: Material;
  /** The frame in which it was last brought up to date. */
  frame = -1;
  /** Whether it matters when it is drawn, since the depth buffer does not settle what shows. */
  needsItsTurn = false;
  isWireframe = false;
  readonly #source: AnyMaterial;
  readonly #shading: MaterialOptions["shading"];
  readonly #isPoints: boolean;
  readonly #pass: SidePass;
  readonly #values = new Watch();
  readonly #maps = new Watch();
  readonly #transforms = new Watch();
  #digest = blankDigest();
  #hadMaps = false;

  constructor(source: AnyMaterial, pass: SidePass) {
    this.#source = source;
    this.#shading = shadingOf(source);
    this.#isPoints = source.isPointsMaterial === true;
    this.#pass = pass;
    this.material = new Material({ shading: this.#shading, sort: "submitted" });
  }

  isOf(source: ThreeMaterial, pass: SidePass): boolean {
    return source === this.#source && pass === this.#pass;
  }

  follow(owner: Object3D, context: Context): void {
    const source = this.#source;
    const usesMaps = hasMaps(source);
    if ((context.frame + source.id) % LIMITS_INTERVAL === 0) warnOfLimits(source, owner, context.warnings);
    try {
      if (updateDigest(this.#digest, source, colorOf(source)) || this.#isPoints) this.#followValues(owner, context);
      if (usesMaps || this.#hadMaps) this.#followMaps(owner, context);
    } catch (error) {
      this.#digest = blankDigest();
      this.#values.forget();
      this.#maps.forget();
      this.#hadMaps = true;
      throw error;
    }
    this.#hadMaps = usesMaps;
    this.frame = context.frame;
  }

  /** Whatever this reads must be in the digest. */
  #followValues(owner: Object3D, context: Context): void {
    if (this.#values.restart().differs(this.#source.version)) warnOfLimits(this.#source, owner, context.warnings);
    this.#followSurface();
    if (this.#isPoints) this.#followPoints(context);
    if (this.#shading !== "unlit" && this.#shading !== "shadow") this.#followLighting();
  }

  #followSurface(): void {
    const source = this.#source;
    const { side, opacity, alphaTest, transmission } = source;
    const blending = blendingOf(source);
    const wholeSide = side === DoubleSide ? "double" : side === BackSide ? "back" : "front";
    const cover = transmission > 0 ? opacity * (1 - TRANSMITTED * transmission) : opacity;
    this.needsItsTurn = !source.depthTest || !source.depthWrite || blending !== "opaque";
    this.isWireframe = Boolean(source.wireframe);
    this.#setColor("color", colorOf(source));
    this.#set("blending", blending);
    // Where nothing blends, opacity counts in the alpha test alone.
    this.#set("opacity", blending === "opaque" ? 1 : clamp(cover));
    this.#set("alphaTest", alphaTest > 0 ? clamp(blending === "opaque" ? alphaTest / opacity : alphaTest) : 0);
    this.#set("side", this.#pass === "whole" ? wholeSide : this.#pass);
    this.#set("depthTest", Boolean(source.depthTest));
    this.#set("depthWrite", Boolean(source.depthWrite));
    this.#set("wireframe", this.isWireframe);
    this.#set("vertexColors", Boolean(source.vertexColors) && this.#shading !== "normal");
    this.#set("toneMapped", Boolean(source.toneMapped));
    this.#set("fog", Boolean(source.fog));
    this.#set("occlusionStrength", clamp(source.aoMapIntensity ?? 1));
    this.#set("lightMapIntensity", Math.max(source.lightMapIntensity ?? 1, 0) / Math.PI);
  }

  /** three.js sizes an attenuated point as if the field of view were 90 degrees. */
  #followPoints({ camera, pixelRatio }: Context): void {
    const { size, sizeAttenuation } = this.#source;
    const projection = camera.projectionMatrix.elements;
    const isAttenuated = sizeAttenuation && projection[11] !== 0;
    this.#set("sizeAttenuation", isAttenuated);
    this.#set("pointSize", clamp(isAttenuated ? size / projection[5] : Math.max(size * pixelRatio, 1), MAX_STROKE));
  }

  #followLighting(): void {
    const source = this.#source;
    const { x, y } = source.normalScale;
    this.#set("flatShading", source.flatShading === true && !source.wireframe);
    if (this.#values.anyDiffers(x, y)) this.material.normalScale = [x, y];
    this.#set("bumpScale", source.bumpScale);
    if (this.#shading === "normal") return;
    this.#setColor("emissive", source.emissive);
    this.#set("emissiveIntensity", Math.max(source.emissiveIntensity, 0));
    if (this.#shading === "pbr") {
      this.#set("metalness", clamp(source.metalness));
      this.#set("roughness", clamp(source.roughness));
    } else if (this.#shading === "phong") {
      this.#setColor("specular", source.specular);
      this.#set("shininess", Math.max(source.shininess, 0));
    }
  }

  #followMaps(owner: Object3D, context: Context): void {
    const source = this.#source;
    this.#maps.restart();
    this.#transforms.restart();
    this.#setMap("map", source.map, owner, context);
    this.#setMap("alphaMap", source.alphaMap, owner, context);
    this.#setMap("occlusionMap", source.aoMap, owner, context);
    this.#setMap("lightMap", source.lightMap, owner, context);
    if (this.#shading !== "unlit") {
      const normalMap = source.normalMapType === ObjectSpaceNormalMap ? null : source.normalMap;
      this.#setMap("normalMap", normalMap, owner, context);
      this.#setMap("bumpMap", source.normalMap ? null : source.bumpMap, owner, context);
      this.#setMap("emissiveMap", source.emissiveMap, owner, context);
    }
    if (this.#shading === "pbr") {
      this.#setMap("metalnessMap", source.metalnessMap, owner, context);
      this.#setMap("roughnessMap", source.roughnessMap, owner, context);
    } else if (this.#shading === "phong") {
      this.#setMap("specularMap", source.specularMap, owner, context);
    }
    if (!this.#maps.hasChanged && !this.#transforms.hasChanged) return;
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

  #setMap(name: keyof typeof MAP_NAMES, map: ThreeTexture | null | undefined, owner: Object3D, context: Context): void {
    const texture = map ? context.textures.get(map, owner) : null;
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
