// From GL's state to a draw command: above all, when its tests can run, and what it hides.
import { DrawCommand, StencilTest } from "../../generated/gl-records.ts";
import { Mode, Passes, StencilOp, Tests } from "../../kernels/gl/constants.ts";
import { Winding } from "../../kernels/raster/constants.ts";
import { cornerCountOf } from "./indices.ts";
import type { Box, PassRecorder } from "./pass.ts";
import type { Pipeline } from "./pipelines.ts";
import type { ShaderCache } from "./shaders.ts";
import { type DrawCall, type RasterState, SAMPLES, type StencilFace } from "./state.ts";

const [CCW, FRONT, BACK] = [0x901, 0x404, 0x405];
const KEEP = 0x1e00;
const STENCIL_OPS = new Map([
  [KEEP, StencilOp.Keep],
  [0, StencilOp.Zero],
  [0x1e01, StencilOp.Replace],
  [0x1e02, StencilOp.Increment],
  [0x1e03, StencilOp.Decrement],
  [0x150a, StencilOp.Invert],
  [0x8507, StencilOp.IncrementWrap],
  [0x8508, StencilOp.DecrementWrap],
]);
const ALL_SAMPLES = (1 << SAMPLES) - 1;

/** The primitives of one command. */
export interface PrimitiveRange {
  perInstance: number;
  /** Counted over all instances. */
  first: number;
  count: number;
}

function setPrimitives(draw: DrawCommand, { batch }: PassRecorder, call: DrawCall, range: PrimitiveRange): void {
  const { indices, mode } = call;
  const { perInstance } = range;
  if (indices) batch.read(indices);
  draw.mode = mode;
  draw.indexBytes = indices ? call.indexBytes : 0;
  draw.first = (indices?.block.address ?? 0) + call.first;
  draw.primitivesPerInstance = perInstance;
  draw.firstInstance = Math.floor(range.first / perInstance);
  draw.firstPrimitive = range.first % perInstance;
  draw.primitiveCount = range.count;
}

function setShaders(draw: DrawCommand, { vertex, fragment }: Pipeline): void {
  draw.positionModule = vertex.position.module;
  draw.positionInvariantBytes = vertex.position.invariantBytes;
  draw.varyingModule = vertex.varying.module;
  draw.varyingInvariantBytes = vertex.varying.invariantBytes;
  draw.storesVaryingsFirst = vertex.storesVaryingsFirst;
  draw.vertexBytes = vertex.vertexBytes;
  draw.fragmentModule = fragment.module;
  draw.fragmentInvariantBytes = fragment.invariantBytes;
  draw.quadBytes = fragment.quadBytes;
  draw.readsCoverage = fragment.readsCoverage;
  draw.readsDepth = fragment.readsDepth;
  draw.shaderSetsDepth = fragment.setsDepth;
  // About 24 instructions for each nanosecond and pixel, and no more than a bin's sums can hold.
  draw.pixelCost = Math.min(1 + Math.ceil(fragment.cost / 24), 1e5);
}

function setFaces(draw: DrawCommand, { raster, target, mode }: DrawCall): void {
  const isPolygon = mode >= Mode.Triangles;
  // The rasterizer's rows run the other way, and so do its windings.
  const front = raster.frontFace === CCW ? Winding.Clockwise : Winding.CounterClockwise;
  const back = Winding.Both ^ front;
  const kept = raster.cullFace === BACK ? front : raster.cullFace === FRONT ? back : Winding.None;
  draw.shownWindings = raster.discardsPrimitives ? Winding.None : isPolygon && raster.cullsFaces ? kept : Winding.Both;
  draw.backWinding = isPolygon ? back : Winding.None;

  const { depthNear, depthFar } = raster;
  const isOffset = isPolygon && raster.offsetsPolygons && raster.testsDepth;
  if (!isOffset && depthNear === 0 && depthFar === 1) return;
  // Reversed depth is coarsest at the near plane, where twice the unit of 24 bits is sure to show.
  const unit = 2 ** -Math.min(target.depthBits, 23);
  draw.adjustsDepth = true;
  draw.depthScale = depthFar - depthNear;
  draw.depthShift = 1 - depthFar - (isOffset ? raster.polygonOffsetUnits * unit : 0);
  draw.slopeFactor = isOffset ? raster.polygonOffsetFactor * Math.abs(depthFar - depthNear) : 0;
}

