// Checks that the state suits a draw, and gathers it for the device. Apps draw thousands of times in a frame, so
// nothing here allocates.
import type { SamplerType } from "../../shader/ir/environment.ts";
import { type Format, scalarTypeOf } from "../../texture/formats.ts";
import type { Context } from "../context/context.ts";
import type { DeviceBuffer } from "../device/resources.ts";
import type { BufferBinding, DrawCall, RenderTarget, TextureBinding } from "../device/state.ts";
import { invalidOperation } from "../errors.ts";
import type { Buffer } from "../objects/buffer.ts";
import type { LinkedProgram } from "../objects/program.ts";
import type { SamplerParameters } from "../objects/sampler.ts";
import type { Surface } from "../objects/surface.ts";
import type { Texture } from "../objects/texture.ts";

/** A context's one DrawCall, and the records that it points to. */
export interface ReusedCall extends DrawCall {
  program: LinkedProgram;
  textures: (TextureBinding | undefined)[];
  uniformBlocks: BufferBinding[];
  /** One for each sampler, kept also while its texture is incomplete. */
  readonly spareBindings: TextureBinding[];
}

const reusedCalls = new WeakMap<Context, ReusedCall>();

function createCall(gl: Context, target: RenderTarget, program: LinkedProgram): ReusedCall {
  const call: ReusedCall = {
    target,
    raster: gl.raster,
    program,
    attributes: [],
    textures: [],
    spareBindings: [],
    uniformBlocks: [],
    feedback: undefined,
    query: undefined,
    mode: 0,
    first: 0,
    count: 0,
    instanceCount: 0,
    drawId: 0,
    indices: undefined,
    indexBytes: 0,
    restartsPrimitives: gl.version === 2,
  };
  reusedCalls.set(gl, call);
  return call;
}

function checkNotCaptured(gl: Context, buffer: Buffer): void {
  if (gl.feedback.holds(buffer)) throw invalidOperation("a buffer that is read is also bound for transform feedback");
}

function checkStencil({ raster }: Context, target: RenderTarget): void {
  if (!raster.testsStencil || !target.stencil) return;
  const { stencilFront: front, stencilBack: back } = raster;
  if (
    front.reference !== back.reference ||
    ((front.valueMask ^ back.valueMask) | (front.writeMask ^ back.writeMask)) & 0xff
  ) {
    throw invalidOperation("front and back faces must have the same stencil reference and masks");
  }
}

function checkOutputs(gl: Context, { colors }: RenderTarget, { executable }: LinkedProgram): void {
  if (gl.raster.colorMask === 0 || gl.raster.discardsPrimitives) return;
  for (let location = 0; location < colors.length; location++) {
    const format = colors[location]?.image.format as Format | undefined;
    const written = executable.outputTypes[location];
    if (!format || written === scalarTypeOf(format)) continue;
    if (written) throw invalidOperation(`the shader's output ${location} has another type than its draw buffer`);
    if (gl.supports("WEBGL_draw_buffers"))
      throw invalidOperation(`the shader has no output for draw buffer ${location}`);
  }
}

function gatherAttributes(gl: Context, call: ReusedCall): void {
  const { pointers, enabled, sourced } = gl.vertexArray;
  if (enabled & ~sourced) throw invalidOperation("an attribute's array is enabled, but has no buffer");
  const types = call.program.executable.attributeTypes;
  const mayBeCaptured = gl.feedback.hasBuffers;
  for (let location = 0; location < types.length; location++) {
    if (!types[location]) continue;
    const pointer = pointers[location];
    const source = (enabled >> location) & 1 ? pointer.source : null;
    if ((source ? pointer : gl.currentValues[location]).scalar !== types[location]) {
      throw invalidOperation(`attribute ${location} has another type than the shader reads`);
    }
    if (source && mayBeCaptured) checkNotCaptured(gl, source);
    pointer.buffer = source?.storage;
  }
  call.attributes = pointers;
}

function checkSamplerType(type: SamplerType, { format }: Surface, parameters: SamplerParameters): void {
  const compares = format.kind === "depth-stencil" && parameters.compareFunc !== 0;
  if (type.returns !== scalarTypeOf(format) || type.isShadow !== compares) {
    throw invalidOperation("a texture's format or comparison does not suit the type of its sampler");
  }
}

