// Records the commands for one framebuffer.
import { type Command, Output, RenderPass, Target } from "../../generated/gl-records.ts";
import { Entry, IDS_PER_COMMAND } from "../../kernels/gl/constants.ts";
import type { BlendFunction } from "../../shader/library/blend.ts";
import { Storage } from "../../texture/image.ts";
import type { Batch } from "./batch.ts";
import { Bindings } from "./bindings.ts";
import type { Scheduler } from "./scheduler.ts";
import type { ShaderCache } from "./shaders.ts";
import {
  type Attachment,
  type BlendState,
  MAX_DRAW_BUFFERS,
  type OcclusionQuery,
  type RasterState,
  type Rectangle,
  type RenderTarget,
  SAMPLES,
} from "./state.ts";

/** Pixels, ends included. Row 0 is GL's bottom one, and the rasterizer's top one. */
export type Box = Pick<Command, "left" | "top" | "right" | "bottom">;

/** The part of a target within both rectangles, if there is any. */
export function boxWithin(
  { width, height }: Pick<Rectangle, "width" | "height">,
  a?: Rectangle,
  b = a,
): Box | undefined {
  const box = { left: 0, top: 0, right: width - 1, bottom: height - 1 };
  if (a && b) {
    box.left = Math.max(0, a.x, b.x);
    box.top = Math.max(0, a.y, b.y);
    box.right = Math.min(width, a.x + a.width, b.x + b.width) - 1;
    box.bottom = Math.min(height, a.y + a.height, b.y + b.height) - 1;
  }
  return box.left <= box.right && box.top <= box.bottom ? box : undefined;
}

/** A pass ends once it has this many ids or commands. That bounds its arena, and lets the workers start on it. */
export const MOST_IDS = 1 << 19;
const MOST_COMMANDS = 2000;
/** A command for each draw buffer, for depth and for stencil. */
const MOST_PER_CLEAR = MAX_DRAW_BUFFERS + 2;

type Blend = RasterState["blend"];

interface UsedOutputs {
  drawBuffers: readonly number[];
  colorMask: number;
  dropsDiscarded: boolean;
  blend: Blend;
  address: number;
}

function blendsAlike(a: Blend, b: Blend): boolean {
  if (!a.isEnabled || !b.isEnabled) return a.isEnabled === b.isEnabled;
  return (
    a.equationRgb === b.equationRgb &&
    a.sourceRgb === b.sourceRgb &&
    a.destinationRgb === b.destinationRgb &&
    a.equationAlpha === b.equationAlpha &&
    a.sourceAlpha === b.sourceAlpha &&
    a.destinationAlpha === b.destinationAlpha &&
    a.color.every((channel, index) => channel === b.color[index])
  );
}

function functionsOf(blend: BlendState): BlendFunction[] {
  return [
    { equation: blend.equationRgb, source: blend.sourceRgb, destination: blend.destinationRgb },
    { equation: blend.equationAlpha, source: blend.sourceAlpha, destination: blend.destinationAlpha },
  ];
}

export class PassRecorder {
  readonly batch: Batch;
  readonly target: RenderTarget;
  readonly bindings: Bindings;
  readonly record: RenderPass;
  /** The address of each draw buffer's `Surface`, or 0. */
  readonly colors: number[];
  readonly #queries = new Map<OcclusionQuery, number>();
  /** By the state that they were made for. */
  readonly #outputs = new Map<string, number>();
  #lastOutputs: UsedOutputs | undefined;
  #commandCount = 0;
  #idCount = 0;

