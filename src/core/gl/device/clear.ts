// A clear is sixteen bytes of texels for each image, with a mask of the bits that it writes.
import { ClearCommand, ClearCommandOffsets } from "../../generated/gl-records.ts";
import { Storage, TEXEL_BYTES, type TexelFormat, UNORM15_ONE } from "../../texture/image.ts";
import type { Box, PassRecorder } from "./pass.ts";
import type { Clear } from "./state.ts";

const saturate = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

/** As drawing rounds it. */
function storedFloat(value: number, { precision }: TexelFormat): number {
  if (!precision || Number.isNaN(value)) return value;
  const float = Float32Array.of(Math.min(Math.max(value, precision === "half" ? -65504 : 0), 65504));
  const bits = new Int32Array(float.buffer);
  bits[0] = (bits[0] + 0x1000) & -0x2000;
  return float[0];
}

/** Sixteen bytes of texels, and the bytes in each channel. */
function texelsOf(format: TexelFormat, color: ArrayLike<number>): ArrayBufferView & ArrayLike<number> {
  const channelCount = format.storage === Storage.RedFloat ? 1 : 4;
  const length = (16 * channelCount) / TEXEL_BYTES[format.storage];
  const channels = Array.from({ length }, (_, index) => color[index % channelCount]);
  if (format.storage === Storage.Unorm8) return Uint8ClampedArray.from(channels, (value) => 255 * value);
  if (format.storage === Storage.Unorm15)
    return Uint16Array.from(channels, (value) => Math.round(saturate(value) * UNORM15_ONE));
  if (format.storage === Storage.Integer) return Int32Array.from(channels);
  return Float32Array.from(channels, (value) => storedFloat(value, format));
}

function add(pass: PassRecorder, box: Box, surface: number, value: ArrayBufferView, mask: Uint8Array): ClearCommand {
  const { batch } = pass;
  const command = batch.create(ClearCommand);
  command.isClear = true;
  command.surface = surface;
  batch.heap.write(command.address + ClearCommandOffsets.value, value);
  batch.heap.write(command.address + ClearCommandOffsets.mask, mask);
  pass.add(command, box, 0);
  return command;
}

const bytesOf = (byte: number): Uint8Array => new Uint8Array(16).fill(byte);

export function recordClear(pass: PassRecorder, clear: Clear, box: Box): void {
  const { target, depth, stencil } = clear;
  for (const [index, attachment] of target.colors.entries()) {
    const written = clear.colorMask & (attachment?.image.format.channels ?? 0);
    if (!attachment || !written || !(clear.drawBuffers & (1 << index))) continue;
    const { format } = attachment.image;
    const isWhole = written === format.channels;
    // Channels that the format lacks keep what sampling gives for them, so they can be written too.
    const color = [0, 1, 2, 3].map((channel) =>
      format.channels & (1 << channel) ? clear.color[channel] : Number(channel === 3),
    );
    const texels = texelsOf(format, color);
    const channelBytes = 16 / texels.length;
    const mask = bytesOf(0).map((_, byte) =>
      isWhole || written & (1 << (Math.floor(byte / channelBytes) & 3)) ? 255 : 0,
    );
    add(pass, box, pass.colors[index], texels, mask).isColor = true;
  }
  if (target.depth && depth !== undefined) {
    add(pass, box, pass.record.depth, new Float32Array(4).fill(1 - Math.fround(saturate(depth))), bytesOf(255));
  }
  if (target.stencil && stencil !== undefined)
    add(pass, box, pass.record.stencil, bytesOf(stencil), bytesOf(clear.stencilMask));
}
