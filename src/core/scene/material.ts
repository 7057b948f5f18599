import { assignOptions, checkBoolean, checkChoice, checkInstance, checkNumber, checkString } from "../check.ts";
import { MaterialRecord } from "../generated/records.ts";
import { MAX_STROKE } from "../kernels/constants.ts";
import { type Color, packColor, writeLinear } from "../math/color.ts";
import { type Slot, Table } from "../memory/table.ts";
import { sharedArray, TrackedArray } from "../memory/tracked-array.ts";
import { Texture } from "./texture.ts";

// In the order of the kernels' enums.
const SHADINGS = ["unlit", "flat", "lambert"] as const;
const BLENDINGS = ["opaque", "alpha", "additive"] as const;
const SIDES = ["front", "back", "double"] as const;
const SORTS = ["triangle", "submitted"] as const;

export interface MaterialOptions {
  name?: string;
  /** White by default. It is multiplied by the map, the vertex colours, the instance's colour and the tint. */
  color?: Color;
  map?: Texture | null;
  /** `"lambert"` by default, which is flat for geometry without normals. */
  shading?: (typeof SHADINGS)[number];
  /** Light of its own, added to what the lights give. Black by default. */
  emissive?: Color;
  /** From 0 to 1. Under 1, `"opaque"` blending becomes `"alpha"`. */
  opacity?: number;
  /** Pixels whose alpha is under this are left out, depth included. */
  alphaTest?: number;
  blending?: (typeof BLENDINGS)[number];
  /** Which faces show; `"front"` by default. */
  side?: (typeof SIDES)[number];
  /** Draws a mesh's edges in place of its faces. */
  wireframe?: boolean;
  /** True by default. If false, a wireframe's faces hide what is behind them, in the background's colour. */
  hiddenLines?: boolean;
  /** Of lines and wireframes, in pixels; 1 by default. */
  lineWidth?: number;
  /** The side of a point's square, in pixels; 1 by default. */
  pointSize?: number;
  /** True by default. */
  depthTest?: boolean;
  /** By default, true unless the material blends. */
  depthWrite?: boolean;
  /** Blended triangles go back to front one by one (`"triangle"`, the default), or object by object as submitted. */
  sort?: (typeof SORTS)[number];
  /** Whether the scene's fog covers it; true by default. */
  fog?: boolean;
}

const DEFAULTS = {
  name: "",
  color: 0xffffff,
  map: null,
  shading: "lambert",
  emissive: 0x000000,
  opacity: 1,
  alphaTest: 0,
  blending: "opaque",
  side: "front",
  wireframe: false,
  hiddenLines: true,
  lineWidth: 1,
  pointSize: 1,
  depthTest: true,
  depthWrite: undefined,
  sort: "triangle",
  fog: true,
} satisfies MaterialOptions;

const OPTION_NAMES = Object.keys(DEFAULTS) as (keyof MaterialOptions)[];

type Settings = Required<Omit<MaterialOptions, "depthWrite">> & Pick<MaterialOptions, "depthWrite">;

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
 * How a surface looks. Every option is also a writable property.
 *
 * @example
 * const glass = new Material({ color: "skyblue", opacity: 0.4, side: "double" });
 */
export class Material {
  /** @internal */
  readonly slot: Slot = materialTable.claim(this);
  readonly #settings: Settings = { ...DEFAULTS };
  readonly #linearColor = [1, 1, 1, 1];
  readonly #linearEmissive = [0, 0, 0, 0];
  #users = 0;
  #isReady = false;

  constructor(options: MaterialOptions = {}) {
    assignOptions(this, "Material", options, OPTION_NAMES);
    this.#isReady = true;
    this.#writeRecord();
  }

  get name(): string {
    return this.#settings.name;
  }
  set name(name: string) {
    this.#settings.name = checkString("name", name);
  }

