#version 300 es
precision highp float;

uniform vec2 resolution; // in pixels
uniform float time;      // in seconds
uniform vec2 pointer;    // from 0 to 1
out vec4 color;

// The distance to three balls that melt into each other.
float scene(vec3 p) {
  float sum = 0.0;
  for (float i = 0.0; i < 3.0; i++) {
    vec3 centre = vec3(0.8, 0.45, 0.6) * sin(vec3(0.7, 1.1, 0.5) * time + vec3(2.1, 4.0, 1.3) * i);
    sum += exp2(-9.0 * (distance(p, centre) - 0.45));
  }
  return -log2(sum) / 9.0;
}

vec3 normalAt(vec3 p) {
  vec2 e = vec2(0.002, 0.0);
  return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

// A sky over a chequered floor.
vec3 world(vec3 from, vec3 ray) {
  vec3 sky = mix(vec3(1.0, 0.6, 0.35), vec3(0.08, 0.2, 0.55), sqrt(max(ray.y, 0.0)));
  if (ray.y >= 0.0) return sky;
  float t = (-1.1 - from.y) / ray.y;
  vec3 p = from + t * ray;
  float tile = smoothstep(-0.01 * t, 0.01 * t, sin(3.0 * p.x) * sin(3.0 * p.z));
  float shade = smoothstep(-0.3, 1.2, scene(p));
  return mix(sky, mix(0.03, 0.4, tile) * vec3(shade), exp2(-0.008 * t * t));
}

void main() {
  vec2 p = (2.0 * gl_FragCoord.xy - resolution) / min(resolution.x, resolution.y);
  float angle = 6.3 * pointer.x;
  vec3 eye = vec3(4.0 * sin(angle), 3.0 - 3.5 * pointer.y, 4.0 * cos(angle));
  vec3 ahead = normalize(-eye);
  vec3 right = normalize(cross(ahead, vec3(0, 1, 0)));
  vec3 ray = normalize(p.x * right + p.y * cross(right, ahead) + 2.6 * ahead);

  vec3 light = world(eye, ray);
  float t = 2.0;
  for (int i = 0; i < 48 && t < 7.0; i++) {
    vec3 point = eye + t * ray;
    float gap = scene(point);
    if (gap < 0.003) {
      vec3 mirrored = reflect(ray, normalAt(point));
      light = vec3(0.95, 0.85, 0.75) * world(point, mirrored);
      break;
    }
    t += gap;
  }
  color = vec4(sqrt(light), 1.0);
}
