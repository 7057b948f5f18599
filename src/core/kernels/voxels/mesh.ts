// Greedy meshing on bit masks. The exposed sides in a brick are sorted into planes, as rows of bits. Each face then
// takes the first bit that is left, as many more as it can along its row, and as many more rows as it can.
import { addressOf, bytesOf, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt, toFloats } from "../support/simd";
import { AlphaMode, BRICK_SIZE, CHUNK_SIZE, FAR_BLENDED, FAR_OPAQUE, NEIGHBOR_LIST_BYTES } from "./constants";
import {
  BRICK_BYTES,
  brickAt,
  chunkFromSide,
  FACE_BYTES,
  faceAt,
  facesOf,
  SIDE_COUNT,
  SIDE_SHIFT,
  SQUARE_BYTES,
  SQUARE_SHIFT,
  sideStartsOf,
  squaresOf,
  uAxisOf,
  vAxisOf,
} from "./faces";
import { cellAt, coarsenGrid, exposedRow, hasAlphaMode, strideAlong, traitsAt, unpackGrid } from "./grid";
import { ChunkMesh, MeshingJob, MeshingRecord } from "./records";

const BRICKS_PER_CHUNK = 8;
/** A chunk with fewer opaque faces than this looks the same from any distance. */
const LEAST_TO_COARSEN = 64;
const BRICK_BITS = (1 << BRICK_SIZE) - 1;

/** A word for each plane of the brick and each v, with a bit for each u. Merging leaves them all zero again. */
const planes = reserve(4 * BRICK_SIZE * BRICK_SIZE);
memory.fill(planes, 0, 4 * BRICK_SIZE * BRICK_SIZE);

// What has been written so far.
let faces: usize = 0;
let faceCount = 0;
let squares: usize = 0;
let squareCount = 0;
let low = splatInt(0);
let high = splatInt(0);

// Of the side that is being meshed: from a block to the next along u, along v, and outward.
let alongU: usize = 0;
let alongV: usize = 0;
let outward: usize = 0;

/** For each alpha mode and side: a word for each y, with a bit for each z whose row shows any such square. */
const showingRows = reserve(4 * AlphaMode.None * SIDE_COUNT * CHUNK_SIZE);

// @inline
function layerOf(alphaMode: AlphaMode, side: i32, y: i32): i32 {
  return (alphaMode * SIDE_COUNT + side) * CHUNK_SIZE + y;
}

/** It also fills `showingRows`. */
function countSquares(alphaMode: AlphaMode): i32 {
  let count = 0;
  for (let side = 0; side < SIDE_COUNT; side++) {
    for (let y = 0; y < CHUNK_SIZE; y++) {
      let showing = 0;
      for (let z = 0; z < CHUNK_SIZE; z++) {
        const row = exposedRow(y, z, alphaMode, side);
        count += popcnt(row);
        showing |= i32(row !== 0) << z;
      }
      setWord(showingRows, layerOf(alphaMode, side, y), showing);
    }
  }
  return count;
}

/** Fills `planes` for the brick that starts at a block. Returns a bit for each plane that is not empty. */
function findExposed(firstX: i32, firstY: i32, firstZ: i32, alphaMode: AlphaMode, side: i32): i32 {
  const axis = side >> 1;
  let used = 0;
  for (let y = 0; y < BRICK_SIZE; y++) {
    let rows = (wordAt(showingRows, layerOf(alphaMode, side, firstY + y)) >> firstZ) & BRICK_BITS;
    for (; rows; rows &= rows - 1) {
      const z = ctz(rows);
      let rest = (exposedRow(firstY + y, firstZ + z, alphaMode, side) >> firstX) & BRICK_BITS;
      for (; rest; rest &= rest - 1) {
        const x = i32(ctz(rest));
        const plane = axis === 0 ? x : axis === 1 ? y : z;
        const row = plane * BRICK_SIZE + (axis === 1 ? z : y);
        setWord(planes, row, wordAt(planes, row) | (1 << (axis === 0 ? z : x)));
        used |= 1 << plane;
      }
    }
  }
  return used;
}

// @inline
function isOpaque(cell: usize): i32 {
  return i32(traitsAt(cell).alphaMode === AlphaMode.Opaque);
}

