// A 3MF file is a zip of parts, which name each other by their paths from its root.
import { RastileError } from "../../errors.ts";
import { type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import { foldName, normalizePath, percentDecode } from "../references.ts";
import { readDirectory, type ZipEntry } from "../zip/directory.ts";
import { entryName, extract } from "../zip/extract.ts";
import { XmlScanner } from "./xml-scanner.ts";

/** Where every program puts the model. A package that was unpacked and zipped again may have a folder before it. */
const USUAL_MODEL = /^(?!__MACOSX\/)(.*\/)?3D\/[^/]+\.model$/is;
const RELATIONSHIPS = "_rels/.rels";

export function isPackage(entries: readonly ZipEntry[]): boolean {
  const hasRelationships = entries.some(({ path }) => path === RELATIONSHIPS);
  return entries.some(({ path }) => USUAL_MODEL.test(path) || (hasRelationships && /\.model$/i.test(path)));
}

export class Package {
  readonly #file: SourceFile;
  readonly #context: LoadContext;
  readonly #entries = new Map<string, ZipEntry>();
  readonly #usualModel: string | undefined;
  /** The share of the file that has been dealt with, in its own bytes. */
  #doneBytes = 0;

  constructor(file: SourceFile, context: LoadContext) {
    this.#file = file;
    this.#context = context;
    const entries = readDirectory(file, context.budget);
    const [model, root = ""] = entries.map(({ path }) => USUAL_MODEL.exec(path)).find(Boolean) ?? [];
    this.#usualModel = model?.slice(root.length);
    for (const entry of entries) {
      if (entry.path.startsWith(root)) this.#entries.set(this.keyOf(entry.path.slice(root.length)), entry);
    }
  }

  /** The same for every spelling of a part's path. */
  keyOf(path: string): string {
    return foldName(normalizePath(percentDecode(path).replaceAll("\\", "/")).replace(/^\//, ""));
  }

  has(path: string): boolean {
    return this.#entries.has(this.keyOf(path));
  }

  /** The path of the part that holds the build. */
  async findModel(): Promise<string> {
    let named: string | undefined;
    if (this.has(RELATIONSHIPS)) {
      await this.scan(RELATIONSHIPS, (xml) => () => {
        if (xml.string("Type")?.endsWith("/3dmodel")) named ??= xml.string("Target");
      });
    }
    const path = named && this.has(named) ? named : (this.#usualModel ?? named);
    if (path === undefined)
      throw new RastileError("invalid-file", `${this.#file.name} is a zip with no 3MF model in it`);
    return path;
  }

  async read(path: string): Promise<SourceFile> {
    const entry = this.#entryAt(path);
    const name = entryName(this.#file, entry);
    const pause = () => this.#context.checkpoint(this.#doneBytes);
    this.#context.budget.bytes.spend(entry.size, name);
    await pause();
    return { name, bytes: await extract(this.#file, entry, pause) };
  }

  /** Goes through an XML part. The function that `begin` gives is called at each start tag. */
  async scan(path: string, begin: (xml: XmlScanner) => () => void): Promise<void> {
    const { size, packedSize } = this.#entryAt(path);
    const xml = new XmlScanner(await this.read(path));
    const visit = begin(xml);
    const checkpoint = (offset: number) =>
      this.#context.checkpoint(this.#doneBytes + Math.floor(packedSize * Math.min(offset / size, 1)));
    await readInSlices({ checkpoint }, (end) => xml.scan(visit, end));
    this.#doneBytes += packedSize;
  }

  #entryAt(path: string): ZipEntry {
    const entry = this.#entries.get(this.keyOf(path));
    if (entry) return entry;
    throw new RastileError("invalid-file", `${this.#file.name} lacks its part ${path.slice(0, 200)}`);
  }
}
