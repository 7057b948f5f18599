// A MagicaVoxel file is a run of chunks, each a name, the sizes of its content and its children, and the content.
import { RastileError } from "../../errors.ts";
import { ByteReader } from "../byte-reader.ts";
import { decodeText, describeContent, type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import { SCALARS } from "../scalars.ts";

export type Triple = [x: number, y: number, z: number];
export type Attributes = Map<string, string>;

/** x, y, z and a colour, a byte each. */
export const VOXEL_BYTES = 4;
const PALETTE_BYTES = 256 * 4;
/** By their numbers in the older kind of chunk. */
const OLD_MATERIAL_TYPES = ["_diffuse", "_metal", "_glass", "_emit"];

export interface Shape {
  size: Triple;
  voxels: Uint8Array;
}

/** A transform, a group and a shape's node, as one: each leaves out what it does not have. */
export interface VoxNode {
  attributes: Attributes;
  children: number[];
  layer?: number;
  frame?: Attributes;
  shape?: number;
}

export class VoxFile {
  readonly shapes: Shape[] = [];
  readonly nodes = new Map<number, VoxNode>();
  readonly hiddenLayers = new Set<number | undefined>();
  /** By colour. */
  readonly materials = new Map<number, Attributes>();
  /** RGBA bytes, from colour 1 on. */
  palette?: Uint8Array;
  isAnimated = false;
}

export function isHidden(attributes: Attributes): boolean {
  return attributes.get("_hidden") === "1";
}

export async function parseVox(source: SourceFile, context: LoadContext): Promise<VoxFile> {
  if (!decodeText(source.bytes.subarray(0, 4)).startsWith("VOX ")) {
    throw new RastileError("invalid-file", `${source.name} is not from MagicaVoxel: ${describeContent(source.bytes)}`);
  }
  const parser = new VoxParser(source);
  await readInSlices(context, (end) => {
    const hasMore = parser.readUpTo(end);
    context.budget.objects.check(Math.max(parser.file.nodes.size, parser.file.shapes.length), source.name);
    return hasMore;
  });
  return parser.file;
}

class VoxParser extends ByteReader {
  readonly file = new VoxFile();
  readonly #end: number;
  #size: Triple | undefined;

  /** Versions differ only in their chunks, so the number is passed over. */
  constructor(source: SourceFile) {
    super(source);
    this.take(8, "the header");
    if (this.tag() !== "MAIN") this.fail("the first chunk is not MAIN");
    const [contentSize, childrenSize] = [this.uint32(), this.uint32()];
    this.take(contentSize, "the MAIN chunk");
    this.need(childrenSize, "its chunks");
    this.#end = this.offset + (childrenSize || this.remaining);
  }

  /** Reads the chunks that start before `end`, and says whether there are more. */
  readUpTo(end: number): boolean {
    while (this.offset < Math.min(end, this.#end)) {
      const [name, contentSize, childrenSize] = [this.tag(), this.uint32(), this.uint32()];
      this.need(contentSize + childrenSize, `a chunk ${JSON.stringify(name)}`);
      const contentEnd = this.offset + contentSize;
      this.#readChunk(name);
      if (this.offset > contentEnd) this.fail(`a ${name} chunk holds more than its size says`);
      this.offset = contentEnd + childrenSize;
    }
    return this.offset < this.#end;
  }

  #readChunk(name: string): void {
    const { file } = this;
    if (name === "SIZE") this.#size = [this.uint32(), this.uint32(), this.uint32()];
    else if (name === "XYZI") this.#readShape();
    else if (name === "RGBA") file.palette = this.take(PALETTE_BYTES, "the palette");
    else if (name === "MATL") file.materials.set(this.uint32(), this.#attributes());
    else if (name === "MATT") this.#readOldMaterial();
    else if (name === "LAYR") this.#readLayer();
    else if (name === "nTRN" || name === "nGRP" || name === "nSHP") file.nodes.set(this.uint32(), this.#node(name));
  }

  #readShape(): void {
    const size = this.#size ?? this.fail("voxels come before any SIZE chunk");
    const count = this.uint32();
    this.file.shapes.push({ size, voxels: this.take(count * VOXEL_BYTES, `${count} voxels`) });
  }

  #readOldMaterial(): void {
    const [color, type, weight] = [this.uint32(), this.uint32(), this.read(SCALARS.float32)];
    this.file.materials.set(color, new Map(Object.entries({ _type: OLD_MATERIAL_TYPES[type], _weight: `${weight}` })));
  }

  #readLayer(): void {
    const layer = this.uint32();
    if (isHidden(this.#attributes())) this.file.hiddenLayers.add(layer);
  }

  #node(kind: "nTRN" | "nGRP" | "nSHP"): VoxNode {
    const attributes = this.#attributes();
    if (kind === "nGRP") return { attributes, children: this.#list("children", () => this.uint32()) };
    if (kind === "nSHP") {
      const [first] = this.#frames(() => ({ shape: this.uint32(), frame: this.#attributes() }));
      return { attributes, children: [], shape: first?.shape };
    }
    const [child, , layer] = [this.uint32(), this.uint32(), this.uint32()];
    return { attributes, children: [child], layer, frame: this.#frames(() => this.#attributes())[0] };
  }

  #frames<Frame>(readFrame: () => Frame): Frame[] {
    const frames = this.#list("frames", readFrame);
    this.file.isAnimated ||= frames.length > 1;
    return frames;
  }

  #attributes(): Attributes {
    const text = () => decodeText(this.take(this.uint32(), "a name"));
    return new Map(this.#list("attributes", () => [text(), text()]));
  }

  /** Each item takes at least a number. */
  #list<Item>(what: string, readItem: () => Item): Item[] {
    const length = this.uint32();
    this.need(length * SCALARS.uint32.size, `${length} ${what}`);
    return Array.from({ length }, readItem);
  }
}
