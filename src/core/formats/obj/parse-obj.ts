import { RastileError } from "../../errors.ts";
import { describeContent, type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import { MAX_POLYGON_CORNERS } from "../polygon.ts";
import { type Name, TextScanner } from "../text-scanner.ts";
import { IndexReader } from "./index-reader.ts";
import { ABSENT, CORNER_SIZE, type ElementKind, NO_SMOOTHING, NORMAL, ObjFile, Part, UV } from "./obj-file.ts";
import type { MtlReader } from "./parse-mtl.ts";

const SLASH = "/".charCodeAt(0);
const NO_NAME: Name = { text: "", key: "" };
const MAX_WARNINGS = 8;

/** Statements that change nothing in a picture of polygons, or that only set up a curve or a surface. */
const IGNORED = new Set(
  `vp cstype deg bmat step parm trim hole scrv sp end con mg bevel c_interp d_interp lod maplib usemap shadow_obj
  trace_obj ctech stech`.split(/\s+/),
);

/** What follows a `newmtl` that some programs write into the OBJ file itself. */
const MTL_PROPERTY = /^(k[adse]|n[si]|d|t[rf]|illum|p[rms]|map_\w+|bump|norm)$/i;

export async function parseObj(source: SourceFile, mtl: MtlReader, context: LoadContext): Promise<ObjFile> {
  const parser = new ObjParser(source, mtl, context);
  await readInSlices(context, (end) => parser.readUpTo(end));
  if (parser.file.positions.length === 0) {
    throw new RastileError("invalid-file", `${source.name} has no OBJ vertices: ${describeContent(source.bytes)}`);
  }
  return parser.finish();
}

class ObjParser {
  readonly file = new ObjFile();
  readonly #text: TextScanner;
  readonly #mtl: MtlReader;
  readonly #context: LoadContext;
  readonly #positionIndex: IndexReader;
  readonly #uvIndex: IndexReader;
  readonly #normalIndex: IndexReader;
  readonly #parts = new Map<string, Part>();
  readonly #smoothingGroups = new Map([
    ["", NO_SMOOTHING],
    ["0", NO_SMOOTHING],
    ["off", NO_SMOOTHING],
  ]);
  readonly #nameNumbers = new Map<string, number>();
  readonly #warned = new Set<string>();
  #object = NO_NAME;
  #group = NO_NAME;
  #material = NO_NAME;
  #smoothingGroup = NO_SMOOTHING;
  #lastPart: Part | undefined;
  /** The first vertex of the latest mesh, which is where a block of colours starts. */
  #meshStart = 0;
  #hasFaceSinceVertex = false;

  constructor(source: SourceFile, mtl: MtlReader, context: LoadContext) {
    this.#mtl = mtl;
    this.#text = new TextScanner(source);
    this.#context = context;
    this.#positionIndex = new IndexReader(this.#text, "v");
    this.#uvIndex = new IndexReader(this.#text, "vt");
    this.#normalIndex = new IndexReader(this.#text, "vn");
  }

  /** Reads the statements that start before `end`, and says whether more may follow. */
  readUpTo(end: number): boolean {
    const text = this.#text;
    while (text.offset < end) {
      if (!text.nextStatement(this.#readComment)) return false;
      if (text.takeWord("v")) this.#readPosition();
      else if (text.takeWord("f")) this.#readFace();
      else if (text.takeWord("vt")) this.#readUv();
      else if (text.takeWord("vn")) this.#readNormal();
      else this.#readRareStatement(text.word());
    }
    return true;
  }

  finish(): ObjFile {
    this.#positionIndex.checkRange();
    this.#checkIndices(this.#uvIndex, UV);
    this.#checkIndices(this.#normalIndex, NORMAL);
    if (this.#parts.size === 0) this.#makePointCloud();
    for (const part of this.#parts.values()) if (part.corners.length > 0) this.file.parts.push(part);
    return this.file;
  }

  #readRareStatement(keyword: string): void {
    const text = this.#text;
    switch (keyword) {
      case "l":
        this.#readPolyline();
        break;
      case "p":
        while (text.hasWord()) this.#readCorner(this.#countIn("points"));
        break;
      case "vc":
        this.file.colors.append(text.numberOrNaN(), text.numberOrNaN(), text.numberOrNaN());
        this.#skipNumbers();
        break;
      case "s":
        this.#readSmoothingGroup();
        break;
      case "o":
        this.#startPart(text.name(), NO_NAME, this.#material);
        break;
      case "g":
        this.#startPart(this.#object, text.name(), this.#material);
        break;
      case "usemtl":
        this.#startPart(this.#object, this.#group, text.name());
        break;
      case "mtllib":
        this.#readLibraries();
        break;
      default:
        if (keyword === "newmtl" || (this.#mtl.hasBegun && MTL_PROPERTY.test(keyword)))
          this.#mtl.readStatement(text, keyword);
        else this.#skipUnknown(keyword);
    }
  }

  readonly #readComment = (): void => {
    if (this.#text.takeWord("#MRGB")) this.file.colors.appendPolypaint(this.#text.restOfLine(), this.#meshStart);
  };

  #skipUnknown(keyword: string): void {
    // Skipping a malformed vertex would shift every index after it, and give a wrong model with no error.
    if (/^(v[tn]?|f)([^a-z_]|$)/i.test(keyword))
      this.#text.failAtWord("v, vt, vn or f, in lower case and before a space");
    if (!IGNORED.has(keyword))
      this.#warnOnce(`${JSON.stringify(keyword)} statements are not supported, and are left out`);
    this.#text.skipStatement();
  }

  /** `x y z`, then a weight, which only curves have a use for, or a colour. */
  #readPosition(): void {
    const text = this.#text;
    const { positions, colors } = this.file;
    this.#context.budget.vertices.spend(1, text.fileName);
    if (this.#hasFaceSinceVertex) this.#meshStart = this.#positionIndex.count;
    this.#hasFaceSinceVertex = false;
    this.#positionIndex.count++;
    positions.push3(text.numberOrNaN(), text.numberOrNaN(), text.numberOrNaN());
    if (!text.hasWord()) return;
    const weightOrRed = text.numberOrNaN();
    if (!text.hasWord()) return;
    colors.set(this.#positionIndex.count - 1, weightOrRed, text.numberOrNaN(), text.numberOrNaN());
    this.#skipNumbers();
  }

  #readUv(): void {
    const text = this.#text;
    this.#uvIndex.count++;
    this.file.uvs.push(text.numberOrNaN() || 0);
    this.file.uvs.push((text.hasWord() && text.numberOrNaN()) || 0);
    this.#skipNumbers();
  }

  #readNormal(): void {
    const text = this.#text;
    this.#normalIndex.count++;
    this.file.normals.push3(text.numberOrNaN(), text.numberOrNaN(), text.numberOrNaN());
    this.#skipNumbers();
  }

  #skipNumbers(): void {
    while (this.#text.hasWord()) this.#text.numberOrNaN();
  }

  #readFace(): void {
    const text = this.#text;
    const part = this.#partFor("faces");
    this.#hasFaceSinceVertex = true;
    let size = 0;
    for (; text.hasWord(); size++) {
      if (size === MAX_POLYGON_CORNERS) text.fail(`a face has more than ${MAX_POLYGON_CORNERS} corners`);
      this.#readCorner(part);
    }
    if (size >= 3) {
      this.#context.budget.triangles.spend(size - 2, text.fileName);
      part.faceSizes.push(size);
      part.smoothingGroups.push(this.#smoothingGroup);
    } else {
      if (text.isAtEnd) text.failShort("three corners");
      this.#warnOnce("faces with fewer than three corners are left out");
      part.corners.length -= size * CORNER_SIZE;
    }
  }

  #readPolyline(): void {
    const text = this.#text;
    const part = this.#partFor("lines");
    const { corners } = part;
    if (!text.hasWord()) return;
    this.#readCorner(part);
    while (text.hasWord()) {
      this.#readCorner(this.#countIn("lines"));
      // The end of one line is the start of the next.
      const last = corners.length - CORNER_SIZE;
      corners.push3(corners.data[last], corners.data[last + UV], corners.data[last + NORMAL]);
    }
    corners.length -= CORNER_SIZE;
  }

  /** `v`, `v/vt`, `v//vn` or `v/vt/vn`. */
  #readCorner(part: Part): void {
    const text = this.#text;
    const position = this.#positionIndex.read();
    const uv = text.take(SLASH) ? this.#uvIndex.read() : ABSENT;
    const normal = text.take(SLASH) ? this.#normalIndex.read() : ABSENT;
    if (position === ABSENT || !text.isAtWordEnd) text.failAtWord("a corner such as 1, 1/2, 1//3 or 1/2/3");
    part.corners.push3(position, uv, normal);
  }

  /** Spaces separate libraries, but also occur inside their names. */
  #readLibraries(): void {
    const { libraries } = this.file;
    for (const name of this.#text.rest().split(/(?<=\.mtl"?)\s+/i)) if (name) libraries.add(name.replaceAll('"', ""));
    this.#context.budget.files.check(libraries.size, this.#text.fileName);
  }

  #readSmoothingGroup(): void {
    const label = this.#text.word().toLowerCase();
    this.#text.skipStatement();
    this.#smoothingGroup = this.#smoothingGroups.get(label) ?? this.#smoothingGroups.size;
    this.#smoothingGroups.set(label, this.#smoothingGroup);
  }

  #startPart(object: Name, group: Name, material: Name): void {
    this.#object = object;
    this.#group = group;
    this.#material = material;
    this.#lastPart = undefined;
  }

  #partFor(kind: ElementKind): Part {
    if (this.#lastPart?.kind === kind) return this.#lastPart;
    const key = [kind, ...[this.#object, this.#group, this.#material].map((name) => this.#numberOf(name))].join();
    this.#lastPart = this.#parts.get(key);
    if (this.#lastPart) return this.#lastPart;
    this.#context.budget.objects.spend(1, this.#text.fileName);
    this.#lastPart = new Part(kind, this.#object, this.#group, this.#material);
    this.#parts.set(key, this.#lastPart);
    return this.#lastPart;
  }

  /** Keeps the keys of parts short, however long a name they share. */
  #numberOf({ key }: Name): number {
    if (!this.#nameNumbers.has(key)) this.#nameNumbers.set(key, this.#nameNumbers.size);
    return this.#nameNumbers.get(key) as number;
  }

  /** Counts one more line or point, and gives the part it belongs to. */
  #countIn(kind: ElementKind): Part {
    this.#context.budget.triangles.spend(1, this.#text.fileName);
    return this.#partFor(kind);
  }

  /** Some exporters write `f 1/1/1` whether or not there are UVs and normals. If there are any, indices must fit. */
  #checkIndices(index: IndexReader, place: typeof UV | typeof NORMAL): void {
    if (index.count > 0) index.checkRange();
    if (index.count > 0 || !index.hasLookedAhead) return;
    for (const { corners } of this.#parts.values()) {
      for (let at = place; at < corners.length; at += CORNER_SIZE) corners.data[at] = ABSENT;
    }
  }

  #makePointCloud(): void {
    const { count } = this.#positionIndex;
    if (this.#uvIndex.count > 0) this.#warnOnce("the file ends with UVs but no faces, and may be cut short");
    for (let vertex = 0; vertex < count; vertex++) {
      this.#countIn("points").corners.push3(vertex, ABSENT, this.#normalIndex.count === count ? vertex : ABSENT);
    }
  }

  #warnOnce(message: string): void {
    if (this.#warned.has(message) || this.#warned.size === MAX_WARNINGS) return;
    this.#warned.add(message);
    this.#context.warn(this.#text.locate(message));
  }
}
