// Primitive assembly: from a range of a draw's primitives to a list of distinct vertices, and each primitive's corners
// in that list. A primitive's last vertex gives its flat varyings, so that one becomes its first corner.
import { setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { BATCH_PRIMITIVES, Mode, VERTEX_ARRAY_BYTES, VertexArray } from "./constants";
import { DrawCommand } from "./records";

export const VERTEX_LIST_BYTES: usize = 5 * VERTEX_ARRAY_BYTES;

export const vertices: usize = reserve(VERTEX_LIST_BYTES);

/** Three words for each primitive, of which a line or a point repeats its last. Culling reads on to a multiple of 4. */
export const corners: usize = reserve(12 * (BATCH_PRIMITIVES + 4));

/** For the low bits of an index, where in the list it last was. Entries are checked, and so never cleared. */
const CACHE_SIZE = 1024;
const cache = reserve(4 * CACHE_SIZE);

// @inline
export function cornerOf(primitive: i32, corner: i32): i32 {
  return load<i32>(corners + 12 * primitive + 4 * corner);
}

// @inline
function setCorners(list: usize, a: i32, b: i32, c: i32): void {
  store<i32>(list, a);
  store<i32>(list, b, 4);
  store<i32>(list, c, 8);
}

/** Writes the corners of one instance's primitives as places in the draw's sequence of vertices. */
function listElements(draw: DrawCommand, first: i32, end: i32, list: usize): void {
  const mode = draw.mode;
  for (let i = first; i < end; i++, list += 12) {
    if (mode === Mode.Triangles) setCorners(list, 3 * i + 2, 3 * i, 3 * i + 1);
    else if (mode === Mode.TriangleStrip) setCorners(list, i + 2, i + (i & 1), i + 1 - (i & 1));
    else if (mode === Mode.TriangleFan) setCorners(list, i + 2, 0, i + 1);
    else if (mode === Mode.Points) setCorners(list, i, i, i);
    else if (mode === Mode.Lines) setCorners(list, 2 * i + 1, 2 * i, 2 * i);
    else setCorners(list, mode === Mode.LineLoop && i + 1 === draw.primitivesPerInstance ? 0 : i + 1, i, i);
  }
}

/** Replaces elements by places in `vertices`, which has `count` so far, none of this instance. Returns the new count. */
function listVertices(draw: DrawCommand, list: usize, end: usize, instance: i32, count: i32): i32 {
  const firstOfInstance = count;
  const first = draw.first;
  const indexBytes = draw.indexBytes;
  const indexMask = u32.MAX_VALUE >> u32(32 - 8 * indexBytes);
  const indices = vertices;
  const places = cache;
  for (; list < end; list += 4) {
    const element = load<i32>(list);
    const index = indexBytes ? i32(load<u32>(first + element * indexBytes) & indexMask) : i32(first) + element;
    const known = wordAt(places, index & (CACHE_SIZE - 1));
    const isKnown =
      i32(u32(known - firstOfInstance) < u32(count - firstOfInstance)) & i32(wordAt(indices, known) === index);
    const place = select(known, count, isKnown);
    setWord(indices, count, index);
    setWord(indices + VertexArray.Instance, count, instance);
    setWord(places, index & (CACHE_SIZE - 1), place);
    store<i32>(list, place);
    count += isKnown ^ 1;
  }
  return count;
}

/** Fills `vertices` and `corners` for up to `BATCH_PRIMITIVES` of a command. Returns the number of vertices. */
export function assemble(draw: DrawCommand, start: i32, primitiveCount: i32): i32 {
  const perInstance = u32(draw.primitivesPerInstance);
  let instance = draw.firstInstance + i32(u32(draw.firstPrimitive + start) / perInstance);
  let first = i32(u32(draw.firstPrimitive + start) % perInstance);
  let vertexCount = 0;
  for (let done = 0; done < primitiveCount; instance++, first = 0) {
    const count = min(i32(perInstance) - first, primitiveCount - done);
    const list = corners + 12 * done;
    listElements(draw, first, first + count, list);
    vertexCount = listVertices(draw, list, list + 12 * count, instance, vertexCount);
    done += count;
  }
  return vertexCount;
}
