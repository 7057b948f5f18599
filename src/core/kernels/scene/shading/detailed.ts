// Lights a batch whose material has more than a colour map, or a shading beyond Lambert's. The kernels gather what its
// pixels need, in short loops, and then call the material's lighting module, which is compiled from core/shading.

import { addressOf, at, bytesOf, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { call as callModule } from "../../support/modules";
import { CALL_BYTES, Call, ShaderEntry } from "../../support/shader-call";
import { splatInt } from "../../support/simd";
import { frame, lighting, view } from "../context";
import { isGlass, materialOf } from "../draws";
import { MAX_LIGHTING_INVARIANT_BYTES, Shading, SPANS_PER_BATCH } from "../material-constants";
import { LightRecord } from "../records/lights";
import { SurfaceOutput } from "../shader-constants";
import { shaderCall } from "../shaders";
import { addRefractedLight, findThicknessScales, refractions } from "./glass";
import { LightingCall, LightSample, Position, SurfaceDetails } from "./light-records";
import { sampleLocalLight, sampleShadowedLight } from "./light-samples";
import { LightList, listedLight, reachesBounds } from "./local-lights";
import { MapReader } from "./maps";
import { findPositions, PositionBounds } from "./positions";
import { Feature, isShadowedBy, shadowCountOf } from "./shader-key";
import { applyLocalShadow } from "./shadow";
import { keepShadowsOnly } from "./shadows-only";
import { Batch, Rgba, reservePerSpan, Span, spanCountOf } from "./span";
import { gatherCurvatures, gatherUvLines, interpolateTangents } from "./surface-details";

const LIGHTS_PER_CALL = 8;

const boundsBuffer = changetype<PositionBounds>(reserve(bytesOf<PositionBounds>()));
const parameter = changetype<LightingCall>(reserve(bytesOf<LightingCall>()));
parameter.positions = reservePerSpan<Position>();
parameter.details = reservePerSpan<SurfaceDetails>();
parameter.refractions = refractions;
parameter.sums = reservePerSpan<Rgba>();
parameter.sampledLights = reserve(4 * LIGHTS_PER_CALL);
parameter.lightSamplesPitch = SPANS_PER_BATCH * bytesOf<LightSample>();
parameter.lightSamples = reserve(LIGHTS_PER_CALL * parameter.lightSamplesPitch);

const moduleCall = reserve(CALL_BYTES);
store<usize>(moduleCall + Call.Parameter, addressOf(parameter));
store<usize>(moduleCall + Call.Invariants, reserve(MAX_LIGHTING_INVARIANT_BYTES));
store<usize>(moduleCall + Call.Records, 0);

/** All that the module's invariants were last computed from, besides the frame. */
let prepared = splatInt(0);

/** Call before a region is shaded. */
export function forgetInvariants(): void {
  prepared = splatInt(0);
}

/** The module rounds the spans up to its vectors in flight, for which every array has room. */
function runModule(batch: Batch, call: LightingCall, isLast: bool): void {
  const module = wordAt(lighting.modules, call.material.lightingModule);
  call.isLast = isLast;
  call.uniformLights = at<LightRecord>(lighting.distantLights, shadowCountOf(batch.shaderKey));
  call.uniformLightsEnd = at<LightRecord>(lighting.distantLights, isLast ? lighting.directLightCount : 0);
  store<i32>(moduleCall + Call.RecordsEnd, spanCountOf(batch));
  const inputs = i32x4(
    batch.shaderKey,
    i32(addressOf(batch.start)),
    call.sampledLightCount,
    2 * i32(isLast) + i32(call.resumes),
  );
  if (v128.any_true(v128.xor(inputs, prepared))) callModule(module, ShaderEntry.Prepare, moduleCall);
  prepared = inputs;
  callModule(module, ShaderEntry.Run, moduleCall);
  call.sampledLightCount = 0;
  call.resumes = true;
}

/** Gives the place for the light's samples. */
function addSampledLight(batch: Batch, call: LightingCall, light: LightRecord): LightSample {
  if (call.sampledLightCount === LIGHTS_PER_CALL) runModule(batch, call, false);
  setWord(call.sampledLights, call.sampledLightCount, i32(addressOf(light)));
  return changetype<LightSample>(call.lightSamples + call.sampledLightCount++ * call.lightSamplesPitch);
}

function sampleLights(batch: Batch, call: LightingCall, lights: LightList, bounds: PositionBounds): void {
  for (let index = 0; index < shadowCountOf(batch.shaderKey); index++) {
    const light = at<LightRecord>(lighting.distantLights, index);
    sampleShadowedLight(batch, light, call.positions, addSampledLight(batch, call, light));
  }
  for (let index = 0; index < lights.count; index++) {
    const light = listedLight(lights, index);
    if (!reachesBounds(light, bounds)) continue;
    const samples = addSampledLight(batch, call, light);
    sampleLocalLight(batch, light, call.positions, samples);
    if (isShadowedBy(batch.shaderKey, light)) applyLocalShadow(batch, light, call.positions, samples);
  }
}

/** Replaces each pixel's colour by the light that leaves it. The maps must have been read. `shaded` has the `SurfaceOutput`s of any surface shader. */
// @optional detailed
export function applyDetailedLight(batch: Batch, maps: MapReader, lights: LightList, shaded: i32): void {
  const material = materialOf(batch.draw);
  const call = parameter;
  call.isLit = (batch.shaderKey & Feature.Lit) !== 0;
  if (call.isLit) findPositions(batch, call.positions, boundsBuffer);
  if (material.shading === Shading.Shadow) {
    keepShadowsOnly(batch, call.positions, lights);
    return;
  }
  call.material = material;
  call.lighting = lighting;
  call.view = view;
  call.spans = batch.start;
  call.normals = shaded & SurfaceOutput.Normal ? changetype<Span>(shaderCall.normals) : batch.start;
  call.hasShadedRoughness = (shaded & SurfaceOutput.RoughnessAndMetalness) !== 0;
  call.mapSlots = maps.slots;
  call.texels = maps.texelsBySlot;
  call.hasStoredTangents = (batch.shaderKey & Feature.StoredTangents) !== 0;
  call.sampledLightCount = 0;
  call.resumes = false;
  if (call.isLit) {
    if (material.shading === Shading.Pbr) gatherCurvatures(batch, call.details);
    if (call.hasStoredTangents) interpolateTangents(batch, call.details);
    else if (material.tangentSlot >= 0) gatherUvLines(batch, call.details);
    if (material.shading !== Shading.Normal) sampleLights(batch, call, lights, boundsBuffer);
  }
  const refracts = call.isLit && isGlass(material);
  call.backdrop = frame.backdrop;
  if (refracts && f32x4.extract_lane(material.refraction, 1) > 0) findThicknessScales(batch);
  runModule(batch, call, true);
  if (refracts) addRefractedLight(batch);
}
