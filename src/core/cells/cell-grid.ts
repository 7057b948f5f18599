import { checkInstance, checkInteger, checkOptions, checkPositive, checkString, refuse } from "../check.ts";
import { RastileError } from "../errors.ts";
import { Box3 } from "../math/box3.ts";
import type { Color } from "../math/color.ts";
import { Mat4 } from "../math/mat4.ts";
import { toDirection, toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import { Camera } from "../scene/cameras.ts";
import { Material } from "../scene/material.ts";
import type { SceneNode } from "../scene/node.ts";
import { Producer, type Production, type Viewpoint } from "../scene/producer.ts";
import { checkDistance, toAnyCell, toBox, toCell, toSize } from "./arguments.ts";
import {
  type Blocker,
  boxOfCell,
  type CellBox,
  CellMap,
  lengthOf,
  OPEN,
  offsetToCell,
  type Style,
  signOf,
  type Triple,
  WHITE,
} from "./cell-map.ts";
import { Frustum } from "./frustum.ts";
import {
  type CellGridOptions,
  type CellHit,
  type CellInfo,
  type CellStyle,
  type RoughenOptions,
  toStyle,
} from "./grid-options.ts";
import { GridTransform } from "./grid-transform.ts";
import { floodPortals } from "./portals.ts";
import { roughen } from "./roughen.ts";
import { load, save } from "./save.ts";
import { moveSphere } from "./sphere.ts";
import { traceWalls } from "./trace.ts";
import { type CellRun, VisibleCells } from "./visible-cells.ts";
import { WallChunks } from "./wall-chunks.ts";

/**
 * A world of cube cells, solid at first, with walls where open cells meet solid ones. Cell (0, 0, 0) starts at the
 * node's origin. Cells are given as whole `[x, y, z]`; points, directions and distances are in the world.
 *
 * @example
 * const mine = new CellGrid({ size: [32, 8, 32], cellSize: 4 });
 * mine.carve([1, 1, 1], [8, 4, 8], { material: rock, tint: "wheat" });
 * camera.position = mine.centerOf([4, 2, 4]);
 */
export class CellGrid extends Producer {
  readonly cellSize: number;
  /** For cells that are carved without one. */
  readonly material: Material;
  /** @internal */
  readonly map: CellMap;
  readonly #chunks: WallChunks;
  #version = 0;

  constructor(options: CellGridOptions) {
    super();
    checkOptions("CellGrid", options, ["size", "cellSize", "material"]);
    const { size, cellSize = 1, material = new Material() } = options;
    this.cellSize = checkPositive("cellSize", cellSize);
    this.material = checkInstance("material", material, Material, "a Material");
    this.map = new CellMap(toSize(size));
    this.#chunks = new WallChunks(this.map, cellSize);
  }

  /** Reads what `toBytes` gave. Each of `materials` is used in place of the saved material of the same name. */
  static fromBytes(
    bytes: Uint8Array | ArrayBuffer,
    options: { materials?: readonly Material[] | undefined } = {},
  ): CellGrid {
    const { materials = [] } = checkOptions("CellGrid.fromBytes", options, ["materials"]);
    if (!Array.isArray(materials)) refuse("materials", "an array of materials", materials);
    for (const material of materials) checkInstance("Each of materials", material, Material, "a Material");
    return load(bytes, materials, (saved) => new CellGrid(saved));
  }

  get size(): Readonly<Triple> {
    return this.map.size;
  }

  /** Raised by each call that changes a cell. */
  get version(): number {
    return this.#version;
  }

  get blockers(): Blocker[] {
    return [...this.map.cellsByBlocker().keys()];
  }

  /** Opens a box of cells, sealed ones too. Cells that are open already take the new material and tint. */
  carve(min: Vec3Like, maxExclusive: Vec3Like, style: CellStyle = {}): this {
    const { material = this.material, tint = WHITE } = toStyle("CellGrid.carve", style);
    return this.#setBox(toBox(this.map, min, maxExclusive), OPEN, { material, tint });
  }

  /** Makes a box of cells solid. Its walls have the given material and tint, or else those of the cells around it. */
  fill(min: Vec3Like, maxExclusive: Vec3Like, style: CellStyle = {}): this {
    return this.#setBox(toBox(this.map, min, maxExclusive), 0, toStyle("CellGrid.fill", style));
  }

  /** Fills one cell: a cave-in. */
  solidify(cell: Vec3Like, style: CellStyle = {}): this {
    return this.#setBox(boxOfCell(toCell(this.map, cell)), 0, toStyle("CellGrid.solidify", style));
  }

  /** Widens the open space within a box into a cavern. It only opens cells, and spares the rock around blockers. */
  roughen(min: Vec3Like, maxExclusive: Vec3Like, options: RoughenOptions = {}): this {
    const { seed = 1, depth = 2, scale = 3 } = checkOptions("CellGrid.roughen", options, ["seed", "depth", "scale"]);
    checkInteger("seed", seed);
    checkInteger("depth", depth, 0);
    checkPositive("scale", scale);
    const box = toBox(this.map, min, maxExclusive);
    this.checkAlive();
    if (roughen(this.map, box, { seed, depth, scale })) this.#rebuild(box);
    return this;
  }

  /** Closes the open cells of a box, until `unseal` opens them again as they were. */
  seal(
    min: Vec3Like,
    maxExclusive: Vec3Like,
    options: { [Name in keyof Blocker]?: Blocker[Name] | undefined } = {},
  ): Blocker {
    const { tag = "", material = this.material } = checkOptions("CellGrid.seal", options, ["tag", "material"]);
    checkInstance("material", material, Material, "a Material");
    const blocker = Object.freeze({ tag: checkString("tag", tag), material });
    const [{ map }, box] = [this, toBox(this.map, min, maxExclusive)];
    const sealedBefore = map.seals.size;
    this.checkAlive();
    map.forEach(box, (index) => map.flags[index] & OPEN && map.seal(index, blocker));
    if (map.seals.size === sealedBefore) {
      throw new RastileError("invalid-argument", `No cell from [${box.min}] up to [${box.max}] is open to be sealed`);
    }
    this.#rebuild(box);
    return blocker;
  }

  /** Opens a blocker, or all that have a tag. Returns whether there was any. */
  unseal(blockerOrTag: Blocker | string): boolean {
    const cells = this.cellsOf(blockerOrTag);
    for (const cell of cells) {
      const index = this.map.indexOf(...cell);
      this.map.set(index, OPEN, this.map.styleNumbers[index]);
    }
    if (cells.length > 0) this.#rebuild(...cells.map(boxOfCell));
    return cells.length > 0;
  }

  findBlocker(tag: string): Blocker | null {
    checkString("tag", tag);
    return this.blockers.find((blocker) => blocker.tag === tag) ?? null;
  }

  /** The blocker with the cell that is nearest to a point, whatever rock lies between. */
  blockerNear(point: Vec3Like, maxDistance = Infinity): Blocker | null {
    const transform = this.#transform();
    const from = transform.toCells(toPoint(point, "point"));
    let [nearest, least]: [Blocker | null, number] = [
      null,
      checkDistance("maxDistance", maxDistance) / transform.cellSide,
    ];
    for (const [index, blocker] of this.map.seals) {
      const distance = lengthOf(offsetToCell(from, this.map.cellOf(index)));
      if (distance <= least) [nearest, least] = [blocker, distance];
    }
    return nearest;
  }

  /** The cells that are still sealed by a blocker, or by all that have a tag. */
  cellsOf(blockerOrTag: Blocker | string): Triple[] {
    if (typeof blockerOrTag !== "string" && typeof blockerOrTag?.tag !== "string") {
      refuse("A blocker", "what seal gave, or a tag", blockerOrTag);
    }
    return [...this.map.cellsByBlocker()]
      .filter(([blocker]) => blocker === blockerOrTag || blocker.tag === blockerOrTag)
      .flatMap(([, indices]) => indices.map((index) => this.map.cellOf(index)));
  }

  /** The cell that holds a point, or `null` outside the grid. */
  cellAt(point: Vec3Like): Triple | null {
    const cell = this.#transform().toCells(toPoint(point, "point")).map(Math.floor) as Triple;
    return this.map.contains(...cell) ? cell : null;
  }

  centerOf(cell: Vec3Like): Vec3 {
    return this.#transform().toWorld(toCell(this.map, cell).map((at) => at + 0.5));
  }

  getCell(cell: Vec3Like): CellInfo {
    const index = this.map.indexOf(...toCell(this.map, cell));
    const [flags, { material, tint }] = [this.map.flags[index], this.map.styleAt(index)];
    const state = flags & OPEN ? "open" : flags ? "sealed" : "solid";
    return { state, material, tint, blocker: this.map.seals.get(index) ?? null };
  }

  /** False for a cell that is solid, sealed or outside the grid, and for `null`. */
  isOpen(cell: Vec3Like | null): boolean {
    return cell !== null && this.map.isOpen(...toAnyCell(cell));
  }

  /** The tint of the cell that holds a point, or white if there is none. It suits a mesh's `tint`. */
  tintAt(point: Vec3Like): Color {
    const cell = this.cellAt(point);
    return (cell && this.getCell(cell).tint) ?? WHITE;
  }

  /** The first wall or blocker that a ray meets from the front. */
  raycast(origin: Vec3Like, direction: Vec3Like, maxDistance = Infinity): CellHit | null {
    const [{ map }, transform] = [this, this.#transform()];
    const [start, heading] = [toPoint(origin, "origin"), toDirection(direction, "direction")];
    checkDistance("maxDistance", maxDistance);
    const trace = traceWalls(map, transform.toCells(start), transform.offsetToCells(heading), maxDistance);
    if (!trace) return null;
    const { distance, index, side } = trace;
    const behind = map.cellOf(index + map.steps[side]);
    return {
      distance,
      point: start.addScaled(heading, distance),
      normal: transform.normalToWorld([0, 1, 2].map((axis) => (axis === side >> 1 ? -signOf(side) : 0))),
      cell: map.cellOf(index),
      behind: map.contains(...behind) ? behind : null,
      blocker: map.seals.get(index + map.steps[side]) ?? null,
    };
  }

  /** Whether both points are in open cells, with no wall or blocker between them. */
  lineOfSight(a: Vec3Like, b: Vec3Like): boolean {
    const transform = this.#transform();
    const ends = [transform.toCells(toPoint(a, "a")), transform.toCells(toPoint(b, "b"))];
    if (!ends.every((end) => this.map.isOpen(...(end.map(Math.floor) as Triple)))) return false;
    // Always from the same end, so that a line which grazes a corner gets one answer both ways.
    const [from, to] = ends.sort((p, q) => p[0] - q[0] || p[1] - q[1] || p[2] - q[2]);
    const trace = traceWalls(this.map, from, to.map((at, axis) => at - from[axis]) as Triple, 1);
    return trace === null || trace.distance === 1;
  }

  /** Moves a sphere's centre out of the walls. Returns the normal of the contact, or `null` if there was none. */
  collideSphere(centre: Vec3, radius: number): Vec3 | null {
    return this.moveSphere(centre, radius, Vec3.ZERO);
  }

  /**
   * Moves a sphere's centre by `offset`, sliding along walls and round corners. No speed takes it through one.
   * Returns the mean normal of what it touched, or `null`.
   *
   * @example
   * const normal = grid.moveSphere(ship.position, 0.5, velocity.clone().scale(dt));
   * if (normal) velocity.addScaled(normal, -Math.min(velocity.dot(normal), 0));
   */
  moveSphere(centre: Vec3, radius: number, offset: Vec3Like): Vec3 | null {
    const transform = this.#transform();
    const start = toPoint(checkInstance("centre", centre, Vec3, "a Vec3, which is moved"), "centre");
    const [inCells, step] = [transform.toCells(start), transform.offsetToCells(toPoint(offset, "offset"))];
    const pushes = moveSphere(this.map, inCells, checkPositive("radius", radius) / transform.cellSide, step);
    if (!pushes) centre.add(offset);
    else centre.copy(transform.toWorld(inCells));
    return pushes && transform.normalToWorld(pushes);
  }

  /** What a camera may see, in a picture of that width over height: by default, that of its last one. */
  visibleCells(camera: Camera, aspect?: number): VisibleCells {
    const frustum = this.#frustumOf(camera, aspect);
    return new VisibleCells(floodPortals(this.map, frustum) ?? this.#chunks.runsWithin(frustum));
  }

  /** The cells, blockers, materials and textures, though not the node's transform or children. */
  toBytes(): Uint8Array<ArrayBuffer> {
    return save(this);
  }

  /** @internal The cells that a camera may see up to a depth; from within rock, none. */
  visibleRuns(camera: Camera, depth: number): CellRun[] {
    const frustum = this.#frustumOf(camera);
    return floodPortals(this.map, depth < camera.far ? frustum.setFarDepth(depth) : frustum) ?? [];
  }

  /** @internal */
  produce({ clipFromNode, culls }: Viewpoint): Production {
    // What a clipped wall lets show lies beyond the portals.
    const isClipped = [...this.map.materials].some(({ clippingPlanes }) => clippingPlanes?.length);
    if (!culls || isClipped) return { parts: this.#chunks.within() };
    const { cellSize } = this;
    const frustum = new Frustum(clipFromNode, cellSize);
    const flooded = floodPortals(this.map, frustum);
    if (!flooded) return { parts: this.#chunks.within(frustum) };
    const { min, size, marks } = new VisibleCells(flooded);
    return { parts: this.#chunks.around(flooded), volume: { min, size, cellSize, cells: marks } };
  }

  protected cloneContent(): SceneNode {
    const copy = new CellGrid({ size: this.size, cellSize: this.cellSize, material: this.material });
    copy.map.copy(this.map);
    return copy;
  }

  /** The box around the open and sealed cells, where the walls are. */
  protected override includeContent(bounds: Box3, worldFromNode: Mat4): void {
    const box = this.map.wallBounds();
    if (!box) return;
    const [min, max] = [box.min, box.max].map((corner) => corner.map((at) => at * this.cellSize));
    bounds.include(new Box3(min, max).transform(worldFromNode));
  }

  protected override releaseContent(): void {
    this.#chunks.invalidate(this.map.box);
    for (const material of this.map.materials) for (const texture of material.release()) texture.dispose();
  }

  #transform(): GridTransform {
    return new GridTransform(this.worldMatrix, this.cellSize);
  }

  #frustumOf(camera: Camera, aspect?: number): Frustum {
    checkInstance("camera", camera, Camera, "a camera");
    const viewFromWorld = new Mat4().compose(camera.worldPosition, camera.worldRotation).invert();
    const clipFromWorld = camera.projectionMatrix(aspect ?? camera.lastAspect).multiply(viewFromWorld);
    return new Frustum(clipFromWorld.multiply(this.worldMatrix), this.cellSize);
  }

  #setBox(box: CellBox, kind: number, style: Style): this {
    this.checkAlive();
    const styleNumber = this.map.numberOf(style);
    let hasChanged = false;
    this.map.forEach(box, (index) => {
      hasChanged = this.map.set(index, kind, styleNumber) || hasChanged;
    });
    if (hasChanged) this.#rebuild(box);
    return this;
  }

  #rebuild(...boxes: CellBox[]): void {
    for (const box of boxes) {
      this.map.rebuildWalls(box);
      this.#chunks.invalidate(box);
    }
    this.#version++;
  }
}