/** Two blocks at a corner's sides hide the one between them, so they count for all three. */
function occlusionOf(front: usize): i32 {
  let occlusion = 0;
  for (let corner = 0; corner < 4; corner++) {
    const u = corner & 1 ? alongU : -alongU;
    const v = corner & 2 ? alongV : -alongV;
    const sides = isOpaque(front + u) + isOpaque(front + v);
    occlusion |= (sides + (isOpaque(front + u + v) | (sides >> 1))) << (2 * corner);
  }
  return occlusion;
}

/** How many blocks from `cell` on, up to `most`, are of the medium and have their bit in `row`. */
function runLength(cell: usize, row: i32, medium: i32, most: i32): i32 {
  let length = 0;
  while (length < most && (row >> length) & 1 && traitsAt(cell + length * alongU).medium === medium) length++;
  return length;
}

function addFace(side: i32, block: v128, width: i32, height: i32): void {
  const x = i32x4.extract_lane(block, 0);
  const y = i32x4.extract_lane(block, 1);
  const z = i32x4.extract_lane(block, 2);
  const axis = side >> 1;
  const face = faceAt(faces, faceCount++);
  face.left = u8(axis === 0 ? z : x);
  face.bottom = u8(axis === 1 ? z : y);
  face.right = face.left + u8(width);
  face.top = face.bottom + u8(height);
  const plane = (axis === 0 ? x : axis === 1 ? y : z) + (side & 1);
  face.place = plane | (side << SIDE_SHIFT) | (squareCount << SQUARE_SHIFT);
  low = i32x4.min_s(low, chunkFromSide(side, face.left, face.bottom, plane));
  high = i32x4.max_s(high, chunkFromSide(side, face.right, face.top, plane));
  for (let v = 0; v < height; v++) {
    for (let u = 0; u < width; u++) {
      const cell = cellAt(x, y, z) + u * alongU + v * alongV;
      const square = squares + squareCount++ * SQUARE_BYTES;
      store<u16>(square, load<u16>(cell));
      store<u8>(square, occlusionOf(cell + outward), 2);
    }
  }
}

/** Faces grow to `most` squares each way. */
function mergePlane(corner: v128, side: i32, plane: i32, most: i32): void {
  const rows = planes + 4 * BRICK_SIZE * plane;
  for (let v = 0; v < BRICK_SIZE; v++) {
    while (wordAt(rows, v)) {
      const u = ctz(wordAt(rows, v));
      const block = i32x4.add(corner, chunkFromSide(side, u, v, plane));
      const cell = cellAt(i32x4.extract_lane(block, 0), i32x4.extract_lane(block, 1), i32x4.extract_lane(block, 2));
      const medium = traitsAt(cell).medium;
      const width = runLength(cell, wordAt(rows, v) >> u, medium, most);
      let height = 0;
      do {
        setWord(rows, v + height, wordAt(rows, v + height) ^ (((1 << width) - 1) << u));
        height++;
      } while (
        height < min(most, BRICK_SIZE - v) &&
        runLength(cell + height * alongV, wordAt(rows, v + height) >> u, medium, width) === width
      );
      addFace(side, block, width, height);
    }
  }
}

/** Returns whether the brick has any faces. */
function meshBrick(bricks: usize, brickCount: i32, eighth: i32, alphaMode: AlphaMode, kind: i32): bool {
  const brick = brickAt(bricks, brickCount);
  const x = (eighth & 1) * BRICK_SIZE;
  const y = (eighth >> 2) * BRICK_SIZE;
  const z = ((eighth >> 1) & 1) * BRICK_SIZE;
  const firstFace = faceCount;
  // Single squares sort better, and meet without overlapping.
  const most = kind === AlphaMode.Blended ? 1 : BRICK_SIZE;
  low = splatInt(CHUNK_SIZE);
  high = splatInt(0);
  for (let side = 0; side < SIDE_COUNT; side++) {
    setWord(sideStartsOf(brick), side, faceCount);
    alongU = strideAlong(uAxisOf(side));
    alongV = strideAlong(vAxisOf(side));
    outward = side & 1 ? strideAlong(side >> 1) : -strideAlong(side >> 1);
    for (let used = findExposed(x, y, z, alphaMode, side); used; used &= used - 1) {
      mergePlane(i32x4(x, y, z, 0), side, ctz(used), most);
    }
  }
  setWord(sideStartsOf(brick), SIDE_COUNT, faceCount);
  brick.low = toFloats(low);
  brick.high = toFloats(high);
  brick.kind = kind;
  return faceCount > firstFace;
}

