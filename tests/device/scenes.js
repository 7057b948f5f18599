import { Random } from "../support/random.js";
import * as stateScenes from "./state-scenes.js";
import { textures } from "./texture-scenes.js";

export const SCENES = { ...stateScenes, textures };

/** `canvas` must be new. */
export function drawScene(canvas, name, seed) {
  const gl = canvas.getContext("webgl2");
  for (const name of ["EXT_color_buffer_float", "EXT_float_blend", "OES_texture_float_linear"]) gl.getExtension(name);
  const pixels = SCENES[name](gl, new Random(seed));
  gl.getExtension("WEBGL_lose_context").loseContext();
  return pixels;
}
