// Brings an equirectangular picture to another size. A texel is the mean of the box that it covers, so a small sun keeps
// all its light. The box is never under a texel of the source, which makes enlarging bilinear.
import { mulAdd, splat, times } from "../support/simd";
import { setTexel, texelOf } from "./panorama";
import { Panorama } from "./records";

// @inline
function overlap(texel: i32, centre: f64, half: f64): f32 {
  return f32(min(f64(texel + 1), centre + half) - max(f64(texel), centre - half));
}

export function resampleRow(source: Panorama, target: Panorama, y: i32): void {
  const width = source.width;
  const scaleX = f64(width) / f64(target.width);
  const scaleY = f64(source.height) / f64(target.height);
  const halfWidth = max(scaleX, 1) / 2;
  const halfHeight = max(scaleY, 1) / 2;
  const centreY = (f64(y) + 0.5) * scaleY;
  const firstRow = i32(floor(centreY - halfHeight));
  const endRow = i32(ceil(centreY + halfHeight));
  const perArea = splat(f32(0.25 / (halfWidth * halfHeight)));
  for (let x = 0; x < target.width; x++) {
    const centreX = (f64(x) + 0.5) * scaleX;
    let sum = splat(0);
    for (let column = i32(floor(centreX - halfWidth)); f64(column) < centreX + halfWidth; column++) {
      const wrapped = column < 0 ? width - 1 : column < width ? column : 0;
      let ofColumn = splat(0);
      for (let row = firstRow; row < endRow; row++) {
        const texel = texelOf(source, wrapped, min(max(row, 0), source.height - 1));
        ofColumn = mulAdd(texel, splat(overlap(row, centreY, halfHeight)), ofColumn);
      }
      sum = mulAdd(ofColumn, splat(overlap(column, centreX, halfWidth)), sum);
    }
    setTexel(target, x, y, times(sum, perArea));
  }
}
