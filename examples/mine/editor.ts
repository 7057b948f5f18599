import { type CellGrid, type CellHit, Geometry, Lines, Material, type PerspectiveCamera, Pose } from "rastile";
import type { Cell } from "./level.ts";
import { reactorCell } from "./route.ts";

export interface EditorOptions {
  /** The map as it is saved: doors shut, and no cave-in. */
  map: CellGrid;
  /** The copy of it that is being played and shown. */
  grid: CellGrid;
  camera: PerspectiveCamera;
  rubble: Material;
  /** Is told why an edit was refused. */
  say(message: string): void;
}

/** Changes the cell under the crosshair, in the map and in the game, and outlines the wall that is aimed at. */
export class Editor {
  readonly cursor = new Lines(
    new Geometry({ positions: [-0.48, -0.48, 0, 0.48, -0.48, 0, 0.48, 0.48, 0, -0.48, 0.48, 0] }),
    new Material({ color: 0xffe060, shading: "unlit", lineWidth: 3, fog: false }),
    { mode: "loop" },
  );
  readonly #map: CellGrid;
  readonly #grid: CellGrid;
  readonly #camera: PerspectiveCamera;
  readonly #rubble: Material;
  readonly #say: (message: string) => void;
  /** The game puts the reactor here. */
  readonly #reactor: Cell | undefined;

  constructor({ map, grid, camera, rubble, say }: EditorOptions) {
    this.#map = map;
    this.#grid = grid;
    this.#camera = camera;
    this.#rubble = rubble;
    this.#say = say;
    this.#reactor = reactorCell(map, rubble);
    this.cursor.scale.scale(grid.cellSize);
  }

  /** Returns what is aimed at, in words. */
  update(): string {
    const hit = this.#aim();
    this.cursor.visible = hit !== null;
    if (!hit) return "No wall ahead";
    const position = this.#grid.centerOf(hit.cell).addScaled(hit.normal, -0.49 * this.#grid.cellSize);
    new Pose({ position, forward: hit.normal }).applyTo(this.cursor);
    if (!hit.behind) return "The edge of the map";
    const material =
      hit.blocker?.material ?? this.#grid.getCell(hit.behind).material ?? this.#grid.getCell(hit.cell).material;
    return `Cell ${hit.behind.join(", ")}: ${material?.name}`;
  }

  /** Opens the cell behind the wall, with the tint of the one in front of it. */
  carve(material: Material): void {
    const hit = this.#aim();
    if (!hit?.behind) return;
    const end = hit.behind.map((at) => at + 1);
    const style = { material, tint: this.#grid.getCell(hit.cell).tint };
    for (const grid of [this.#map, this.#grid]) grid.carve(hit.behind, end, style);
  }

  /** Fills the cell in front of the wall, unless the ship is in it. */
  fill(material: Material): void {
    const hit = this.#aim();
    if (hit && `${hit.cell}` !== `${this.#grid.cellAt(this.#camera.position)}`) this.#solidify(hit.cell, material);
  }

  /** Doors and the rocks of the cave-in keep their material, since the map has no wall there. */
  retexture(material: Material): void {
    const cell = this.#aim()?.behind;
    if (cell && this.#map.getCell(cell).state === "solid") this.#solidify(cell, material);
  }

  #solidify(cell: Cell, material: Material): void {
    if (this.#cutsOffReactor(cell)) this.#say("That would block the way from the start to the reactor");
    else for (const grid of [this.#map, this.#grid]) grid.solidify(cell, { material });
  }

  #cutsOffReactor(cell: Cell): boolean {
    if (!this.#reactor) return false;
    return `${reactorCell(this.#map, this.#rubble, { blocked: cell, goal: this.#reactor })}` !== `${this.#reactor}`;
  }

  #aim(): CellHit | null {
    return this.#grid.raycast(this.#camera.position, this.#camera.forward);
  }
}