  get color(): Color {
    return this.#settings.color;
  }
  set color(color: Color) {
    writeLinear(packColor("color", color), this.#linearColor);
    this.#change("color", color);
  }

  get emissive(): Color {
    return this.#settings.emissive;
  }
  set emissive(color: Color) {
    writeLinear(packColor("emissive", color), this.#linearEmissive);
    this.#change("emissive", color);
  }

  get map(): Texture | null {
    return this.#settings.map;
  }
  set map(map: Texture | null | undefined) {
    if (map !== null && map !== undefined) checkInstance("map", map, Texture, "a Texture or null");
    if (this.#users > 0 && this.map) this.map.users--;
    this.#rewire("map", map ?? null);
    if (this.#users > 0 && map) map.users++;
  }

  get shading(): Settings["shading"] {
    return this.#settings.shading;
  }
  set shading(shading: Settings["shading"]) {
    this.#change("shading", checkChoice("shading", shading, SHADINGS));
  }

  get opacity(): number {
    return this.#settings.opacity;
  }
  set opacity(opacity: number) {
    this.#change("opacity", checkNumber("opacity", opacity, 0, 1));
  }

  get alphaTest(): number {
    return this.#settings.alphaTest;
  }
  set alphaTest(threshold: number) {
    this.#change("alphaTest", checkNumber("alphaTest", threshold, 0, 1));
  }

  get blending(): Settings["blending"] {
    const { blending, opacity } = this.#settings;
    return blending === "opaque" && opacity < 1 ? "alpha" : blending;
  }
  set blending(blending: Settings["blending"]) {
    this.#change("blending", checkChoice("blending", blending, BLENDINGS));
  }

  get side(): Settings["side"] {
    return this.#settings.side;
  }
  set side(side: Settings["side"]) {
    this.#change("side", checkChoice("side", side, SIDES));
  }

  get wireframe(): boolean {
    return this.#settings.wireframe;
  }
  set wireframe(wireframe: boolean) {
    this.#rewire("wireframe", checkBoolean("wireframe", wireframe));
  }

  get hiddenLines(): boolean {
    return this.#settings.hiddenLines;
  }
  set hiddenLines(shown: boolean) {
    this.#rewire("hiddenLines", checkBoolean("hiddenLines", shown));
  }

  get lineWidth(): number {
    return this.#settings.lineWidth;
  }
  set lineWidth(pixels: number) {
    this.#change("lineWidth", checkNumber("lineWidth", pixels, 0, MAX_STROKE));
  }

  get pointSize(): number {
    return this.#settings.pointSize;
  }
  set pointSize(pixels: number) {
    this.#change("pointSize", checkNumber("pointSize", pixels, 0, MAX_STROKE));
  }

  get depthTest(): boolean {
    return this.#settings.depthTest;
  }
  set depthTest(tests: boolean) {
    this.#change("depthTest", checkBoolean("depthTest", tests));
  }

  get depthWrite(): boolean {
    return this.#settings.depthWrite ?? this.blending === "opaque";
  }
  set depthWrite(writes: boolean | undefined) {
    this.#change("depthWrite", writes === undefined ? writes : checkBoolean("depthWrite", writes));
  }

  get sort(): Settings["sort"] {
    return this.#settings.sort;
  }
  set sort(sort: Settings["sort"]) {
    this.#change("sort", checkChoice("sort", sort, SORTS));
  }

  get fog(): boolean {
    return this.#settings.fog;
  }
  set fog(fogged: boolean) {
    this.#change("fog", checkBoolean("fog", fogged));
  }

  /** A copy that shares the map. */
  clone(): Material {
    return new Material(this.#settings);
  }

  /** @internal A node starts to use it. */
  retain(): void {
    if (this.#users++ === 0 && this.map) this.map.users++;
  }

  /** @internal A node no longer uses it. Returns the map if that leaves it with no user. */
  release(): Texture | null {
    return --this.#users === 0 && this.map && --this.map.users === 0 ? this.map : null;
  }

  #rewire<Key extends keyof Settings>(key: Key, value: Settings[Key]): void {
    if (this.#users > 0 && value !== this.#settings[key]) materialWiring.version++;
    this.#settings[key] = value;
  }

  #change<Key extends keyof Settings>(key: Key, value: Settings[Key]): void {
    this.#settings[key] = value;
    if (this.#isReady) this.#writeRecord();
  }

  #writeRecord(): void {
    const { buffer } = materialRecords.data;
    if (recordMemory.view.buffer !== buffer) recordMemory.view = new DataView(buffer);
    const record = new MaterialRecord(recordMemory, this.slot.row * MaterialRecord.BYTES);
    this.#linearColor[3] = this.opacity;
    record.color = this.#linearColor;
    record.emissive = this.#linearEmissive;
    record.alphaTest = this.alphaTest;
    record.lineWidth = this.lineWidth;
    record.pointSize = this.pointSize;
    record.shading = SHADINGS.indexOf(this.shading);
    record.blending = BLENDINGS.indexOf(this.blending);
    record.side = SIDES.indexOf(this.side) + 1;
    record.testsDepth = this.depthTest;
    record.writesDepth = this.depthWrite;
    record.sortsTriangles = this.sort === "triangle";
    record.takesFog = this.fog;
    materialRecords.touch(this.slot.row);
  }
}
