// Each pixel of a split span becomes the mean of its samples, in linear light unless the display says otherwise.
import { COLORS, firstRow, lastRow, pixelAt } from "../../raster/buffers";
import { DECODING_TABLE, ENCODING_STEPS, ENCODING_TABLE, TEXEL_ONE } from "../../support/constants";
import { channelsOf, decodePixel, encodePixel, meanOfClose, spreadLanes } from "../../support/pixels";
import { allW, greater, over, plus, rounded, splat, times, withW } from "../../support/simd";
import { display } from "../context";
import { sampleColorsOf, splitFlagOf } from "../shading/sample-colors";
import { appendLanes, mixedPixels } from "./flatten";

// @inline
function lightOf(samples: usize, sample: i32): v128 {
  return decodePixel(DECODING_TABLE, load<u32>(samples + 16 * sample));
}

// @inline
function linearOf(samples: usize, channel: i32): i32 {
  let sum = 0;
  // @unroll
  for (let sample = 0; sample < 4; sample++) {
    sum += load<u16>(2 * load<u8>(samples + 16 * sample + channel), DECODING_TABLE);
  }
  return sum;
}

/** The same as the general way, but quicker. */
// @inline
function meanOfOpaque(samples: usize): u32 {
  let pixel: u32 = 0xff << 24;
  // @unroll
  for (let channel = 0; channel < 3; channel++) {
    const step = (linearOf(samples, channel) * (ENCODING_STEPS - 1) + 2 * TEXEL_ONE) / (4 * TEXEL_ONE);
    pixel |= u32(load<u8>(step, ENCODING_TABLE)) << (8 * channel);
  }
  return pixel;
}

/** Each counts by its alpha. */
function meanOfBytes(samples: usize): u32 {
  let sum = splat(0);
  for (let sample = 0; sample < 4; sample++) {
    const channels = channelsOf(load<u32>(samples + 16 * sample));
    sum = plus(sum, times(withW(channels, 1), allW(channels)));
  }
  const mean = rounded(over(sum, withW(greater(splat(1), allW(sum)), 4)));
  const shorts = i16x8.narrow_i32x4_s(mean, mean);
  return i32x4.extract_lane(i8x16.narrow_i16x8_u(shorts, shorts), 0);
}

// @inline
function meanOf(samples: usize): u32 {
  if (display.averagesBytes) return meanOfBytes(samples);
  const alphas = load<u32>(samples) & load<u32>(samples, 16) & load<u32>(samples, 32) & load<u32>(samples, 48);
  if (alphas >> 24 === 0xff) return meanOfOpaque(samples);
  const sum = plus(plus(lightOf(samples, 0), lightOf(samples, 1)), plus(lightOf(samples, 2), lightOf(samples, 3)));
  return encodePixel(ENCODING_TABLE, times(sum, splat(0.25)));
}

export function resolveSamples(): void {
  // The list is free by now. It takes the pixels whose samples are too far apart for the mean of their bytes.
  let end = mixedPixels;
  for (let y = firstRow; y <= lastRow; y++) {
    for (let rest = i8x16.bitmask(v128.load(splitFlagOf(pixelAt(0, y)))); rest; rest &= rest - 1) {
      const pixel = pixelAt(4 * ctz(rest), y);
      const samples = sampleColorsOf(pixel);
      const a = v128.load(samples);
      const b = v128.load(samples, 16);
      const c = v128.load(samples, 32);
      const d = v128.load(samples, 48);
      v128.store(pixel, meanOfClose(a, b, c, d), COLORS);
      end = appendLanes(end, i32(pixel >> 2), spreadLanes(a, b, c, d));
    }
  }
  for (let entry = mixedPixels; entry !== end; entry += 4) {
    const pixel = load<usize>(entry) << 2;
    store<u32>(pixel, meanOf(sampleColorsOf(pixel)), COLORS);
  }
}
