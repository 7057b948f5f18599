// A few batches are open at once, one for each shader key. `shade` is the list of stages that they go through.

import { addressOf, at, bytesOf, exists } from "../../support/arrays";
import { reserve } from "../../support/context";
import { lighting } from "../context";
import { castsByMaps } from "../draws";
import { MapSlot, SPANS_PER_BATCH } from "../material-constants";
import { SurfaceOutput } from "../shader-constants";
import { shadeBackground } from "./background";
import { blend } from "./blend";
import { interpolateCoordinates } from "./coordinates";
import { applyDetailedLight, forgetInvariants } from "./detailed";
import { displayLight } from "./display";
import { addEmission } from "./emit";
import { addEnvironmentLight, scatterEnvironmentLight } from "./environment";
import { displaySeeThrough, isSeeThrough } from "./glass";
import { writeGlassShadow } from "./glass-shadow";
import { interpolate } from "./interpolate";
import { applyLambert } from "./lambert";
import { listLightsInRegion, reserveLightList } from "./local-lights";
import { readMaps, reserveMapReader } from "./maps";
import { dropClearSpans, testAlpha, write, writeDepth, writeVisibility } from "./output";
import { isPlain, shadePlain } from "./plain";
import { applyColorMap } from "./sample";
import { BACKGROUND, Feature, hasSurfaceShader, mapOf } from "./shader-key";
import { BATCH_PITCH, Batch, OPEN_BATCHES, SPAN_POOL_BYTES, Span } from "./span";
import { Surface } from "./surface";
import { addShaderEmission, runSurfaceShader } from "./surface-shader";

const batches = reserve(OPEN_BATCHES * bytesOf<Batch>());
const spans = reserve(SPAN_POOL_BYTES * (MULTISAMPLED ? 2 : 1));
let openCount = 0;

const regionLights = reserveLightList();
const mapReader = reserveMapReader();

/** Call before a region is shaded. */
export function beginShading(): void {
  forgetInvariants();
  listLightsInRegion(regionLights);
}

export function shade(batch: Batch): void {
  if (batch.start === batch.end) return;
  const key = batch.shaderKey;
  if (key === BACKGROUND || isPlain(key)) {
    if (key === BACKGROUND) shadeBackground(batch);
    else shadePlain(batch);
    batch.end = batch.start;
    return;
  }
  if (key & Feature.Procedural) shadeProcedural(batch);
  else interpolate(batch);
  if (key & Feature.Textured) {
    interpolateCoordinates(batch, mapOf(batch.draw, MapSlot.Color));
    applyColorMap(batch, mapOf(batch.draw, MapSlot.Color).texture);
  }
  if (key & Feature.Detailed) readMaps(batch, mapReader);
  const shaded = hasSurfaceShader(key, batch.draw) ? runSurfaceShader(batch, mapReader) : 0;
  if (key & Feature.AlphaTested) testAlpha(batch);
  if (key & Feature.VisibilityOnly) {
    if (castsByMaps(batch.draw)) writeGlassShadow(batch, mapReader);
    else writeVisibility(batch);
  } else {
    if (key & Feature.WritesDepth) writeDepth(batch);
    const mayBeClear = key & Feature.Textured && key & (Feature.Blends | Feature.Adds | Feature.AlphaTested) && !shaded;
    if (mayBeClear && !dropClearSpans(batch)) {
      batch.end = batch.start;
      return;
    }
    if (key & Feature.Detailed) applyDetailedLight(batch, mapReader, regionLights, shaded);
    else if (key & Feature.Lit) {
      if (exists(lighting.environment)) scatterEnvironmentLight(batch);
      applyLambert(batch, regionLights);
      if (exists(lighting.environment)) addEnvironmentLight(batch);
    }
    if (key & Feature.Emissive) addEmission(batch, mapReader);
    if (shaded & SurfaceOutput.Emission) addShaderEmission(batch);
    if (isSeeThrough(batch)) displaySeeThrough(batch);
    else displayLight(batch);
    if (key & (Feature.Blends | Feature.Adds)) blend(batch);
    else write(batch);
  }
  batch.end = batch.start;
}

export function flushBatches(): void {
  for (let index = 0; index < openCount; index++) shade(at<Batch>(batches, index));
  openCount = 0;
}

/** The batch for a surface's key. It may be one that another key had until now. */
export function batchFor(surface: Surface): Batch {
  for (let index = 0; index < openCount; index++) {
    if (at<Batch>(batches, index).shaderKey === surface.shaderKey) return at<Batch>(batches, index);
  }
  if (openCount === OPEN_BATCHES) flushBatches();
  const batch = at<Batch>(batches, openCount);
  batch.shaderKey = surface.shaderKey;
  if (surface.shaderKey !== BACKGROUND) batch.draw = surface.object.draw;
  batch.start = batch.end = at<Span>(spans, openCount++ * BATCH_PITCH);
  return batch;
}

/** Shades the batch unless it has room for `count` more spans. */
// @inline
export function makeRoom(batch: Batch, count: i32): void {
  if (addressOf(batch.end) - addressOf(batch.start) > usize(SPANS_PER_BATCH - count) * bytesOf<Span>()) shade(batch);
}
