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
  /** The one that `-imfchan` chooses, numbered from red to alpha. */
  channel?: number;
}

export const MAP_KEYWORDS = ["map_kd", "map_d", "map_ke", "map_pr", "map_pm", "norm", "bump"] as const;
export type MapKeyword = (typeof MAP_KEYWORDS)[number];

/** What an MTL file says of a material, under the file's own keywords. Colours are 0xrrggbb. */
export interface MtlMaterial extends Partial<Record<MapKeyword, MtlMap>> {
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
  ["map_opacity", "map_d"],
]);
/** As `-imfchan` names them: `m` is the matte, or alpha. */
const CHANNELS = ["r", "g", "b", "m"];
/** Every statement that names an image, supported or not. */
const NAMES_IMAGE = /^(map_|(bump|norm|disp|decal|refl)$)/;

/** A map's options: those with up to three numbers, and those with one word. */
const MAP_OPTION =
  /^-(?:(s|o|t|mm|bm|boost|texres)((?:\s+[-+]?[.\d][-+.,\de]*(?=\s|$)){1,3})|(clamp|blendu|blendv|cc|imfchan|type|colorspace)\s+(\S+))\s*/i;
const MAP_OPTIONS = new RegExp(`^(?:${MAP_OPTION.source.slice(1)})+`, "i");

/** Gathers materials by the keys of their names. A name that is already there keeps its material. */
export class MtlReader {
  readonly materials = new Map<string, MtlMaterial>();
  readonly #context: LoadContext;
  #material: MtlMaterial | undefined;
  /** Where the current library is, which the names of its images are relative to. */
  #locations: string[] = [];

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
    this.#locations = file.redirectedTo ? [file.redirectedTo, file.name] : [file.name];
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
    } else if (this.#material && text.hasWord()) {
      this.#readProperty(text, keyword, this.#material);
    }
    text.skipStatement();
  }

  #readProperty(text: TextScanner, keyword: string, material: MtlMaterial): void {
    if (keyword === "kd" || keyword === "ke") {
      const isRgb = !text.takeWord("spectral") && !text.takeWord("xyz");
      if (isRgb) material[keyword] = readColor(text, keyword === "kd");
      else this.#context.warn(text.locate("only RGB colours are supported"));
    } else if (keyword === "d" || keyword === "tr" || keyword === "pr" || keyword === "pm") {
      text.takeWord("-halo");
      const value = text.numberOrNaN();
      material[keyword] = Number.isNaN(value) ? undefined : clamp(value);
    } else if (NAMES_IMAGE.test(keyword)) {
      this.#readMap(text, SYNONYMS.get(keyword) ?? keyword, material);
    }
  }

  /** Options, then a file's name, which may have spaces, and then, against the format's rules, maybe more options. */
  #readMap(text: TextScanner, keyword: string, material: MtlMaterial): void {
    const statement = text.rest();
    const rest = statement.replace(MAP_OPTIONS, "");
    const [name] = rest.split(/(?<=\.[a-z]{3,4}"?)\s+(?=-[a-z]+\s+\S)/i, 1);
    if (!name) return;
    const paths = likelyPaths(name.replaceAll('"', ""), this.#locations);
    this.#context.refer(paths);
    // Some exporters give a material's only picture as its ambient map.
    const wanted = keyword === "map_ka" && !material.map_kd ? "map_kd" : keyword;
    const slot = MAP_KEYWORDS.find((each) => each === wanted);
    if (!slot) return;
    const map: MtlMap = { paths, scale: [1, 1], offset: [0, 0], isClamped: false, strength: 1 };
    for (const options of [statement, rest.slice(name.length).trim()]) readMapOptions(text, options, map);
    material[slot] = map;
  }
}

function clamp(value: number): number {
  return Math.max(0, Math.min(value, 1));
}

/** One number is a grey, and NaN is no colour. Some programs write Kd in bytes, but a Ke above 1 is just bright. */
function readColor(text: TextScanner, mayBeBytes: boolean): number | undefined {
  const red = text.numberOrNaN();
  const rgb = text.hasWord() ? [red, text.numberOrNaN(), text.numberOrNaN()] : [red, red, red];
  if (rgb.some(Number.isNaN)) return undefined;
  const areBytes = mayBeBytes && rgb.some((value) => value > 1) && rgb.every((value) => value === (value & 0xff));
  return rgb.reduce((color, value) => (color << 8) | (areBytes ? value : Math.round(clamp(value) * 255)), 0);
}

/** Reads those at the start of `rest`. */
function readMapOptions(text: TextScanner, rest: string, map: MtlMap): void {
  for (let match = MAP_OPTION.exec(rest); match; match = MAP_OPTION.exec(rest)) {
    const [whole, numericOption, numbers, wordOption, word] = match.map((piece = "") => piece.toLowerCase());
    if (wordOption === "clamp") map.isClamped = word === "on";
    if (wordOption === "imfchan" && CHANNELS.includes(word)) map.channel = CHANNELS.indexOf(word);
    if (["s", "o", "bm"].includes(numericOption)) {
      const values = numbers.trim().split(/\s+/).map(Number);
      if (!values.every(Number.isFinite))
        text.fail(`-${numericOption} takes numbers with a decimal point, not "${numbers.trim()}"`);
      if (numericOption === "bm") [map.strength] = values;
      else Object.assign(numericOption === "s" ? map.scale : map.offset, values);
    }
    rest = rest.slice(whole.length);
  }
}
