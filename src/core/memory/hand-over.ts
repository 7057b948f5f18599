// Geometries and textures copy the arrays that they are given. A loader that has checked an array, and has no more use
// for it, hands it over instead: the first object that is made from it keeps it, with no copy and no pass over it.
import type { Box3 } from "../math/box3.ts";

/** What the loader has found out on the way. */
interface Known {
  bounds?: Box3 | undefined;
}

const handedOver = new WeakMap<object, Known>();

export function handOver<Data extends Uint8Array | Uint32Array | Float32Array>(array: Data, known: Known = {}): Data {
  handedOver.set(array, known);
  return array;
}

/** Gives nothing unless the array was handed over and nobody has taken it yet. */
export function takeOver(array: object): Known | undefined {
  const known = handedOver.get(array);
  handedOver.delete(array);
  return known;
}