function writeStencilTests({ batch }: PassRecorder, faces: StencilFace[]): number {
  const test = batch.create(StencilTest, faces.length);
  const first = test.address;
  for (const face of faces) {
    test.func = face.func & Passes.Always;
    test.reference = face.reference;
    test.valueMask = face.valueMask;
    test.writeMask = face.writeMask;
    test.fail = STENCIL_OPS.get(face.fail) as StencilOp;
    test.depthFail = STENCIL_OPS.get(face.depthFail) as StencilOp;
    test.pass = STENCIL_OPS.get(face.pass) as StencilOp;
    test.address += StencilTest.BYTES;
  }
  return first;
}

const writesOnFailing = (face: StencilFace): boolean =>
  (face.writeMask & 255) !== 0 && (face.fail !== KEEP || face.depthFail !== KEEP);
const writesAtAll = (face: StencilFace): boolean =>
  writesOnFailing(face) || ((face.writeMask & 255) !== 0 && face.pass !== KEEP);

function sampleMaskOf(raster: RasterState): number {
  if (!raster.usesSampleCoverage) return ALL_SAMPLES;
  return ((1 << Math.round(raster.sampleCoverage * SAMPLES)) - 1) ^ (raster.invertsSampleCoverage ? ALL_SAMPLES : 0);
}

function setTests(
  draw: DrawCommand,
  pass: PassRecorder,
  { raster, target, query }: DrawCall,
  { fragment }: Pipeline,
): Tests {
  const testsDepth = raster.testsDepth && target.depth !== undefined;
  const depthFunc = testsDepth ? raster.depthFunc & Passes.Always : Passes.Always;
  const writesDepth = testsDepth && raster.writesDepth;
  const faces = raster.testsStencil && target.stencil ? [raster.stencilFront, raster.stencilBack] : undefined;
  const sampleMask = target.isMultisampled ? sampleMaskOf(raster) : ALL_SAMPLES;
  const wantsNearer = depthFunc !== 0 && !(depthFunc & Passes.IfGreater);
  draw.depthFunc = depthFunc;
  draw.writesDepth = writesDepth;
  draw.sampleMask = sampleMask;
  draw.usesHiZ = wantsNearer && !fragment.setsDepth && !faces?.some(writesOnFailing);
  if (faces) draw.stencilTests = writeStencilTests(pass, faces);
  if (query) draw.query = pass.flagOf(query);

  const hasEffects = writesDepth || query !== undefined || faces?.some(writesAtAll);
  const dropsSamples = target.isMultisampled && raster.usesAlphaToCoverage;
  if (fragment.setsDepth || (fragment.discards && (hasEffects || dropsSamples))) return Tests.Late;
  if (faces || sampleMask !== ALL_SAMPLES) return Tests.Early;
  if (wantsNearer && depthFunc & Passes.IfLess) return Tests.Nearer;
  return depthFunc === Passes.Always && !writesDepth ? Tests.None : Tests.Early;
}

function replacesEveryColor({ target: { colors }, raster }: DrawCall, { fragment, outputs }: Pipeline): boolean {
  if (raster.blend.isEnabled || fragment.discards) return false;
  return colors.every(
    (color, index) => !color || (outputs.includes(index) && !(color.image.format.channels & ~raster.colorMask)),
  );
}

export function recordDraw(
  pass: PassRecorder,
  call: DrawCall,
  box: Box,
  range: PrimitiveRange,
  pipeline: Pipeline,
  shaders: ShaderCache,
): void {
  const { outputs, fragment, samplerCodes } = pipeline;
  const draw = pass.batch.create(DrawCommand);
  draw.parameter = pass.bindings.writeParameter(call, samplerCodes, range.perInstance * cornerCountOf(call.mode));
  setPrimitives(draw, pass, call, range);
  setShaders(draw, pipeline);
  setFaces(draw, call);
  const tests = setTests(draw, pass, call, pipeline);
  draw.tests = tests;
  // A centroid follows from the samples that are covered, so such a draw must not hide its own.
  draw.isOpaque = tests !== Tests.Late && !fragment.readsCoverage && replacesEveryColor(call, pipeline);
  draw.outputCount = outputs.length;
  draw.outputs = pass.outputsFor(outputs, call.raster, fragment.discards && tests !== Tests.Late, shaders);
  pass.add(draw, box, range.count);
}
