// Supersampling: each pixel is the mean of 2x2 samples, in linear light.

import { decodePixel, encodePixel, meanOfClose, spreadLanes } from "../support/pixels";
import { plus, splat, times } from "../support/simd";
import { fourAt, pixelAt, setFour, setPixel, sourceRow, targetRow } from "./image";
import { EffectPass } from "./records";

function evens(left: v128, right: v128): v128 {
  return v128.shuffle<f32>(left, right, 0, 2, 4, 6);
}

function odds(left: v128, right: v128): v128 {
  return v128.shuffle<f32>(left, right, 1, 3, 5, 7);
}

// @inline
function meanLight(pass: EffectPass, upper: usize, lower: usize, x: i32): u32 {
  const above = plus(
    decodePixel(pass.decodingTable, pixelAt(upper, 2 * x)),
    decodePixel(pass.decodingTable, pixelAt(upper, 2 * x + 1)),
  );
  const below = plus(
    decodePixel(pass.decodingTable, pixelAt(lower, 2 * x)),
    decodePixel(pass.decodingTable, pixelAt(lower, 2 * x + 1)),
  );
  return encodePixel(pass.encodingTable, times(plus(above, below), splat(0.25)));
}

export function resolveRow(pass: EffectPass, y: i32): void {
  const upper = sourceRow(pass, 2 * y);
  const lower = sourceRow(pass, 2 * y + 1);
  const target = targetRow(pass, y);
  // The samples may be those of a part of the target's width.
  const width = pass.sourceWidth >> 1;
  for (let x = 0; x < width; x += 4) {
    const a = evens(fourAt(upper, 2 * x), fourAt(upper, 2 * x + 4));
    const b = odds(fourAt(upper, 2 * x), fourAt(upper, 2 * x + 4));
    const c = evens(fourAt(lower, 2 * x), fourAt(lower, 2 * x + 4));
    const d = odds(fourAt(lower, 2 * x), fourAt(lower, 2 * x + 4));
    setFour(target, x, width, meanOfClose(a, b, c, d));
    for (let edges = spreadLanes(a, b, c, d); edges; edges &= edges - 1) {
      const edge = x + ctz(edges);
      if (edge < width) setPixel(target, edge, meanLight(pass, upper, lower, edge));
    }
  }
}
