// The routine of an output: it blends one of a quad's colours into one plane of an image.
import { FragmentOffsets, OutputOffsets, Quad, QuadOffsets, SurfaceOffsets } from "../../generated/gl-records.ts";
import { QUAD_COLOR_BYTES } from "../../kernels/gl/constants.ts";
import { Builder } from "../../shader/ir/builder.ts";
import type { Routine } from "../../shader/ir/nodes.ts";
import { type BlendKey, blendQuad } from "../../shader/library/blend.ts";
import { LANES } from "../../shader/library/swizzles.ts";
import { lanesOfBits } from "./fragment.ts";

export interface OutputKey extends BlendKey {
  /** Which of the quad's colours it takes. */
  slot: number;
  /** Whether it must leave out what the shader discarded, because no late test has. */
  dropsDiscarded: boolean;
}

export function buildOutputRoutine(key: OutputKey): Routine {
  const b = new Builder();
  const { record, parameter } = b;
  const quad = b.loadPointer(record, FragmentOffsets.quad);
  const covered = b.loadWord(record, FragmentOffsets.mask);
  const mask = lanesOfBits(b, key.dropsDiscarded ? b.and(covered, b.loadWord(quad, QuadOffsets.kept)) : covered);
  const row = b.loadPointer(record, FragmentOffsets.texel);
  const rowBytes = b.loadPointer(b.loadPointer(parameter, OutputOffsets.surface), SurfaceOffsets.rowBytes);
  const color = LANES.map((channel) =>
    b.load("v128.load", quad, Quad.BYTES + QUAD_COLOR_BYTES * key.slot + 16 * channel),
  );
  const constant = LANES.map((channel) => b.loadWord(parameter, OutputOffsets.blendColor + 4 * channel));
  blendQuad(b, key, { rows: [row, b.pointerAdd(row, rowBytes)], mask }, color, constant);
  return b.finish();
}