  constructor(batch: Batch, target: RenderTarget, scheduler: Scheduler) {
    this.batch = batch;
    this.target = target;
    this.bindings = new Bindings(batch);
    const grid = batch.create(Target);
    grid.width = target.width;
    grid.height = target.height;
    scheduler.equip(grid);
    this.record = batch.create(RenderPass);
    this.record.target = grid.address;
    this.record.commands = batch.allocate(4 * (MOST_COMMANDS + MOST_PER_CLEAR));
    this.record.status = scheduler.status.address;
    this.record.samples = target.isMultisampled ? SAMPLES : 1;
    this.record.depth = this.#attach(target.depth);
    this.record.stencil = this.#attach(target.stencil);
    this.colors = target.colors.map((attachment) => this.#attach(attachment));
  }

  get isFull(): boolean {
    return this.#idCount >= MOST_IDS || this.#commandCount >= MOST_COMMANDS;
  }

  add(command: Command, box: Box, primitiveCount: number): void {
    command.left = box.left;
    command.top = box.top;
    command.right = box.right;
    command.bottom = box.bottom;
    command.firstId = this.#idCount;
    this.#idCount += primitiveCount + IDS_PER_COMMAND;
    this.batch.heap.view.setUint32(this.record.commands + 4 * this.#commandCount++, command.address, true);
  }

  /** The address of the byte that the kernels set for it. */
  flagOf(query: OcclusionQuery): number {
    const known = this.#queries.get(query);
    if (known) return known;
    const flag = this.batch.allocate(1);
    this.#queries.set(query, flag);
    this.batch.onDone.push(() => {
      query.anyPassed ||= this.batch.heap.bytes[flag] !== 0;
    });
    return flag;
  }

  /** The address of an `Output` for each of the draw buffers. Most draws have those of the one before. */
  outputsFor(
    drawBuffers: readonly number[],
    raster: RasterState,
    dropsDiscarded: boolean,
    shaders: ShaderCache,
  ): number {
    const { blend, colorMask } = raster;
    const last = this.#lastOutputs;
    const isAlike =
      last?.drawBuffers === drawBuffers && last.colorMask === colorMask && last.dropsDiscarded === dropsDiscarded;
    if (isAlike && blendsAlike(last.blend, blend)) return last.address;
    const address = this.#findOutputs(drawBuffers, raster, dropsDiscarded, shaders);
    this.#lastOutputs = {
      drawBuffers,
      colorMask,
      dropsDiscarded,
      blend: { ...blend, color: blend.color.slice() },
      address,
    };
    return address;
  }

  #findOutputs(
    drawBuffers: readonly number[],
    { blend, colorMask }: RasterState,
    dropsDiscarded: boolean,
    shaders: ShaderCache,
  ): number {
    let name = `${drawBuffers} ${colorMask} ${dropsDiscarded}`;
    if (blend.isEnabled) {
      name += ` ${blend.equationRgb} ${blend.sourceRgb} ${blend.destinationRgb} ${blend.equationAlpha}`;
      name += ` ${blend.sourceAlpha} ${blend.destinationAlpha} ${blend.color[0]} ${blend.color[1]} ${blend.color[2]} ${blend.color[3]}`;
    }
    const known = this.#outputs.get(name);
    if (known) return known;
    const output = this.batch.create(Output, drawBuffers.length);
    const first = output.address;
    for (const [slot, drawBuffer] of drawBuffers.entries()) {
      const { storage, channels, precision } = (this.target.colors[drawBuffer] as Attachment).image.format;
      const { module, invariantBytes } = shaders.output({
        format: { storage, channels, precision },
        channels: channels & colorMask,
        functions: blend.isEnabled && storage !== Storage.Integer ? functionsOf(blend) : undefined,
        slot,
        dropsDiscarded,
      });
      output.invariants = this.batch.allocate(invariantBytes);
      output.module = module;
      output.surface = this.colors[drawBuffer];
      output.blendColor = blend.color;
      output.previous = this.record.outputs;
      this.record.outputs = output.address;
      output.address += Output.BYTES;
    }
    this.#outputs.set(name, first);
    return first;
  }

  /** Adds its steps to the batch. It allocates nothing, so it cannot fail. */
  end(): void {
    const { batch, record, bindings } = this;
    if (bindings.borders) batch.steps.push({ entry: Entry.FillBorders, record: bindings.borders });
    if (this.#commandCount === 0) return;
    record.commandCount = this.#commandCount;
    record.idCount = record.partEnd = this.#idCount;
    for (const entry of [Entry.Bin, Entry.Draw, Entry.EndPart]) batch.steps.push({ entry, record: record.address });
  }

  #attach(attachment: Attachment | undefined): number {
    if (!attachment) return 0;
    this.batch.write(attachment.image);
    return this.batch.surfaces(attachment);
  }
}
