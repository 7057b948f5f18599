import type { Pixels } from "../pixels.ts";
import { chunk, compressPixels, MARK, pngFile, uint32s } from "./png.ts";

const LOOP_FOREVER = 0;
/** A frame replaces the one before it, so transparent pixels leave no trail. */
const DISPOSE_NONE = 0;
const BLEND_SOURCE = 0;
/** A delay is a fraction of two 16-bit numbers. In hundredths, a rate such as 29.97 is exact. */
const DELAY_NUMERATOR = 100;

function frameControl(sequence: number, { width, height }: Pixels, fps: number): Buffer {
  const delay = uint32s((DELAY_NUMERATOR << 16) | Math.round(fps * DELAY_NUMERATOR));
  return chunk("fcTL", uint32s(sequence, width, height, 0, 0), delay, Uint8Array.of(DISPOSE_NONE, BLEND_SOURCE));
}

/** A marked PNG of pictures of one size. More than one make an APNG, whose first frame is what older programs show. */
export async function encodeFrames(
  frames: AsyncIterable<Pixels> | Pixels[],
  fps: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let [width, height, count] = [0, 0, 0];
  for await (const frame of frames) {
    ({ width, height } = frame);
    const data = await compressPixels(frame.data, width, height);
    // Controls and data are numbered in one sequence, which leaves out the first frame's data.
    if (count === 0) chunks.push(frameControl(0, frame, fps), chunk("IDAT", data));
    else chunks.push(frameControl(2 * count - 1, frame, fps), chunk("fdAT", uint32s(2 * count), data));
    count++;
  }
  const body = count > 1 ? [chunk("acTL", uint32s(count, LOOP_FOREVER)), ...chunks] : chunks.slice(1);
  return pngFile(width, height, [MARK, ...body]);
}
