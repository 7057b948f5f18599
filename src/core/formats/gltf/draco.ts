// KHR_draco_mesh_compression, through Google's decoder. This module and its WebAssembly come with the first such file.
import type { Attribute, Decoder, DecoderModule, Mesh } from "draco3dgltf";
import { RastileError } from "../../errors.ts";
import * as library from "../../generated/draco.ts";
import { instantiate } from "../libraries.ts";
import type { Budget } from "../limits.ts";
import { type Accessors, normalize, widthOf } from "./accessors.ts";
import type { Entry } from "./entry.ts";
import type { PrimitiveDecoder, Unpacked } from "./geometry.ts";

/** What the package's declarations leave out. */
type Wrapped = { ptr: number };
type ArrayDecoder = Decoder & {
  DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: Mesh): ReturnType<Decoder["DecodeBufferToMesh"]>;
};

/** Each load has its own instance, since WebAssembly memory never shrinks and a damaged file may corrupt it. */
export async function createDracoDecoder(accessors: Accessors, budget: Budget): Promise<PrimitiveDecoder> {
  const draco = await instantiate<DecoderModule>(library);

  return (primitive, compression) => {
    const packed = accessors.readView(compression.link("bufferView", "bufferViews"));
    const [decoder, mesh] = [new draco.Decoder() as ArrayDecoder, new draco.Mesh()];
    try {
      const status = decoder.DecodeArrayToMesh(packed, packed.length, mesh);
      if (!status.ok()) throw new Error(status.error_msg());
      const decoded = new DracoMesh(draco, decoder, mesh, budget).read(primitive, compression);
      draco.destroy(mesh);
      draco.destroy(decoder);
      return decoded;
    } catch (error) {
      if (error instanceof RastileError) throw error;
      return compression.fail(`it cannot be decoded: ${Object(error).message ?? error}`);
    }
  };
}

class DracoMesh {
  readonly #draco: DecoderModule;
  readonly #decoder: Decoder;
  readonly #mesh: Mesh;
  readonly #budget: Budget;

  constructor(draco: DecoderModule, decoder: Decoder, mesh: Mesh, budget: Budget) {
    this.#draco = draco;
    this.#decoder = decoder;
    this.#mesh = mesh;
    this.#budget = budget;
  }

  read(primitive: Entry, compression: Entry): Unpacked {
    const ids = compression.child("attributes");
    const attributes = new Map<string, Float32Array>();
    for (const name of ids.keys) {
      if (!primitive.child("attributes").has(name)) continue;
      const attribute = this.#decoder.GetAttributeByUniqueId(this.#mesh, ids.count(name));
      if ((attribute as Attribute & Wrapped).ptr === 0) ids.fail(`the compressed data has no ${name}`);
      attributes.set(name, this.#readAttribute(attribute, primitive.child("attributes").link(name, "accessors")));
    }
    const indices = this.#copyOut(Uint32Array, this.#mesh.num_faces() * 3, compression, (size, address) =>
      this.#decoder.GetTrianglesUInt32Array(this.#mesh, size, address),
    );
    return { indices, attributes };
  }

  #readAttribute(attribute: Attribute, accessor: Entry): Float32Array {
    const width = attribute.num_components();
    if (width !== widthOf(accessor)) accessor.fail(`its compressed elements have ${width} numbers each`);
    const { DT_FLOAT32, DT_INT32 } = this.#draco;
    // Integers are taken as they are, since the accessor and not Draco says whether they stand for fractions.
    const [Kind, type] = accessor.flag("normalized") ? [Int32Array, DT_INT32] : [Float32Array, DT_FLOAT32];
    const values = this.#copyOut<Int32Array | Float32Array>(
      Kind,
      this.#mesh.num_points() * width,
      accessor,
      (size, address) => this.#decoder.GetAttributeDataArrayForAllPoints(this.#mesh, attribute, type, size, address),
    );
    return values instanceof Float32Array ? values : normalize(new Float32Array(values), accessor);
  }

  #copyOut<Values>(
    Kind: { new (buffer: ArrayBuffer): Values; BYTES_PER_ELEMENT: number },
    length: number,
    source: Entry,
    write: (size: number, address: number) => unknown,
  ): Values {
    const size = length * Kind.BYTES_PER_ELEMENT;
    this.#budget.unpackedBytes.spend(size, source.location);
    const address = this.#draco._malloc(size);
    if (address === 0 || !write(size, address)) source.fail("its compressed data cannot be read as that type");
    const values = new Kind(this.#draco.HEAPU8.slice(address, address + size).buffer);
    this.#draco._free(address);
    return values;
  }
}
