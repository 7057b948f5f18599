// A frame's records of the materials that have shaders of their own.
import { ShaderRecord } from "../generated/records.ts";
import { alignUp, type Block } from "../memory/heap.ts";
import type { DrawList } from "./draw-list.ts";
import type { ModuleLink } from "./lighting-modules.ts";

export interface CapturedShaders {
  /** For each map set, the address of its `ShaderRecord`, or 0. */
  table: number;
  modules: ModuleLink[];
  /** Call it when the frame's steps have run. It throws if a shader did not end. */
  check(): void;
}

/** The shaders must have been refreshed. */
export function captureShaders(holder: Block, list: DrawList, threadCount: number): CapturedShaders {
  const { heap } = holder;
  const all = [...list.shaders];
  const most = (size: "invariantBytes" | "privateBytes"): number =>
    alignUp(all.reduce((bytes, [{ program }]) => Math.max(bytes, program[size]), 0));
  const invariantBytes = most("invariantBytes");
  const scratchBytes = invariantBytes + most("privateBytes");
  const [block, at] = heap.allocateParts("the materials' shaders", {
    table: 4 * list.mapSets.size,
    records: all.length * ShaderRecord.BYTES,
    uniforms: all.reduce((bytes, [{ words }]) => bytes + words.byteLength, 0),
    scratch: threadCount * scratchBytes,
  });
  holder.hold(block);
  block.release();
  heap.clear(at.table, 4 * list.mapSets.size);
  const modules: ModuleLink[] = [];
  let [uniforms, firstSampler] = [at.uniforms, 0];
  const records = all.map(([{ program, words, textures }, mapSet], index) => {
    const record = new ShaderRecord(heap, at.records + index * ShaderRecord.BYTES);
    const { inputs, outputs, vertex, surface } = program;
    heap.clear(record.address, ShaderRecord.BYTES);
    Object.assign(record, {
      uniforms,
      firstSampler,
      inputs,
      outputs,
      scratch: at.scratch,
      scratchBytes,
      invariantBytes,
    });
    heap.view.setUint32(at.table + 4 * mapSet, record.address, true);
    heap.write(uniforms, words);
    uniforms += words.byteLength;
    firstSampler += textures.length;
    if (vertex) modules.push({ module: vertex, link: (number) => (record.vertexModule = number) });
    if (surface) modules.push({ module: surface, link: (number) => (record.surfaceModule = number) });
    return record;
  });
  const check = (): void => all.find((_, index) => records[index].isExhausted)?.[0].fail();
  return { table: at.table, modules, check };
}
