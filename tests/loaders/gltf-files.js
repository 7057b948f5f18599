// Writes glTF files for tests: by hand, to say exactly what is in them, or through glTF-Transform to compress them.
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { BLUE, GREEN, RED, rgbaPng, WHITE } from "./image-files.js";

export const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0];
export const SQUARE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0];

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** Each method adds something to `json`, and gives its index. Without scenes, all nodes are shown. */
export class Gltf {
  json = { asset: { version: "2.0" } };
  binary = Buffer.alloc(0);

  add(list, item) {
    this.json[list] ??= [];
    return this.json[list].push(item) - 1;
  }

  view(array, more) {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    const byteOffset = this.binary.length;
    this.binary = Buffer.concat([this.binary, padded(bytes, 0)]);
    this.json.buffers = [{ byteLength: this.binary.length }];
    return this.add("bufferViews", { buffer: 0, byteOffset, byteLength: bytes.length, ...more });
  }

  /** A plain array is taken as floats. */
  accessor(type, values, more) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const [componentType, count] = [COMPONENT_TYPES[array.constructor.name], array.length / WIDTHS[type]];
    return this.add("accessors", { bufferView: this.view(array), type, componentType, count, ...more });
  }

  /** A node with a mesh of one primitive, a triangle unless it is given positions. */
  shape({ attributes, ...primitive } = {}, node = {}) {
    const POSITION = attributes?.POSITION ?? this.accessor("VEC3", CORNERS);
    const mesh = this.add("meshes", { primitives: [{ attributes: { POSITION, ...attributes }, ...primitive }] });
    return this.add("nodes", { mesh, ...node });
  }

  texture(imageBytes, more) {
    return this.add("textures", { source: this.add("images", { bufferView: this.view(imageBytes) }), ...more });
  }

  /** Each channel is `[node, path, times, values, interpolation]`. */
  animation(name, ...channels) {
    const types = { rotation: "VEC4", weights: "SCALAR" };
    return this.add("animations", {
      name,
      channels: channels.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
      samplers: channels.map(([, path, times, values, interpolation]) => ({
        input: this.accessor("SCALAR", times),
        output: this.accessor(types[path] ?? "VEC3", values, { normalized: !Array.isArray(values) }),
        interpolation,
      })),
    });
  }

  glb() {
    const text = padded(Buffer.from(JSON.stringify(this.json)), " ");
    const chunks = Buffer.concat([
      words(text.length),
      Buffer.from("JSON"),
      text,
      words(this.binary.length),
      Buffer.from("BIN\0"),
      this.binary,
    ]);
    return Buffer.concat([Buffer.from("glTF"), words(2, chunks.length + 12), chunks]);
  }

  /** The JSON, with its buffer at `uri` or else in a data URL. */
  text(uri = `data:application/octet-stream;base64,${this.binary.toString("base64")}`) {
    return JSON.stringify({ ...this.json, buffers: [{ uri, byteLength: this.binary.length }] }, null, 1);
  }
}

export function gltfOf(fill) {
  const gltf = new Gltf();
  fill(gltf);
  return gltf;
}

export const QUARTERS_PNG = rgbaPng([
  [RED, GREEN],
  [BLUE, WHITE],
]);

/** A textured, coloured, skinned and animated square, with a camera and a light. */
export function richGltf() {
  return gltfOf((gltf) => {
    const transform = { KHR_texture_transform: { offset: [0.5, 0], scale: [2, 1] } };
    const index = gltf.texture(QUARTERS_PNG, { sampler: gltf.add("samplers", { magFilter: 9728, wrapS: 33071 }) });
    const material = gltf.add("materials", {
      pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 1, 1], baseColorTexture: { index, extensions: transform } },
      normalTexture: { index, scale: 2 },
      alphaMode: "MASK",
    });
    const joints = [
      gltf.add("nodes", { name: "hip", children: [1] }),
      gltf.add("nodes", { name: "knee", scale: [1, 2, 1] }),
    ];
    const attributes = {
      POSITION: gltf.accessor("VEC3", SQUARE, { min: [0, 0, 0], max: [1, 1, 0] }),
      NORMAL: gltf.accessor("VEC3", [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]),
      TEXCOORD_0: gltf.accessor("VEC2", [0, 1, 1, 1, 1, 0, 0, 0]),
      COLOR_0: gltf.accessor("VEC4", new Uint8Array(16).fill(255).fill(51, 0, 3), { normalized: true }),
      JOINTS_0: gltf.accessor("VEC4", new Uint8Array(16).fill(1, 8)),
      WEIGHTS_0: gltf.accessor("VEC4", [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
    };
    const indices = gltf.accessor("SCALAR", Uint16Array.of(0, 1, 2, 0, 2, 3));
    const square = gltf.shape(
      { attributes, indices, material },
      { name: "square", skin: gltf.add("skins", { joints }) },
    );
    const camera = gltf.add("cameras", { type: "perspective", perspective: { yfov: 1, znear: 0.1 } });
    const lamp = gltf.add("nodes", {
      camera,
      translation: [0, 0, 3],
      extensions: { KHR_lights_punctual: { light: 0 } },
    });
    gltf.json.extensions = { KHR_lights_punctual: { lights: [{ type: "spot", spot: { outerConeAngle: 1 } }] } };
    gltf.json.extensionsUsed = ["KHR_lights_punctual", "KHR_texture_transform"];
    gltf.json.scene = gltf.add("scenes", { nodes: [joints[0], square, lamp] });
    gltf.animation("kick", [joints[1], "translation", [0, 1], [0, 0, 0, 1, 0, 0]]);
  });
}

/** A GLB with `"draco"` or `"meshopt"` compression. */
export async function compressedGlb(method, gltf = richGltf()) {
  await MeshoptEncoder.ready;
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
    "draco3d.encoder": await draco.createEncoderModule(),
    "meshopt.encoder": MeshoptEncoder,
  });
  const document = await io.readBinary(new Uint8Array(gltf.glb()));
  for (const texture of document.getRoot().listTextures()) texture.setMimeType("image/png");
  const extension = document.createExtension(method === "draco" ? KHRDracoMeshCompression : EXTMeshoptCompression);
  if (method === "meshopt") extension.setEncoderOptions({ method: "filter" });
  extension.setRequired(true);
  return Buffer.from(await io.writeBinary(document));
}
