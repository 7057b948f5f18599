// Threads each take a range of a draw's primitives, which needs their number to tell where they are. A restart index
// breaks that, so a draw that has one is first rewritten as a plain list.
import { Mode } from "../../kernels/gl/constants.ts";
import type { DeviceBuffer } from "./resources.ts";
import type { DrawCall } from "./state.ts";

type Indices = Uint8Array | Uint16Array | Uint32Array;

export function primitiveCountOf(mode: Mode, vertexCount: number): number {
  if (mode === Mode.Points) return vertexCount;
  if (mode === Mode.Lines) return Math.floor(vertexCount / 2);
  if (mode === Mode.Triangles) return Math.floor(vertexCount / 3);
  if (mode === Mode.LineLoop) return vertexCount < 2 ? 0 : vertexCount;
  return Math.max(vertexCount - (mode === Mode.LineStrip ? 1 : 2), 0);
}

/** The mode in which the same primitives are a plain list. */
export function listModeOf(mode: Mode): Mode {
  return mode === Mode.Points ? mode : mode < Mode.Triangles ? Mode.Lines : Mode.Triangles;
}

export function cornerCountOf(mode: Mode): number {
  return mode === Mode.Points ? 1 : mode < Mode.Triangles ? 2 : 3;
}

/** Where in its strip a corner of a primitive is. */
function elementOf(mode: Mode, primitive: number, corner: number, length: number): number {
  if (mode === listModeOf(mode)) return cornerCountOf(mode) * primitive + corner;
  if (mode === Mode.TriangleFan && corner === 0) return 0;
  if (mode === Mode.TriangleStrip && primitive & 1 && corner < 2) return primitive + 1 - corner;
  return (primitive + corner) % length;
}

function toList(mode: Mode, indices: Indices, restart: number): Uint32Array {
  const corners = cornerCountOf(mode);
  const list = new Uint32Array(corners * indices.length);
  let count = 0;
  for (let start = 0; start < indices.length; ) {
    const found = indices.indexOf(restart, start);
    const length = (found < 0 ? indices.length : found) - start;
    for (let primitive = 0; primitive < primitiveCountOf(mode, length); primitive++) {
      for (let corner = 0; corner < corners; corner++)
        list[count++] = indices[start + elementOf(mode, primitive, corner, length)];
    }
    start += length + 1;
  }
  return list.subarray(0, count);
}

/** What is known of one version of a buffer, read as indices of so many bytes. */
interface Scan {
  version: number;
  indexBytes: number;
  hasRestart?: boolean;
}

const scans = new WeakMap<DeviceBuffer, Scan>();

/** The draw's primitives as a list of 32-bit indices, if it has a restart among its own. */
export function listWithoutRestarts(call: DrawCall): Uint32Array | undefined {
  const { indices: buffer, indexBytes } = call;
  if (!buffer || !call.restartsPrimitives) return undefined;
  const last = scans.get(buffer);
  const scan = last?.version === buffer.version && last.indexBytes === indexBytes ? last : undefined;
  if (scan?.hasRestart === false) return undefined;
  const Kind = indexBytes === 1 ? Uint8Array : indexBytes === 2 ? Uint16Array : Uint32Array;
  const { heap, address } = buffer.block;
  const all = new Kind(heap.bytes.buffer as ArrayBuffer, address, Math.floor(buffer.bytes / indexBytes));
  const restart = 2 ** (8 * indexBytes) - 1;
  // A buffer may be rewritten between small draws, so it is scanned whole only once it is drawn twice as it is.
  if (scan) scan.hasRestart ??= all.includes(restart);
  else scans.set(buffer, { version: buffer.version, indexBytes });
  const own = all.subarray(call.first / indexBytes, call.first / indexBytes + call.count);
  return own.includes(restart) ? toList(call.mode, own, restart) : undefined;
}
