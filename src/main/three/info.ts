import type { Reading } from "../../core/geometry/topology.ts";

/** As `WebGLRenderer.info`. Objects out of view count too, since the engine culls them later. */
export class Info {
  autoReset = true;
  readonly memory = { geometries: 0, textures: 0 };
  readonly render = { frame: 0, calls: 0, triangles: 0, lines: 0, points: 0 };
  readonly programs: readonly never[] = [];

  reset(): void {
    Object.assign(this.render, { calls: 0, triangles: 0, lines: 0, points: 0 });
  }
}

export function countDraw(
  { render }: Info,
  { reading, vertexCount: vertices }: { reading: Reading; vertexCount: number },
  isWireframe: boolean,
): void {
  render.calls++;
  if (reading === "points") render.points += vertices;
  else if (reading === "pairs") render.lines += vertices / 2;
  else if (reading === "strip") render.lines += vertices - 1;
  else if (reading === "loop" || isWireframe) render.lines += vertices;
  else render.triangles += vertices / 3;
}
