// Paints a fighter by where each pixel lies on the airframe, so the model needs no UVs and no texture.
uniform vec3 paint, trim, badge, cameraPosition;

const vec3 WHITE = vec3(0.85);

// About the size of a pixel on the airframe.
float blur;

// 1 under the limit and 0 over it, with a smooth edge.
float below(float value, float limit) {
  return smoothstep(-blur, blur, limit - value);
}

void surface(inout Surface s) {
  vec3 p = vec3(abs(s.localPosition.x), s.localPosition.yz);
  blur = 0.01 + 0.001 * distance(s.position, cameraPosition);
  bool isWing = p.x > 0.7 && p.z < 2.0;

  float nose = below(p.z, -2.9);
  float tips = below(-p.x, -4.85);
  float tail = below(-p.y, -0.95) + below(-p.x, -1.45) * step(2.0, p.z);
  float band = below(abs(p.z - 2.5), 0.25);
  vec3 color = mix(paint, trim, min(nose + tips + tail + band, 1.0));

  if (isWing) {
    float fromBadge = distance(p.xz, vec2(3.7, -0.8));
    color = mix(color, vec3(0.02), below(abs(p.x - 1.9), 0.55));
    color = mix(color, WHITE, below(abs(abs(p.x - 1.9) - 0.33), 0.11));
    color = mix(color, badge, below(fromBadge, 0.72));
    color = mix(color, WHITE, below(fromBadge, 0.48));
    color = mix(color, trim, below(fromBadge, 0.24));
  }

  // Exhaust stubs, and the soot that trails from them.
  float exhaust = below(abs(p.y - 0.25), 0.07) * below(abs(p.z + 2.6), 0.6) * below(abs(fract(4.0 * p.z) - 0.5), 0.3);
  float soot = smoothstep(0.25, 0.0, abs(p.y - 0.2)) * smoothstep(0.8, -2.0, p.z) * step(-2.4, p.z);
  if (!isWing) color *= (1.0 - 0.9 * exhaust) * (1.0 - 0.6 * soot);

  float hinge = isWing ? abs(p.z - 0.15 + 0.12 * p.x) : abs(p.z - 4.35);
  float seam = abs(fract(isWing ? p.x / 1.3 : p.z / 1.1) - 0.5);
  s.color = color * (1.0 - 0.5 * below(hinge, 0.02) - 0.25 * below(seam, 0.008));
  // The bright horizon fills in the shaded side.
  s.emissive = mirroredSky(s, 0.025) + 0.2 * (1.0 - abs(s.normal.y)) * haze * s.color;
}
