// What a WebGL context draws with: a tile-based deferred renderer, as in phones. Calls are only recorded. The pass for
// a framebuffer goes to the pool when the app turns to another, so the workers draw it while the app's script runs on.
import { RastileError } from "../../errors.ts";
import type { Executable } from "../../shader/ir/environment.ts";
import type { Texels } from "../../texture/image.ts";
import type { Batch } from "./batch.ts";
import { recordClear } from "./clear.ts";
import { type Mapping, mappingOf, movesTexelsOnly, recordCopy, recordPicture } from "./copy.ts";
import { recordDraw } from "./draw.ts";
import { filterCall } from "./filter.ts";
import type { DeviceHost } from "./host.ts";
import { primitiveCountOf } from "./indices.ts";
import { boxWithin, MOST_IDS, PassRecorder } from "./pass.ts";
import { Pipelines } from "./pipelines.ts";
import { DeviceBuffer, Image, type ImageShape, type Resource } from "./resources.ts";
import { RestartLists } from "./restarts.ts";
import { Scheduler } from "./scheduler.ts";
import { ShaderCache } from "./shaders.ts";
import type { Blit, Clear, DrawCall, PictureAlpha, RenderTarget } from "./state.ts";

/** Copying a resource, so as to write it while recorded work still reads it, is quicker than waiting up to this size. */
const MOST_BYTES_TO_COPY = 4 << 20;
/** Once this much has been set aside in that way, the device waits, which frees it. */
const MOST_BYTES_RENAMED = 64 << 20;
/** Nothing can stop a draw, and more than this in one would hold the caller for minutes. */
const MOST_PRIMITIVES = 2 ** 28;
/** Where there is no room for a second copy of a picture, it is read in bands of so many rows. */
const FEWEST_PICTURE_ROWS = 4;

const NO_PIXELS = { left: 0, top: 0, right: -1, bottom: -1 };

/** Its methods throw a `memory-limit` error if there is no room, even after all recorded work is done. */
export class Device {
  readonly #host: DeviceHost;
  readonly #scheduler: Scheduler;
  readonly #shaders: ShaderCache;
  readonly #pipelines: Pipelines;
  readonly #resources = new Set<Resource>();
  readonly #restarts = new RestartLists(this);
  /** Deleted programs, which the open pass may still draw with. */
  readonly #forgotten: Executable[] = [];
  #pass: PassRecorder | undefined;
  #renamedBytes = 0;
  #isDisposed = false;

  /** `onLost` is called, in a microtask, after a dead worker or a shader that never ends. Nothing is drawn from then on. */
  constructor(host: DeviceHost, onLost: (reason: Error) => void) {
    this.#host = host;
    this.#scheduler = new Scheduler(host, onLost);
    this.#shaders = new ShaderCache(host);
    this.#pipelines = new Pipelines(this.#shaders);
  }

  /** It is known at once, before `onLost` is called. */
  get isLost(): boolean {
    return this.#scheduler.failure !== undefined;
  }

  // Resources.

  createBuffer(bytes: number): DeviceBuffer {
    return this.#own(() => new DeviceBuffer(this.#host.heap, bytes));
  }

  createImage(shape: ImageShape): Image {
    return this.#own(() => new Image(this.#host.heap, shape));
  }

