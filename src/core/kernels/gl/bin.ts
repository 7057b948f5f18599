// The first step of a pass. A job takes a range of ids, so one huge draw spreads over the threads as evenly as many
// small ones.
import { allocate, PIECE_BYTES, tryAllocate } from "../raster/arena";
import { binCustomRun, openBins, ownBin } from "../raster/bins";
import { TARGET_THREAD_BYTES, TILE_SHIFT } from "../raster/constants";
import { layOutTiles, target } from "../raster/target";
import { boxInTile } from "../raster/triangle";
import { addressOf, divideUp, wordAt } from "../support/arrays";
import { assemble } from "./assemble";
import { BATCH_PRIMITIVES } from "./constants";
import { cull, survivors } from "./cull";
import { pass, prepareShader } from "./pass";
import { binTriangles, stagePrimitives } from "./primitives";
import { Command, DrawCommand } from "./records";
import { beginVertices, shadePositions, shadeVaryings } from "./vertices";

/** Of one tile, roughly in nanoseconds. */
const CLEAR_COST: f32 = 1000;

/** Returns the number of jobs. */
export function beginBinning(): i32 {
  target.arena.used = 0;
  target.arena.isFull = false;
  memory.fill(target.threads, 0, target.threadCount * TARGET_THREAD_BYTES);
  layOutTiles();
  for (let output = pass.outputs; output; output = output.previous) {
    prepareShader(output.module, addressOf(output), output.invariants);
  }
  const idCount = pass.partEnd - pass.partStart;
  pass.idsPerJob = min(max(idCount / (16 * target.threadCount), 1) + BATCH_PRIMITIVES - 1, 2048) & -BATCH_PRIMITIVES;
  return divideUp(idCount, pass.idsPerJob);
}

function binClear(clear: Command): void {
  const box = i32x4(clear.left, clear.top, clear.right, clear.bottom);
  for (let row = clear.top >> TILE_SHIFT; row <= clear.bottom >> TILE_SHIFT; row++) {
    for (let column = clear.left >> TILE_SHIFT; column <= clear.right >> TILE_SHIFT; column++) {
      binCustomRun(ownBin(column, row), addressOf(clear), boxInTile(box, column, row), 0, 0, CLEAR_COST);
    }
  }
}

function prepareFragments(draw: DrawCommand): void {
  const bytes = usize(draw.fragmentInvariantBytes + 15) & ~15;
  const invariants = bytes <= PIECE_BYTES / 4 ? allocate(bytes) : tryAllocate(bytes);
  draw.fragmentInvariants = invariants;
  if (invariants) prepareShader(draw.fragmentModule, draw.parameter, invariants);
}

/** Returns whether any primitive survived. */
function binPrimitives(draw: DrawCommand, start: i32, end: i32): bool {
  if (!beginVertices(draw)) return false;
  let hasSurvivors = false;
  for (; start < end; start += BATCH_PRIMITIVES) {
    const count = min(end - start, BATCH_PRIMITIVES);
    const vertexCount = assemble(draw, start, count);
    shadePositions(draw, vertexCount);
    const survivorCount = draw.shownWindings && !pass.status.isExhausted ? cull(draw, count) : 0;
    if (survivorCount === 0) continue;
    if (draw.fragmentModule && !draw.storesVaryingsFirst) shadeVaryings(draw, survivors, survivorCount, vertexCount);
    stagePrimitives(draw, survivors, survivorCount, draw.firstId + start);
    hasSurvivors = true;
  }
  binTriangles(draw);
  return hasSurvivors;
}

function binDraw(draw: DrawCommand, firstId: i32, endId: i32): void {
  const start = max(firstId - draw.firstId, 0);
  const end = min(endId - draw.firstId, draw.primitiveCount);
  if (start >= end) return;
  const mayShow = binPrimitives(draw, start, end) || end < draw.primitiveCount;
  const isFirstJob = start === 0 || firstId === pass.partStart;
  if (isFirstJob && mayShow && draw.fragmentModule) prepareFragments(draw);
}

function commandAt(index: i32): Command {
  return changetype<Command>(wordAt(pass.commands, index));
}

export function binCommands(job: i32): void {
  if (!openBins()) return;
  const firstId = pass.partStart + job * pass.idsPerJob;
  const endId = min(firstId + pass.idsPerJob, pass.partEnd);
  let index = 0;
  for (let step = 1 << (31 - clz(pass.commandCount)); step > 0; step >>= 1) {
    if (index + step < pass.commandCount && commandAt(index + step).firstId <= firstId) index += step;
  }
  for (; index < pass.commandCount && commandAt(index).firstId < endId; index++) {
    const command = commandAt(index);
    if (!command.isClear) binDraw(changetype<DrawCommand>(command), firstId, endId);
    else if (command.firstId >= firstId) binClear(command);
  }
}
