import { assignOptions } from "../check.ts";
import { MaterialRecord } from "../generated/records.ts";
import { Layer, LightingModule, MapSlot, Shading } from "../kernels/scene/material-constants.ts";
import { LEAST_KEPT_ALPHA } from "../kernels/scene/shader-constants.ts";
import { alphaOf, type Color, toLight, toLinear } from "../math/color.ts";
import { type Slot, Table } from "../memory/table.ts";
import { clock, sharedArray, TrackedArray } from "../memory/tracked-array.ts";
import {
  BLENDINGS,
  type MaterialOptions,
  type MaterialSettings,
  RULES,
  type Rule,
  SHADINGS,
  SIDES,
} from "./material-options.ts";
import type { MaterialShaders } from "./material-shaders.ts";
import { clearnessOf, layersOf, writeLayers } from "./physical-material.ts";
import type { Texture } from "./texture.ts";
import { MAP_NAMES, type MapName, type UvTransforms } from "./uv-transform.ts";

export type { MaterialOptions };

type OptionName = keyof MaterialOptions;

const OPTION_NAMES = Object.keys(RULES) as OptionName[];
const DEFAULTS = Object.fromEntries(OPTION_NAMES.map((name) => [name, RULES[name][0]])) as MaterialSettings;
/** These change what a mesh draws or needs. */
const WIRED: readonly OptionName[] = [...MAP_NAMES, "wireframe", "hiddenLines"];

/** How much of a material shading reads for each pixel. Only those that it reads nothing of can share a batch. */
export enum MaterialReads {
  None,
  /** The colour map, or the alpha test. */
  Plain,
  Detailed,
}

/** Whether a map counts for anything after the alpha test. */
function lightsWith(name: MapName, { shading, normalMap }: MaterialSettings): boolean {
  if (name === "map" || name === "alphaMap") return false;
  if (name === "normalMap" || name === "bumpMap") return shading !== "unlit" && (name === "normalMap" || !normalMap);
  if (name === "specularMap") return shading === "phong";
  return shading === "pbr" || name === "occlusionMap" || name === "lightMap" || name === "emissiveMap";
}

/** The map whose UVs its tangents follow, or -1 if it needs none. */
function tangentSlotOf({ normalMap, clearcoatNormalMap }: MaterialSettings, layers: number): number {
  if (normalMap) return MapSlot.Normal;
  if (layers & Layer.Clearcoat && clearcoatNormalMap) return MapSlot.ClearcoatNormal;
  return layers & Layer.Anisotropy ? MapSlot.Anisotropy : -1;
}

/** A bit for each `MapSlot`. */
function lightingMapsOf(settings: MaterialSettings): number {
  return MAP_NAMES.reduce(
    (bits, name, slot) => (settings[name] && lightsWith(name, settings) ? bits | (1 << slot) : bits),
    0,
  );
}

/** One `MaterialRecord` for each material. */
export const materialRecords: TrackedArray<Uint8Array> = new TrackedArray(
  sharedArray(Uint8Array, 64 * MaterialRecord.BYTES),
  MaterialRecord.BYTES,
  4,
);
const materialTable = new Table([materialRecords]);
const recordMemory = { view: new DataView(materialRecords.data.buffer) };

/** Raised when any material changes what a mesh draws or needs, which outdates every scene's list of draws. */
export const materialWiring = { version: 0 };

/**
 * How a surface looks. Every option is also a writable property; see `MaterialOptions`.
 *
 * @example
 * const glass = new Material({ color: "skyblue", opacity: 0.4, side: "double" });
 */
