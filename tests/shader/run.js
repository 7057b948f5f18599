// Runs a routine of the IR in WebAssembly, on a memory of its own.
import { Call } from "../../src/core/kernels/support/shader-call.ts";
import { compileRoutine } from "../../src/core/shader/wasm/compile.ts";

const [CALL, PARAMETER, INVARIANTS, PRIVATE, RECORDS] = [0, 1 << 10, 1 << 18, 1 << 19, 1 << 20];

/**
 * `parameter` is a typed array that `b.parameter` points to. `records` is one with an even number of records, each of
 * `recordBytes`, and is changed in place. Returns whether a loop was given up.
 */
export function runRoutine(routine, { parameter = new Int32Array(), records, recordBytes, vectors = 2 }) {
  const { bytes } = compileRoutine(routine, { recordBytes, vectors, isShared: false });
  const pages = Math.ceil((RECORDS + records.byteLength + 16) / 65536);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const { prepare, run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports;
  const view = new DataView(memory.buffer);
  new parameter.constructor(memory.buffer, PARAMETER, parameter.length).set(parameter);
  const placed = new records.constructor(memory.buffer, RECORDS, records.length);
  placed.set(records);
  view.setUint32(CALL + Call.Parameter, PARAMETER, true);
  view.setUint32(CALL + Call.Invariants, INVARIANTS, true);
  view.setUint32(CALL + Call.Private, PRIVATE, true);
  view.setUint32(CALL + Call.Records, RECORDS, true);
  view.setUint32(CALL + Call.RecordsEnd, RECORDS + records.byteLength, true);
  prepare(CALL);
  run(CALL);
  records.set(placed);
  return view.getUint32(CALL + Call.IsExhausted, true) === 1;
}
