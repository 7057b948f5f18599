// Voxels as the scene's procedural geometry. ../procedural.d.ts says when each of these is called.
import { Run } from "../raster/bins";
import { VisibleObject } from "../scene/object";
import { Draw } from "../scene/records/geometry";
import { Batch } from "../scene/shading/span";
import { Surface } from "../scene/shading/surface";
import { binChunks } from "./bin";
import { BinnedBrick, drawBrick } from "./draw";
import { setUpFace } from "./face-surface";
import { forgetLayers } from "./layers";
import { viewZOfFace } from "./outline";
import { paintBlocks } from "./paint";
import { voxelsOf } from "./view";

// @global
export function proceduralSlotCount(draw: Draw): i32 {
  return voxelsOf(draw).slotCount;
}

// @global
// @optional voxels
export function binProcedural(firstSlot: i32, start: i32, end: i32): void {
  binChunks(firstSlot, start, end);
}

// @global
// @optional voxels
export function proceduralViewZ(id: i32): f64 {
  return viewZOfFace(id);
}

// @global
// @optional voxels
export function drawProceduralRun(run: Run): void {
  drawBrick(changetype<BinnedBrick>(run.data), run.nearest, run.queue);
}

// @global
export function beginProceduralBlending(): void {
  forgetLayers();
}

// @global
// @optional voxels
export function setUpProceduralSurface(surface: Surface, object: VisibleObject, isVisibilityOnly: bool): void {
  setUpFace(surface, object, isVisibilityOnly);
}

// @global
// @optional voxels
export function shadeProcedural(batch: Batch): void {
  paintBlocks(batch);
}
