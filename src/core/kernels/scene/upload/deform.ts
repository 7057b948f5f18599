// Morph targets and then skins move a stretch of a geometry's vertices, into arrays that are the node's own.

import { at, setTriple, setVector, tripleAt, vectorAt } from "../../support/arrays";
import { allW, allX, allY, allZ, combined, mulAdd, plus, saturated, splat, times, withW } from "../../support/simd";
import { VertexAttribute } from "../constants";
import { Deformation, DeformedAttribute, UploadJob } from "../records/uploads";
import { runVertexShader } from "./vertex-shader";

const MATRIX_BYTES = 64;

/** A stretch starts on a whole vector, and the last one may run into its array's padding. */
function morph(deformation: Deformation, attribute: DeformedAttribute, isColor: bool, job: UploadJob): void {
  const result = attribute.result;
  const start = (job.first * attribute.floatsPerVertex) >> 2;
  const end = ((job.first + job.count) * attribute.floatsPerVertex + 3) >> 2;
  for (let index = start, source = attribute.source; index < end; index++)
    setVector(result, index, vectorAt(source, index));
  for (let target = 0; attribute.offsets && target < deformation.morphCount; target++) {
    const weight = load<f32>(deformation.parameters + deformation.jointCount * MATRIX_BYTES + 4 * target);
    if (weight === 0) continue;
    const offsets = attribute.offsets + usize(target) * deformation.vertexCount * attribute.floatsPerVertex * 4;
    for (let index = start; index < end; index++) {
      setVector(result, index, mulAdd(vectorAt(offsets, index), splat(weight), vectorAt(result, index)));
    }
  }
  if (isColor)
    for (let index = start; index < end; index++) setVector(result, index, saturated(vectorAt(result, index)));
}

// @inline
function blendedColumn(matrices: usize, joints: usize, weights: v128, column: i32): v128 {
  const a = times(vectorAt(matrices + usize(load<u16>(joints, 0)) * MATRIX_BYTES, column), allX(weights));
  const b = times(vectorAt(matrices + usize(load<u16>(joints, 2)) * MATRIX_BYTES, column), allY(weights));
  const c = times(vectorAt(matrices + usize(load<u16>(joints, 4)) * MATRIX_BYTES, column), allZ(weights));
  const d = times(vectorAt(matrices + usize(load<u16>(joints, 6)) * MATRIX_BYTES, column), allW(weights));
  return plus(plus(a, b), plus(c, d));
}

function skin(deformation: Deformation, job: UploadJob): void {
  const positions = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Positions).result;
  const normals = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Normals).result;
  const tangents = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Tangents).result;
  for (let vertex = job.first; vertex < job.first + job.count; vertex++) {
    const joints = deformation.joints + usize(vertex) * 8;
    const weights = vectorAt(deformation.weights, vertex);
    const x = blendedColumn(deformation.parameters, joints, weights, 0);
    const y = blendedColumn(deformation.parameters, joints, weights, 1);
    const z = blendedColumn(deformation.parameters, joints, weights, 2);
    const origin = blendedColumn(deformation.parameters, joints, weights, 3);
    setTriple(positions, vertex, plus(combined(x, y, z, tripleAt(positions, vertex)), origin));
    if (normals) setTriple(normals, vertex, combined(x, y, z, tripleAt(normals, vertex)));
    if (!tangents) continue;
    const tangent = vectorAt(tangents, vertex);
    setVector(tangents, vertex, withW(combined(x, y, z, tangent), f32x4.extract_lane(tangent, 3)));
  }
}

// @optional deforming
export function deform(job: UploadJob): void {
  const deformation = changetype<Deformation>(job.target);
  for (let index: i32 = VertexAttribute.Positions; index <= VertexAttribute.Sizes; index++) {
    const attribute = at<DeformedAttribute>(deformation.attributes, index);
    if (attribute.result) morph(deformation, attribute, index === VertexAttribute.Colors, job);
  }
  if (deformation.jointCount > 0) skin(deformation, job);
  if (deformation.mapSet >= 0) runVertexShader(deformation, job);
}
