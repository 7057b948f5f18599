import { mat4 } from "gl-matrix";
import { forEachPose, orbit, place } from "../scenes/poses.js";
import { times } from "../scenes/random.js";
import { cube } from "../scenes/shapes.js";
import { setAttribute, useProgram } from "./program.js";

const VERTEX = `
uniform mat4 clipFromWorld;
uniform mat4 worldFromModel;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 ownNormal;
out vec3 normal;
void main() {
  normal = mat3(worldFromModel) * ownNormal;
  gl_Position = clipFromWorld * (worldFromModel * vec4(position, 1));
}`;

const FRAGMENT = `
uniform vec3 paint;
in vec3 normal;
out vec4 color;
void main() {
  color = vec4(paint * (0.6 + 0.4 * dot(normalize(normal), vec3(0.48, 0.8, 0.36))), 1);
}`;

/** 4,000 boxes, each with its own uniforms and draw call. */
export function calls(gl, random) {
  const uniform = useProgram(gl, VERTEX, FRAGMENT);
  const [clipFromWorld, worldFromModel, paint] = ["clipFromWorld", "worldFromModel", "paint"].map(uniform);
  const { positions, normals, indices } = cube();
  setAttribute(gl, 0, 3, positions);
  setAttribute(gl, 1, 3, normals);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);

  const boxes = times(4000, () => ({
    matrix: new Float32Array(place(random.point(16), { axis: random.point(1), angle: random.angle() })),
    color: new Float32Array(times(3, () => random.between(0.25, 1))),
  }));
  const lens = mat4.perspective([], 0.9, gl.canvas.width / gl.canvas.height, 1, 100);
  const views = forEachPose((time) =>
    mat4.multiply([], lens, mat4.lookAt([], orbit(time, 38, 12).eye, [0, 0, 0], [0, 1, 0])),
  );

  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);
  gl.clearColor(0.05, 0.06, 0.1, 1);
  return (pose) => {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(clipFromWorld, false, views[pose]);
    for (const { matrix, color } of boxes) {
      gl.uniformMatrix4fv(worldFromModel, false, matrix);
      gl.uniform3fv(paint, color);
      gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_SHORT, 0);
    }
  };
}
