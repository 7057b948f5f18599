// Matrices of doubles, stored as rows of four. An affine matrix leaves out its last row, (0, 0, 0, 1).
import { doubleAt, setVector, vectorAt } from "./arrays";
import { lowHalves } from "./simd";

export const ROW_BYTES: usize = 32;

// @inline
export function element(matrix: usize, row: i32, column: i32): f64 {
  return doubleAt(matrix, row * 4 + column);
}

// @inline
export function setRow(matrix: usize, row: i32, x: f64, y: f64, z: f64, w: f64): void {
  setVector(matrix, row * 2, f64x2(x, y));
  setVector(matrix, row * 2 + 1, f64x2(z, w));
}

// @inline
export function rowAsFloats(matrix: usize, row: i32): v128 {
  const low = f32x4.demote_f64x2_zero(vectorAt(matrix, row * 2));
  return lowHalves(low, f32x4.demote_f64x2_zero(vectorAt(matrix, row * 2 + 1)));
}

/** One coordinate of a transformed point. */
// @inline
export function rowTimesPoint(matrix: usize, row: i32, point: v128): f64 {
  const x = element(matrix, row, 0) * f32x4.extract_lane(point, 0);
  const y = element(matrix, row, 1) * f32x4.extract_lane(point, 1);
  return x + y + element(matrix, row, 2) * f32x4.extract_lane(point, 2) + element(matrix, row, 3);
}

// @inline
function weighted(x: v128, y: v128, z: v128, a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.add(f64x2.mul(x, a), f64x2.mul(y, b)), f64x2.mul(z, c));
}

/** `left` has `rowCount` rows and `right` is affine. `product` may be either of them. */
export function multiply(product: usize, left: usize, rowCount: i32, right: usize): void {
  const low0 = vectorAt(right, 0);
  const high0 = vectorAt(right, 1);
  const low1 = vectorAt(right, 2);
  const high1 = vectorAt(right, 3);
  const low2 = vectorAt(right, 4);
  const high2 = vectorAt(right, 5);
  for (let row = 0; row < rowCount; row++) {
    const x = f64x2.splat(element(left, row, 0));
    const y = f64x2.splat(element(left, row, 1));
    const z = f64x2.splat(element(left, row, 2));
    const shift = v128.and(vectorAt(left, row * 2 + 1), i64x2(0, -1));
    setVector(product, row * 2, weighted(x, y, z, low0, low1, low2));
    setVector(product, row * 2 + 1, f64x2.add(weighted(x, y, z, high0, high1, high2), shift));
  }
}

/** Returns the determinant of a matrix of four rows, and fills `cofactors` with its adjugate, transposed. */
export function findCofactors(cofactors: usize, matrix: usize): f64 {
  let determinant: f64 = 0;
  for (let index = 0; index < 16; index++) {
    const row = index >> 2;
    let minor: f64 = 0;
    for (let term = 0; term < 3; term++) {
      const a = (index + 1 + term) & 3;
      const b = (index + 1 + ((term + 1) % 3)) & 3;
      const c = (index + 1 + ((term + 2) % 3)) & 3;
      const along = element(matrix, (row + 2) & 3, b) * element(matrix, (row + 3) & 3, c);
      const against = element(matrix, (row + 2) & 3, c) * element(matrix, (row + 3) & 3, b);
      minor += element(matrix, (row + 1) & 3, a) * (along - against);
    }
    if ((row + index) & 1) minor = -minor;
    store<f64>(cofactors + 8 * index, minor);
    if (row === 3) determinant += minor * element(matrix, row, index & 3);
  }
  return determinant;
}
