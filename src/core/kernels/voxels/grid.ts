// The chunk that is being meshed, unpacked with a rim of one block from its neighbours.
import { addressOf, at, bytesOf, setVector, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { splatInt } from "../support/simd";
import { CHUNK_SHIFT, CHUNK_SIZE, Coat, MAX_PALETTE_BITS } from "./constants";
import { BlockTraits, MeshingJob, PackedCells } from "./records";

const RIMMED = CHUNK_SIZE + 2;
const ids = reserve(2 * RIMMED * RIMMED * RIMMED);
/** For each row along x and each coat, a bit for each block that has it. Bit 0 is the rim's. */
const rows = reserve(8 * Coat.None * RIMMED * RIMMED);
let traits: usize = 0;
/** For each coat: 0 if no block has it, the medium of those that do, or `MIXED`. */
const mediums = reserve(4 * (Coat.None + 1));
const MIXED = -1;

/** The bits of x in a Morton index. */
const X_BITS = 0x1249;

/** The address of a block's id. Coordinates go from -1. */
// @inline
export function cellAt(x: i32, y: i32, z: i32): usize {
  return ids + 2 * (x + 1 + RIMMED * (z + 1 + RIMMED * (y + 1)));
}

/** From one block's address to the next one's along an axis. */
export function strideAlong(axis: i32): usize {
  return axis === 0 ? 2 : axis === 1 ? 2 * RIMMED * RIMMED : 2 * RIMMED;
}

// @inline
export function traitsAt(cell: usize): BlockTraits {
  return at<BlockTraits>(traits, load<u16>(cell));
}

// @inline
function rowAddress(y: i32, z: i32, coat: Coat): usize {
  return rows + 8 * (Coat.None * (z + 1 + RIMMED * (y + 1)) + coat);
}

export function hasCoat(coat: Coat): bool {
  return coat === Coat.Opaque || wordAt(mediums, coat) !== 0;
}

/** A bit for each block in a row of the chunk that has the coat and shows that side: nothing opaque or alike is there. */
export function exposedRow(y: i32, z: i32, coat: Coat, side: i32): u32 {
  const step = 2 * (side & 1) - 1;
  const axis = side >> 1;
  const beside = rowAddress(axis === 1 ? y + step : y, axis === 2 ? z + step : z, Coat.Opaque);
  const shift = axis === 0 ? 1 + step : 1;
  const own = u32(load<u64>(rowAddress(y, z, coat)) >> 1);
  const sameCoat = u32(load<u64>(beside + 8 * coat) >> shift);
  let exposed = own & ~(u32(load<u64>(beside) >> shift) | sameCoat);
  if (wordAt(mediums, coat) !== MIXED) return exposed;
  for (let rest = own & sameCoat; rest; rest &= rest - 1) {
    const cell = cellAt(ctz(rest), y, z);
    if (traitsAt(cell).medium !== traitsAt(cell + step * strideAlong(axis)).medium) exposed |= rest & -rest;
  }
  return exposed;
}

function noteMedium(block: BlockTraits): void {
  const known = wordAt(mediums, block.coat);
  setWord(mediums, block.coat, known === 0 || known === block.medium ? block.medium : MIXED);
}

/** Five bits, moved three apart. */
function spread(bits: i32): i32 {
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
  const yzBits = (spread(y & (CHUNK_SIZE - 1)) << 1) | (spread(z & (CHUNK_SIZE - 1)) << 2);
  const row = cellAt(-1, y, z);
  unpackRun(changetype<PackedCells>(wordAt(neighbors, middle - 1)), yzBits | X_BITS, row, 1);
  unpackRun(changetype<PackedCells>(wordAt(neighbors, middle)), yzBits, row + 2, CHUNK_SIZE);
  unpackRun(changetype<PackedCells>(wordAt(neighbors, middle + 1)), yzBits, row + 2 * (RIMMED - 1), 1);
  // The two bits of each block's coat.
  let lows: u64 = 0;
  let highs: u64 = 0;
  for (let x = RIMMED - 1, table = traits; x >= 0; x--) {
    const coat = at<BlockTraits>(table, load<u16>(row + 2 * x)).coat;
    lows = 2 * lows + u64(coat & 1);
    highs = 2 * highs + u64(coat >> 1);
  }
  for (let clear = lows ^ highs; clear; clear &= clear - 1) noteMedium(traitsAt(row + 2 * usize(ctz(clear))));
  store<u64>(rowAddress(y, z, Coat.Opaque), ~(lows | highs));
  store<u64>(rowAddress(y, z, Coat.Cutout), lows & ~highs);
  store<u64>(rowAddress(y, z, Coat.Blended), highs & ~lows);
}

export function unpackGrid(job: MeshingJob): void {
  traits = job.traits;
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
  while (traitsAt(cellAt(x + (corner & 1), y + (corner >> 2), z + ((corner >> 1) & 1))).coat !== Coat.Opaque) corner--;
  return load<u16>(cellAt(x + (corner & 1), y + (corner >> 2), z + ((corner >> 1) & 1)));
}

/**
 * Fills the air in each aligned cube of eight blocks that has an opaque one, so that faces merge further. Blocks are
 * only added, and the rim stays as it is. So whichever way each neighbour is drawn, no gap opens beside it.
 */
export function coarsenGrid(): void {
  for (let y = 0; y < CHUNK_SIZE; y += 2) {
    for (let z = 0; z < CHUNK_SIZE; z += 2) {
      let cubes: u64 = 0;
      for (let row = 0; row < 4; row++) cubes |= load<u64>(rowAddress(y + (row >> 1), z + (row & 1), Coat.Opaque));
      cubes = (cubes | (cubes >> 1)) & EVEN_BLOCKS;
      for (let row = 0; row < 4; row++) {
        const coats = rowAddress(y + (row >> 1), z + (row & 1), Coat.Opaque);
        const taken = load<u64>(coats) | load<u64>(coats, 8 * Coat.Cutout) | load<u64>(coats, 8 * Coat.Blended);
        const filled = (3 * cubes) & ~taken;
        store<u64>(coats, load<u64>(coats) | filled);
        for (let rest = filled; rest; rest &= rest - 1) {
          const x = i32(ctz(rest)) - 1;
          store<u16>(cellAt(x, y + (row >> 1), z + (row & 1)), highestOpaque(x & ~1, y, z));
        }
      }
    }
  }
}
