// A material's own GLSL moves a stretch of vertices, once morph targets and the skin have. It takes four at a time.

import { at, setTriple, setVector, vectorAt } from "../../support/arrays";
import { eachW, eachX, eachY, eachZ, splat, withW } from "../../support/simd";
import { VertexAttribute } from "../constants";
import { SPANS_PER_BATCH } from "../material-constants";
import { Deformation, DeformedAttribute, UploadJob } from "../records/uploads";
import { VertexInput } from "../shader-constants";
import { inputArray, runShader, shaderCall, shadersOf } from "../shaders";

const VERTICES_PER_CALL = 4 * SPANS_PER_BATCH;

/** Turns four vertices into a vector for each component, or back. */
// @inline
function transpose(group: usize): void {
  const a = vectorAt(group, 0);
  const b = vectorAt(group, 1);
  const c = vectorAt(group, 2);
  const d = vectorAt(group, 3);
  setVector(group, 0, eachX(a, b, c, d));
  setVector(group, 1, eachY(a, b, c, d));
  setVector(group, 2, eachZ(a, b, c, d));
  setVector(group, 3, eachW(a, b, c, d));
}

function transposeAll(array: usize): void {
  for (let group = 0; group < SPANS_PER_BATCH; group++) transpose(array + 64 * group);
}

/** The last vertex fills the lanes beyond it, where a shader's loop might otherwise meet values that never end it. */
function gather(attribute: DeformedAttribute, missing: v128, first: i32, count: i32, array: usize): void {
  const source = attribute.result ? attribute.result : attribute.source;
  const floats = attribute.floatsPerVertex;
  for (let index = 0; index < VERTICES_PER_CALL; index++) {
    const value = source ? v128.load(source + usize(first + min(index, count - 1)) * floats * 4) : missing;
    setVector(array, index, floats === 3 ? withW(value, 1) : value);
  }
  transposeAll(array);
}

function scatter(attribute: DeformedAttribute, first: i32, count: i32, array: usize): void {
  if (!attribute.result) return;
  transposeAll(array);
  for (let index = 0; index < count; index++) setTriple(attribute.result, first + index, vectorAt(array, index));
}

// @optional shaders
export function runVertexShader(deformation: Deformation, job: UploadJob): void {
  const shaders = shadersOf(deformation.mapSet);
  const positions = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Positions);
  const normals = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Normals);
  const uvs = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Uvs);
  const colors = at<DeformedAttribute>(deformation.attributes, VertexAttribute.Colors);
  shaderCall.modelMatrix = deformation.parameters + 64 * deformation.jointCount + 4 * deformation.morphCount;
  for (let first = job.first, end = first + job.count; first < end; first += VERTICES_PER_CALL) {
    const count = min(end - first, VERTICES_PER_CALL);
    gather(positions, splat(0), first, count, inputArray(VertexInput.Position));
    gather(normals, splat(0), first, count, inputArray(VertexInput.Normal));
    gather(uvs, splat(0), first, count, inputArray(VertexInput.Uv));
    gather(colors, splat(1), first, count, inputArray(VertexInput.Color));
    shaderCall.firstVertex = first;
    runShader(shaders, shaders.vertexModule, (count + 3) >> 2);
    scatter(positions, first, count, inputArray(VertexInput.Position));
    scatter(normals, first, count, inputArray(VertexInput.Normal));
  }
}
