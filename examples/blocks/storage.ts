// The game in `localStorage`, whose writes are synchronous and so survive a tab that closes right after an edit.
//
//   rastile-blocks          The world as building began: { version: 1, feet, facing, world }, with `world` in base64
//   rastile-blocks/X,Y,Z    The id of a block that has changed since
//   rastile-blocks/player   { feet, facing, ambientOcclusion }
//
// Each block has a key of its own, so an edit costs one small write, and tabs never overwrite each other's edits.
import { Quat, Vec3, VoxelWorld } from "rastile";

const WORLD_KEY = "rastile-blocks";
const PLAYER_KEY = `${WORLD_KEY}/player`;
const BLOCK_KEY = new RegExp(`^${WORLD_KEY}/(-?\\d+),(-?\\d+),(-?\\d+)$`);
const FORMAT_VERSION = 1;

export interface Game {
  world: VoxelWorld;
  feet: Vec3;
  facing: Quat;
}

/** The world's key comes last: other tabs load the game again when it changes, and must find the rest settled. */
function gameKeys(): string[] {
  const keys = Object.keys(localStorage);
  return [...keys.filter((key) => key.startsWith(`${WORLD_KEY}/`)), ...keys.filter((key) => key === WORLD_KEY)];
}

function playerRecord({ world, feet, facing }: Game): string {
  return JSON.stringify({ feet: [...feet], facing: [...facing], ambientOcclusion: world.ambientOcclusion });
}

function worldRecord({ world, feet, facing }: Game): string {
  const bytes = btoa(Array.from(world.save(), (byte) => String.fromCharCode(byte)).join(""));
  return JSON.stringify({ version: FORMAT_VERSION, feet: [...feet], facing: [...facing], world: bytes });
}

function applyStoredEdit(world: VoxelWorld, key: string): void {
  const [match, id] = [BLOCK_KEY.exec(key), localStorage.getItem(key)];
  if (match && id !== null) world.setBlock(Number(match[1]), Number(match[2]), Number(match[3]), Number(id));
}

function readGame(record: string): Game {
  const { version, world: base64, ...start } = JSON.parse(record);
  if (version !== FORMAT_VERSION) throw new Error(`It has format version ${version}, not ${FORMAT_VERSION}`);
  const world = VoxelWorld.load(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  for (const key of gameKeys()) applyStoredEdit(world, key);
  const player = JSON.parse(localStorage.getItem(PLAYER_KEY) ?? "null") ?? start;
  world.ambientOcclusion = player.ambientOcclusion ?? world.ambientOcclusion;
  return { world, feet: new Vec3().copy(player.feet), facing: new Quat().copy(player.facing) };
}

/** Moves the game to keys that nothing overwrites, and returns the new key of its world. */
function setAside(): string {
  let aside = `${WORLD_KEY}-unreadable`;
  for (let copy = 2; aside in localStorage; copy++) aside = `${WORLD_KEY}-unreadable-${copy}`;
  for (const key of gameKeys()) {
    const value = localStorage[key];
    // Removed first, since the quota may not hold two copies.
    localStorage.removeItem(key);
    try {
      localStorage.setItem(key.replace(WORLD_KEY, aside), value);
    } catch (error) {
      localStorage.setItem(key, value);
      throw error;
    }
  }
  return aside;
}

/** The stored game, if there is one. One that cannot be read is set aside, and the error says where. */
export function loadGame(): Game | undefined {
  const record = localStorage.getItem(WORLD_KEY);
  try {
    return record === null ? undefined : readGame(record);
  } catch (cause) {
    throw new Error(`The saved world cannot be read, and is kept as "${setAside()}". ${(cause as Error).message}`);
  }
}

export function eraseGame(): void {
  for (const key of gameKeys()) localStorage.removeItem(key);
}

/** Keeps one tab's game and the stored game the same. */
export class GameStore {
  readonly #game: Game;
  /** Edits that wait to be written, by key. They only pile up while the storage is full or blocked. */
  readonly #unsaved: Map<string, [x: number, y: number, z: number, id: number]>;
  #storedPlayer: string;

  /** The game takes over the edits that `former` could not save. */
  constructor(game: Game, former?: GameStore) {
    this.#game = game;
    this.#storedPlayer = playerRecord(game);
    this.#unsaved = new Map(former ? former.#unsaved : []);
    for (const edit of this.#unsaved.values()) game.world.setBlock(...edit);
  }

  get hasUnsavedEdits(): boolean {
    return this.#unsaved.size > 0;
  }

  /** Changes a block. The next `save` stores it. */
  setBlock(x: number, y: number, z: number, id: number): void {
    this.#game.world.setBlock(x, y, z, id);
    this.#unsaved.set(`${WORLD_KEY}/${x},${y},${z}`, [x, y, z, id]);
  }

  /** Writes only what this tab has changed. If it throws, the next call tries again. */
  save(): void {
    const player = playerRecord(this.#game);
    if (player === this.#storedPlayer && !this.hasUnsavedEdits) return;
    // The island is stored too, so that the edits still fit it if a later version grows another.
    if (!(WORLD_KEY in localStorage)) localStorage.setItem(WORLD_KEY, worldRecord(this.#game));
    for (const [key, [, , , id]] of this.#unsaved) {
      localStorage.setItem(key, String(id));
      this.#unsaved.delete(key);
    }
    localStorage.setItem(PLAYER_KEY, player);
    this.#storedPlayer = player;
  }

  /** Follows another tab's change to a key. Returns false if the whole world was replaced, and must be loaded again. */
  follow(key: string | null): boolean {
    if (key === null || key === WORLD_KEY) return false;
    applyStoredEdit(this.#game.world, key);
    return true;
  }
}
