import type { BufferAttribute, InterleavedBuffer, InterleavedBufferAttribute } from "three";

export type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** What holds an attribute's numbers and counts its edits. */
export function bufferOf(attribute: Attribute): BufferAttribute | InterleavedBuffer {
  return (attribute as InterleavedBufferAttribute).data ?? attribute;
}

/**
 * `size` floats for each of `count` items, from any layout: interleaved, normalized, integer or half float. What the
 * attribute lacks is 0. The result may be the attribute's own array.
 */
export function readFloats(attribute: Attribute, size: number, count: number): Float32Array {
  const buffer = bufferOf(attribute);
  // The renderer is the one that empties this list, which would otherwise grow with each edit.
  buffer.clearUpdateRanges();
  const { array, itemSize } = attribute;
  if (buffer === attribute && array instanceof Float32Array && itemSize === size && array.length >= size * count) {
    return array.subarray(0, size * count);
  }
  const floats = new Float32Array(size * count);
  const getters = [attribute.getX, attribute.getY, attribute.getZ, attribute.getW];
  const end = Math.min(count, attribute.count);
  for (let component = 0; component < Math.min(size, itemSize); component++) {
    for (let item = 0; item < end; item++) floats[item * size + component] = getters[component].call(attribute, item);
  }
  return floats;
}

/** The first item and the end of those in which two arrays differ. */
export function changedSpan(before: ArrayLike<number>, after: ArrayLike<number>, size: number): [number, number] {
  let [start, end] = [0, after.length];
  while (start < end && before[start] === after[start]) start++;
  while (end > start && before[end - 1] === after[end - 1]) end--;
  return [Math.floor(start / size), Math.ceil(end / size)];
}
