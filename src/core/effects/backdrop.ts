// Before a frame with glass is drawn, it is drawn without, to a picture that the glass then looks into. If some
// glass has a far wall, that is then drawn again with those walls, which look into the first.
import { BackdropLevel, BackdropRecord, type Display, MaterialRecord } from "../generated/records.ts";
import * as kernels from "../generated/transmission.ts";
import { importedModule, type LoadableModule } from "../jobs/loadable-module.ts";
import type { Step } from "../jobs/step.ts";
import { MAX_TARGET_SIZE } from "../kernels/raster/constants.ts";
import {
  BACKDROP_SHOULDER,
  BACKDROP_TEXEL_ONE,
  BACKDROP_WHITE,
  BackdropStep,
  MOST_BACKDROP_PIXELS,
} from "../kernels/scene/backdrop-constants.ts";
import { ToneMapping } from "../kernels/scene/material-constants.ts";
import { byteFromLinear, LINEAR_FROM_BYTE } from "../math/srgb.ts";
import type { Block } from "../memory/heap.ts";
import { Picture, tileCountOf } from "../pipeline/picture.ts";
import { aimSnapshot, type Snapshot } from "../pipeline/snapshot.ts";
import type { Viewport } from "../pipeline/view.ts";

export const loadKernels: LoadableModule = importedModule("glass", () => kernels);

const TEXEL_BYTES = 8;
/** Fewer pixels than a sixteenth save little more, and flicker. */
const MOST_HALVINGS_FOR_BLUR = 2;

/** It undoes the sRGB encoding and the backdrop's tone curve. */
const DECODING = Uint16Array.from(LINEAR_FROM_BYTE, (value) => {
  const root = 1 / (1 - (value - BACKDROP_WHITE) / BACKDROP_SHOULDER);
  const light = value < BACKDROP_WHITE ? value / BACKDROP_WHITE : root * root;
  return Math.min(Math.round(light * BACKDROP_TEXEL_ONE), 0xffff);
});

/** To about six digits, and the same in every engine: each squaring of the mantissa gives a bit. */
function log2(whole: number): number {
  let result = 31 - Math.clz32(whole);
  for (let bit = 0.5, mantissa = whole / (1 << result); bit > 1e-6; bit /= 2) {
    mantissa *= mantissa;
    if (mantissa >= 2) [mantissa, result] = [mantissa / 2, result + bit];
  }
  return result;
}

/** A background's or a fog's pixel, as the backdrop's tone curve would give it. */
function dimmed(pixel: number, isLinear: boolean): number {
  const [red, green, blue] = [0, 8, 16].map((shift) => {
    const byte = (pixel >> shift) & 0xff;
    return byteFromLinear(BACKDROP_WHITE * (isLinear ? byte / 255 : LINEAR_FROM_BYTE[byte])) << shift;
  });
  return ((pixel & 0xff000000) | red | green | blue) >>> 0;
}

type DisplaySettings = Pick<Display, "toneMapping" | "exposure" | "isLinear" | "backgroundPixel" | "fogPixel">;

function backdropDisplay(shown: DisplaySettings): DisplaySettings {
  return {
    toneMapping: ToneMapping.Backdrop,
    exposure: (shown.toneMapping !== ToneMapping.None && shown.exposure) || 1,
    isLinear: false,
    backgroundPixel: dimmed(shown.backgroundPixel, shown.isLinear),
    fogPixel: dimmed(shown.fogPixel, shown.isLinear),
  };
}

/** As they were at the frame's call. */
function glassOf({ list, frame, block }: Snapshot): MaterialRecord[] {
  return Array.from(
    list.glass,
    ({ slot }) => new MaterialRecord(block.heap, frame.materials + slot.row * MaterialRecord.BYTES),
  );
}

/**
 * How often the picture's size is halved for the backdrop, or -1 if it is doubled. Glass that is all frosted never looks
 * at the finest levels. One more level than it needs is drawn, to be its antialiasing.
 */
function halvingsFor(glass: MaterialRecord[], { pictureSize: [width, height], samples }: Viewport): number {
  const leastBlur = glass.reduce((least, own) => Math.min(least, own.hasSurfaceShader ? 0 : own.leastBlur), 1);
  let halvings = Math.min(Math.floor(leastBlur * log2(width)) - 1, MOST_HALVINGS_FOR_BLUR);
  if (samples === 1) halvings = Math.max(halvings, 0);
  const side = Math.max(width, height);
  while (
    width * height > (MOST_BACKDROP_PIXELS / 4) * (1 << (2 * halvings + 2)) ||
    (halvings < 0 && 2 * side > MAX_TARGET_SIZE)
  )
    halvings++;
  return halvings;
}

