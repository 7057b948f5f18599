// Writes the parameter that a draw's shaders read. Uniforms and samplers that have not changed are written once for a
// batch.
import { Borders } from "../../generated/gl-records.ts";
import { SUBPIXELS } from "../../kernels/raster/constants.ts";
import { LEVEL_BYTES, LevelRecord, SamplerRecord } from "../../shader/library/sampler-state.ts";
import { attributeBytes } from "../stages/fetch.ts";
import { ATTRIBUTE_BYTES, Attribute, blocksOffset, Parameter, samplersOffset } from "../stages/parameter.ts";
import type { Batch } from "./batch.ts";
import { isLinearSampler } from "./keys.ts";
import type { Image, TextureView } from "./resources.ts";
import type { DrawCall, ProgramState, SamplerState, TextureBinding, VertexAttribute } from "./state.ts";

interface WrittenSampler extends Pick<SamplerState, "minLod" | "maxLod" | "maxAnisotropy"> {
  address: number;
  hasBorders: boolean;
}

export class Bindings {
  /** The last of a list of `Borders` that must be filled before the batch draws, or 0. */
  borders = 0;
  readonly #batch: Batch;
  readonly #uniforms = new Map<ProgramState, { version: number; address: number }>();
  readonly #samplers = new Map<TextureView, WrittenSampler>();

  constructor(batch: Batch) {
    this.#batch = batch;
  }

  /** Call when an image has moved. */
  forgetSamplers(): void {
    this.#samplers.clear();
  }

  /** Returns its address. */
  writeParameter(call: DrawCall, samplerCodes: readonly number[], verticesPerInstance: number): number {
    const batch = this.#batch;
    const { executable } = call.program;
    const [samplers, blocks] = [samplersOffset(executable), blocksOffset(executable)];
    const address = batch.allocate(blocks + 4 * executable.uniformBlockCount);
    this.#setWord(address + Parameter.Uniforms, this.#uniformsOf(call.program));
    this.#setWord(address + Parameter.DrawId, call.drawId);
    this.#writeViewport(address, call);
    for (let location = 0; location < executable.attributeTypes.length; location++) {
      if (!executable.attributeTypes[location]) continue;
      this.#writeAttribute(address + Parameter.Attributes + ATTRIBUTE_BYTES * location, call.attributes[location]);
    }
    for (let index = 0; index < samplerCodes.length; index++) {
      const binding = call.textures[index];
      if (binding) this.#setWord(address + samplers + 4 * index, this.#samplerOf(binding, samplerCodes[index]));
    }
    for (let index = 0; index < executable.uniformBlockCount; index++) {
      const { buffer, offset } = call.uniformBlocks[index];
      batch.read(buffer);
      this.#setWord(address + blocks + 4 * index, buffer.block.address + offset);
    }
    if (!call.feedback) return address;
    this.#setWord(address + Parameter.FirstVertex, call.first);
    this.#setWord(address + Parameter.VerticesPerInstance, verticesPerInstance);
    for (const [index, { buffer, offset }] of call.feedback.buffers.entries()) {
      batch.write(buffer);
      this.#setWord(address + Parameter.FeedbackBuffers + 4 * index, buffer.block.address + offset);
    }
    return address;
  }

