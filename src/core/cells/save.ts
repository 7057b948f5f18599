// A grid as bytes. docs/cells.md describes the format, which every later release must still read.
import { checkInteger, checkPositive, checkString } from "../check.ts";
import { type Color, toLinear } from "../math/color.ts";
import { readFile, type SaveFormat, sealFile, wordsOf } from "../saving/save-format.ts";
import { type SavedTexture, saveTexture, versionFor } from "../saving/saved-texture.ts";
import type { Material } from "../scene/material.ts";
import { Texture } from "../scene/texture.ts";
import { toCell, toSize } from "./arguments.ts";
import { type CellMap, OPEN, type Style, type Triple, WALLS } from "./cell-map.ts";
import { loadMaterial, type SavedMaterial, saveMaterial } from "./saved-materials.ts";

// The fixed start of the file, in bytes. The header's JSON, the runs and the texels follow it.
const HEADER_LENGTH_AT = 16;
const HEADER_AT = HEADER_LENGTH_AT + 4;
const FORMAT: SaveFormat = {
  name: "CellGrid",
  signature: "RASTCELL",
  newestVersion: 2,
  headerBytes: HEADER_AT,
  checksumAt: 12,
  checksumOf,
};
/** How many cells in a row, and then the number of their kind: two words. */
const RUN_BYTES = 8;

interface Header {
  size: Readonly<Triple>;
  cellSize: number;
  textures: SavedTexture[];
  /** The first is the grid's own. */
  materials: SavedMaterial[];
  kinds: { open: boolean; material?: number; tint?: Color }[];
  blockers: { tag: string; material: number; cells: Triple[] }[];
  runCount: number;
}

/** What a save holds. */
export interface Saved {
  readonly map: CellMap;
  readonly cellSize: number;
  readonly material: Material;
}

/** FNV-1a, of all that follows the checksum. */
function checksumOf(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let at = HEADER_LENGTH_AT; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash >>> 0;
}

/** The place of `item` in `list`, which it joins if it is new. */
function enlist<Item>(list: Item[], item: Item): number {
  return list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
}

/** Everything is numbered in the order of the cells, so equal grids give equal bytes, however they came about. */
export function save({ map, cellSize, material }: Saved): Uint8Array<ArrayBuffer> {
  const materials = [material];
  const kinds: Header["kinds"] = [];
  const kindNumbers = new Map<number, number>();
  const runs: number[] = [];
  map.forEach(map.box, (index) => {
    const open = (map.flags[index] & ~WALLS) !== 0;
    const key = 2 * map.styleNumbers[index] + Number(open);
    if (!kindNumbers.has(key)) {
      const { material, tint } = map.styleAt(index);
      kindNumbers.set(key, kinds.push({ open, material: material && enlist(materials, material), tint }) - 1);
    }
    if (runs.at(-1) === kindNumbers.get(key)) runs[runs.length - 2]++;
    else runs.push(1, kindNumbers.get(key) as number);
  });
  const blockers = Array.from(map.cellsByBlocker(), ([{ tag, material }, indices]) => {
    return { tag, material: enlist(materials, material), cells: indices.map((index) => map.cellOf(index)) };
  });
  const textures = [...new Set(materials.flatMap((used) => used.textures))];
  const header: Header = {
    size: map.size,
    cellSize,
    textures: textures.map(saveTexture),
    materials: materials.map((used) => saveMaterial(used, textures)),
    kinds,
    blockers,
    runCount: runs.length / 2,
  };

  const json = new TextEncoder().encode(JSON.stringify(header));
  const sections = [json, new Uint8Array(Uint32Array.from(runs).buffer), ...textures.map(({ data }) => data)];
  const bytes = new Uint8Array(sections.reduce((length, section) => length + section.length, HEADER_AT));
  let end = HEADER_AT;
  for (const section of sections) {
    bytes.set(section, end);
    end += section.length;
  }
  wordsOf(bytes).setUint32(HEADER_LENGTH_AT, json.length, true);
  sealFile(FORMAT, bytes, versionFor(textures));
  return bytes;
}

type Create<Grid> = (options: { size: Triple; cellSize: number; material: Material }) => Grid;

/** Fills a grid from `create`. A material among `own` stands in for the saved one of the same name. */
export function load<Grid extends Saved>(
  source: Uint8Array | ArrayBuffer,
  own: readonly Material[],
  create: Create<Grid>,
): Grid {
  return readFile(FORMAT, source, (bytes) => {
    const bodyAt = HEADER_AT + wordsOf(bytes).getUint32(HEADER_LENGTH_AT, true);
    const header = JSON.parse(new TextDecoder().decode(bytes.slice(HEADER_AT, bodyAt)));
    return readBody(header, bytes.subarray(bodyAt), own, create);
  });
}

function entryOf<Item>(name: string, list: readonly Item[], number: number): Item {
  return list[checkInteger(`the number of a ${name}`, number, 0, list.length - 1)];
}

function readBody<Grid extends Saved>(
  header: Header,
  body: Uint8Array,
  own: readonly Material[],
  create: Create<Grid>,
): Grid {
  let end = RUN_BYTES * checkInteger("runCount", header.runCount, 1, Math.floor(body.length / RUN_BYTES));
  const runs = new Uint32Array(Uint8Array.from(body.subarray(0, end)).buffer);
  const textures = header.textures.map((options) => {
    const start = end;
    end += 4 * options.width * options.height;
    return new Texture({ ...options, data: body.subarray(start, end) });
  });
  const materials = header.materials.map((saved) => {
    const standIn = own.find(({ name }) => name === saved.name);
    return standIn ?? loadMaterial(saved, (number) => entryOf("texture", textures, number));
  });
  const materialOf = (number: number): Material => entryOf("material", materials, number);

  const size = toSize(header.size);
  const cellCount = runs.reduce((sum, word, at) => (at % 2 === 0 ? sum + word : sum), 0);
  if (cellCount !== size[0] * size[1] * size[2]) throw new Error(`it has ${cellCount} cells for a size of [${size}]`);
  const grid = create({ size, cellSize: checkPositive("cellSize", header.cellSize), material: materialOf(0) });
  const { map } = grid;
  const kinds = header.kinds.map(({ open, material, tint }) => {
    const style: Style = { tint };
    if (open || material !== undefined) style.material = materialOf(material as number);
    if (open || tint !== undefined) toLinear("tint", tint as Color);
    return { flags: open ? OPEN : 0, styleNumber: map.numberOf(style) };
  });
  let [next, left, kind] = [0, 0, kinds[0]];
  map.forEach(map.box, (index) => {
    while (left === 0) [left, kind] = [runs[next++], entryOf("kind", kinds, runs[next++])];
    map.set(index, kind.flags, kind.styleNumber);
    left--;
  });
  for (const { tag, material, cells } of header.blockers) {
    const blocker = Object.freeze({ tag: checkString("tag", tag), material: materialOf(material) });
    for (const cell of cells.map((saved) => toCell(map, saved))) {
      if (!map.isOpen(...cell)) throw new Error(`the blocker "${tag}" has the cell [${cell}], which is not open`);
      map.seal(map.indexOf(...cell), blocker);
    }
  }
  map.rebuildWalls(map.box);
  return grid;
}
