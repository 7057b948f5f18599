// JPEG files, by MozJPEG.
import { type PictureFormat, SEAL_BYTES, sealOf } from "./picture-format.ts";
import { runEncoder } from "./run-encoder.ts";

/** After the start marker and the JFIF segment, which must come first. */
const MARK_OFFSET = 20;
/** An APP15 segment, whose length counts its own two bytes. */
const MARK_HEADER = Buffer.of(0xff, 0xef, 0, 2 + SEAL_BYTES);
const MARK_END = MARK_OFFSET + MARK_HEADER.length + SEAL_BYTES;
const [YCBCR, IMAGEMAGICK_TABLES] = [3, 3];

/** The encoder has no defaults. From a quality of 90, it keeps the colour of every pixel. */
const SETTINGS = {
  baseline: true,
  arithmetic: false,
  progressive: false,
  optimize_coding: true,
  smoothing: 0,
  color_space: YCBCR,
  quant_table: IMAGEMAGICK_TABLES,
  trellis_multipass: false,
  trellis_opt_zero: false,
  trellis_opt_table: false,
  trellis_loops: 1,
  auto_subsample: true,
  chroma_subsample: 2,
  separate_chroma_quality: false,
  chroma_quality: 0,
};

export const JPEG: PictureFormat = {
  extensions: [".jpg", ".jpeg"],
  bytesPerPixel: 20,
  compress: async (pixels, { quality }, signal) =>
    runEncoder(await import("../../core/generated/jpeg-encoder.ts"), pixels, { ...SETTINGS, quality }, signal),
  join([file]) {
    const rest = file.subarray(MARK_OFFSET);
    return Buffer.concat([file.subarray(0, MARK_OFFSET), MARK_HEADER, sealOf(rest), rest]);
  },
  isMarked: (file) => file.subarray(MARK_END - SEAL_BYTES, MARK_END).equals(sealOf(file.subarray(MARK_END))),
};