  /** Recorded work keeps its memory for as long as it needs it. */
  release(resource: Resource): void {
    if (!this.#resources.delete(resource)) return;
    resource.block.release();
    this.#restarts.forget(resource);
  }

  /** Frees the code of a program that will not be drawn again. */
  forget(executable: Executable): void {
    if (this.#pass) this.#forgotten.push(executable);
    else this.#shaders.forget(executable);
  }

  writeBuffer(buffer: DeviceBuffer, offset: number, data: Uint8Array): void {
    // The data may be a view of this very memory, which growing detaches if it is not shared.
    const source = data.buffer === this.#host.heap.bytes.buffer ? data.slice() : data;
    this.#takeOver(buffer, source.length < buffer.bytes);
    this.#host.heap.bytes.set(source, buffer.block.address + offset);
  }

  /** The view is good until the next call. */
  readBuffer(buffer: DeviceBuffer): Uint8Array {
    this.#wait(buffer.writtenUntil);
    return this.#host.heap.bytes.subarray(buffer.block.address, buffer.block.address + buffer.bytes);
  }

  readImage(image: Image): Texels {
    this.#wait(image.writtenUntil);
    return image;
  }

  /** Writes an 8-bit image into `bytes`, resolved and top row first. Returns false if it could not be exact. */
  readPicture(image: Image, bytes: Uint8Array, alpha: PictureAlpha): boolean {
    const { heap } = this.#host;
    const rowBytes = 4 * image.width;
    this.flush();
    const whole = heap.tryAllocate(bytes.length);
    const band = whole ? image.height : FEWEST_PICTURE_ROWS;
    const block = whole ?? this.#withRoom(() => heap.allocate("a picture", band * rowBytes));
    let isStopped = false;
    try {
      for (let firstRow = 0; firstRow < image.height; firstRow += band) {
        const rowCount = Math.min(band, image.height - firstRow);
        this.#submit((batch) => {
          const picture = recordPicture(batch, image, alpha, { rows: block.address, firstRow, rowCount });
          batch.onDone.push(() => (isStopped = picture.isStopped));
        });
        this.finish();
        // The block would still hold what others left in it.
        if (isStopped || this.isLost) break;
        bytes.set(heap.bytes.subarray(block.address, block.address + rowCount * rowBytes), firstRow * rowBytes);
      }
    } finally {
      block.release();
    }
    return !isStopped;
  }

  writeImage(image: Image): Texels {
    this.#takeOver(image, true);
    return image;
  }

  // Commands.

