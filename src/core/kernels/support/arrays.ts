// Arrays of records and of words, at plain addresses.

// @inline
export function bytesOf<Record>(): usize {
  return (offsetof<Record>() + 15) & ~15;
}

// @inline
export function addressOf<Record>(record: Record): usize {
  return changetype<usize>(record);
}

// @inline
export function at<Record>(array: usize, index: i32): Record {
  return changetype<Record>(array + usize(index) * bytesOf<Record>());
}

// @inline
export function after<Record>(record: Record): Record {
  return at<Record>(addressOf(record), 1);
}

/** Of an array that is known by its first record. */
// @inline
export function nth<Record>(first: Record, index: i32): Record {
  return at<Record>(addressOf(first), index);
}

/** The address 0 stands for no record. */
// @inline
export function exists<Record>(record: Record): bool {
  return addressOf(record) !== 0;
}

/** A record of vectors, shifted so that lane `index` of each field comes first. Read it with `first` or `spread`. */
// @inline
export function laneOf<Record>(record: Record, index: i32): Record {
  return changetype<Record>(addressOf(record) + 4 * index);
}

// @inline
export function wordAt(array: usize, index: i32): i32 {
  return load<i32>(array + (usize(index) << 2));
}

// @inline
export function setWord(array: usize, index: i32, word: i32): void {
  store<i32>(array + (usize(index) << 2), word);
}

// @inline
export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + (usize(index) << 2));
}

// @inline
export function doubleAt(array: usize, index: i32): f64 {
  return load<f64>(array + (usize(index) << 3));
}

// @inline
export function vectorAt(array: usize, index: i32): v128 {
  return v128.load(array + (usize(index) << 4));
}

// @inline
export function setVector(array: usize, index: i32, vector: v128): void {
  v128.store(array + (usize(index) << 4), vector);
}

/** From an array of three floats each. The fourth lane is whatever follows. */
// @inline
export function tripleAt(array: usize, index: i32): v128 {
  return v128.load(array + usize(index) * 12);
}

/** The fourth lane would be the next vertex's, which may be another thread's. */
// @inline
export function setTriple(array: usize, index: i32, triple: v128): void {
  v128.store64_lane(array + usize(index) * 12, triple, 0);
  v128.store32_lane(array + usize(index) * 12, triple, 2, 8);
}

/** One step of a 64-bit hash. It adds where others use xor, since `value` may equal `hash` and must not cancel it. */
// @inline
export function hashed(hash: u64, value: u64): u64 {
  return rotl<u64>((hash * 0x15a4e35c9b7d11 + value) * 0x1f3d5b79a3c5e7, 29) + 1;
}

export function divideUp(count: i32, size: i32): i32 {
  return (count + size - 1) / size;
}
