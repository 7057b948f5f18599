// The game in `localStorage`, which unlike IndexedDB can still be written while the page unloads.
import { Quat, Vec3, VoxelWorld } from "rastile";

const KEY = "rastile-blocks";
const FORMAT_VERSION = 1;

export interface Game {
  world: VoxelWorld;
  feet: Vec3;
  facing: Quat;
}

export function saveGame({ world, feet, facing }: Game): void {
  const bytes = btoa(Array.from(world.save(), (byte) => String.fromCharCode(byte)).join(""));
  localStorage.setItem(
    KEY,
    JSON.stringify({ version: FORMAT_VERSION, feet: [...feet], facing: [...facing], world: bytes }),
  );
}

/** A game that cannot be read is set aside, where the next save does not overwrite it, and that is an error. */
export function loadGame(): Game | undefined {
  const text = localStorage.getItem(KEY);
  if (text === null) return undefined;
  try {
    const { version, feet, facing, world } = JSON.parse(text);
    if (version !== FORMAT_VERSION) throw new Error(`It has format version ${version}, not ${FORMAT_VERSION}`);
    const bytes = Uint8Array.from(atob(world), (character) => character.charCodeAt(0));
    return { feet: new Vec3().copy(feet), facing: new Quat().copy(facing), world: VoxelWorld.load(bytes) };
  } catch (cause) {
    // In this order, since the quota may not hold both.
    localStorage.removeItem(KEY);
    localStorage.setItem(`${KEY}-unreadable`, text);
    throw new Error(`The saved world cannot be read, and is kept as "${KEY}-unreadable". ${(cause as Error).message}`);
  }
}
