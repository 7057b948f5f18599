// Dark glass in a painted frame, over the pilot's helmet.
uniform vec3 paint;

void surface(inout Surface s) {
  vec3 p = s.localPosition;
  float toFrame = min(abs(p.z + 0.62), abs(p.z - 0.5));
  float glass = smoothstep(0.03, 0.06, toFrame);
  float helmet = smoothstep(0.2, 0.15, length(p.xz - vec2(0.0, 0.05)));
  s.color = mix(paint, mix(vec3(0.01, 0.02, 0.035), vec3(0.2, 0.1, 0.04), helmet), glass);
  s.emissive = glass * mirroredSky(s, 0.1);
}