export class Material {
  declare name: string;
  declare color: Color;
  declare map: Texture | null;
  declare vertexColors: boolean;
  declare shading: MaterialSettings["shading"];
  declare flatShading: boolean;
  declare metalness: number;
  declare metalnessMap: Texture | null;
  declare roughness: number;
  declare roughnessMap: Texture | null;
  declare specular: Color;
  declare specularMap: Texture | null;
  declare shininess: number;
  declare normalMap: Texture | null;
  declare normalScale: MaterialSettings["normalScale"];
  declare bumpMap: Texture | null;
  declare bumpScale: number;
  declare lightMap: Texture | null;
  declare lightMapIntensity: number;
  declare unitTangents: boolean;
  declare occlusionMap: Texture | null;
  declare occlusionStrength: number;
  declare emissive: Color;
  declare emissiveMap: Texture | null;
  declare emissiveIntensity: number;
  declare uvTransforms: UvTransforms;
  declare opacity: number;
  declare alphaMap: Texture | null;
  declare alphaTest: number;
  declare side: MaterialSettings["side"];
  declare shadowSide: MaterialSettings["shadowSide"];
  declare wireframe: boolean;
  declare hiddenLines: boolean;
  declare lineWidth: number;
  declare pointSize: number;
  declare sizeAttenuation: boolean;
  declare depthTest: boolean;
  declare sort: MaterialSettings["sort"];
  declare clippingPlanes: MaterialSettings["clippingPlanes"];
  declare clipIntersection: boolean;
  declare clipShadows: boolean;
  declare fog: boolean;
  declare toneMapped: boolean;
  declare ior: number;
  declare specularIntensity: number;
  declare specularIntensityMap: Texture | null;
  declare specularColor: Color;
  declare specularColorMap: Texture | null;
  declare transmission: number;
  declare transmissionMap: Texture | null;
  declare thickness: number;
  declare thicknessMap: Texture | null;
  declare attenuationColor: Color;
  declare attenuationDistance: number;
  declare dispersion: number;
  declare clearcoat: number;
  declare clearcoatMap: Texture | null;
  declare clearcoatRoughness: number;
  declare clearcoatRoughnessMap: Texture | null;
  declare clearcoatNormalMap: Texture | null;
  declare clearcoatNormalScale: MaterialSettings["clearcoatNormalScale"];
  declare sheen: number;
  declare sheenColor: Color;
  declare sheenColorMap: Texture | null;
  declare sheenRoughness: number;
  declare sheenRoughnessMap: Texture | null;
  declare iridescence: number;
  declare iridescenceMap: Texture | null;
  declare iridescenceIOR: number;
  declare iridescenceThicknessRange: MaterialSettings["iridescenceThicknessRange"];
  declare iridescenceThicknessMap: Texture | null;
  declare anisotropy: number;
  declare anisotropyRotation: number;
  declare anisotropyMap: Texture | null;

  /** @internal */
  readonly slot: Slot = materialTable.claim(this);
  /** @internal The maps that it has. */
  mapNames: readonly MapName[] = [];
  /** @internal Its `Layer` bits. */
  layers = 0;
  readonly #settings: MaterialSettings = { ...DEFAULTS };
  /** The opacity times the alpha of the colour. */
  #alpha = 1;
  #users = 0;
  #isReady = false;
  #shaders: MaterialShaders | undefined;

  static {
    for (const name of OPTION_NAMES) {
      if (name in Material.prototype) continue;
      Object.defineProperty(Material.prototype, name, {
        get(this: Material): unknown {
          return this.#settings[name];
        },
        set(this: Material, value: never): void {
          this.#set(name, value);
        },
      });
    }
  }

  constructor(options: MaterialOptions = {}) {
    assignOptions(this, "Material", options, OPTION_NAMES);
    this.#isReady = true;
    this.#writeRecord();
  }

