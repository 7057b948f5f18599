#version 300 es
precision highp float;

uniform vec2 resolution; // in pixels
uniform float time;      // in seconds
uniform vec2 pointer;    // from 0 to 1
out vec4 color;

// Try another number of folds.
const float FOLDS = 6.0;

void main() {
  vec2 p = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
  p = 1.6 * p + 4.0 * (pointer - 0.5);

  // Each wave bends the plane for the next.
  for (float i = 1.0; i <= FOLDS; i++) {
    p += 0.7 / i * sin(1.3 * i * p.yx + 0.4 * time + vec2(i, 2.0 * i));
  }
  float height = p.x + p.y;
  vec3 dye = 0.5 + 0.5 * cos(0.9 * height + vec3(0.2, 1.2, 2.0));
  float sheen = 0.5 + 0.5 * sin(4.0 * height);

  vec3 silk = mix(vec3(0.03, 0.05, 0.16), dye, 0.3 + 0.7 * sheen);
  color = vec4(silk + 0.25 * pow(sheen, 24.0), 1.0);
}
