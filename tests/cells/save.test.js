import { readFileSync } from "node:fs";
import { CellGrid, Material, Texture } from "rastile";
import { expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import { Random } from "../support/random.js";
import { everyCell, openCells, randomMine, texturedMaterial, twoRooms } from "./mines.js";

/** Written by the first release, and never again: every later one must read it. */
const VERSION_1 = readFileSync(new URL("version-1.cells", import.meta.url));

const HEADER_AT = 20;

/** A save whose header has been edited, with a checksum to match. */
function withHeader(bytes, edit) {
  const file = Buffer.from(bytes);
  const end = HEADER_AT + file.readUInt32LE(16);
  const header = JSON.parse(file.subarray(HEADER_AT, end));
  edit(header);
  const json = Buffer.from(JSON.stringify(header));
  const edited = Buffer.concat([file.subarray(0, HEADER_AT), json, file.subarray(end)]);
  edited.writeUInt32LE(json.length, 16);
  const checksum = edited.subarray(16).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  edited.writeInt32LE(checksum, 12);
  return edited;
}

test("a grid loads again whole, from bytes at any offset or an ArrayBuffer", () => {
  const random = new Random(3);
  const materials = ["rock", "glass ✦"].map((name, at) => texturedMaterial(random, { name, opacity: 1 - at / 2 }));
  const grid = randomMine(random, { size: [12, 8, 10], cellSize: 0.7, materials });
  const bytes = grid.toBytes();
  const contentOf = (source) =>
    everyCell(source.size).map((cell) => {
      const { state, material, tint, blocker } = source.getCell(cell);
      return [state, material?.name, material?.opacity, tint, blocker?.tag, blocker?.material.name].join();
    });
  for (const source of [bytes.buffer, Buffer.concat([Buffer.alloc(3), bytes]).subarray(3)]) {
    const loaded = CellGrid.fromBytes(source);
    expect([loaded.size, loaded.cellSize]).toEqual([[12, 8, 10], 0.7]);
    expect(contentOf(loaded)).toEqual(contentOf(grid));
    expect(loaded.toBytes()).toEqual(bytes);
  }
});

test("a save of format version 1 still loads", () => {
  const grid = CellGrid.fromBytes(VERSION_1);
  expect([grid.size, grid.cellSize, openCells(grid).length]).toEqual([[16, 5, 8], 4, 99]);
  expect(grid.cellsOf("gate")).toEqual([[7, 2, 2]]);
  expect(grid.findBlocker("gate").material.color).toBe("red");
  expect(grid.getCell([2, 1, 2])).toMatchObject({ state: "solid", material: undefined, tint: [0.5, 0.25, 2] });
  const { material, tint } = grid.getCell([12, 2, 2]);
  expect([material.name, material.shading, tint]).toEqual(["moss", "unlit", "wheat"]);
  expect(material.map).toMatchObject({ width: 2, height: 1, filter: "nearest", wrap: "repeat" });
  expect([...material.map.data]).toEqual([10, 200, 30, 255, 40, 90, 60, 255]);
});

test("what version 1 can hold is saved in its bytes, and separate filters in version 2", () => {
  expect(VERSION_1.equals(CellGrid.fromBytes(VERSION_1).toBytes())).toBe(true);
  const sampler = { magFilter: "linear", minFilter: "nearest", mipmapFilter: "linear" };
  const map = new Texture({ width: 1, height: 1, data: [1, 2, 3, 4], ...sampler });
  const bytes = twoRooms({ material: new Material({ map }) }).toBytes();
  expect(bytes[8]).toBe(2);
  expect(CellGrid.fromBytes(bytes).material.map).toMatchObject(sampler);
});

test("the caller's materials stand in for those of the same name", () => {
  const moss = new Material({ name: "moss" });
  const grid = CellGrid.fromBytes(VERSION_1, { materials: [new Material(), moss] });
  expect(grid.getCell([12, 2, 2]).material).toBe(moss);
  expect(grid.findBlocker("gate").material.color, "materials with no name match nothing").toBe("red");
});

test("a save that is cut short anywhere, or has any byte changed, throws", () => {
  for (let at = 0; at < VERSION_1.length; at++) {
    expectRefusal(() => CellGrid.fromBytes(VERSION_1.subarray(0, at)), "invalid-file");
    const changed = Uint8Array.from(VERSION_1);
    changed[at] ^= 1 << (at % 8);
    const isNewerVersion = at > 8 && at < 12;
    expectRefusal(() => CellGrid.fromBytes(changed), isNewerVersion ? "unsupported" : "invalid-file");
  }
  expectRefusal(() => CellGrid.fromBytes(Buffer.from("solid cube")), "invalid-file", "not a saved CellGrid");
  expectRefusal(() => CellGrid.fromBytes("mine.cells"), "invalid-argument", "Uint8Array");
});

test("a save that contradicts itself throws, and names the cause", () => {
  const bytes = twoRooms().toBytes();
  expect(CellGrid.fromBytes(withHeader(bytes, () => {})).toBytes()).toEqual(bytes);
  const edits = [
    ["cells in all", (header) => Object.assign(header, { size: [9000, 9000, 9000] })],
    ["640 cells", (header) => Object.assign(header, { size: [400, 400, 400] })],
    ["runCount", (header) => Object.assign(header, { runCount: 4e9 })],
    ["cellSize", (header) => Object.assign(header, { cellSize: undefined })],
    ["kind", (header) => header.kinds.pop()],
    ["material", (header) => header.materials.pop()],
    ["tint", (header) => Object.assign(header.kinds[1], { tint: "dim" })],
    ["texture", (header) => Object.assign(header.materials[0], { map: 0 })],
    ["data", (header) => header.textures.push({ width: 16384, height: 16384 })],
    ["not open", (header) => header.blockers[0].cells.push([0, 0, 0])],
  ];
  for (const [cause, edit] of edits) {
    expectRefusal(() => CellGrid.fromBytes(withHeader(bytes, edit)), "invalid-file", "damaged", cause);
  }
});
