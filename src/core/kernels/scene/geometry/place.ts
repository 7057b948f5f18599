// World matrices, in doubles. A job takes a range of the scene's nodes, which are listed depth first, and keeps the
// last frame's matrices if nothing that they depend on has changed.

import { multiply, setRow } from "../../support/affine";
import { doubleAt, hashed, wordAt } from "../../support/arrays";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import { PAGE_SHIFT, SEGMENT_SIZE } from "../constants";
import { frame, scene } from "../context";

const localMatrix = reserve(AFFINE_BYTES);
const outsideParentMatrix = reserve(AFFINE_BYTES);

// @inline
export function worldMatrixOf(node: i32): usize {
  return scene.worldMatrices + usize(node) * AFFINE_BYTES;
}

/** Scales, then rotates, then moves. */
function compose(matrix: usize, node: i32): void {
  const row = wordAt(scene.nodeRows, node);
  const position = frame.nodes.positions + usize(row) * 24;
  const quaternion = frame.nodes.quaternions + usize(row) * 32;
  const scale = frame.nodes.scales + usize(row) * 24;
  const x = doubleAt(quaternion, 0);
  const y = doubleAt(quaternion, 1);
  const z = doubleAt(quaternion, 2);
  const w = doubleAt(quaternion, 3);
  const sx = 2 * doubleAt(scale, 0);
  const sy = 2 * doubleAt(scale, 1);
  const sz = 2 * doubleAt(scale, 2);
  setRow(matrix, 0, (0.5 - y * y - z * z) * sx, (x * y - w * z) * sy, (x * z + w * y) * sz, doubleAt(position, 0));
  setRow(matrix, 1, (x * y + w * z) * sx, (0.5 - x * x - z * z) * sy, (y * z - w * x) * sz, doubleAt(position, 1));
  setRow(matrix, 2, (x * z - w * y) * sx, (y * z + w * x) * sy, (0.5 - x * x - y * y) * sz, doubleAt(position, 2));
}

// @inline
function parentOf(node: i32): i32 {
  return wordAt(scene.nodeParents, node);
}

/** For a node of another job, which may not have run yet. */
function composeAncestry(matrix: usize, node: i32): void {
  setRow(matrix, 0, 1, 0, 0, 0);
  setRow(matrix, 1, 0, 1, 0, 0);
  setRow(matrix, 2, 0, 0, 1, 0);
  for (; node >= 0; node = parentOf(node)) {
    compose(localMatrix, node);
    multiply(matrix, localMatrix, 3, matrix);
  }
}

function signatureOf(start: i32, end: i32): u64 {
  // Every parent outside the range is an ancestor of its first node. These count by value and not by version,
  // since a scene's root often shares its page with a camera that moves all the time.
  let signature: u64 = 1;
  for (let node = parentOf(start); node >= 0; node = parentOf(node)) {
    compose(localMatrix, node);
    for (let byte = 0; byte < AFFINE_BYTES; byte += 8) signature = hashed(signature, load<u64>(localMatrix + byte));
  }
  const rows = scene.nodeRows;
  for (let node = start, lastPage = -1; node < end; node++) {
    const page = wordAt(rows, node) >> PAGE_SHIFT;
    if (page === lastPage) continue;
    lastPage = page;
    const moved = max(doubleAt(frame.nodes.positionVersions, page), doubleAt(frame.nodes.quaternionVersions, page));
    signature = hashed(signature, reinterpret<u64>(max(moved, doubleAt(frame.nodes.scaleVersions, page))));
  }
  return signature;
}

export function placementSignature(job: i32): u64 {
  return load<u64>(scene.placementSignatures + job * 8);
}

export function placeNodes(job: i32): void {
  const start = job * SEGMENT_SIZE;
  const end = min(start + SEGMENT_SIZE, scene.nodeCount);
  const signature = signatureOf(start, end);
  if (signature === placementSignature(job)) return;
  store<u64>(scene.placementSignatures + job * 8, signature);

  let outsideParent = i32.MIN_VALUE;
  for (let node = start; node < end; node++) {
    const parent = parentOf(node);
    if (parent < start && parent !== outsideParent) {
      outsideParent = parent;
      composeAncestry(outsideParentMatrix, parent);
    }
    compose(localMatrix, node);
    multiply(worldMatrixOf(node), parent < start ? outsideParentMatrix : worldMatrixOf(parent), 3, localMatrix);
  }
}
