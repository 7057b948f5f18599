// What happens to a frame after its tiles are drawn: effects, each from one picture to the next, in one or more passes.

import { EffectPass } from "../generated/pass-records.ts";
import type { LoadableModule } from "../jobs/loadable-module.ts";
import { DECODING_TABLE, ENCODING_STEPS, ENCODING_TABLE } from "../kernels/support/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { RecordKind, RecordView } from "../memory/record-view.ts";
import { Picture } from "../pipeline/picture.ts";
import type { Snapshot } from "../pipeline/snapshot.ts";
import type { Camera } from "../scene/cameras.ts";
import type { Texture } from "../scene/texture.ts";

/** Enough to outweigh taking a job, and few enough for the caller's slices and for threads to end together. */
const PIXELS_PER_JOB = 1 << 15;

/** Rows of pixels or texels in the heap, with no gaps between them. */
export interface Image {
  address: number;
  width: number;
  height: number;
}

/** What is known of a frame as it is asked for. */
export interface EffectFrame {
  size: readonly [width: number, height: number];
  camera: Camera;
  time: number;
}

/** One more drawing of the scene that an effect needs, after the picture's and before any pass. */
export interface Mask extends Pick<Picture, "fields"> {
  /** Readies the snapshot for it. */
  aim(): void;
}

/** An effect or a kind of antialiasing, with the settings that it had when the frame was asked for. */
export interface EffectSnapshot {
  module?: LoadableModule;
  /** A user's shader that the module calls, and the textures that it samples. */
  shader?: LoadableModule;
  textures?: readonly Texture[];
  readsDepth?: boolean;
  readsObjects?: boolean;
  /** Adds the passes that write every pixel of `target`. */
  plan(list: PassList, source: Image, target: Image): void;
}

export interface PassPlan {
  routine: number;
  source: Image;
  target: Image;
  /** The address of a record. */
  settings?: number;
  /** A job has a multiple of this many rows. */
  rowsTogether?: number;
  /** How many times the work of a plain kernel a pixel of the target takes. */
  cost?: number;
}

function imageOf({ fields, width, height }: Picture): Image {
  return { address: fields.pixels, width, height };
}

/** A frame's passes in the heap, with the pictures between them. */
export class PassList {
  readonly heap: Heap;
  readonly snapshot: Snapshot;
  /** What the tiles are drawn to. */
  readonly canvas: Picture;
  /** The addresses of the tables that turn bytes into light and back. */
  readonly tables: Pick<EffectPass, "decodingTable" | "encodingTable">;
  /** The number on the job board of a module that the frame has loaded. */
  readonly numberOf: (module: LoadableModule) => number;
  readonly masks: Mask[] = [];
  /** They are run when the passes are done, and throw if one failed. */
  readonly checks: (() => void)[] = [];
  /** In order, for the job board. */
  readonly passes: { module: LoadableModule; entry: number; record: number }[] = [];
  readonly #blocks: Block[];
  #module: LoadableModule | undefined;

  constructor(
    snapshot: Snapshot,
    effects: readonly EffectSnapshot[],
    isLinear: boolean,
    picture: Picture,
    numberOf: PassList["numberOf"],
  ) {
    const { heap } = picture.block;
    const { width, height } = snapshot.target;
    const readsDepth = effects.some((effect) => effect.readsDepth);
    const readsObjects = effects.some((effect) => effect.readsObjects);
    this.heap = heap;
    this.numberOf = numberOf;
    this.snapshot = snapshot;
    this.canvas = new Picture(heap, width, height, readsDepth, readsObjects);
    this.#blocks = [this.canvas.block];
    try {
      this.tables = isLinear ? this.#linearTables() : { decodingTable: DECODING_TABLE, encodingTable: ENCODING_TABLE };
      this.#planEffects(effects, picture);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Memory that lasts as long as the passes. It is not cleared. */
  allocate(bytes: number): number {
    const block = this.heap.allocate("antialiasing and effects", bytes);
    this.#blocks.push(block);
    return block.address;
  }

  allocateZeros(bytes: number): number {
    const address = this.allocate(bytes);
    this.heap.clear(address, bytes);
    return address;
  }

  /** The address of a copy. */
  upload(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.heap.write(address, data);
    return address;
  }

  /** A record whose other fields are 0. */
  record<View extends RecordView>(Kind: RecordKind<View>, fields: Partial<View>): View {
    return Object.assign(new Kind(this.heap, this.allocateZeros(Kind.BYTES)), fields);
  }

  /** A pass of the module of the effect that is being planned. */
  add({ routine, source, target, settings = 0, rowsTogether = 1, cost = 1 }: PassPlan): void {
    const pass = this.record(EffectPass, {
      ...this.tables,
      rowsPerJob: rowsTogether * Math.ceil(PIXELS_PER_JOB / (cost * target.width * rowsTogether)),
      source: source.address,
      sourceWidth: source.width,
      sourceHeight: source.height,
      target: target.address,
      width: target.width,
      height: target.height,
      settings,
      isOpaque: this.snapshot.display.backgroundPixel >>> 24 === 0xff,
    });
    this.passes.push({ module: this.#module as LoadableModule, entry: routine, record: pass.address });
  }

  checkOutcome(): void {
    for (const check of this.checks) check();
  }

  release(): void {
    for (const block of this.#blocks.splice(0)) block.release();
  }

  /** Effects write to the picture and to a spare one in turn, so that the last writes to the picture. */
  #planEffects(effects: readonly EffectSnapshot[], picture: Picture): void {
    const { width, height } = picture;
    const targets = [imageOf(picture)];
    if (effects.length > 1) targets.push({ address: this.allocate(4 * width * height), width, height });
    picture.forgetFills();
    let source = imageOf(this.canvas);
    effects.forEach((effect, index) => {
      const target = targets[(effects.length - 1 - index) % 2];
      this.#module = effect.module;
      effect.plan(this, source, target);
      source = target;
    });
  }

  #linearTables(): PassList["tables"] {
    const encoding = new Uint8Array(ENCODING_STEPS).map((_, step) => Math.round((255 * step) / (ENCODING_STEPS - 1)));
    return { decodingTable: DECODING_TABLE + 256 * 2, encodingTable: this.upload(encoding) };
  }
}
