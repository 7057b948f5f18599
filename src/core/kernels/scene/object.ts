// What binning leaves for the tiles about each object: one instance of one draw, as a pass sees it.

import { wordAt } from "../support/arrays";
import { combined, minus, plus } from "../support/simd";
import { MESHLET_SHIFT } from "./constants";
import { pass } from "./context";
import { Draw, Shape, TopologyRecord } from "./records/geometry";

@unmanaged
export class VisibleObject {
  /** The columns of the matrix to homogeneous screen space, from positions counted from `pivot`. */
  screenPerX: v128;
  screenPerY: v128;
  screenPerZ: v128;
  screenAtPivot: v128;
  pivot: v128;
  /** The columns of the matrix that takes normals to view space, at no particular scale. */
  normalX: v128;
  normalY: v128;
  normalZ: v128;
  /** Of the material, the node and the instance together. */
  color: v128;
  emissive: v128;
  draw: Draw;
  shape: Shape;
  topology: TopologyRecord;
  /** Of its first primitive. */
  firstId: i32;
  /** -1 if its draw has none. */
  instance: i32;
  shaderKey: i32;
  /** The matrix to screen space in doubles, if any of its primitives is clipped or is not a triangle. */
  exactMatrix: usize;
  /** For a surface shader: the four columns of the matrix to the world, as floats. */
  worldMatrix: usize;
  /** Of glass: the normals' matrix over this is the inverse transpose of the matrix to view space. */
  normalDivisor: f32;
  /** Of a cluster of points: the side of the cells whose centres its stand-ins move to, or 0 if they stay. */
  cellSize: f32;
  /** How many pixels they grow by at w = 1, and its level. */
  growth: f32;
  pointLevel: u8;
  /** A `Blending`: the material's, unless the tint's alpha makes it blend. */
  blending: u8;
  /** A `Queue`. */
  queue: u8;
  isMirrored: bool;
}

/** Binning and shading both use this, and so get the same bits. */
// @inline
export function toScreen(object: VisibleObject, position: v128): v128 {
  return plus(
    combined(object.screenPerX, object.screenPerY, object.screenPerZ, minus(position, object.pivot)),
    object.screenAtPivot,
  );
}

/** The number of a primitive's vertex in its geometry. */
// @inline
export function vertexOf(object: VisibleObject, id: i32, corner: i32): i32 {
  const place = (id - object.firstId) * object.topology.primitive + corner;
  return object.topology.indices ? wordAt(object.topology.indices, place) : place;
}

// @inline
export function objectOf(id: i32): VisibleObject {
  return changetype<VisibleObject>(wordAt(pass.slotObjects, id >> MESHLET_SHIFT));
}
