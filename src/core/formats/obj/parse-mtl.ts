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
}

/** What an MTL file says of a material, under the file's own keywords. Colours are 0xrrggbb. */
export interface MtlMaterial {
  kd?: number;
  ke?: number;
  d?: number;
  tr?: number;
  map_kd?: MtlMap;
  map_d?: MtlMap;
  map_ke?: MtlMap;
}

const MAX_MATERIALS = 1_000_000;

/** A map's options: those with up to three numbers, and those with one word. */
const MAP_OPTION =
  /^-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+]?[.\d][-+.,\de]*(?=\s|$)){1,3})|(clamp|blendu|blendv|cc|imfchan|type|colorspace)\s+(\S+))\s*/i;

/** Adds a library's materials by the keys of their names. A name that is already there keeps its material. */
export function parseMtl(file: SourceFile, materials: Map<string, MtlMaterial>, context: LoadContext): void {
  const text = new TextScanner(file);
  let material: MtlMaterial | undefined;
  while (text.nextStatement()) {
    const keyword = text.word().toLowerCase();
    if (keyword.includes("\u00a0")) text.failAtWord("a keyword and a plain space");
    if (keyword === "newmtl") {
      const { key } = text.name();
      material = {};
      if (!materials.has(key)) materials.set(key, material);
      if (materials.size > MAX_MATERIALS) text.fail(`there are more than ${MAX_MATERIALS} materials`);
    } else if (material) {
      readProperty(text, keyword, material, context);
    }
    text.skipStatement();
  }
}

function readProperty(text: TextScanner, keyword: string, material: MtlMaterial, context: LoadContext): void {
  if (!text.hasWord()) return;
  if (keyword === "kd" || keyword === "ke") {
    if (text.takeWord("spectral") || text.takeWord("xyz")) context.warn(text.locate("only RGB colours are supported"));
    else material[keyword] = readColor(text);
  } else if (keyword === "d" || keyword === "tr") {
    text.takeWord("-halo");
    material[keyword] = readFraction(text);
  } else if (keyword === "map_kd" || keyword === "map_d" || keyword === "map_ke") {
    material[keyword] = readMap(text);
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
  const map: MtlMap = { paths: [], scale: [1, 1], offset: [0, 0], isClamped: false };
  const rest = readMapOptions(text, text.rest(), map);
  const [name] = rest.split(/(?<=\.[a-z]{3,4}"?)\s+(?=-[a-z]+\s+\S)/i, 1);
  readMapOptions(text, rest.slice(name.length).trim(), map);
  return name ? { ...map, paths: likelyPaths(name.replaceAll('"', ""), text.fileName) } : undefined;
}

/** Returns what follows them. */
function readMapOptions(text: TextScanner, rest: string, map: MtlMap): string {
  for (let match = MAP_OPTION.exec(rest); match; match = MAP_OPTION.exec(rest)) {
    const [whole, numericOption, numbers, wordOption, word] = match.map((piece = "") => piece.toLowerCase());
    if (wordOption === "clamp") map.isClamped = word === "on";
    if (numericOption === "s" || numericOption === "o") {
      const values = numbers.trim().split(/\s+/).map(Number);
      if (!values.every(Number.isFinite))
        text.fail(`-${numericOption} takes numbers with a decimal point, not "${numbers.trim()}"`);
      Object.assign(numericOption === "s" ? map.scale : map.offset, values);
    }
    rest = rest.slice(whole.length);
  }
  return rest;
}
