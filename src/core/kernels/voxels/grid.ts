// The chunk that is being meshed, unpacked with a border of one block from its neighbours.
import { addressOf, at, bytesOf, setVector, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { AlphaMode, CHUNK_SHIFT, CHUNK_SIZE, MAX_PALETTE_BITS } from "./constants";
import { BlockTraits, MeshingJob, PackedCells } from "./records";

const PADDED = CHUNK_SIZE + 2;
const ids = reserve(2 * PADDED * PADDED * PADDED);
/** For each row along x and each alpha mode, a bit for each block that has it. Bit 0 is the border's. */
const rows = reserve(8 * AlphaMode.None * PADDED * PADDED);
let traits: usize = 0;
/** For each alpha mode: 0 if no block has it, the medium of those that do, or `MIXED`. */
const mediums = reserve(4 * (AlphaMode.None + 1));
const MIXED = -1;

/** The bits of x in a Morton index. */
const X_BITS = 0x1249;

/** The address of a block's id. Coordinates go from -1. */
// @inline
export function cellAt(x: i32, y: i32, z: i32): usize {
  return ids + 2 * (x + 1 + PADDED * (z + 1 + PADDED * (y + 1)));
}

/** From one block's address to the next one's along an axis. */
export function strideAlong(axis: i32): usize {
  return axis === 0 ? 2 : axis === 1 ? 2 * PADDED * PADDED : 2 * PADDED;
}

// @inline
export function traitsAt(cell: usize): BlockTraits {
  return at<BlockTraits>(traits, load<u16>(cell));
}

// @inline
function rowAddress(y: i32, z: i32, alphaMode: AlphaMode): usize {
  return rows + 8 * (AlphaMode.None * (z + 1 + PADDED * (y + 1)) + alphaMode);
}

export function hasAlphaMode(alphaMode: AlphaMode): bool {
  return alphaMode === AlphaMode.Opaque || wordAt(mediums, alphaMode) !== 0;
}

/**
 * A bit for each block in a row of the chunk whose side is exposed: its neighbour is neither opaque nor of its medium.
 */
export function exposedRow(y: i32, z: i32, alphaMode: AlphaMode, side: i32): u32 {
  const step = 2 * (side & 1) - 1;
  const axis = side >> 1;
  const beside = rowAddress(axis === 1 ? y + step : y, axis === 2 ? z + step : z, AlphaMode.Opaque);
  const shift = axis === 0 ? 1 + step : 1;
  const own = u32(load<u64>(rowAddress(y, z, alphaMode)) >> 1);
  const sameAlphaMode = u32(load<u64>(beside + 8 * alphaMode) >> shift);
  let exposed = own & ~(u32(load<u64>(beside) >> shift) | sameAlphaMode);
  if (wordAt(mediums, alphaMode) !== MIXED) return exposed;
  for (let rest = own & sameAlphaMode; rest; rest &= rest - 1) {
    const cell = cellAt(ctz(rest), y, z);
    if (traitsAt(cell).medium !== traitsAt(cell + step * strideAlong(axis)).medium) exposed |= rest & -rest;
  }
  return exposed;
}

function noteMedium(block: BlockTraits): void {
  const known = wordAt(mediums, block.alphaMode);
  setWord(mediums, block.alphaMode, known === 0 || known === block.medium ? block.medium : MIXED);
}

/** Five bits, moved three apart. */
function spreadBits(bits: i32): i32 {
  const apart = (bits | (bits << 8)) & 0x100f;
  const wider = (apart | (apart << 4)) & 0x10c3;
  return (wider | (wider << 2)) & X_BITS;
}

/** Unpacks `count` blocks along x, of which the first has the Morton index `index`, to the addresses from `cell` on. */
// @inline
function unpackRun(packed: PackedCells, index: i32, cell: usize, count: i32): void {
  const bits = packed.bits;
  const palette = addressOf(packed) + bytesOf<PackedCells>();
  const hasPalette = bits <= MAX_PALETTE_BITS;
  const cells = palette + (hasPalette ? 2 << bits : 0);
  const mask = (1 << bits) - 1;
  const yzBits = index & ~X_BITS;
  for (let xBits = index & X_BITS, end = cell + 2 * count; cell < end; cell += 2) {
    const firstBit = (xBits | yzBits) * bits;
    const value = (load<i32>(cells + (firstBit >> 3)) >> (firstBit & 7)) & mask;
    store<u16>(cell, hasPalette ? load<u16>(palette + 2 * value) : value);
    xBits = (xBits - X_BITS) & X_BITS;
  }
}

function unpackRow(neighbors: usize, y: i32, z: i32): void {
  const middle = 13 + 3 * (z >> CHUNK_SHIFT) + 9 * (y >> CHUNK_SHIFT);
  const yzBits = (spreadBits(y & (CHUNK_SIZE - 1)) << 1) | (spreadBits(z & (CHUNK_SIZE - 1)) << 2);
  const row = cellAt(-1, y, z);
  unpackRun(changetype<PackedCells>(wordAt(neighbors, middle - 1)), yzBits | X_BITS, row, 1);
  unpackRun(changetype<PackedCells>(wordAt(neighbors, middle)), yzBits, row + 2, CHUNK_SIZE);
  unpackRun(changetype<PackedCells>(wordAt(neighbors, middle + 1)), yzBits, row + 2 * (PADDED - 1), 1);
  // The two bits of each block's alpha mode.
  let lows: u64 = 0;
  let highs: u64 = 0;
  for (let x = PADDED - 1, table = traits; x >= 0; x--) {
    const alphaMode = at<BlockTraits>(table, load<u16>(row + 2 * x)).alphaMode;
    lows = 2 * lows + u64(alphaMode & 1);
    highs = 2 * highs + u64(alphaMode >> 1);
  }
  for (let clear = lows ^ highs; clear; clear &= clear - 1) noteMedium(traitsAt(row + 2 * usize(ctz(clear))));
  store<u64>(rowAddress(y, z, AlphaMode.Opaque), ~(lows | highs));
  store<u64>(rowAddress(y, z, AlphaMode.Cutout), lows & ~highs);
  store<u64>(rowAddress(y, z, AlphaMode.Blended), highs & ~lows);
}

export function unpackGrid(job: MeshingJob, blockTraits: usize): void {
  traits = blockTraits;
  setVector(mediums, 0, splatInt(0));
  for (let y = -1; y <= CHUNK_SIZE; y++) {
    for (let z = -1; z <= CHUNK_SIZE; z++) unpackRow(addressOf(job) + bytesOf<MeshingJob>(), y, z);
  }
}

/** The first bit of each pair of blocks in a row. */
const EVEN_BLOCKS: u64 = 0xaaaaaaaa;

/** The id of a highest opaque block in the cube of eight from a block on. There must be one. */
function highestOpaque(x: i32, y: i32, z: i32): u16 {
  let corner = 7;
  while (traitsAt(cellAt(x + (corner & 1), y + (corner >> 2), z + ((corner >> 1) & 1))).alphaMode !== AlphaMode.Opaque)
    corner--;
  return load<u16>(cellAt(x + (corner & 1), y + (corner >> 2), z + ((corner >> 1) & 1)));
}

/**
 * Fills the air in each aligned cube of eight blocks that has an opaque one, so that faces merge further. Blocks are
 * only added, and the border stays as it is. So whichever way each neighbour is drawn, no gap opens beside it.
 */
export function coarsenGrid(): void {
  for (let y = 0; y < CHUNK_SIZE; y += 2) {
    for (let z = 0; z < CHUNK_SIZE; z += 2) {
      let cubes: u64 = 0;
      for (let row = 0; row < 4; row++) cubes |= load<u64>(rowAddress(y + (row >> 1), z + (row & 1), AlphaMode.Opaque));
      cubes = (cubes | (cubes >> 1)) & EVEN_BLOCKS;
      for (let row = 0; row < 4; row++) {
        const alphaModes = rowAddress(y + (row >> 1), z + (row & 1), AlphaMode.Opaque);
        const taken =
          load<u64>(alphaModes) |
          load<u64>(alphaModes, 8 * AlphaMode.Cutout) |
          load<u64>(alphaModes, 8 * AlphaMode.Blended);
        const filled = (3 * cubes) & ~taken;
        store<u64>(alphaModes, load<u64>(alphaModes) | filled);
        for (let rest = filled; rest; rest &= rest - 1) {
          const x = i32(ctz(rest)) - 1;
          store<u16>(cellAt(x, y + (row >> 1), z + (row & 1)), highestOpaque(x & ~1, y, z));
        }
      }
    }
  }
}
