// Blits, and the copy of a drawing buffer that a canvas is given. A blit that only moves texels is a step of the
// kernels. One that filters or converts is a draw.
import { Copy, Picture } from "../../generated/gl-records.ts";
import { Average, Entry } from "../../kernels/gl/constants.ts";
import { Storage } from "../../texture/image.ts";
import type { Batch } from "./batch.ts";
import { type Box, boxWithin } from "./pass.ts";
import type { Image } from "./resources.ts";
import type { Blit, PictureAlpha } from "./state.ts";

/** Where in the source the centres of the destination's pixels are. */
export interface Mapping {
  x: number;
  y: number;
  stepX: number;
  stepY: number;
  /** The pixels that are written. */
  box: Box;
}

export function mappingOf({ source, from, destination, to, scissor }: Blit): Mapping | undefined {
  const [across, down] = [source.image.width, source.image.height].map((size, axis) => {
    const step = (from[axis + 2] - from[axis]) / (to[axis + 2] - to[axis]);
    const start = from[axis] + (0.5 - to[axis]) * step;
    const [atZero, atSize] = [-start / step, (size - start) / step];
    const [low, high] =
      step > 0 ? [Math.ceil(atZero), Math.ceil(atSize)] : [Math.floor(atSize) + 1, Math.floor(atZero) + 1];
    const first = Math.max(low, Math.min(to[axis], to[axis + 2]));
    return { start, step, first, length: Math.min(high, Math.max(to[axis], to[axis + 2])) - first };
  });
  if (![across, down].every(({ step, length }) => step !== 0 && Number.isFinite(step) && length > 0)) return undefined;
  const reached = { x: across.first, y: down.first, width: across.length, height: down.length };
  const box = boxWithin(destination.image, reached, scissor ?? reached);
  return box && { x: across.start, y: down.start, stepX: across.step, stepY: down.step, box };
}

export function movesTexelsOnly(
  { source, destination, isLinear, conversion }: Blit,
  { stepX, stepY }: Mapping,
): boolean {
  const [from, to] = [source.image.format, destination.image.format];
  const filters = isLinear && (Math.abs(stepX) !== 1 || Math.abs(stepY) !== 1);
  const keepsPrecision = !to.precision || to.precision === from.precision;
  // A channel that the source lacks holds what sampling would give for it.
  return !conversion && !filters && from.storage === to.storage && !(from.channels & ~to.channels) && keepsPrecision;
}

const AVERAGES: Partial<Record<Storage, Average>> = {
  [Storage.Unorm8]: Average.Bytes,
  [Storage.Unorm15]: Average.Shorts,
  [Storage.Float]: Average.Floats,
  [Storage.RedFloat]: Average.Floats,
};

export function recordCopy(
  batch: Batch,
  { source, destination }: Pick<Blit, "source" | "destination">,
  { box, ...mapping }: Mapping,
): void {
  const copy = Object.assign(batch.create(Copy), mapping, box);
  copy.source = batch.surfaces(source);
  copy.destination = batch.surfaces(destination);
  if (source.image.isMultisampled) copy.average = AVERAGES[source.image.format.storage] ?? Average.None;
  batch.read(source.image);
  batch.write(destination.image);
  batch.steps.push({ entry: Entry.Copy, record: copy.address });
}

export function recordPicture(batch: Batch, image: Image, alpha: PictureAlpha, band: Partial<Picture>): Picture {
  const picture = Object.assign(batch.create(Picture), band);
  picture.unpremultiplies = alpha !== "as-drawn";
  picture.stopsAtGlow = alpha === "straight-if-exact";
  picture.source = batch.surfaces({ image, layer: 0 });
  batch.read(image);
  batch.steps.push({ entry: Entry.FinishPicture, record: picture.address });
  return picture;
}
