import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { onTestFinished } from "vitest";
import { Heap } from "../../src/core/memory/heap.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

/** Finalizers need a turn between collections. */
export async function collectFully() {
  for (let round = 0; round < 3; round++) await sleep(20, collectGarbage());
}

/** The bytes of objects and of arrays that are still reachable. */
export async function liveBytes() {
  await collectFully();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Returns a function that counts the WebAssembly memories that were made during this test, and are still reachable. */
export function watchMemories() {
  const { Memory } = WebAssembly;
  const made = [];
  WebAssembly.Memory = class extends Memory {
    constructor(options) {
      super(options);
      made.push(new WeakRef(this));
    }
  };
  onTestFinished(() => {
    WebAssembly.Memory = Memory;
  });
  return () => made.filter((memory) => memory.deref()).length;
}

/** The blocks of any heap that were allocated during this test, and are not yet freed. */
export function watchBlocks() {
  const { tryAllocate, free } = Heap.prototype;
  const blocks = new Set();
  Heap.prototype.tryAllocate = function (bytes) {
    const block = tryAllocate.call(this, bytes);
    if (block) blocks.add(block);
    return block;
  };
  Heap.prototype.free = function (block) {
    blocks.delete(block);
    free.call(this, block);
  };
  onTestFinished(() => void Object.assign(Heap.prototype, { tryAllocate, free }));
  return blocks;
}
