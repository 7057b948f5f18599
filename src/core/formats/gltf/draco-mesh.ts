// Google's Draco decoder, from bytes to arrays.
import type { Attribute, Decoder, DecoderModule, Mesh } from "draco3dgltf";
import * as library from "../../generated/draco.ts";
import { instantiate } from "../libraries.ts";

/** What the package's declarations leave out. */
type Wrapped = { ptr: number };
type ArrayDecoder = Decoder & {
  DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: Mesh): ReturnType<Decoder["DecodeBufferToMesh"]>;
};

export interface DracoRequest {
  attributes: { id: number; width: number; asIntegers: boolean }[];
  mostBytes: number;
}

export interface DracoMesh {
  /** Of each attribute, or 0 if there is none with that id. */
  widths: number[];
  bytes: number;
  /** There are none if they would take too many bytes, or if a width is not as requested. */
  arrays?: { indices: Uint32Array; attributes: (Int32Array | Float32Array)[] };
}

/** WebAssembly memory never shrinks and a damaged file may corrupt it, so a decoder is for one file only. */
export async function createDracoDecoder(): Promise<(packed: Uint8Array, request: DracoRequest) => DracoMesh> {
  const draco = await instantiate<DecoderModule>(library);
  return (packed, request) => {
    const [decoder, mesh] = [new draco.Decoder() as ArrayDecoder, new draco.Mesh()];
    const status = decoder.DecodeArrayToMesh(packed, packed.length, mesh);
    if (!status.ok()) throw new Error(status.error_msg());
    const decoded = readMesh(draco, decoder, mesh, request);
    draco.destroy(mesh);
    draco.destroy(decoder);
    return decoded;
  };
}

function readMesh(draco: DecoderModule, decoder: Decoder, mesh: Mesh, request: DracoRequest): DracoMesh {
  const found = request.attributes.map(({ id }) => decoder.GetAttributeByUniqueId(mesh, id) as Attribute & Wrapped);
  const widths = found.map((attribute) => (attribute.ptr === 0 ? 0 : attribute.num_components()));
  const indexBytes = 12 * mesh.num_faces();
  const sizes = widths.map((width) => 4 * width * mesh.num_points());
  const bytes = sizes.reduce((sum, size) => sum + size, indexBytes);
  const isAsRequested = request.attributes.every(({ width }, index) => width === widths[index]);
  if (!isAsRequested || bytes > request.mostBytes) return { widths, bytes };

  function copyOut(size: number, write: (address: number) => unknown): ArrayBuffer {
    const address = draco._malloc(size);
    if (address === 0 || !write(address)) throw new Error("its data cannot be read as its accessors' types");
    const { buffer } = draco.HEAPU8.slice(address, address + size);
    draco._free(address);
    return buffer;
  }
  const attributes = request.attributes.map(({ asIntegers }, index) => {
    const [Kind, type] = asIntegers ? [Int32Array, draco.DT_INT32] : [Float32Array, draco.DT_FLOAT32];
    const size = sizes[index];
    return new Kind(
      copyOut(size, (at) => decoder.GetAttributeDataArrayForAllPoints(mesh, found[index], type, size, at)),
    );
  });
  const indices = new Uint32Array(copyOut(indexBytes, (at) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, at)));
  return { widths, bytes, arrays: { indices, attributes } };
}
