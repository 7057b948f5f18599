// KHR_draco_mesh_compression. This module and the decoder's WebAssembly come with the first such file.
import type { LoadContext } from "../format.ts";
import { type Accessors, normalize, widthOf } from "./accessors.ts";
import { createDracoDecoder, type DracoMesh, type DracoRequest } from "./draco-mesh.ts";
import type { PrimitiveDecoder } from "./geometry.ts";

/** A vertex has about six corners. */
const INDEX_BYTES_PER_VERTEX = 24;

export async function dracoReader(accessors: Accessors, context: LoadContext): Promise<PrimitiveDecoder> {
  const decodeHere = await createDracoDecoder();
  const decode = async (bytes: Uint8Array, settings: DracoRequest, resultBytes: number): Promise<DracoMesh> =>
    (await context.offload<DracoMesh>({ kind: "draco", bytes, settings, resultBytes })) ?? decodeHere(bytes, settings);

  return async (primitive, compression) => {
    const packed = accessors.readView(compression.link("bufferView", "bufferViews"));
    const [ids, listed] = [compression.child("attributes"), primitive.child("attributes")];
    const wanted = ids.keys.flatMap((name) =>
      listed.has(name) ? { name, accessor: listed.link(name, "accessors") } : [],
    );
    // Integers are taken as they are, since the accessor and not Draco says whether they stand for fractions.
    const attributes = wanted.map(({ name, accessor }) => ({
      id: ids.count(name),
      width: widthOf(accessor),
      asIntegers: accessor.flag("normalized"),
    }));
    const vertexBytes = attributes.reduce((sum, { width }) => sum + 4 * width, INDEX_BYTES_PER_VERTEX);
    const claimedBytes = vertexBytes * listed.link("POSITION", "accessors").count("count");
    const { unpackedBytes } = context.budget;
    const { widths, bytes, arrays } = await decode(
      packed,
      { attributes, mostBytes: unpackedBytes.left },
      claimedBytes,
    ).catch((error) => compression.fail(`it cannot be decoded: ${Object(error).message ?? error}`));
    for (const [index, { name, accessor }] of wanted.entries()) {
      if (widths[index] === 0) ids.fail(`the compressed data has no ${name}`);
      if (widths[index] !== widthOf(accessor))
        accessor.fail(`its compressed elements have ${widths[index]} numbers each`);
    }
    unpackedBytes.spend(bytes, compression.location);
    const decoded = arrays as NonNullable<typeof arrays>;
    const named = wanted.map(({ name, accessor }, index) => {
      const values = decoded.attributes[index];
      return [name, values instanceof Float32Array ? values : normalize(new Float32Array(values), accessor)] as const;
    });
    return { indices: decoded.indices, attributes: new Map(named) };
  };
}
