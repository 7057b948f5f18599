import { createHash } from "node:crypto";
import { Quat, Vec3, VoxelWorld } from "rastile";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { eraseGame, GameStore, loadGame } from "../../examples/blocks/storage.ts";
import { BLOCK_NAMES, BLOCKS } from "../../examples/blocks/tiles.ts";
import { VERSION_1 } from "./stored-blocks.js";

/** Like the browser's, it has its items as properties. It counts what is written, and has a quota. */
class MemoryStorage {
  #quota = Infinity;
  #written = 0;

  get written() {
    return this.#written;
  }
  limit(quota) {
    this.#quota = quota;
  }
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }
  setItem(key, value) {
    const size = Object.entries({ ...this, [key]: value })
      .flat()
      .join("").length;
    if (size > this.#quota) throw new Error("The quota is exceeded");
    this.#written += key.length + value.length;
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

beforeEach(() => void vi.stubGlobal("localStorage", new MemoryStorage()));
afterAll(() => vi.unstubAllGlobals());

function smallGame() {
  const world = new VoxelWorld();
  for (const name of BLOCK_NAMES) world.defineBlock({ name });
  return { world: world.fill([0, 0, 0], [4, 1, 4], BLOCKS.grass), feet: new Vec3(1, 1, 1), facing: new Quat() };
}

/** A tab that hears nothing of the others. */
function openTab() {
  const game = loadGame() ?? smallGame();
  const store = new GameStore(game);
  const build = (...edit) => {
    store.setBlock(...edit);
    store.save();
  };
  return { game, store, build };
}

const storedBlocks = (...places) => places.map((place) => loadGame().world.getBlock(...place));

test("a world of version 1 opens whole, and building on it leaves its record as it was", () => {
  localStorage.setItem("rastile-blocks", VERSION_1);
  const { game, build } = openTab();
  const { world, feet, facing } = game;
  const island = createHash("sha256").update(world.getBlocks([-64, 0, -64], [128, 64, 128]));
  expect([world.blockCount, island.digest("hex").slice(0, 16)]).toEqual([1529153, "782bbf92178290e3"]);
  expect([world.ambientOcclusion, world.blockTypes[world.getBlock(2, 15, 32)].name]).toEqual([false, "brick"]);
  expect(JSON.parse(VERSION_1)).toMatchObject({ feet: [...feet], facing: [...facing] });
  build(2, 16, 32, BLOCKS.glass);
  expect(storedBlocks([2, 15, 32], [2, 16, 32])).toEqual([BLOCKS.brick, BLOCKS.glass]);
  expect(localStorage.getItem("rastile-blocks")).toBe(VERSION_1);
});

test("two tabs keep each other's edits, and an untouched one writes nothing", () => {
  const [first, second, untouched] = [openTab(), openTab(), openTab()];
  first.build(0, 1, 0, BLOCKS.brick);
  second.build(-3, 1, -2, BLOCKS.log);
  first.game.feet.x = 3;
  first.build(2, 0, 2, 0);
  const { written } = localStorage;
  untouched.store.save();
  expect(localStorage.written).toBe(written);
  expect(storedBlocks([0, 1, 0], [-3, 1, -2], [2, 0, 2], [3, 0, 3])).toEqual([
    BLOCKS.brick,
    BLOCKS.log,
    0,
    BLOCKS.grass,
  ]);
  expect(loadGame().feet.x).toBe(3);
});

test("an edit costs a small write, however much has been built", () => {
  localStorage.setItem("rastile-blocks", VERSION_1);
  const { build } = openTab();
  for (let x = 0; x < 50; x++) {
    const { written } = localStorage;
    build(x, 60, 0, BLOCKS.brick);
    expect(localStorage.written - written).toBeLessThan(250);
  }
});

test("edits that the storage refuses wait for room, even through a reload of the world", () => {
  const { store, build } = openTab();
  build(0, 1, 0, BLOCKS.brick);
  localStorage.limit(0);
  expect(() => build(0, 2, 0, BLOCKS.log)).toThrow("quota");
  const successor = new GameStore(loadGame(), store);
  expect(successor.hasUnsavedEdits).toBe(true);
  localStorage.limit(Infinity);
  successor.save();
  expect(successor.hasUnsavedEdits).toBe(false);
  expect(storedBlocks([0, 1, 0], [0, 2, 0])).toEqual([BLOCKS.brick, BLOCKS.log]);
});

test("worlds that cannot be read are kept with their edits, where a new world does not erase them", () => {
  for (const [record, key] of [
    ['{"version":2}', "rastile-blocks-unreadable"],
    ["{", "rastile-blocks-unreadable-2"],
  ]) {
    openTab().build(0, 1, 0, BLOCKS.brick);
    localStorage.setItem("rastile-blocks", record);
    expect(loadGame).toThrow(`kept as "${key}"`);
    openTab().build(1, 1, 1, BLOCKS.log);
    eraseGame();
    expect(loadGame()).toBeUndefined();
    expect(localStorage).toMatchObject({ [key]: record, [`${key}/0,1,0`]: `${BLOCKS.brick}` });
  }
  expect(localStorage.getItem("rastile-blocks-unreadable")).toBe('{"version":2}');
});