  draw(call: DrawCall): void {
    const { raster, target, feedback, indices } = call;
    const box = boxWithin(target, raster.viewport, raster.testsScissor ? raster.scissor : raster.viewport);
    if (!feedback && (!box || raster.discardsPrimitives)) return;
    if (indices) this.#wait(indices.writtenUntil);
    call = this.#restarts.withoutRestarts(call);
    const perInstance = primitiveCountOf(call.mode, call.count);
    const total = perInstance * call.instanceCount;
    if (total > MOST_PRIMITIVES)
      throw new RastileError("memory-limit", `A draw can have ${MOST_PRIMITIVES} primitives at most, not ${total}`);
    // The draws of one pass are binned side by side, so one that writes buffers has its pass to itself.
    if (feedback) this.flush();
    for (let first = 0; first < total && !this.isLost; first += MOST_IDS) {
      const range = { perInstance, first, count: Math.min(total - first, MOST_IDS) };
      this.#withRoom(() => {
        const pass = this.#passFor(target);
        recordDraw(pass, call, box ?? NO_PIXELS, range, this.#pipelines.of(call), this.#shaders);
      });
    }
    if (feedback) this.flush();
  }

  clear(clear: Clear): void {
    const box = boxWithin(clear.target, clear.scissor);
    if (box) this.#withRoom(() => recordClear(this.#passFor(clear.target), clear, box));
  }

  blit(blit: Blit): void {
    const mapping = mappingOf(blit);
    if (!mapping) return;
    const { image } = blit.source;
    if (image !== blit.destination.image && movesTexelsOnly(blit, mapping)) this.#copy(blit, mapping);
    else if (image !== blit.destination.image && !image.isMultisampled) this.#filter(blit, mapping);
    else this.#blitThroughCopy(blit);
  }

  /** Fills a level from the one before it. */
  generateMipmap(source: Image, destination: Image, is3D: boolean): void {
    for (let layer = 0; layer < destination.layers; layer++) {
      const blit: Blit = {
        source: { image: source, layer },
        from: [0, 0, source.width, source.height],
        destination: { image: destination, layer },
        to: [0, 0, destination.width, destination.height],
        isLinear: true,
      };
      this.#filter(blit, mappingOf(blit) as Mapping, is3D ? (layer + 0.5) / destination.layers : undefined);
    }
  }

  // Synchronisation.

  flush(): void {
    const pass = this.#pass;
    if (!pass) return;
    this.#pass = undefined;
    pass.end();
    this.#scheduler.submit(pass.batch);
    for (const executable of this.#forgotten.splice(0)) this.#shaders.forget(executable);
  }

  finish(): void {
    this.#wait(this.#scheduler.lastFence);
  }

  /** It passes once all that was recorded before it is done. */
  fence(): number {
    this.flush();
    return this.#scheduler.lastFence;
  }

  isDone(fence: number): boolean {
    this.#scheduler.poll();
    return this.#scheduler.passed >= fence;
  }

  /** Drops what it has not drawn yet, and frees every resource. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#pass?.batch.release();
    this.#pass = undefined;
    this.#scheduler.dispose();
    this.#shaders.evict(0);
    for (const resource of this.#resources) this.release(resource);
    this.#host.release();
  }

  #wait(fence: number): void {
    if (fence <= this.#scheduler.passed) return;
    if (this.#pass && fence >= this.#pass.batch.fence) this.flush();
    this.#scheduler.wait(fence);
    if (this.#scheduler.passed === this.#scheduler.lastFence) this.#renamedBytes = 0;
  }

  /** Where there is no room, recorded work is done first, since it holds memory. Then goes what can be made again. */
  #withRoom<Result>(allocate: () => Result): Result {
    for (let attempt = 0; ; attempt++) {
      try {
        return allocate();
      } catch (error) {
        if (attempt === 2 || !(error instanceof RastileError) || error.code !== "memory-limit") throw error;
      }
      this.finish();
      if (attempt === 0) continue;
      this.#scheduler.shrinkArena();
      this.#shaders.evict(0);
    }
  }

  #own<Kind extends Resource>(create: () => Kind): Kind {
    const resource = this.#withRoom(create);
    this.#resources.add(resource);
    return resource;
  }

  /** Lets the caller write a resource. If recorded work still reads it, that keeps the old memory. */
  #takeOver(resource: Resource, keepsContents: boolean): void {
    const { heap } = this.#host;
    const old = resource.block;
    this.#wait(resource.writtenUntil);
    resource.version++;
    if (resource.usedUntil <= this.#scheduler.passed) return;
    const isWorthIt = (!keepsContents || old.bytes <= MOST_BYTES_TO_COPY) && this.#renamedBytes < MOST_BYTES_RENAMED;
    const block = isWorthIt ? heap.tryAllocate(resource.bytes) : undefined;
    if (!block) {
      this.finish();
      return;
    }
    if (keepsContents) heap.bytes.copyWithin(block.address, old.address, old.address + resource.bytes);
    const isInPass = resource.usedUntil === this.#pass?.batch.fence;
    this.#renamedBytes += block.bytes;
    resource.block = block;
    resource.usedUntil = 0;
    old.release();
    if (!(resource instanceof Image)) return;
    // The other faces of a cube hold this one's edges, and their borders are filled only before a pass.
    if (isInPass && resource.isRinged) this.flush();
    else this.#pass?.bindings.forgetSamplers();
  }

  #passFor(target: RenderTarget): PassRecorder {
    if (this.#pass?.target === target && !this.#pass.isFull && !this.#shaders.isFull) return this.#pass;
    this.flush();
    if (this.#shaders.isFull) this.#shaders.evict();
    this.#pass = this.#beginBatch((batch) => new PassRecorder(batch, target, this.#scheduler));
    return this.#pass;
  }

  /** If there is no room to begin it, it is submitted empty, so that its fence passes. */
  #beginBatch<Result>(begin: (batch: Batch) => Result): Result {
    const batch = this.#scheduler.createBatch();
    this.#shaders.now = batch.fence;
    try {
      return begin(batch);
    } catch (error) {
      this.#scheduler.submit(batch);
      throw error;
    }
  }

  /** For work that is no pass. */
  #submit(record: (batch: Batch) => void): void {
    this.flush();
    const begin = (batch: Batch): Batch => {
      record(batch);
      return batch;
    };
    this.#scheduler.submit(this.#withRoom(() => this.#beginBatch(begin)));
  }

  #copy(blit: Pick<Blit, "source" | "destination">, mapping: Mapping): void {
    this.#submit((batch) => recordCopy(batch, blit, mapping));
  }

  #filter(blit: Blit, mapping: Mapping, depth?: number): void {
    this.draw(filterCall(blit, mapping, depth));
    this.flush();
  }

  /** A source that is multisampled, or that is the destination too, is first copied to an image of its own. */
  #blitThroughCopy(blit: Blit): void {
    const { format, width, height } = blit.source.image;
    const destination = {
      image: this.createImage({ format, width, height, layers: 1, isMultisampled: false }),
      layer: 0,
    };
    try {
      const box = { left: 0, top: 0, right: width - 1, bottom: height - 1 };
      this.#copy({ source: blit.source, destination }, { x: 0.5, y: 0.5, stepX: 1, stepY: 1, box });
      this.blit({ ...blit, source: destination });
    } finally {
      this.release(destination.image);
    }
  }
}
