// Vectors and matrices, as lists of scalars. Matrices are stored by column.
import type { Instructions } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";

type Vector = readonly Value[];

export function dot(b: Instructions, x: Vector, y: Vector): Value {
  return x.map((component, index) => b.fmul(component, y[index])).reduce((sum, product) => b.fadd(sum, product));
}

export function length(b: Instructions, x: Vector): Value {
  return x.length === 1 ? b.fabs(x[0]) : b.sqrt(dot(b, x, x));
}

export function subtract(b: Instructions, x: Vector, y: Vector): Value[] {
  return x.map((component, index) => b.fsub(component, y[index]));
}

export function scale(b: Instructions, x: Vector, factor: Value): Value[] {
  return x.map((component) => b.fmul(component, factor));
}

export function normalize(b: Instructions, x: Vector): Value[] {
  return x.length === 1 ? [b.fdiv(x[0], length(b, x))] : scale(b, x, b.fdiv(1, length(b, x)));
}

export function cross(b: Instructions, x: Vector, y: Vector): Value[] {
  const term = (i: number, j: number): Value => b.fsub(b.fmul(x[i], y[j]), b.fmul(y[i], x[j]));
  return [term(1, 2), term(2, 0), term(0, 1)];
}

export function reflect(b: Instructions, incident: Vector, normal: Vector): Value[] {
  return subtract(b, incident, scale(b, normal, b.fmul(dot(b, normal, incident), 2)));
}

export function refract(b: Instructions, incident: Vector, normal: Vector, eta: Value): Value[] {
  const cosine = dot(b, normal, incident);
  const k = b.fsub(1, b.fmul(b.fmul(eta, eta), b.fsub(1, b.fmul(cosine, cosine))));
  const refracted = subtract(b, scale(b, incident, eta), scale(b, normal, b.fmad(eta, cosine, b.sqrt(k))));
  return refracted.map((component) => b.andNot(component, b.flt(k, 0)));
}

function columnsOf(matrix: Vector, rows: number): Value[][] {
  return Array.from({ length: matrix.length / rows }, (_, column) => matrix.slice(column * rows, (column + 1) * rows));
}

function rowsOf(matrix: Vector, rows: number): Value[][] {
  return Array.from({ length: rows }, (_, row) => matrix.filter((_, index) => index % rows === row));
}

export function transpose(matrix: Vector, rows: number): Value[] {
  return rowsOf(matrix, rows).flat();
}

/** `left` has `inner` columns, and `right` as many rows. A vector is a row on the left, and a column on the right. */
export function multiply(b: Instructions, left: Vector, right: Vector, inner: number): Value[] {
  const rows = rowsOf(left, left.length / inner);
  return columnsOf(right, inner).flatMap((column) => rows.map((row) => dot(b, row, column)));
}

/** The builder shares the minors that cofactors have in common. */
function cofactor(b: Instructions, matrix: Vector, column: number, row: number): Value {
  const order = Math.sqrt(matrix.length);
  const rest = matrix.filter((_, index) => index % order !== row && Math.floor(index / order) !== column);
  return (column + row) % 2 ? b.fneg(determinant(b, rest)) : determinant(b, rest);
}

export function determinant(b: Instructions, matrix: Vector): Value {
  if (matrix.length === 1) return matrix[0];
  const first = matrix.slice(0, Math.sqrt(matrix.length));
  const cofactors = first.map((_, row) => cofactor(b, matrix, 0, row));
  return dot(b, first, cofactors);
}

export function inverse(b: Instructions, matrix: Vector): Value[] {
  const order = Math.sqrt(matrix.length);
  const adjugate = matrix.map((_, index) => cofactor(b, matrix, index % order, Math.floor(index / order)));
  return scale(b, adjugate, b.fdiv(1, determinant(b, matrix)));
}
