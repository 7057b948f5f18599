import { type CellGrid, type CellHit, Geometry, Lines, Material, type PerspectiveCamera, Pose } from "rastile";

/** Changes the cell under the crosshair, and outlines the wall that is aimed at. */
export class Editor {
  readonly cursor = new Lines(
    new Geometry({ positions: [-0.48, -0.48, 0, 0.48, -0.48, 0, 0.48, 0.48, 0, -0.48, 0.48, 0] }),
    new Material({ color: 0xffe060, shading: "unlit", lineWidth: 3, fog: false }),
    { mode: "loop" },
  );
  readonly #grid: CellGrid;
  readonly #camera: PerspectiveCamera;

  constructor(grid: CellGrid, camera: PerspectiveCamera) {
    this.#grid = grid;
    this.#camera = camera;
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

  /** Opens the cell behind the wall, in the light of the one before it. */
  carve(material: Material): void {
    const hit = this.#aim();
    if (!hit?.behind) return;
    const end = hit.behind.map((at) => at + 1);
    this.#grid.carve(hit.behind, end, { material, tint: this.#grid.getCell(hit.cell).tint });
  }

  /** Fills the cell before the wall, unless the ship is in it. */
  fill(material: Material): void {
    const hit = this.#aim();
    if (hit && `${hit.cell}` !== `${this.#grid.cellAt(this.#camera.position)}`)
      this.#grid.solidify(hit.cell, { material });
  }

  /** Doors keep their look. */
  retexture(material: Material): void {
    const hit = this.#aim();
    if (hit?.behind && !hit.blocker) this.#grid.solidify(hit.behind, { material });
  }

  #aim(): CellHit | null {
    return this.#grid.raycast(this.#camera.position, this.#camera.forward);
  }
}
