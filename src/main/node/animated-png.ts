import type { FileOptions, PictureFormat } from "./picture-format.ts";
import { chunk, compressPixels, MARK, MARK_OFFSET, pngFile, uint32s } from "./png.ts";

const LOOP_FOREVER = 0;
/** A frame replaces the one before it, so transparent pixels leave no trail. */
const DISPOSE_NONE = 0;
const BLEND_SOURCE = 0;
/** A delay is a fraction of two 16-bit numbers. In hundredths, a rate such as 29.97 is exact. */
const DELAY_NUMERATOR = 100;
/** Any more would queue for Node's four threads, ahead of other calls' files, and could not be aborted there. */
const BANDS_AT_ONCE = 5;

function frameControl(sequence: number, { width, height, fps }: FileOptions): Buffer {
  const delay = uint32s((DELAY_NUMERATOR << 16) | Math.round(fps * DELAY_NUMERATOR));
  return chunk("fcTL", uint32s(sequence, width, height, 0, 0), delay, Uint8Array.of(DISPOSE_NONE, BLEND_SOURCE));
}

/** An APNG's first frame is what older programs show. */
function animationOf(frames: Buffer[], options: FileOptions): Buffer[] {
  // Controls and data are numbered in one sequence, which leaves out the first frame's data.
  const framed = frames.flatMap((data, index) =>
    index === 0
      ? [frameControl(0, options), chunk("IDAT", data)]
      : [frameControl(2 * index - 1, options), chunk("fdAT", uint32s(2 * index), data)],
  );
  return [chunk("acTL", uint32s(frames.length, LOOP_FOREVER)), ...framed];
}

export const PNG: PictureFormat = {
  extensions: [".png", ".apng"],
  // Its bands are among the copies that any drawing is charged for.
  bytesPerPixel: 0,
  compress: (pixels, _, signal) => compressPixels(pixels, BANDS_AT_ONCE, signal),
  join(frames, options) {
    const body = frames.length > 1 ? animationOf(frames, options) : [chunk("IDAT", frames[0])];
    return pngFile(options.width, options.height, [MARK, ...body]);
  },
  isMarked: (file) => file.subarray(MARK_OFFSET, MARK_OFFSET + MARK.length).equals(MARK),
};
