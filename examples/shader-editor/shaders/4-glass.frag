#version 300 es
precision highp float;

uniform vec2 resolution; // in pixels
uniform float time;      // in seconds
uniform vec2 pointer;    // from 0 to 1
out vec4 color;

// Three random numbers from 0 to 1 for each cell.
vec3 random(ivec2 cell) {
  uint bits = uint(cell.x) * 2654435761u + uint(cell.y) * 40503u;
  bits = (bits ^ bits >> 15) * 2246822519u;
  bits ^= bits >> 13;
  return vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) / 1023.0;
}

void main() {
  vec2 uv = gl_FragCoord.xy / resolution;
  vec2 p = 7.0 * gl_FragCoord.xy / resolution.y;

  // Find the two nearest of the seeds, one of which wanders in each cell.
  float nearest = 9.0, second = 9.0, hue = 0.0;
  for (int i = 0; i < 9; i++) {
    ivec2 cell = ivec2(p) + ivec2(i % 3, i / 3) - 1;
    vec3 seed = random(cell);
    float gap = distance(p, vec2(cell) + 0.5 + 0.4 * sin(0.5 * time + 6.3 * seed.xy));
    second = min(second, max(gap, nearest));
    if (gap < nearest) {
      nearest = gap;
      hue = seed.z;
    }
  }

  vec3 glass = 0.55 + 0.45 * cos(4.5 * hue + vec3(0.0, 1.3, 2.6));
  float lamp = 1.4 * exp2(-2.5 * distance(uv, pointer));
  float lead = smoothstep(0.03, 0.07, second - nearest);
  color = vec4(glass * lamp * lead * (1.1 - 0.5 * nearest), 1.0);
}
