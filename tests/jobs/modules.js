// Small modules for the job board, which know nothing of pictures.
import binaryen from "assemblyscript/binaryen";

function assemble(isShared, body) {
  const module = binaryen.parseText(`(module
    (import "env" "memory" (memory 1 65536 ${isShared ? "shared" : ""}))
    (import "context" "workspace" (global $workspace i32))
    (import "modules" "call" (func $call (param i32 i32 i32) (result i32)))
    ${body})`);
  module.setFeatures(binaryen.Features.Atomics);
  return { bytes: module.emitBinary() };
}

/** The words of a record. */
export const WORDS = ["jobs", "runs", "before", "runsBefore", "gate", "callee", "sum", "threads"];

/** Entry 1 traps. */
export const TRAP = 1;

/**
 * A step has `jobs` jobs. As it opens, it copies the `runs` of the record `before` to `runsBefore`. A job marks its thread,
 * spins while `gate` is set, adds what the module `callee` returns to `sum`, and counts itself in `runs`.
 */
export const counter = (isShared) =>
  assemble(
    isShared,
    `(func (export "openStep") (param $record i32) (param $thread i32) (param $entry i32) (result i32)
      (i32.store offset=12 (local.get $record) (i32.load offset=4 (i32.load offset=8 (local.get $record))))
      (i32.load (local.get $record)))
    (func (export "runJob") (param $record i32) (param $thread i32) (param $entry i32) (param $job i32)
      (drop (i32.atomic.rmw.or offset=28 (local.get $record) (i32.shl (i32.const 1) (local.get $thread))))
      (if (local.get $entry) (then (unreachable)))
      (loop $gate (br_if $gate (i32.atomic.load offset=16 (local.get $record))))
      (if (i32.load offset=20 (local.get $record)) (then
        (drop (i32.atomic.rmw.add offset=24 (local.get $record)
          (call $call (i32.load offset=20 (local.get $record)) (i32.const 1) (local.get $job))))))
      (drop (i32.atomic.rmw.add offset=4 (local.get $record) (i32.const 1))))`,
  );

/** Its second function multiplies its argument by `factor`, by way of the thread's workspace. */
export const multiplier = (isShared, factor) =>
  assemble(
    isShared,
    `(func (export "first") (param i32) (result i32) (unreachable))
    (func (export "second") (param $value i32) (result i32)
      (i32.store (global.get $workspace) (local.get $value))
      (i32.mul (i32.load (global.get $workspace)) (i32.const ${factor})))`,
  );
