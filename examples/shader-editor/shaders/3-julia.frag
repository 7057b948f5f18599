#version 300 es
precision highp float;

uniform vec2 resolution; // in pixels
uniform float time;      // in seconds
uniform vec2 pointer;    // from 0 to 1
out vec4 color;

const int STEPS = 120;

void main() {
  vec2 z = 1.4 * (2.0 * gl_FragCoord.xy - resolution) / min(resolution.x, resolution.y);
  // Each c has a Julia set of its own. Drag to choose.
  vec2 c = vec2(-0.78, 0.16) + (pointer - 0.5) + 0.02 * sin(0.4 * time + vec2(0.0, 1.6));

  int count = 0;
  while (count < STEPS && dot(z, z) < 256.0) {
    z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    count++;
  }

  // How far z overshot smooths the bands between counts.
  float escape = float(count) + 4.0 - log2(log2(dot(z, z)));
  vec3 glow = 0.5 - 0.5 * cos(0.07 * escape + vec3(0.0, 0.35, 0.8));
  color = vec4(count == STEPS ? vec3(0.0) : glow, 1.0);
}
