// The base of the objects whose methods are GL's calls: contexts and extensions. They have no property of their own.
import type { Context } from "../context/context.ts";

export interface ContextHolder {
  readonly context: Context;
}

const CONSTRUCTION_KEY = Symbol();

/** It throws a TypeError for anything but a receiver. */
export let holderOf: (receiver: unknown) => ContextHolder;
export let isReceiver: (value: unknown) => boolean;

export class Receiver {
  readonly #holder: ContextHolder;

  constructor(key?: symbol, holder?: ContextHolder) {
    if (key !== CONSTRUCTION_KEY || !holder) throw new TypeError("Illegal constructor");
    this.#holder = holder;
  }

  static {
    holderOf = (receiver) => (receiver as Receiver).#holder;
    isReceiver = (value) => typeof value === "object" && value !== null && #holder in value;
  }
}

export function createReceiver(Class: typeof Receiver, holder: ContextHolder): Receiver {
  return new Class(CONSTRUCTION_KEY, holder);
}
