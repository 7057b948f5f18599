import { call as callModule } from "./modules";
import { Call, ShaderEntry } from "./shader-call";

/**
 * Runs a user's shader for the records from 0 up to `count`, through a `call` whose parameter and host are set. Its
 * invariants lie at `scratch`, and its private memory follows them. Returns false if a loop was given up.
 */
// @inline
export function runUserShader(module: i32, call: usize, count: i32, scratch: usize, invariantBytes: i32): bool {
  store<usize>(call + Call.Invariants, scratch);
  store<usize>(call + Call.Private, scratch + invariantBytes);
  store<i32>(call + Call.Records, 0);
  store<i32>(call + Call.RecordsEnd, count);
  store<i32>(call + Call.IsExhausted, 0);
  callModule(module, ShaderEntry.Prepare, call);
  callModule(module, ShaderEntry.Run, call);
  return !load<i32>(call + Call.IsExhausted);
}
