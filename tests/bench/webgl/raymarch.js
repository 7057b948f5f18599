import { forEachPose, orbit } from "../scenes/poses.js";
import { times } from "../scenes/random.js";
import { setAttribute, useProgram } from "./program.js";

const VERTEX = `
uniform float aspect;
layout(location = 0) in vec2 corner;
out vec2 place;
void main() {
  place = corner * vec2(aspect, 1);
  gl_Position = vec4(corner, 0, 1);
}`;

const FRAGMENT = `
uniform vec3 eye;
uniform vec4 drops[4];
in vec2 place;
out vec4 color;

const vec3 SUN = vec3(0.48, 0.8, 0.36);
const vec3 SKY = vec3(0.5, 0.62, 0.8);
const float FAR = 14.0;

float melt(float a, float b) {
  float overlap = max(0.7 - abs(a - b), 0.0);
  return min(a, b) - overlap * overlap / 2.8;
}

float distanceAt(vec3 point) {
  float nearest = point.y + 1.2 + 0.06 * sin(2.0 * point.x) * sin(2.0 * point.z);
  for (int index = 0; index < 4; index++) nearest = melt(nearest, distance(point, drops[index].xyz) - drops[index].w);
  return nearest;
}

float sunlightAt(vec3 point) {
  float open = 1.0;
  for (float along = 0.1; along < 3.0 && open > 0.0; along += 0.3) {
    open = min(open, 4.0 * distanceAt(point + along * SUN) / along);
  }
  return max(open, 0.0);
}

void main() {
  vec3 ahead = normalize(-eye);
  vec3 right = normalize(cross(ahead, vec3(0, 1, 0)));
  vec3 ray = normalize(2.2 * ahead + place.x * right + place.y * cross(right, ahead));
  float along = 0.0;
  for (int turn = 0; turn < 48 && along < FAR; turn++) {
    float gap = distanceAt(eye + along * ray);
    if (gap < 0.002) break;
    along += gap;
  }
  vec3 light = SKY;
  if (along < FAR) {
    vec3 point = eye + along * ray;
    vec2 nudge = vec2(0.01, 0);
    vec3 beside = vec3(distanceAt(point + nudge.xyy), distanceAt(point + nudge.yxy), distanceAt(point + nudge.yyx));
    vec3 normal = normalize(beside - distanceAt(point));
    vec3 paint = mix(vec3(0.3, 0.5, 0.45), vec3(0.9, 0.35, 0.15), smoothstep(-1.1, -0.4, point.y));
    vec3 lit = paint * (0.3 * SKY + max(dot(normal, SUN), 0.0) * sunlightAt(point));
    light = mix(lit, SKY, smoothstep(0.5 * FAR, FAR, along));
  }
  color = vec4(pow(light, vec3(1.0 / 2.2)), 1);
}`;

/** One triangle whose shader marches through a distance field, with loops that end at different times. */
export function raymarch(gl, random) {
  const uniform = useProgram(gl, VERTEX, FRAGMENT);
  setAttribute(gl, 0, 2, [-1, -1, 3, -1, -1, 3]);
  const drop = () => [
    random.between(-2, 2),
    random.between(-0.5, 0.7),
    random.between(-2, 2),
    random.between(0.5, 0.9),
  ];
  gl.uniform4fv(uniform("drops"), times(4, drop).flat());
  gl.uniform1f(uniform("aspect"), gl.canvas.width / gl.canvas.height);
  const views = forEachPose((time) => orbit(time, 5.5, 2.5));
  return (pose) => {
    gl.uniform3fv(uniform("eye"), views[pose].eye);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
}
