// A surface's own light: its material's and its node's flash.

import { after } from "../../support/arrays";
import { allX, allY, allZ, eachX, eachY, eachZ, minus, mulAdd, plus, splat } from "../../support/simd";
import { materialOf } from "../draws";
import { MapSlot } from "../material-constants";
import { surfaceOf } from "./interpolate";
import { firstTexel, readMap } from "./maps";
import { Feature } from "./program";
import { Batch } from "./quad";

export function addEmission(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const a = surfaceOf(quad, 0).object.emissive;
    const b = surfaceOf(quad, 1).object.emissive;
    const c = surfaceOf(quad, 2).object.emissive;
    const d = surfaceOf(quad, 3).object.emissive;
    quad.red = plus(quad.red, eachX(a, b, c, d));
    quad.green = plus(quad.green, eachY(a, b, c, d));
    quad.blue = plus(quad.blue, eachZ(a, b, c, d));
  }
  if (!(batch.program & Feature.Detailed) || !readMap(batch, MapSlot.Emissive)) return;
  // The map takes back from the material's share alone, so a flash covers the whole surface.
  const emissive = materialOf(batch.draw).emissive;
  for (let quad = batch.start, texel = firstTexel; quad !== batch.end; quad = after(quad), texel = after(texel)) {
    quad.red = mulAdd(minus(texel.red, splat(1)), allX(emissive), quad.red);
    quad.green = mulAdd(minus(texel.green, splat(1)), allY(emissive), quad.green);
    quad.blue = mulAdd(minus(texel.blue, splat(1)), allZ(emissive), quad.blue);
  }
}
