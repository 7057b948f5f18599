// From buffers, wherever they are, to the bytes of their views.
import { RastileError } from "../../errors.ts";
import { type LoadContext, unavailable } from "../format.ts";
import { displayName, isUrl, likelyPaths, percentDecode, withExtension } from "../references.ts";
import type { Container } from "./container.ts";
import { type Entry, onceEach } from "./entry.ts";

export type ViewReader = (view: Entry) => Uint8Array;

const MESHOPT_MODES = { ATTRIBUTES: "ATTRIBUTES", TRIANGLES: "TRIANGLES", INDICES: "INDICES" };
const MESHOPT_FILTERS = {
  NONE: { name: "NONE", fits: () => true },
  OCTAHEDRAL: { name: "OCTAHEDRAL", fits: (stride: number) => stride === 4 || stride === 8 },
  QUATERNION: { name: "QUATERNION", fits: (stride: number) => stride === 8 },
  EXPONENTIAL: { name: "EXPONENTIAL", fits: () => true },
  COLOR: { name: "COLOR", fits: (stride: number) => stride === 4 || stride === 8 },
};
const MAX_MESHOPT_STRIDE = 256;

/** Where a `uri` may lead. It should be percent-encoded, but many exporters write a file's name as it is. */
export function pathsOf(owner: Entry): string[] {
  const uri = owner.string("uri");
  if (/^data:/i.test(uri)) return [uri];
  const decoded = percentDecode(uri);
  // Decoding would spoil a URL's escapes, as in a signed query.
  const spellings = displayName(uri) !== uri || isUrl(uri) ? [uri, decoded] : [decoded, uri];
  return [...new Set([...spellings, decoded.replace(/[?#].*/s, "")].flatMap((path) => likelyPaths(path)))];
}

/** The scene may not use them all, and a broken entry that it does not use is no error. */
export function referToFiles(root: Entry, context: LoadContext): void {
  for (const owner of [...root.list("buffers"), ...root.list("images")]) {
    try {
      if (owner.has("uri")) context.refer(pathsOf(owner));
    } catch (error) {
      unavailable(error);
    }
  }
}

function meshoptOf(view: Entry): Entry | undefined {
  return view.extension("EXT_meshopt_compression") ?? view.extension("KHR_meshopt_compression");
}

/** Reads the buffers that hold data. A compressed view's plain buffer is a fallback for other loaders. */
export async function loadBuffers({ root, binary }: Container, context: LoadContext): Promise<ViewReader> {
  const views = root.list("bufferViews");
  const buffers = new Map<Entry, Uint8Array>();
  for (const buffer of new Set(views.map((view) => (meshoptOf(view) ?? view).link("buffer", "buffers")))) {
    buffers.set(buffer, binary && !buffer.has("uri") ? binary : await readBuffer(buffer, context));
  }

  function rangeOf(range: Entry): Uint8Array {
    const buffer = range.link("buffer", "buffers");
    const bytes = buffers.get(buffer) as Uint8Array;
    const start = range.count("byteOffset", 0);
    const end = start + range.count("byteLength");
    if (end <= bytes.length) return bytes.subarray(start, end);
    const isCut = end <= buffer.count("byteLength");
    return range.fail(
      `it ends at byte ${end}, but ${buffer.path} ${isCut ? "is cut short at" : "has"} ${bytes.length}`,
    );
  }

  if (!views.some(meshoptOf)) return rangeOf;
  const decode = await meshoptDecoder(context);
  return onceEach((view) => {
    const compression = meshoptOf(view);
    return compression ? decode(compression, rangeOf(compression)) : rangeOf(view);
  });
}

async function readBuffer(buffer: Entry, context: LoadContext): Promise<Uint8Array> {
  const file = await context.open(pathsOf(buffer)).catch(unavailable);
  if (!(file instanceof RastileError)) return file.bytes;
  return (await readRenamedBuffer(buffer, context)) ?? buffer.fail(file.message, file.code);
}

/** People rename scene.gltf and scene.bin together, which leaves the old name in the JSON. */
async function readRenamedBuffer(buffer: Entry, context: LoadContext): Promise<Uint8Array | undefined> {
  if (!context.modelFileName || buffer.root.list("buffers").length > 1) return undefined;
  const file = await context.open([withExtension(context.modelFileName, ".bin")]).catch(unavailable);
  return file instanceof RastileError || file.bytes.length !== buffer.count("byteLength") ? undefined : file.bytes;
}

async function meshoptDecoder({
  budget,
}: LoadContext): Promise<(compression: Entry, packed: Uint8Array) => Uint8Array> {
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  await MeshoptDecoder.ready;
  return (compression, packed) => {
    const [count, stride] = [compression.count("count"), compression.count("byteStride")];
    const mode = compression.choice("mode", MESHOPT_MODES);
    const filter = compression.choice("filter", MESHOPT_FILTERS, "NONE");
    // The decoder does not check these itself.
    const fits =
      mode === "ATTRIBUTES"
        ? stride > 0 && stride % 4 === 0 && stride <= MAX_MESHOPT_STRIDE && filter.fits(stride)
        : (stride === 2 || stride === 4) && filter.name === "NONE" && (mode === "INDICES" || count % 3 === 0);
    if (!fits) compression.fail(`${mode} with the filter ${filter.name} cannot be ${count} items of ${stride} bytes`);
    budget.unpackedBytes.spend(count * stride, compression.location);
    try {
      const bytes = new Uint8Array(count * stride);
      MeshoptDecoder.decodeGltfBuffer(bytes, count, stride, packed, mode, filter.name);
      return bytes;
    } catch (error) {
      return compression.fail(`it cannot be decoded: ${(error as Error).message}`);
    }
  };
}
