import type { LoadContext, SourceFile } from "../format.ts";
import { likelyPaths } from "../references.ts";
import { TextScanner } from "../text-scanner.ts";

export interface UvTransform {
  scale: number[];
  offset: number[];
}

export interface MtlMap extends UvTransform {
  /** Where its image may be. */
  paths: string[];
  isClamped: boolean;
  /** Of a bump map or a normal map. */
  strength: number;
}

export const MAP_KEYWORDS = ["map_kd", "map_d", "map_ke", "map_pr", "map_pm", "norm", "bump"] as const;

/** What an MTL file says of a material, under the file's own keywords. Colours are 0xrrggbb. */
export interface MtlMaterial extends Partial<Record<(typeof MAP_KEYWORDS)[number], MtlMap>> {
  kd?: number;
  ke?: number;
  d?: number;
  tr?: number;
  pr?: number;
  pm?: number;
}

const MAX_MATERIALS = 1_000_000;
const SYNONYMS = new Map([
  ["map_bump", "bump"],
  ["map_norm", "norm"],
]);

/** A map's options: those with up to three numbers, and those with one word. */
const MAP_OPTION =
  /^-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+]?[.\d][-+.,\de]*(?=\s|$)){1,3})|(clamp|blendu|blendv|cc|imfchan|type|colorspace)\s+(\S+))\s*/i;

/** Every statement that names an image, supported or not. */
const NAMES_IMAGE = /^(map_|(bump|norm|disp|decal|refl)$)/;
const MAP_OPTIONS = new RegExp(`^(?:${MAP_OPTION.source.slice(1)})+`, "i");

/** Gathers materials by the keys of their names. A name that is already there keeps its material. */
export class MtlReader {
  readonly materials = new Map<string, MtlMaterial>();
  readonly #context: LoadContext;
  #material: MtlMaterial | undefined;

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** Whether a statement would belong to a material. */
  get hasBegun(): boolean {
    return this.#material !== undefined;
  }

  readLibrary(file: SourceFile): void {
    const text = new TextScanner(file);
    this.#material = undefined;
    while (text.nextStatement()) this.readStatement(text, text.word());
  }

  readStatement(text: TextScanner, word: string): void {
    const keyword = word.toLowerCase();
    if (/\u00a0/.test(keyword)) text.failAtWord("a keyword and a plain space");
    if (keyword === "newmtl") {
      const { key } = text.name();
      this.#material = {};
      if (!this.materials.has(key)) this.materials.set(key, this.#material);
      if (this.materials.size > MAX_MATERIALS) text.fail(`there are more than ${MAX_MATERIALS} materials`);
    } else if (this.#material) {
      readProperty(text, keyword, this.#material, this.#context);
    }
    text.skipStatement();
  }
}

function readProperty(text: TextScanner, keyword: string, material: MtlMaterial, context: LoadContext): void {
  if (!text.hasWord()) return;
  if (keyword === "kd" || keyword === "ke") {
    if (text.takeWord("spectral") || text.takeWord("xyz")) context.warn(text.locate("only RGB colours are supported"));
    else material[keyword] = readColor(text);
  } else if (keyword === "d" || keyword === "tr" || keyword === "pr" || keyword === "pm") {
    text.takeWord("-halo");
    material[keyword] = readFraction(text);
  } else {
    const map = MAP_KEYWORDS.find((name) => name === (SYNONYMS.get(keyword) ?? keyword));
    if (map) material[map] = readMap(text);
    if (map) context.refer(material[map]?.paths ?? []);
    else if (NAMES_IMAGE.test(keyword)) context.refer(pathsOf(imageName(text.rest().replace(MAP_OPTIONS, "")), text));
  }
}

function readFraction(text: TextScanner): number {
  return Math.max(0, Math.min(text.number(), 1));
}

/** One number is a grey. */
function readColor(text: TextScanner): number {
  const readByte = () => Math.round(readFraction(text) * 255);
  const red = readByte();
  return text.hasWord() ? (red << 16) | (readByte() << 8) | readByte() : red * 0x010101;
}

/** Options, then a file's name, which may have spaces, and then, against the format's rules, maybe more options. */
function readMap(text: TextScanner): MtlMap | undefined {
  const map: MtlMap = { paths: [], scale: [1, 1], offset: [0, 0], isClamped: false, strength: 1 };
  const rest = readMapOptions(text, text.rest(), map);
  const name = imageName(rest);
  readMapOptions(text, rest.slice(name.length).trim(), map);
  return name ? { ...map, paths: pathsOf(name, text) } : undefined;
}

function imageName(rest: string): string {
  return rest.split(/(?<=\.[a-z]{3,4}"?)\s+(?=-[a-z]+\s+\S)/i, 1)[0];
}

function pathsOf(name: string, text: TextScanner): string[] {
  return likelyPaths(name.replaceAll('"', ""), text.fileName);
}

/** Returns what follows them. */
function readMapOptions(text: TextScanner, rest: string, map: MtlMap): string {
  for (let match = MAP_OPTION.exec(rest); match; match = MAP_OPTION.exec(rest)) {
    const [whole, numericOption, numbers, wordOption, word] = match.map((piece = "") => piece.toLowerCase());
    if (wordOption === "clamp") map.isClamped = word === "on";
    if (["s", "o", "bm"].includes(numericOption)) {
      const values = numbers.trim().split(/\s+/).map(Number);
      if (!values.every(Number.isFinite))
        text.fail(`-${numericOption} takes numbers with a decimal point, not "${numbers.trim()}"`);
      if (numericOption === "bm") [map.strength] = values;
      else Object.assign(numericOption === "s" ? map.scale : map.offset, values);
    }
    rest = rest.slice(whole.length);
  }
  return rest;
}
