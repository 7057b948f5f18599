// A few batches are open at once, one for each program. `shade` is the list of stages that they go through.

import { addressOf, at, bytesOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import { MapSlot } from "../material-constants";
import { addDetailedLight } from "./detailed";
import { addEmission } from "./emit";
import { encode } from "./encode";
import { addFog } from "./fog";
import { interpolate } from "./interpolate";
import { addLight } from "./light";
import { applyAlphaMap, forgetMaps } from "./maps";
import { blend, claim, testAlpha, write, writeDepth } from "./output";
import { Feature, mapOf } from "./program";
import { Batch, QUADS_PER_BATCH, Quad } from "./quad";
import { sample } from "./sample";
import { Surface } from "./surface";
import { mapTones } from "./tone";

const OPEN_BATCHES = 8;
/** Interpolation may write to the rest of a stamp beyond the last quad. */
const BATCH_PITCH = QUADS_PER_BATCH + 3;
const batches = reserve(OPEN_BATCHES * bytesOf<Batch>());
const quads = reserve(OPEN_BATCHES * BATCH_PITCH * bytesOf<Quad>());
let openCount = 0;

export function shade(batch: Batch): void {
  const program = batch.program;
  if (program & Feature.Blocks) shadeProcedural(batch);
  else interpolate(batch);
  if (program & Feature.Textured) {
    const texture = mapOf(batch.draw, MapSlot.Color).texture;
    sample(batch, texture, addressOf(batch.start) + offsetof<Quad>("red"), bytesOf<Quad>());
  }
  if (program & Feature.Detailed) {
    forgetMaps();
    applyAlphaMap(batch);
  }
  if (program & Feature.AlphaTested) testAlpha(batch);
  if (program & Feature.Claims) {
    claim(batch);
  } else {
    if (program & Feature.WritesDepth) writeDepth(batch);
    if (program & Feature.Detailed) addDetailedLight(batch);
    else if (program & Feature.Lit) addLight(batch);
    if (program & Feature.Emissive) addEmission(batch);
    if (program & Feature.ToneMapped) mapTones(batch);
    if (!(program & Feature.Solid)) encode(batch);
    if (program & Feature.Fogged) addFog(batch);
    if (program & (Feature.Blends | Feature.Adds)) blend(batch);
    else write(batch);
  }
  batch.end = batch.start;
}

export function flushBatches(): void {
  for (let index = 0; index < openCount; index++) shade(at<Batch>(batches, index));
  openCount = 0;
}

/** The batch for a surface's program. It may be one that another program had until now. */
export function batchFor(surface: Surface): Batch {
  for (let index = 0; index < openCount; index++) {
    if (at<Batch>(batches, index).program === surface.program) return at<Batch>(batches, index);
  }
  if (openCount === OPEN_BATCHES) flushBatches();
  const batch = at<Batch>(batches, openCount);
  batch.program = surface.program;
  batch.draw = surface.object.draw;
  batch.start = batch.end = at<Quad>(quads, openCount++ * BATCH_PITCH);
  return batch;
}

/** Shades the batch unless it has room for `count` more quads. */
// @inline
export function makeRoom(batch: Batch, count: i32): void {
  if (addressOf(batch.end) - addressOf(batch.start) > usize(QUADS_PER_BATCH - count) * bytesOf<Quad>()) shade(batch);
}
