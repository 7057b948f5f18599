// From a routine to a module with the two entries of shader-call.ts.
import { RastileError } from "../../errors.ts";
import { Call } from "../../kernels/support/shader-call.ts";
import { removeDeadCode } from "../ir/dead-code.ts";
import { findDivergence } from "../ir/divergence.ts";
import { createValue, type Routine, type Value, walk } from "../ir/nodes.ts";
import { predicate } from "../ir/predicate.ts";
import { Emitter, type EmitterSettings, Local } from "./emitter.ts";
import { Code, encodeModule, type WasmFunction } from "./encoding.ts";
import { Invariants } from "./invariants.ts";

export interface CompileOptions {
  recordBytes: number;
  /**
   * How many records are in flight. Shaders wait on latency, so several take little longer than one. All their loads may
   * come before any store, so a routine whose records may touch the same memory takes one.
   */
  vectors: 1 | 2 | 4;
  isShared: boolean;
}

export interface CompiledRoutine {
  bytes: Uint8Array<ArrayBuffer>;
  invariantBytes: number;
}

/** About a second of instructions. Loops that run longer than this for one vector are taken never to end. */
const FUEL = 2 ** 30;

/** Engines refuse a function with 50,000 locals, and Chromium compiles no more than 8 MB without waiting. */
const MOST_LOCALS = 49_000;
const MOST_BYTES = 7_000_000;

function begin(settings: EmitterSettings): Emitter {
  const emitter = new Emitter(settings);
  emitter.out.get(Local.Call).byte(Code.I32Load).offset(Call.Invariants).set(Local.Invariants);
  return emitter;
}

function emitRun(settings: EmitterSettings): WasmFunction {
  const emitter = begin(settings);
  const { out, locals } = emitter;
  out.get(Local.Call).byte(Code.I32Load).offset(Call.Records).set(Local.Record);
  out.get(Local.Call).byte(Code.I32Load).offset(Call.RecordsEnd).set(Local.RecordsEnd);
  out.byte(Code.Loop, Code.Void).int(FUEL).set(Local.Fuel);
  emitter.emitBody(settings.routine.body);
  out
    .get(Local.Record)
    .int(settings.vectors * settings.recordBytes)
    .byte(Code.I32Add, Code.LocalTee, Local.Record);
  out.get(Local.RecordsEnd).byte(Code.I32LtU, Code.BrIf, 0, Code.End);
  return { name: "run", locals, code: out.bytes };
}

function emitSubroutine(settings: EmitterSettings, index: number): WasmFunction {
  const emitter = begin(settings);
  const { out, locals } = emitter;
  out.get(Local.Call).byte(Code.I32Load).offset(Call.SubroutineRecord).set(Local.Record);
  out.int(FUEL).set(Local.Fuel);
  emitter.emitBody(settings.routine.body);
  return { name: `subroutine${index}`, locals, code: out.bytes };
}

/** The values, and all that they are computed from, in the order in which they were built. */
function withOperands(values: Iterable<Value>): Value[] {
  const needed = new Set(values);
  for (const { operands } of needed) for (const operand of operands) needed.add(operand);
  return [...needed].filter(({ operands }) => operands.length > 0).sort((a, b) => a.id - b.id);
}

function emitPrepare({ routine, invariants }: EmitterSettings): WasmFunction {
  const emitter = begin({ routine, invariants, divergent: new Set(), vectors: 1, recordBytes: 0 });
  const { out, locals } = emitter;
  const start = createValue(routine.valueCount++, "invariants", [], { isPointer: true });
  const body = withOperands(invariants.computed.keys()).flatMap((value): Value[] => {
    const immediate = invariants.computed.get(value);
    if (immediate === undefined) return [value];
    const [op, lanes] = value.isPointer ? (["i32.store"] as const) : (["v128.store32_lane", [0]] as const);
    return [value, createValue(routine.valueCount++, op, [start, value], { immediate, lanes })];
  });
  const head = out.bytes.splice(0);
  emitter.emitBody(body);
  // The constants come first, and only now is it known how many there are.
  const code = out.bytes.splice(0);
  out
    .get(Local.Invariants)
    .int(0)
    .int(4 * invariants.words.length)
    .byte(...MEMORY_INIT);
  return { name: "prepare", locals, code: head.concat(out.bytes, code) };
}

/** Copies from data segment 0 to memory 0. */
const MEMORY_INIT = [0xfc, 8, 0, 0];

function runPasses(routine: Routine): Pick<EmitterSettings, "routine" | "divergent"> {
  removeDeadCode(routine);
  const divergent = findDivergence(routine);
  predicate(routine, divergent);
  return { routine, divergent };
}

/** Uses the routine up. */
export function compileRoutine(routine: Routine, { recordBytes, vectors, isShared }: CompileOptions): CompiledRoutine {
  const [main, ...called] = [routine, ...routine.subroutines].map(runPasses);
  let callsOut = false;
  walk(routine.body, (statement) => (callsOut ||= statement.kind === "value" && statement.op === "callOut"));
  // Half as many vectors need half the locals and half the code.
  for (let inFlight: number = vectors; inFlight > 0; inFlight >>= 1) {
    const settings = { ...main, invariants: new Invariants(), vectors: inFlight, recordBytes, callsOut };
    const run = emitRun(settings);
    const subroutines = called.map((one, index) => emitSubroutine({ ...settings, ...one, vectors: 1 }, index));
    const prepare = emitPrepare(settings);
    const functions = [prepare, run, ...subroutines];
    if (Math.max(run.locals.length, prepare.locals.length) > MOST_LOCALS) continue;
    const data = new Uint8Array(Int32Array.from(settings.invariants.words).buffer);
    if (functions.reduce((sum, { code }) => sum + code.length, data.length) > MOST_BYTES) continue;
    return { bytes: encodeModule(functions, data, isShared, callsOut), invariantBytes: data.length };
  }
  throw new RastileError("memory-limit", "A shader has more code, or more values at once, than WebAssembly allows");
}
