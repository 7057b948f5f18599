// A surface's own light: its material's and its node's flash.

import { after } from "../../support/arrays";
import { allX, allY, allZ, eachX, eachY, eachZ, minus, mulAdd, plus, splat } from "../../support/simd";
import { materialOf } from "../draws";
import { MapSlot } from "../material-constants";
import { MapReader, texelsOf } from "./maps";
import { Feature } from "./shader-key";
import { Batch } from "./span";
import { surfaceOf } from "./surface";

export function addEmission(batch: Batch, maps: MapReader): void {
  // Procedural surfaces of one object may differ in material, though not within a batch.
  const shared = batch.shaderKey & Feature.Procedural ? materialOf(batch.draw).emissive : splat(0);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const a = surfaceOf(span, 0).object.emissive;
    const b = surfaceOf(span, 1).object.emissive;
    const c = surfaceOf(span, 2).object.emissive;
    const d = surfaceOf(span, 3).object.emissive;
    span.red = plus(span.red, plus(eachX(a, b, c, d), allX(shared)));
    span.green = plus(span.green, plus(eachY(a, b, c, d), allY(shared)));
    span.blue = plus(span.blue, plus(eachZ(a, b, c, d), allZ(shared)));
  }
  if (!(batch.shaderKey & Feature.Detailed && maps.slots & (1 << MapSlot.Emissive))) return;
  const texels = texelsOf(maps, MapSlot.Emissive);
  // The map dims only the material's part, so a flash covers the whole surface.
  const emissive = materialOf(batch.draw).emissive;
  for (let span = batch.start, texel = texels; span !== batch.end; span = after(span), texel = after(texel)) {
    span.red = mulAdd(minus(texel.red, splat(1)), allX(emissive), span.red);
    span.green = mulAdd(minus(texel.green, splat(1)), allY(emissive), span.green);
    span.blue = mulAdd(minus(texel.blue, splat(1)), allZ(emissive), span.blue);
  }
}
