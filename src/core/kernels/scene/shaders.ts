// Calls a material's own shaders, which core/user-shaders compiled.
import { thread } from "../raster/target";
import { addressOf, bytesOf, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { runUserShader } from "../support/run-shader";
import { CALL_BYTES, Call } from "../support/shader-call";
import { frame, scene } from "./context";
import { SPANS_PER_BATCH } from "./material-constants";
import { ShaderCall, ShaderRecord } from "./records/shaders";
import { INPUT_ARRAY_COUNT } from "./shader-constants";

/** Four vectors for each span. */
const INPUT_PITCH: usize = SPANS_PER_BATCH * 64;

export const shaderCall = changetype<ShaderCall>(reserve(bytesOf<ShaderCall>()));
shaderCall.inputs = reserve(INPUT_ARRAY_COUNT * INPUT_PITCH);
const moduleCall = reserve(CALL_BYTES);

// @inline
export function inputArray(index: i32): usize {
  return shaderCall.inputs + index * INPUT_PITCH;
}

/** For a material that has any. */
// @inline
export function shadersOf(mapSet: i32): ShaderRecord {
  return changetype<ShaderRecord>(wordAt(frame.shaders, mapSet));
}

/** Runs one of its modules on `shaderCall`, for `count` spans. After a loop was given up, the frame is lost, and none runs. */
export function runShader(shaders: ShaderRecord, module: i32, count: i32): void {
  if (shaders.isExhausted) return;
  const call = moduleCall;
  const scratch = shaders.scratch + thread * shaders.scratchBytes;
  shaderCall.uniforms = shaders.uniforms;
  shaderCall.samplers = scene.samplers + 4 * shaders.firstSampler;
  store<usize>(call + Call.Parameter, addressOf(shaderCall));
  store<i32>(call + Call.Host, frame.kernels);
  if (!runUserShader(module, call, count, scratch, shaders.invariantBytes)) shaders.isExhausted = true;
}