  #setWord(address: number, word: number): void {
    this.#batch.heap.view.setInt32(address, word, true);
  }

  #setFloat(address: number, value: number): void {
    this.#batch.heap.view.setFloat32(address, value, true);
  }

  #writeViewport(address: number, { raster }: DrawCall): void {
    const { x, y, width, height } = raster.viewport;
    this.#setFloat(address + Parameter.DepthNear, raster.depthNear);
    this.#setFloat(address + Parameter.DepthFar, raster.depthFar);
    // The rasterizer counts from the centre of the first pixel.
    this.#setFloat(address + Parameter.Viewport, (SUBPIXELS * width) / 2);
    this.#setFloat(address + Parameter.Viewport + 4, SUBPIXELS * (x + (width - 1) / 2));
    this.#setFloat(address + Parameter.Viewport + 8, (SUBPIXELS * height) / 2);
    this.#setFloat(address + Parameter.Viewport + 12, SUBPIXELS * (y + (height - 1) / 2));
  }

  #uniformsOf(program: ProgramState): number {
    let written = this.#uniforms.get(program);
    if (written?.version !== program.uniformVersion) {
      written = { version: program.uniformVersion, address: this.#batch.copy(program.uniforms) };
      this.#uniforms.set(program, written);
    }
    return written.address;
  }

  #writeAttribute(address: number, { buffer, offset, stride, type, size, divisor, constant }: VertexAttribute): void {
    if (!buffer) {
      for (let component = 0; component < 4; component++) this.#setWord(address + 4 * component, constant[component]);
      return;
    }
    const spare = buffer.bytes - offset - attributeBytes(type, size);
    this.#batch.read(buffer);
    // A buffer that is too small for even one element reads as zeros.
    this.#setWord(address + Attribute.Address, spare < 0 ? this.#batch.allocate(16) : buffer.block.address + offset);
    this.#setWord(address + Attribute.Stride, stride);
    this.#setWord(address + Attribute.LastIndex, Math.max(Math.floor(spare / stride), 0));
    this.#setWord(address + Attribute.Divisor, divisor);
  }

  #samplerOf({ view, sampler }: TextureBinding, code: number): number {
    const { minLod, maxLod, maxAnisotropy } = sampler;
    let written = this.#samplers.get(view);
    if (written?.minLod !== minLod || written.maxLod !== maxLod || written.maxAnisotropy !== maxAnisotropy) {
      written = { minLod, maxLod, maxAnisotropy, address: this.#writeSampler(view, sampler), hasBorders: false };
      this.#samplers.set(view, written);
    }
    if (isLinearSampler(code) && !written.hasBorders) {
      const faces = view.isCube ? 6 : 1;
      for (let first = 0; first < view.images.length; first += faces)
        this.#fillBorders(view.images.slice(first, first + faces));
      written.hasBorders = true;
    }
    return written.address;
  }

  #writeSampler({ images, isCube }: TextureView, { minLod, maxLod, maxAnisotropy }: SamplerState): number {
    const address = this.#batch.allocate(SamplerRecord.Levels + LEVEL_BYTES * images.length);
    this.#setFloat(address + SamplerRecord.LastLevel, images.length / (isCube ? 6 : 1) - 1);
    this.#setFloat(address + SamplerRecord.MinLod, minLod);
    this.#setFloat(address + SamplerRecord.MaxLod, maxLod);
    this.#setFloat(address + SamplerRecord.MaxAnisotropy, maxAnisotropy);
    for (const [index, image] of images.entries()) {
      const level = address + SamplerRecord.Levels + LEVEL_BYTES * index;
      this.#batch.read(image);
      this.#setFloat(level + LevelRecord.Width, image.width);
      this.#setFloat(level + LevelRecord.Height, image.height);
      this.#setFloat(level + LevelRecord.Layers, image.layers);
      this.#setWord(level + LevelRecord.RowBytes, image.rowBytes);
      this.#setWord(level + LevelRecord.Origin, image.origin);
      this.#setWord(level + LevelRecord.LayerBytes, image.layerBytes);
    }
    return address;
  }

  /** One image, or the faces of a cube. A blit may have filled a face's as a flat image's, which does not count. */
  #fillBorders(images: Image[]): void {
    const isCube = images.length > 1;
    if (images.every((image) => image.borderVersion === image.version && image.isRinged === isCube)) return;
    const borders = this.#batch.create(Borders);
    borders.surfaces = this.#batch.surfaces(...images.map((image) => ({ image, layer: 0 })));
    borders.layers = isCube ? 0 : images[0].layers;
    borders.previous = this.borders;
    this.borders = borders.address;
    for (const image of images) {
      image.borderVersion = image.version;
      image.isRinged = isCube;
    }
  }
}