/** A frame's backdrop. From its making until `finish`, the snapshot's attempts draw to its `canvas`. */
export class Backdrop {
  readonly canvas: Picture;
  /** What turns the drawn canvas into levels, for the job board. */
  readonly steps: Step[];
  readonly #snapshot: Snapshot;
  readonly #block: Block;
  readonly #shown: DisplaySettings;
  readonly #record: BackdropRecord;
  readonly #hasFarWalls: boolean;

  /** `whole` is the viewport of the frame's picture, and `module` the number that `loadKernels` gave. */
  constructor(snapshot: Snapshot, whole: Viewport, module: number) {
    const { heap } = snapshot.block;
    const glass = glassOf(snapshot);
    const halvings = halvingsFor(glass, whole);
    const scale = halvings < 0 ? 2 : 1 / (1 << halvings);
    const [width, height] = whole.pictureSize.map((length) => Math.ceil(length * scale));
    const sizes = [[width, height]];
    for (let [across, down] = sizes[0]; across * down > 1; sizes.push([across, down])) {
      [across, down] = [(across + 1) >> 1, (down + 1) >> 1];
    }
    const levelCount = sizes.length;
    this.#hasFarWalls = glass.some(({ hasFarWall }) => hasFarWall);
    if (this.#hasFarWalls) sizes.push(...sizes);
    const [block, at] = heap.allocateParts("what lies behind glass", {
      record: BackdropRecord.BYTES,
      decodingTable: DECODING.byteLength,
      wantedTiles: tileCountOf(width, height),
      levels: BackdropLevel.BYTES * sizes.length,
      texels: sizes.reduce((sum, [across, down]) => sum + TEXEL_BYTES * across * down, 0),
    });
    this.#snapshot = snapshot;
    this.#block = block;
    this.canvas = block.fillWith(() => new Picture(heap, width, height));
    this.steps = [BackdropStep.ReduceTiles, BackdropStep.ReduceRest].map((entry) => ({
      module,
      entry,
      record: at.record,
    }));

    const { toneMapping, exposure, isLinear, backgroundPixel, fogPixel } = snapshot.display;
    this.#shown = { toneMapping, exposure, isLinear, backgroundPixel, fogPixel };
    Object.assign(snapshot.display, backdropDisplay(this.#shown));
    heap.write(at.decodingTable, DECODING);
    heap.clear(at.wantedTiles, tileCountOf(width, height));
    let { texels } = at;
    sizes.forEach(([across, down], index) => {
      const level = { width: across, height: down, texels, rowBytes: TEXEL_BYTES * across };
      Object.assign(new BackdropLevel(heap, at.levels + index * BackdropLevel.BYTES), level);
      texels += level.rowBytes * down;
    });
    const clip = snapshot.camera.clipFromView.elements;
    const rowOf = (row: number, half: number, sign: number): number[] =>
      [0, 4, 8, 12].map((column) => half * (clip[column + 3] + sign * clip[column + row]));
    this.#record = Object.assign(new BackdropRecord(heap, at.record), {
      columnFromView: rowOf(0, width / 2, 1),
      rowFromView: rowOf(1, height / 2, -1),
      wFromView: rowOf(3, 1, 0),
      sharpestLevel: -halvings,
      levelsPerRoughness: log2(whole.pictureSize[0]),
      pixels: this.canvas.fields.pixels,
      decodingTable: at.decodingTable,
      exposure: snapshot.display.exposure,
      unitLength: snapshot.display.unitLength,
      levels: at.levels,
      levelCount,
      newestSet: 0,
      module,
      wantedTiles: at.wantedTiles,
      isWanted: false,
    });

    aimSnapshot(snapshot, { pictureSize: [width, height], left: 0, top: 0, width, height, samples: 1 });
    const lodError = snapshot.settings.lodError * scale;
    Object.assign(snapshot.frame, {
      backdrop: at.record,
      strokeScale: scale,
      lodError,
      tintsThreads: false,
    });
    snapshot.pass.isBackdrop = true;
  }

  /** Call when its levels are built. Returns whether it is to be drawn once more, with the far walls. */
  beginFarWalls(): boolean {
    const record = this.#record;
    if (!this.#hasFarWalls || !record.isWanted || record.newestSet > 0) return false;
    record.newestSet = record.levelCount;
    return true;
  }

  /** The snapshot draws everything again, and is to be aimed anew. */
  finish(): void {
    const { frame, pass, display, settings } = this.#snapshot;
    Object.assign(display, this.#shown);
    frame.tintsThreads = settings.tintsThreads;
    pass.isBackdrop = false;
  }

  release(): void {
    this.finish();
    this.#block.release();
    this.canvas.block.release();
  }
}
