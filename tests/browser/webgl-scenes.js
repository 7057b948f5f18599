// WebGL scenes that every JavaScript engine must draw to the same bytes.
import { createCanvas } from "rastile/webgl";
import { programOf } from "../device/kit.js";
import { drawScene, SCENES } from "../device/scenes.js";

/** Each column is a function, of a variable, a uniform and a constant: each is computed in another place. */
function drawFunctions(canvas) {
  const gl = canvas.getContext("webgl2", { antialias: false });
  const names = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 sqrt inversesqrt".split(
    " ",
  );
  const cases = names.map((name, index) => `case ${index}: y = vec3(${name}(x), ${name}(u), ${name}(0.37)); break;`);
  const program = programOf(
    gl,
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
    `uniform float u; out vec4 color;
    void main() {
      float x = (gl_FragCoord.y - 20.5) / 7.3;
      vec3 y = pow(vec3(x, u, 1.7), vec3(u, x, 0.3));
      switch (int(gl_FragCoord.x)) { ${cases.join(" ")} }
      uvec3 bits = floatBitsToUint(y);
      color = vec4((uvec4(bits.x + 3u * bits.y + 5u * bits.z) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
    }`,
  );
  gl.uniform1f(gl.getUniformLocation(program, "u"), 0.81);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(4 * canvas.width * canvas.height);
  gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

export async function webglDigests(workers) {
  // It is the last to go, so that all scenes have one pool.
  const first = createCanvas(20, 48, { workers });
  const pictures = { functions: drawFunctions(first) };
  for (const name of Object.keys(SCENES)) {
    for (const seed of [1, 2]) pictures[`${name} ${seed}`] = drawScene(createCanvas(1, 1, { workers }), name, seed);
  }
  first.dispose();
  const digests = {};
  for (const [name, pixels] of Object.entries(pictures))
    digests[name] = new Uint32Array(await crypto.subtle.digest("SHA-256", pixels)).join();
  return digests;
}
