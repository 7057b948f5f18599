// Radiance's .hdr: a header of text, and then a byte for each colour of a pixel and one for their common exponent.
import { ByteReader } from "../byte-reader.ts";
import type { SourceFile } from "../format.ts";
import { allocateImage, type FloatImage, type FloatImageContext, spendTexels, unsupported } from "./float-image.ts";

const LONGEST_HEADER = 1 << 16;
/** A blank line ends the header, and the size follows, with the directions in which rows and columns are stored. */
const SIZE_LINE = /\n\r?\n\s*?([-+][XY]) +(\d+) +([-+][XY]) +(\d+) *\r?\n/;
const LONGEST_RUN = 127;

/** What a step of a colour's byte is worth, for each exponent byte. 0 stands for black. */
const STEPS = new Float32Array(256);
for (let exponent = 255, step = Number(1n << 119n); exponent > 0; exponent--, step /= 2) STEPS[exponent] = step;

export async function readRadiance(file: SourceFile, context: FloatImageContext): Promise<FloatImage> {
  const reader: ByteReader = new ByteReader(file);
  const header = Array.from(file.bytes.subarray(0, LONGEST_HEADER), (byte) => String.fromCharCode(byte)).join("");
  const size = SIZE_LINE.exec(header) ?? reader.fail("its header does not end in a size, so it may be cut short");
  const [line, rowOrder, rows, columnOrder, columns] = size;
  const [width, height] = [Number(columns), Number(rows)];
  if (/^FORMAT=.*xyze/m.test(header.slice(0, size.index))) unsupported(file, "XYZ colours. Save it as RGB");
  if (rowOrder[1] !== "Y" || columnOrder[1] !== "X") unsupported(file, "columns in place of rows");
  reader.offset = size.index + line.length;
  spendTexels(file, context, width, height);
  reader.need(height * Math.min(4 * width, 8 * Math.ceil(width / LONGEST_RUN)), "even its plainest pixels");

  const image = await allocateImage(context, width, height);
  const { data } = image;
  const planes = new Uint8Array(4 * width);
  for (let row = 0; row < height; row++) {
    readRow(reader, file.bytes, planes);
    const start = (rowOrder === "-Y" ? height - 1 - row : row) * width;
    for (let x = 0; x < width; x++) {
      const at = 4 * (start + (columnOrder === "+X" ? x : width - 1 - x));
      const step = STEPS[planes[3 * width + x]];
      data[at] = planes[x] * step;
      data[at + 1] = planes[width + x] * step;
      data[at + 2] = planes[2 * width + x] * step;
      data[at + 3] = 1;
    }
    await context.checkpoint(width);
  }
  return image;
}

/** Gives all of a row's reds, then its greens, its blues and its exponents. Each row says whether it is in runs. */
function readRow(reader: ByteReader, bytes: Uint8Array, planes: Uint8Array): void {
  const width = planes.length / 4;
  let at = reader.offset;
  if (width < 8 || bytes[at] !== 2 || bytes[at + 1] !== 2 || bytes[at + 2] >= 128) {
    const pixels = reader.take(4 * width, "a row");
    for (let index = 0; index < pixels.length; index++) planes[(index & 3) * width + (index >> 2)] = pixels[index];
    return;
  }
  const [, , high, low] = reader.take(4, "a row");
  if (256 * high + low !== width) reader.fail(`a row is ${256 * high + low} pixels long, and not ${width}`);
  at += 4;
  for (let filled = 0; filled < planes.length; ) {
    if (at + 1 >= bytes.length) reader.fail("the file is cut short");
    const code = bytes[at++];
    const end = filled + (code > 128 ? code - 128 : code);
    if (code === 0 || end > planes.length) reader.fail("a run of pixels does not fit its row");
    if (code > 128) for (const byte = bytes[at++]; filled < end; ) planes[filled++] = byte;
    else while (filled < end) planes[filled++] = bytes[at++];
  }
  reader.take(at - reader.offset, "a row");
}