  get blending(): MaterialSettings["blending"] {
    const { blending, shading } = this.#settings;
    return blending === "opaque" && (this.#alpha < 1 || shading === "shadow") ? "alpha" : blending;
  }
  set blending(blending: MaterialSettings["blending"] | undefined) {
    this.#set("blending", blending);
  }

  get depthWrite(): boolean {
    return this.#settings.depthWrite ?? this.blending === "opaque";
  }
  set depthWrite(writes: boolean | undefined) {
    this.#set("depthWrite", writes);
  }

  /** @internal */
  get textures(): Texture[] {
    return this.mapNames.map((name) => this.#settings[name] as Texture).concat(this.#shaders?.textures ?? []);
  }

  /** @internal */
  get shaders(): MaterialShaders | undefined {
    return this.#shaders;
  }
  set shaders(shaders: MaterialShaders | undefined) {
    this.retexture(() => (this.#shaders = shaders));
    this.#writeRecord();
    if (this.#users > 0) materialWiring.version++;
  }

  /** @internal Runs `change`, after which its shaders have other textures. */
  retexture(change: () => unknown): void {
    if (this.#users > 0) this.#countUse(-1);
    change();
    if (this.#users > 0) this.#countUse(1);
    clock.lastEdit = clock.now;
  }

  /** @internal */
  get reads(): MaterialReads {
    const settings = this.#settings;
    if (
      this.#shaders?.program.surface ||
      SHADINGS.indexOf(settings.shading) > Shading.Lambert ||
      this.mapNames.some((name) => name !== "map")
    )
      return MaterialReads.Detailed;
    return settings.map || settings.alphaTest > 0 || this.#shaders ? MaterialReads.Plain : MaterialReads.None;
  }

  /** @internal The kernels alone light a material that is not detailed, and one that shows only shadows. */
  get lightingModule(): LightingModule | undefined {
    const { shading, metalness } = this.#settings;
    if (shading === "pbr" && this.layers) return LightingModule.Physical;
    if (shading === "pbr") return metalness > 0 || this.#shaders ? LightingModule.Pbr : LightingModule.Dielectric;
    return shading !== "shadow" && this.reads === MaterialReads.Detailed ? LightingModule.Classic : undefined;
  }

  /** @internal Whether its shading reads the map of that name. No other is uploaded. */
  samples(name: MapName): boolean {
    return name === "map" || name === "alphaMap" || lightsWith(name, this.#settings);
  }

  /** @internal The share of a light that its shadow lets through, where its maps are clearest. */
  get clearness(): number {
    return this.layers ? clearnessOf(this.#settings) : 0;
  }

  /** @internal All that makes a material like it. */
  get options(): Readonly<MaterialSettings> {
    return this.#settings;
  }

  /** A copy that shares the maps. */
  clone(): Material {
    return new Material(this.#settings);
  }

  /** @internal A node starts to use it. */
  retain(): void {
    if (this.#users++ === 0) this.#countUse(1);
  }

  /** @internal A node no longer uses it. Returns the maps that this leaves with no user. */
  release(): Texture[] {
    return --this.#users === 0 ? this.#countUse(-1).filter(({ users }) => users === 0) : [];
  }

  /** What a scene's list of draws knows of it, besides its maps. */
  get #needs(): string {
    return `${this.reads} ${this.lightingModule} ${this.layers} ${lightingMapsOf(this.#settings)} ${!this.clippingPlanes}`;
  }

  #countUse(change: number): Texture[] {
    const { textures } = this;
    for (const texture of textures) texture.users += change;
    return textures;
  }

  #set<Name extends OptionName>(name: Name, value: MaterialSettings[Name] | undefined): void {
    const [initial, check] = RULES[name] as unknown as Rule<MaterialSettings[Name]>;
    const checked = value === undefined ? initial : check(name, value);
    if (checked === this.#settings[name]) return;
    const isUsed = this.#users > 0;
    const isWired = isUsed && WIRED.includes(name);
    const former = isUsed && this.#needs;
    if (isWired) this.#countUse(-1);
    this.#settings[name] = checked;
    if (MAP_NAMES.includes(name as MapName)) this.mapNames = MAP_NAMES.filter((map) => this.#settings[map]);
    if (isWired) this.#countUse(1);
    if (name === "color" || name === "opacity") this.#alpha = this.opacity * alphaOf("color", this.color);
    if (name === "uvTransforms") clock.lastEdit = clock.now;
    if (this.#isReady) this.#writeRecord();
    if (isWired || (isUsed && former !== this.#needs)) materialWiring.version++;
  }

  #writeRecord(): void {
    const { buffer } = materialRecords.data;
    if (recordMemory.view.buffer !== buffer) recordMemory.view = new DataView(buffer);
    const record = new MaterialRecord(recordMemory, this.slot.row * MaterialRecord.BYTES);
    const settings = this.#settings;
    const { normalScale } = settings;
    this.layers = settings.shading === "pbr" ? layersOf(settings) : 0;
    record.color = [...toLinear("color", settings.color), this.#alpha];
    record.emissive = toLight("emissive", settings.emissive).map((channel) => channel * settings.emissiveIntensity);
    record.specular = toLight("specular", settings.specular);
    record.shininess = settings.shininess;
    record.metalness = settings.metalness;
    record.roughness = settings.roughness;
    [record.normalScaleX, record.normalScaleY] =
      typeof normalScale === "number" ? [normalScale, normalScale] : normalScale;
    record.occlusionStrength = settings.occlusionStrength;
    const program = this.#shaders?.program;
    record.hasSurfaceShader = program?.surface !== undefined;
    record.alphaTest = settings.alphaTest || (program?.discards ? LEAST_KEPT_ALPHA : 0);
    record.lineWidth = settings.lineWidth;
    record.pointSize = settings.pointSize;
    record.shading = SHADINGS.indexOf(settings.shading);
    record.lightingModule = this.lightingModule ?? -1;
    record.lightingMaps = lightingMapsOf(settings);
    record.blending = BLENDINGS.indexOf(this.blending);
    record.side = SIDES.indexOf(settings.side) + 1;
    record.shadowSide = SIDES.indexOf(settings.shadowSide) + 1;
    record.testsDepth = settings.depthTest;
    record.writesDepth = this.depthWrite;
    record.sortsTriangles = settings.sort === "triangle";
    record.takesFog = settings.fog;
    record.bumpScale = settings.bumpScale;
    record.lightMapIntensity = settings.lightMapIntensity;
    record.takesNormals = settings.shading !== "flat" && !settings.flatShading;
    record.uvSets = this.mapNames.reduce(
      (sets, name) => (name === "map" ? sets : sets | (1 << (settings.uvTransforms[name]?.uvSet ?? 0))),
      Number(record.hasSurfaceShader),
    );
    record.takesVertexColors = settings.vertexColors;
    record.isToneMapped = settings.toneMapped;
    record.hasUnitTangents = settings.unitTangents;
    record.attenuatesSize = settings.sizeAttenuation;
    record.layers = this.layers;
    record.tangentSlot = tangentSlotOf(settings, this.layers);
    record.clearness = this.clearness;
    record.castsByMaps =
      this.clearness > 0 && Boolean(settings.transmissionMap || (settings.metalness && settings.metalnessMap));
    if (this.layers) writeLayers(record, settings);
    materialRecords.touch(this.slot.row);
  }
}
