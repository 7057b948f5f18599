import { forEachPose } from "../scenes/poses.js";
import { times } from "../scenes/random.js";
import { puff } from "../scenes/textures.js";
import { setAttribute, useProgram } from "./program.js";

const COUNT = 5000;
const CORNERS = [0, 1, 2, 2, 1, 3].map((corner) => [corner & 1, corner >> 1]);

const VERTEX = `
layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 ownTint;
layout(location = 2) in vec2 position;
out vec2 uv;
out vec3 tint;
void main() {
  uv = corner;
  tint = ownTint;
  gl_Position = vec4(position, 0, 1);
}`;

const FRAGMENT = `
uniform sampler2D picture;
in vec2 uv;
in vec3 tint;
out vec4 color;
void main() {
  color = texture(picture, uv) * vec4(tint, 1);
}`;

/** A 2D game's frame: 5,000 turning, tinted sprites, blended in order, whose corners are uploaded each time. */
export function sprites(gl, random) {
  useProgram(gl, VERTEX, FRAGMENT);
  const { width, height, data } = puff(64, random);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);

  const all = times(COUNT, () => {
    const tint = times(3, () => random.between(0.25, 1));
    return { center: random.point(1), size: random.between(0.05, 0.13), angle: random.angle(), tint };
  });
  const aspect = gl.canvas.width / gl.canvas.height;
  const cornersAt = (time, { center: [x, y, speed], size, angle }) => {
    const [cos, sin] = [Math.cos, Math.sin].map((wave) => size * wave(angle + time));
    return CORNERS.flatMap(([u, v]) => [x + (u * cos - v * sin) / aspect, y + 0.1 * speed * time + u * sin + v * cos]);
  };
  const positions = forEachPose((time) => new Float32Array(all.flatMap((sprite) => cornersAt(time, sprite))));
  setAttribute(
    gl,
    0,
    2,
    all.flatMap(() => CORNERS.flat()),
  );
  setAttribute(
    gl,
    1,
    3,
    all.flatMap(({ tint }) => CORNERS.flatMap(() => tint)),
  );
  setAttribute(gl, 2, 2, positions[0]);

  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  gl.clearColor(0.05, 0.06, 0.1, 1);
  return (pose) => {
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, positions[pose]);
    gl.drawArrays(gl.TRIANGLES, 0, COUNT * CORNERS.length);
  };
}
