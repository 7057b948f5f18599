import { assignOptions, checkInstance, checkPositive, orDefault, refuse } from "../check.ts";
import { Geometry } from "../geometry/geometry.ts";
import { type Color, toLight } from "../math/color.ts";
import { toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import { type Camera, PerspectiveCamera } from "../scene/cameras.ts";
import { Lines, type Mesh } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";
import { SceneNode } from "../scene/node.ts";
import { Scene } from "../scene/scene.ts";
import { Texture } from "../scene/texture.ts";
import { checkDistance, toAnyCell } from "./arguments.ts";
import { CellGrid } from "./cell-grid.ts";
import { type Blocker, lengthOf, offsetToCell, type Triple } from "./cell-map.ts";
import type { CellInfo } from "./grid-options.ts";
import { GridTransform } from "./grid-transform.ts";
import { MeshBuilder } from "./mesh-builder.ts";
import { outline } from "./outline.ts";

/** A wall whose outline needs a colour. */
export interface AutomapWall extends Pick<CellInfo, "material" | "tint"> {
  /** The open cell in front of it. */
  cell: Triple;
  /** If the wall is the face of one. */
  blocker: Blocker | null;
}

export interface AutomapOptions {
  /** How near to the camera a cell must be to be remembered; the side of ten cells by default. */
  range?: number | undefined;
  /** How far beyond the `target` lines have faded away; the side of 30 cells by default, and `Infinity` for never. */
  fade?: number | undefined;
  /** By default, walls are pale blue and blockers amber. */
  color?: ((wall: AutomapWall) => Color) | undefined;
}

const RANGE_IN_CELLS = 10;
const FADE_IN_CELLS = 30;

const defaultColor = ({ blocker }: AutomapWall): Color => (blocker ? 0xffb030 : 0x90c8ff);

/**
 * Remembers the cells of a grid that a camera has seen, and outlines them in a scene of its own.
 *
 * @example
 * const map = new Automap(mine);
 * map.explore(camera); // for each frame of the game
 * const orbit = new OrbitControls(map.camera, canvas, { target: map.focus(camera).target });
 * renderer.loop(map.scene, map.camera, (dt) => { orbit.update(dt); map.update(orbit.target); });
 */
export class Automap {
  readonly grid: CellGrid;
  readonly scene: Scene = new Scene();
  readonly camera: PerspectiveCamera;
  /** The outline, for its material's `lineWidth`. */
  readonly lines: Lines = new Lines(new Geometry({ positions: [] }), new Material({ shading: "unlit" }));
  /** The point that the camera circles, from which lines fade with depth. */
  readonly target: Vec3 = new Vec3();
  readonly #seen = new Set<number>();
  #range: number;
  #fade: number;
  #color: (wall: AutomapWall) => Color = defaultColor;
  /** The grid's version that the lines show, unless they are out of date for another reason. */
  #shownVersion: number | undefined;

  constructor(grid: CellGrid, options: AutomapOptions = {}) {
    this.grid = checkInstance("The grid of an Automap", grid, CellGrid, "a CellGrid");
    const { cellSide } = this.#transform();
    this.#range = RANGE_IN_CELLS * cellSide;
    this.#fade = FADE_IN_CELLS * cellSide;
    assignOptions(this, "Automap", options, ["range", "fade", "color"]);
    this.camera = new PerspectiveCamera({ near: cellSide / 10, far: Infinity });
    this.scene.add(this.lines);
  }

  get range(): number {
    return this.#range;
  }
  set range(distance: number | undefined) {
    this.#range = checkDistance("range", orDefault(distance, RANGE_IN_CELLS * this.#transform().cellSide));
  }

  get fade(): number {
    return this.#fade;
  }
  set fade(value: number | undefined) {
    const distance = orDefault(value, FADE_IN_CELLS * this.#transform().cellSide);
    this.#fade = distance === Infinity ? distance : checkPositive("fade", distance);
  }

  get color(): (wall: AutomapWall) => Color {
    return this.#color;
  }
  set color(value: ((wall: AutomapWall) => Color) | undefined) {
    const color = orDefault(value, defaultColor);
    this.#color = typeof color === "function" ? color : refuse("color", "a function", color);
    this.#shownVersion = undefined;
  }

  /** How many cells it remembers. */
  get seenCount(): number {
    return this.#seen.size;
  }

  hasSeen(cell: Vec3Like | null): boolean {
    if (cell === null) return false;
    const [x, y, z] = toAnyCell(cell);
    return this.grid.map.contains(x, y, z) && this.#seen.has(this.grid.map.indexOf(x, y, z));
  }

  /** Remembers the cells within `range` that the camera sees. From inside rock, it learns nothing. */
  explore(camera: Camera): this {
    const runs = this.grid.visibleRuns(camera, this.#range);
    const [transform, countBefore] = [this.#transform(), this.#seen.size];
    const [eye, range] = [transform.toCells(camera.worldPosition), this.#range / transform.cellSide];
    for (const { left, right, y, z } of runs) {
      for (let x = left; x < right; x++) {
        const index = this.grid.map.indexOf(x, y, z);
        if (!this.#seen.has(index) && lengthOf(offsetToCell(eye, [x, y, z])) <= range) this.#seen.add(index);
      }
    }
    if (this.#seen.size > countBefore) this.#shownVersion = undefined;
    return this;
  }

  /** Forgets every cell. */
  clear(): this {
    this.#seen.clear();
    this.#shownVersion = undefined;
    return this;
  }

  /** Adds an arrowhead that points along its `forward` and never fades. Move, hide or dispose of it as any mesh. */
  addMarker(position: Vec3Like, color: Color = 0xffffff): Mesh {
    const place = toPoint(position, "position");
    const [tip, ...tail] = [
      [0, 0, -0.6],
      [-0.4, 0, 0.4],
      [0, 0.2, 0.2],
      [0.4, 0, 0.4],
      [0, -0.2, 0.2],
    ];
    const builder = new MeshBuilder().quad(tail[0], tail[1], tail[2], tail[3], { color: 0x808080 });
    for (let side = 0; side < 4; side++) {
      builder.triangle(tip, tail[side], tail[(side + 1) % 4], { color: side % 2 ? 0xb8b8b8 : 0xffffff });
    }
    const marker = Object.assign(builder.build(), { tint: color, position: place });
    Object.assign(marker.material, { shading: "unlit", fog: false });
    marker.scale.scale(this.#transform().cellSide);
    this.scene.add(marker);
    return marker;
  }

  /** Puts the `target` on a viewer, and the map's camera above and behind it, at the side of 16 cells by default. */
  focus(viewer: Camera, distance: number = 16 * this.#transform().cellSide): this {
    const { forward, worldPosition } = checkInstance("The viewer", viewer, SceneNode, "a camera or another node");
    const heading = new Vec3(forward.x, 0, forward.z).normalize();
    const offset = (heading.length() > 0 ? heading.scale(-1) : Vec3.Z.clone()).add([0, 0.8, 0]).normalize();
    this.camera.position = offset.scale(checkPositive("distance", distance)).add(worldPosition);
    this.camera.lookAt(worldPosition);
    return this.update(worldPosition);
  }

  /** Call it before the map is drawn. It updates the lines from what was seen and from the grid, and their fading. */
  update(target: Vec3Like = this.target): this {
    this.target.copy(toPoint(target, "target"));
    if (this.#shownVersion !== this.grid.version) this.#redraw();
    Object.assign(this.lines, this.#transform().placement);
    const depth = this.camera.worldPosition.distance(this.target);
    const { background } = this.scene;
    const color = background === null || background instanceof Texture ? 0x000000 : background;
    this.scene.fog = this.#fade === Infinity ? null : { color, near: depth - this.#fade / 2, far: depth + this.#fade };
    return this;
  }

  /** Frees the lines and markers. The grid stays. */
  dispose(): void {
    this.scene.dispose();
  }

  #transform(): GridTransform {
    return new GridTransform(this.grid.worldMatrix, this.grid.cellSize);
  }

  #redraw(): void {
    const { map, version } = this.grid;
    const [positions, colors]: number[][] = [[], []];
    // In the order of the cells, so that an edge's colour does not depend on the way that the camera took.
    for (const { ends, index, behind } of outline(map, Uint32Array.from(this.#seen).sort())) {
      const wall = { ...map.styleAt(index), cell: map.cellOf(index), blocker: map.seals.get(behind) ?? null };
      const color = toLight("What an Automap's color gives", this.#color(wall));
      positions.push(...ends[0], ...ends[1]);
      colors.push(...color, ...color);
    }
    const former = this.lines.geometry;
    this.lines.geometry = new Geometry({ positions, colors });
    former.dispose();
    this.#shownVersion = version;
  }
}
