// The stage in which a material's own GLSL describes its surface.

import { element, rowAsFloats } from "../../support/affine";
import { addressOf, after, bytesOf, setWord, vectorAt } from "../../support/arrays";
import {
  allW,
  allX,
  allY,
  allZ,
  combined,
  eachW,
  eachX,
  eachY,
  eachZ,
  mulAdd,
  over,
  plus,
  splat,
  times,
  withW,
} from "../../support/simd";
import { view } from "../context";
import { materialOf } from "../draws";
import { MapSlot } from "../material-constants";
import { SURFACE_INPUT_COUNT, SurfaceInput, SurfaceOutput } from "../shader-constants";
import { inputArray, runShader, shaderCall, shadersOf } from "../shaders";
import { MapReader } from "./maps";
import { atPixel } from "./plane";
import { Batch, columnsOfSpan, Rgba, reservePerSpan, rowOfPixel, rowOfSpan, Span, spanCountOf } from "./span";
import { Attribute, localPositionOf, planeOf, surfaceOf } from "./surface";

shaderCall.normals = addressOf(reservePerSpan<Span>());
shaderCall.roughnessAndMetalness = addressOf(reservePerSpan<Rgba>());
shaderCall.emission = addressOf(reservePerSpan<Rgba>());

/** Of one pixel of a span. Its last lane is 1 over w. */
// @inline
function inputAt(span: Span, pixel: i32, input: SurfaceInput, x: v128, y: v128): v128 {
  const surface = surfaceOf(span, pixel);
  if (input === SurfaceInput.Normal) return atPixel(planeOf(surface, Attribute.Normal), x, y);
  if (input === SurfaceInput.Uv) {
    const uv = atPixel(planeOf(surface, Attribute.FirstUvs), x, y);
    return v128.shuffle<f32>(uv, uv, 0, 1, 2, 2);
  }
  const local = atPixel(localPositionOf(surface), x, y);
  if (input === SurfaceInput.LocalPosition) return local;
  const matrix = surface.object.worldMatrix;
  const turned = combined(vectorAt(matrix, 0), vectorAt(matrix, 1), vectorAt(matrix, 2), local);
  return mulAdd(vectorAt(matrix, 3), allW(local), turned);
}

/** As if each pixel lay some pixels `across` and `down`. */
function interpolateInput(batch: Batch, input: SurfaceInput, across: f32, down: f32, values: Rgba): void {
  let own = values;
  for (let span = batch.start, end = batch.end; span !== end; span = after(span), own = after(own)) {
    const x = plus(columnsOfSpan(span), splat(across));
    const y = plus(rowOfSpan(span), splat(down));
    const a = inputAt(span, 0, input, allX(x), rowOfPixel(y, 0));
    const b = inputAt(span, 1, input, allY(x), rowOfPixel(y, 1));
    const c = inputAt(span, 2, input, allZ(x), rowOfPixel(y, 2));
    const d = inputAt(span, 3, input, allW(x), rowOfPixel(y, 3));
    const w = over(splat(1), eachW(a, b, c, d));
    own.red = times(eachX(a, b, c, d), w);
    own.green = times(eachY(a, b, c, d), w);
    own.blue = times(eachZ(a, b, c, d), w);
  }
  // An odd span out is run with one more, whose stale values might keep a loop from ending.
  if (spanCountOf(batch) & 1) memory.copy(addressOf(own), addressOf(values), bytesOf<Rgba>());
}

function describeView(): void {
  const matrix = view.viewFromWorld;
  const x = rowAsFloats(matrix, 0);
  const y = rowAsFloats(matrix, 1);
  const z = rowAsFloats(matrix, 2);
  const shift = f32x4(f32(element(matrix, 0, 3)), f32(element(matrix, 1, 3)), f32(element(matrix, 2, 3)), 0);
  shaderCall.viewFromWorldX = x;
  shaderCall.viewFromWorldY = y;
  shaderCall.viewFromWorldZ = z;
  shaderCall.eye = view.isPerspective ? withW(f32x4.neg(combined(x, y, z, shift)), 1) : withW(z, 0);
}

/** The maps must have been read. It changes the spans' colours, and gives its other `SurfaceOutput`s. */
// @optional shaders
export function runSurfaceShader(batch: Batch, maps: MapReader): i32 {
  const shaders = shadersOf(batch.draw.mapSet);
  for (let arrays = shaders.inputs; arrays; arrays &= arrays - 1) {
    const pixel = ctz(arrays) / SURFACE_INPUT_COUNT;
    interpolateInput(
      batch,
      ctz(arrays) % SURFACE_INPUT_COUNT,
      f32(pixel === 1),
      -f32(pixel === 2),
      changetype<Rgba>(inputArray(ctz(arrays))),
    );
  }
  describeView();
  shaderCall.material = materialOf(batch.draw);
  shaderCall.spans = addressOf(batch.start);
  shaderCall.texels = maps.texelsBySlot;
  runShader(shaders, shaders.surfaceModule, spanCountOf(batch));
  if (shaders.outputs & SurfaceOutput.RoughnessAndMetalness) {
    setWord(maps.texelsBySlot, MapSlot.Roughness, i32(shaderCall.roughnessAndMetalness));
    setWord(maps.texelsBySlot, MapSlot.Metalness, i32(shaderCall.roughnessAndMetalness));
  }
  return shaders.outputs;
}

// @optional shaders
export function addShaderEmission(batch: Batch): void {
  let light = changetype<Rgba>(shaderCall.emission);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span), light = after(light)) {
    span.red = plus(span.red, light.red);
    span.green = plus(span.green, light.green);
    span.blue = plus(span.blue, light.blue);
  }
}
