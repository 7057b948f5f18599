import type { WebGLInfo } from "three";
import type { Reading } from "../../core/geometry/topology.ts";

/** What a frame draws, as in `WebGLRenderer.info`. Objects out of view count too, since the engine culls them later. */
export class DrawCounts {
  calls = 0;
  triangles = 0;
  lines = 0;
  points = 0;

  count({ reading, vertexCount: vertices }: { reading: Reading; vertexCount: number }, isWireframe: boolean): void {
    this.calls++;
    if (reading === "points") this.points += vertices;
    else if (reading === "pairs") this.lines += vertices / 2;
    else if (reading === "strip") this.lines += vertices - 1;
    else if (reading === "loop" || isWireframe) this.lines += vertices;
    else this.triangles += vertices / 3;
  }

  addTo(info: WebGLInfo): void {
    if (info.autoReset) info.reset();
    info.render.frame++;
    for (const name of ["calls", "triangles", "lines", "points"] as const) info.render[name] += this[name];
  }
}
