// A brick that was binned by its box is drawn here, in a tile that may show it. Its micro faces are drawn directly,
// and the rest as triangles.
import { lastColumn, tileX, tileY } from "../raster/buffers";
import { TILE_SIZE } from "../raster/constants";
import { Triangle } from "../raster/triangle";
import { Queue } from "../scene/draws";
import { drawTriangles } from "../scene/tiles/draw";
import { bytesOf } from "../support/arrays";
import { reserve } from "../support/context";
import { toFloats } from "../support/simd";
import { Brick } from "./faces";
import { FACE_BATCH, writeTriangles } from "./outline";
import { selected, selectFaces } from "./select";
import { VisibleChunk } from "./view";

/** The data of a custom run. */
@unmanaged
export class BinnedBrick {
  chunk: VisibleChunk;
  brick: Brick;
}

const triangles = reserve(2 * FACE_BATCH * bytesOf<Triangle>());

export function drawBrick(binned: BinnedBrick, nearest: i32, queue: Queue): void {
  // All of the tile's rows count, so that cutting it into bands changes no pixel.
  const limits = toFloats(i32x4(tileX, tileY, tileX + lastColumn, tileY + TILE_SIZE - 1));
  const count = selectFaces(binned.chunk, binned.brick, limits, queue === Queue.Opaque, nearest);
  for (let done = 0; done < count; done += FACE_BATCH) {
    const size = min(count - done, FACE_BATCH);
    writeTriangles(binned.chunk, selected + 4 * done, size, changetype<Triangle>(triangles));
    drawTriangles(triangles, 2 * size, queue);
  }
}