/** Returns how many faces it added. That is none if they would be more than `mostFaces`. */
function meshBricks(mesh: ChunkMesh, alphaMode: AlphaMode, kind: i32, mostFaces: i32): i32 {
  const firstFace = faceCount;
  const firstSquare = squareCount;
  let brickCount = mesh.brickCount;
  for (let eighth = 0; eighth < BRICKS_PER_CHUNK; eighth++) {
    brickCount += i32(meshBrick(mesh.body, brickCount, eighth, alphaMode, kind));
  }
  if (faceCount - firstFace > mostFaces) {
    faceCount = firstFace;
    squareCount = firstSquare;
  } else {
    mesh.brickCount = brickCount;
  }
  return faceCount - firstFace;
}

/** Adds the far level of detail, unless it saves too few faces or needs more than `coarseSquares` opaque squares. */
function meshFarLod(mesh: ChunkMesh, coarseSquares: i32): void {
  mesh.farBlendedCount = mesh.blendedCount
    ? meshBricks(mesh, AlphaMode.Blended, FAR_BLENDED, (3 * mesh.blendedCount) / 4)
    : 0;
  mesh.farOpaqueCount = 0;
  if (mesh.opaqueCount < LEAST_TO_COARSEN) return;
  coarsenGrid();
  if (countSquares(AlphaMode.Opaque) > coarseSquares) return;
  mesh.farOpaqueCount = meshBricks(mesh, AlphaMode.Opaque, FAR_OPAQUE, (3 * mesh.opaqueCount) / 4);
}

/** Leaves the job undone if the round's output is full. The caller then asks again. */
// @optional voxels
export function meshChunk(round: MeshingRecord, index: i32): void {
  const job = changetype<MeshingJob>(round.jobs + index * (bytesOf<MeshingJob>() + NEIGHBOR_LIST_BYTES));
  unpackGrid(job, round.traits);
  let allSquares = 0;
  let coarseSquares = 0;
  let alphaModes = 0;
  for (let alphaMode = 0; alphaMode < AlphaMode.None; alphaMode++) {
    const count = hasAlphaMode(alphaMode) ? countSquares(alphaMode) : 0;
    allSquares += alphaMode === AlphaMode.Blended ? 2 * count : count;
    if (alphaMode === AlphaMode.Opaque) coarseSquares = count + count / 4;
    if (count > 0) alphaModes |= 1 << alphaMode;
  }
  allSquares += coarseSquares;
  const brickBytes = BRICKS_PER_CHUNK * (AlphaMode.None + 2) * BRICK_BYTES;
  const bytes = u64((brickBytes + allSquares * (FACE_BYTES + SQUARE_BYTES) + 15) & ~15);
  const start = atomic.add<u64>(addressOf(round) + offsetof<MeshingRecord>("next"), bytes);
  if (start + bytes > round.end) return;

  const body = usize(start);
  const mesh = job.mesh;
  mesh.body = body;
  faces = body + brickBytes;
  squares = faces + allSquares * FACE_BYTES;
  faceCount = squareCount = mesh.brickCount = 0;
  for (let alphaMode = 0; alphaMode < AlphaMode.None; alphaMode++) {
    const count = (alphaModes >> alphaMode) & 1 ? meshBricks(mesh, alphaMode, alphaMode, allSquares) : 0;
    setWord(addressOf(mesh) + offsetof<ChunkMesh>("opaqueCount"), alphaMode, count);
  }
  meshFarLod(mesh, coarseSquares);
  memory.copy(facesOf(mesh), faces, faceCount * FACE_BYTES);
  memory.copy(squaresOf(mesh), squares, squareCount * SQUARE_BYTES);
  mesh.bodyBytes = i32(squaresOf(mesh) + squareCount * SQUARE_BYTES - body);
  job.isDone = true;
}
