// Runs an effect that core/user-shaders compiled. Its lanes are 2x2 quads, lower row first, so it has derivatives.
import { addressOf, bytesOf, vectorAt } from "../support/arrays";
import { runUserShader } from "../support/run-shader";
import { CALL_BYTES, Call } from "../support/shader-call";
import { highHalves, lowHalves } from "../support/simd";
import { setFour, targetRow } from "./image";
import { EffectPass, ShaderEffectSettings } from "./records";

export function shadeTwoRows(pass: EffectPass, thread: i32, top: i32): void {
  const settings = changetype<ShaderEffectSettings>(pass.settings);
  if (settings.isExhausted) return;
  const call = settings.scratch + thread * settings.scratchBytes;
  const own = changetype<ShaderEffectSettings>(call + CALL_BYTES);
  const quads = addressOf(own) + bytesOf<ShaderEffectSettings>();
  memory.copy(addressOf(own), addressOf(settings), bytesOf<ShaderEffectSettings>());
  own.top = top;
  own.quads = quads;
  store<usize>(call + Call.Parameter, addressOf(own));
  store<i32>(call + Call.Host, settings.host);
  if (
    !runUserShader(settings.module, call, settings.quadBytes >> 4, quads + settings.quadBytes, settings.invariantBytes)
  ) {
    settings.isExhausted = true;
  }
  for (let x = 0, width = pass.width; x < width; x += 4) {
    const left = vectorAt(quads, x >> 1);
    const right = vectorAt(quads, (x >> 1) + 1);
    setFour(targetRow(pass, top), x, width, highHalves(left, right));
    if (top + 1 < pass.height) setFour(targetRow(pass, top + 1), x, width, lowHalves(left, right));
  }
}
