// OpenEXR, in rows or in tiles. Of a file with several parts, layers or levels, the first is read.
import { ByteReader } from "../byte-reader.ts";
import type { SourceFile } from "../format.ts";
import { viewOf } from "../image/encoded-image.ts";
import { SCALARS } from "../scalars.ts";
import { type BlockLayout, blockRowsOf, decodeBlock, pixelBytesOf } from "./exr-blocks.ts";
import { bytesPerValue, type Channel, type ExrHeader, PixelType, readExrHeader, type Window } from "./exr-header.ts";
import { allocateImage, type FloatImage, type FloatImageContext, spendTexels, unsupported } from "./float-image.ts";
import { converterOf } from "./primaries.ts";

interface Block extends Window {
  packed: Uint8Array;
  offset: number;
}

/** A sun that was too bright for its file is stored as infinite. It becomes the largest half. */
const OVERFLOW = 65504;

/** Lossy compression and filters leave values below zero, which no light has. NaN becomes 0 too. */
const toLight = (value: number): number => (value > 0 ? (value < 3e38 ? value : OVERFLOW) : 0);

/** The light of each 16-bit float. */
const HALVES = new Float32Array(1 << 16);
for (let bits = 1, step = 1 / (1 << 24); bits <= 0x7c00; bits++) {
  HALVES[bits] = Math.min(HALVES[bits - 1] + step, OVERFLOW);
  if (bits >= 0x800 && bits % 0x400 === 0) step *= 2;
}

/** Red, green, blue and any alpha. Renderers put them in a layer, as in "ViewLayer.Combined.R". */
function chooseChannels(file: SourceFile, channels: Channel[]): (Channel | undefined)[] {
  const byName = new Map(channels.map((channel) => [channel.name.toUpperCase(), channel]));
  const layers = [...byName.keys()].filter((name) => name.endsWith(".R")).map((name) => name.slice(0, -1));
  for (const layer of ["", ...layers.filter((name) => /COMBINED|BEAUTY|RGBA/.test(name)), ...layers]) {
    const chosen = [..."RGBA"].map((letter) => byName.get(layer + letter));
    if (chosen.slice(0, 3).every(Boolean)) return chosen;
  }
  if (!byName.has("Y")) unsupported(file, "neither the channels R, G and B nor Y");
  return [..."YYYA"].map((letter) => byName.get(letter));
}

/** Follows the table of offsets, which lists the blocks from the top left whatever their order in the file. */
function findBlocks(file: SourceFile, table: ByteReader, header: ExrHeader, rows: number): Block[] {
  const { dataWindow, tile, isMultiPart } = header;
  const size = tile ?? { width: dataWindow.width, height: rows };
  const reader = new ByteReader(file);
  const blocks: Block[] = [];
  let totalBytes = 0;
  for (let top = 0; top < dataWindow.height; top += size.height) {
    for (let left = 0; left < dataWindow.width; left += size.width) {
      const offset = table.uint32() + table.uint32() * 2 ** 32;
      if (offset >= file.bytes.length) table.fail("the file is cut short: a block of pixels lies beyond its end");
      reader.offset = offset;
      const [x, y] = [dataWindow.x + left, dataWindow.y + top];
      const label = [...(isMultiPart ? [0] : []), ...(tile ? [left / size.width, top / size.height, 0, 0] : [y])];
      if (label.some((number) => reader.read(SCALARS.int32) !== number)) reader.fail("a block of pixels is missing");
      const packed = reader.take(reader.uint32(), "a block of pixels");
      totalBytes += packed.length;
      if (totalBytes > file.bytes.length) reader.fail("its blocks of pixels overlap");
      const width = Math.min(size.width, dataWindow.width - left);
      blocks.push({ x, y, width, height: Math.min(size.height, dataWindow.height - top), packed, offset });
    }
  }
  return blocks;
}

/** Copies one channel of a block, as far as it lies in the picture. `rows` starts at that channel's first value. */
function copyChannel(
  rows: { view: DataView; bytes: number; channel: Channel },
  block: Window,
  picture: Window,
  target: Float32Array,
): void {
  const { view, channel } = rows;
  const [left, top] = [block.x - picture.x, block.y - picture.y];
  const [first, end] = [Math.max(-left, 0), Math.min(block.width, picture.width - left)];
  for (let row = Math.max(-top, 0); row < Math.min(block.height, picture.height - top); row++) {
    const from = row * rows.bytes;
    const to = 4 * ((picture.height - 1 - top - row) * picture.width + left);
    for (let x = first; x < end; x++) {
      if (channel.pixelType === PixelType.Half) target[to + 4 * x] = HALVES[view.getUint16(from + 2 * x, true)];
      else if (channel.pixelType === PixelType.Float) target[to + 4 * x] = toLight(view.getFloat32(from + 4 * x, true));
      else target[to + 4 * x] = view.getUint32(from + 4 * x, true);
    }
  }
}

async function unpack(bytes: Uint8Array, settings: BlockLayout, context: FloatImageContext): Promise<Uint8Array> {
  const resultBytes = settings.width * settings.height * pixelBytesOf(settings.channels);
  return (
    (await context.offload<Uint8Array>({ kind: "exr", bytes, settings, resultBytes })) ?? decodeBlock(bytes, settings)
  );
}

export async function readExr(file: SourceFile, context: FloatImageContext): Promise<FloatImage> {
  const reader = new ByteReader(file);
  const header = readExrHeader(file, reader);
  const { channels, compression, dataWindow, displayWindow, chromaticities } = header;
  const chosen = chooseChannels(file, channels);
  const [blockRows, pixelBytes] = [blockRowsOf(file, header), pixelBytesOf(channels)];
  if (dataWindow.width < 1 || dataWindow.height < 1) reader.fail("its data window is empty");
  spendTexels(file, context, displayWindow.width, displayWindow.height);
  context.budget.textureSize.check(Math.max(dataWindow.width, dataWindow.height), file.name);
  context.budget.unpackedBytes.check(dataWindow.width * dataWindow.height * pixelBytes, file.name);
  const convert = chromaticities && converterOf(chromaticities, reader);
  const blocks = findBlocks(file, reader, header, blockRows);

  const image = await allocateImage(context, displayWindow.width, displayWindow.height);
  for (const block of blocks) {
    reader.offset = block.offset;
    const layout = { width: block.width, height: block.height, channels, compression };
    const bytes = await unpack(block.packed, layout, context).catch((error) =>
      reader.fail(`a block of pixels is damaged: ${error.message}`),
    );
    let start = 0;
    for (const channel of channels) {
      for (let slot = chosen.indexOf(channel); slot >= 0; slot = chosen.indexOf(channel, slot + 1)) {
        const rows = { view: viewOf(bytes.subarray(start)), bytes: block.width * pixelBytes, channel };
        copyChannel(rows, block, displayWindow, image.data.subarray(slot));
        await context.checkpoint(block.width * block.height);
      }
      start += block.width * bytesPerValue(channel);
    }
  }
  for (let y = 0; y < image.height; y++) {
    const row = image.data.subarray(4 * image.width * y, 4 * image.width * (y + 1));
    if (!chosen[3]) for (let at = 3; at < row.length; at += 4) row[at] = 1;
    convert?.(row);
    await context.checkpoint(image.width);
  }
  return image;
}
