// A chunk's mesh. A face is a rectangle of squares, each the side of one block. Faces merge whatever their blocks'
// colours and occlusion, which are kept for each square and looked up while shading.
import { addressOf, wordAt } from "../support/arrays";
import { AlphaMode, FAR_BLENDED, FAR_OPAQUE } from "./constants";
import { ChunkMesh } from "./records";

/** A side of a block is twice its axis, plus 1 if it faces up that axis. */
export const SIDE_COUNT = 6;
export const BOTTOM = 2;
export const TOP = 3;

/** A face's own axes are such that v points up on walls. */
// @inline
export function uAxisOf(side: i32): i32 {
  return side >> 1 === 0 ? 2 : 0;
}

// @inline
export function vAxisOf(side: i32): i32 {
  return side >> 1 === 1 ? 2 : 1;
}

/** Whether u turns toward v counter-clockwise, seen from outside. That holds for -X, -Y and +Z. */
// @inline
export function isUpright(side: i32): bool {
  return ((0b100101 >> side) & 1) !== 0;
}

/** Its coordinates are the chunk's. */
@unmanaged
export class Face {
  left: u8;
  bottom: u8;
  right: u8;
  top: u8;
  /** From the low bits up: the coordinate of its plane (8), its side (3) and the number of its first square. */
  place: u32;
}

export const FACE_BYTES: usize = 8;
export const SIDE_SHIFT = 8;
export const SQUARE_SHIFT = 11;

/** A square is its block's id, and then for each corner, u fastest, two bits that count the blocks around it. */
export const SQUARE_BYTES: usize = 3;

// @inline
export function sideOf(face: Face): i32 {
  return (face.place >> SIDE_SHIFT) & 7;
}

// @inline
export function levelOfFace(face: Face): i32 {
  return face.place & 0xff;
}

/**
 * The faces of one alpha mode in an eighth of the chunk. It is followed by the first face of each side, and their end.
 */
@unmanaged
export class Brick {
  /** The box around its faces. */
  low: v128;
  high: v128;
  /** An `AlphaMode`, `FAR_BLENDED` or `FAR_OPAQUE`. */
  kind: i32;
}

export const BRICK_BYTES: usize = offsetof<Brick>() + 4 * (SIDE_COUNT + 1);

// @inline
export function sideStartsOf(brick: Brick): usize {
  return addressOf(brick) + offsetof<Brick>();
}

// @inline
export function firstFaceOf(brick: Brick, side: i32): i32 {
  return wordAt(sideStartsOf(brick), side);
}

// @inline
export function brickAt(bricks: usize, index: i32): Brick {
  return changetype<Brick>(bricks + index * BRICK_BYTES);
}

// @inline
export function faceAt(faces: usize, index: i32): Face {
  return changetype<Face>(faces + index * FACE_BYTES);
}

// @inline
export function facesOf(mesh: ChunkMesh): usize {
  return mesh.body + mesh.brickCount * BRICK_BYTES;
}

/** A mesh's faces are grouped by the kind of their bricks. */
export function firstFaceOfKind(mesh: ChunkMesh, kind: i32): i32 {
  const afterOpaque =
    (kind > AlphaMode.Cutout ? mesh.cutoutCount : 0) + (kind > AlphaMode.Blended ? mesh.blendedCount : 0);
  return kind > AlphaMode.Opaque ? mesh.opaqueCount + afterOpaque + (kind > FAR_BLENDED ? mesh.farBlendedCount : 0) : 0;
}

// @inline
export function squaresOf(mesh: ChunkMesh): usize {
  return facesOf(mesh) + (firstFaceOfKind(mesh, FAR_OPAQUE) + mesh.farOpaqueCount) * FACE_BYTES;
}

/** A point of the chunk, from its coordinates along a side's axes. */
export function chunkFromSide(side: i32, u: i32, v: i32, plane: i32): v128 {
  return side >> 1 === 0 ? i32x4(plane, v, u, 0) : side >> 1 === 1 ? i32x4(u, plane, v, 0) : i32x4(u, v, plane, 0);
}
