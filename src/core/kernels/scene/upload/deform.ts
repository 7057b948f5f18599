// Morph targets and then skins move a stretch of a geometry's vertices, into arrays that are the node's own.

import { setVector, tripleAt, vectorAt } from "../../support/arrays";
import { allW, allX, allY, allZ, combined, mulAdd, plus, splat, times } from "../../support/simd";
import { Deformation, UploadJob } from "../records/uploads";

const MATRIX_BYTES = 64;

/** A stretch starts on a whole vector, and the last one may run into its array's padding. */
function morph(posed: usize, base: usize, targets: usize, deformation: Deformation, job: UploadJob): void {
  const start = (job.first * 3) >> 2;
  const end = ((job.first + job.count) * 3 + 3) >> 2;
  for (let index = start; index < end; index++) setVector(posed, index, vectorAt(base, index));
  for (let target = 0; targets && target < deformation.morphCount; target++) {
    const weight = load<f32>(deformation.pose + deformation.jointCount * MATRIX_BYTES + 4 * target);
    if (weight === 0) continue;
    const offsets = targets + usize(target) * deformation.vertexCount * 12;
    for (let index = start; index < end; index++) {
      setVector(posed, index, mulAdd(vectorAt(offsets, index), splat(weight), vectorAt(posed, index)));
    }
  }
}

/** The fourth lane would be the next vertex's, which may be another thread's. */
// @inline
function setTriple(array: usize, index: i32, triple: v128): void {
  v128.store64_lane(array + usize(index) * 12, triple, 0);
  v128.store32_lane(array + usize(index) * 12, triple, 2, 8);
}

// @inline
function blendedColumn(pose: usize, joints: usize, weights: v128, column: i32): v128 {
  const a = times(vectorAt(pose + usize(load<u16>(joints, 0)) * MATRIX_BYTES, column), allX(weights));
  const b = times(vectorAt(pose + usize(load<u16>(joints, 2)) * MATRIX_BYTES, column), allY(weights));
  const c = times(vectorAt(pose + usize(load<u16>(joints, 4)) * MATRIX_BYTES, column), allZ(weights));
  const d = times(vectorAt(pose + usize(load<u16>(joints, 6)) * MATRIX_BYTES, column), allW(weights));
  return plus(plus(a, b), plus(c, d));
}

function bend(deformation: Deformation, job: UploadJob): void {
  const positions = deformation.posedPositions;
  const normals = deformation.posedNormals;
  for (let vertex = job.first; vertex < job.first + job.count; vertex++) {
    const joints = deformation.joints + usize(vertex) * 8;
    const weights = vectorAt(deformation.weights, vertex);
    const x = blendedColumn(deformation.pose, joints, weights, 0);
    const y = blendedColumn(deformation.pose, joints, weights, 1);
    const z = blendedColumn(deformation.pose, joints, weights, 2);
    const origin = blendedColumn(deformation.pose, joints, weights, 3);
    setTriple(positions, vertex, plus(combined(x, y, z, tripleAt(positions, vertex)), origin));
    if (normals) setTriple(normals, vertex, combined(x, y, z, tripleAt(normals, vertex)));
  }
}

export function deform(job: UploadJob): void {
  const deformation = changetype<Deformation>(job.target);
  morph(deformation.posedPositions, deformation.positions, deformation.morphPositions, deformation, job);
  if (deformation.normals)
    morph(deformation.posedNormals, deformation.normals, deformation.morphNormals, deformation, job);
  if (deformation.jointCount > 0) bend(deformation, job);
}
