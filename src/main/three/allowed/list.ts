// This folder lists what the engine draws as three's own renderer does. Whatever it does not name is for WebGL, so a
// property that a later three.js adds is never ignored.
import { REVISION } from "three";
import { RastileError } from "../../../core/errors.ts";

/** Whether three.js lights as the engine does. Its `MeshStandardMaterial` last changed in this revision. */
export const HAS_PRESENT_LIGHTING = Number.parseInt(REVISION, 10) >= 188;

/** Ends the translation of a frame. `feature` becomes `info.reason`. */
export function needsWebGL(feature: string): never {
  throw new RastileError("unsupported", feature);
}

/** Whether a callback's body is empty, as those of three's prototypes are unless they were patched. */
export function isIdle(callback: unknown): boolean {
  return /^[^{]*\)\s*(=>)?\s*\{\s*\}$/.test(String(callback).replace(/\/\*.*?\*\/|\/\/.*/g, ""));
}

type Comparable = { equals?(other: unknown): boolean };

/** Of two values that are not identical. */
function isEquivalent(value: unknown, initial: unknown): boolean {
  if (!initial) return initial === 0 || initial === "" ? false : !value;
  if (!value || typeof initial !== "object") return false;
  if (Array.isArray(initial) && initial.length !== (value as unknown[]).length) return false;
  return (initial as Comparable).equals?.(value) ?? JSON.stringify(value) === JSON.stringify(initial);
}

/** The properties of one of three's classes that may have any value. Each of the others must be as in a new instance. */
export class AllowList {
  readonly #subject: string;
  readonly #names: string[];
  readonly #initials: unknown[];

  constructor(subject: string, pristine: object, allowed: readonly string[]) {
    this.#subject = subject;
    this.#names = Object.keys(pristine).filter((name) => !allowed.includes(name) && !/^is[A-Z]/.test(name));
    this.#initials = this.#names.map((name) => Reflect.get(pristine, name));
  }

  /** Whether there is nothing to check. */
  get isEmpty(): boolean {
    return this.#names.length === 0;
  }

  check(source: object): void {
    const names = this.#names;
    const initials = this.#initials;
    for (let index = 0; index < names.length; index++) {
      const value = (source as Record<string, unknown>)[names[index]];
      if (value === initials[index] || isEquivalent(value, initials[index])) continue;
      // What has an accessor is stored under an underscore.
      needsWebGL(`${this.#subject}.${names[index].replace(/^_/, "")}`);
    }
  }
}

/** three's renderer tells its classes apart by flags such as `isMesh`. */
export function flagsOf(source: object): string[] {
  const flags: string[] = [];
  for (const name in source) if (/^is[A-Z]/.test(name) && Reflect.get(source, name) === true) flags.push(name);
  return flags;
}

/** Lists are made when first needed, since each new instance takes one of three's ids. */
export function once<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as Value;
  };
}