function checkNoLoop(gl: Context, texture: Texture, parameters: SamplerParameters): void {
  for (const { object, level } of gl.drawFramebuffer.attachments) {
    if (object !== texture || level < texture.firstLevel) continue;
    if (level <= (parameters.usesMipmaps ? texture.lastLevel : texture.firstLevel)) {
      throw invalidOperation("a texture is sampled and also drawn to, which is a feedback loop");
    }
  }
}

function gatherTextures(gl: Context, { program, textures, spareBindings }: ReusedCall): void {
  if (program.mixesSamplers) throw invalidOperation("samplers of different types use the same texture unit");
  const { samplers } = program.executable;
  for (let index = 0; index < samplers.length; index++) {
    const unit = gl.units[program.samplerUnits[index]];
    const texture = unit.textures[samplers[index].dimension];
    textures[index] = undefined;
    if (!texture) continue;
    const sampler = (unit.sampler ?? texture).parameters;
    let view = texture.viewFor(sampler);
    if (!view) continue;
    checkSamplerType(samplers[index], texture.base as Surface, sampler);
    // `textureSize` and `texelFetch` reach every level whatever the filter, unless one may be drawn to.
    if (gl.drawFramebuffer.holds(texture)) checkNoLoop(gl, texture, sampler);
    else view = texture.mipmapView ?? view;
    spareBindings[index] ??= { view, sampler };
    spareBindings[index].view = view;
    spareBindings[index].sampler = sampler;
    textures[index] = spareBindings[index];
  }
}

function gatherUniformBlocks(gl: Context, { program, uniformBlocks }: ReusedCall): void {
  const blocks = program.executable.uniformBlocks;
  for (let index = 0; index < blocks.length; index++) {
    const { buffer, offset, availableBytes } = gl.uniformRanges[program.blockBindings[index]];
    if (!buffer || availableBytes < blocks[index].bytes) {
      throw invalidOperation(`the uniform block ${blocks[index].name} needs a buffer of ${blocks[index].bytes} bytes`);
    }
    checkNotCaptured(gl, buffer);
    const storage = buffer.storage as DeviceBuffer;
    uniformBlocks[index] ??= { buffer: storage, offset };
    uniformBlocks[index].buffer = storage;
    uniformBlocks[index].offset = offset;
  }
}

/** All of a draw but which vertices it takes. Its lists may run on past what the program has. */
export function gatherDrawState(gl: Context): ReusedCall {
  const target = gl.targetOf(gl.drawFramebuffer);
  const program = gl.program?.linked;
  if (!program) throw invalidOperation("no linked program is in use");
  checkStencil(gl, target);
  checkOutputs(gl, target, program);
  const call = reusedCalls.get(gl) ?? createCall(gl, target, program);
  call.target = target;
  call.program = program;
  call.query = gl.occlusionQuery?.measurement;
  gatherAttributes(gl, call);
  gatherTextures(gl, call);
  gatherUniformBlocks(gl, call);
  return call;
}

/** Checks that each enabled array that the program reads has so many elements. */
export function checkArrayLengths(gl: Context, call: ReusedCall, vertices: number, instances: number): void {
  const { pointers, enabled } = gl.vertexArray;
  const types = call.program.executable.attributeTypes;
  let arrays = 0;
  let instancedArrays = 0;
  for (let location = 0; location < types.length; location++) {
    if (!types[location] || !((enabled >> location) & 1)) continue;
    const { source, offset, stride, elementBytes, divisor } = pointers[location];
    arrays++;
    if (divisor) instancedArrays++;
    const elements = divisor ? Math.ceil(instances / divisor) : vertices;
    if (offset + (elements - 1) * stride + elementBytes > (source as Buffer).size) {
      throw invalidOperation(`the buffer of attribute ${location} is too small for ${elements} elements`);
    }
  }
  if (gl.version === 1 && arrays > 0 && instancedArrays === arrays) {
    throw invalidOperation("in WebGL 1, one enabled array must have a divisor of 0");
  }
}
