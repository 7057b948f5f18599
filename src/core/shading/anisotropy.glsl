// GGX that is rougher along one direction of the surface, as brushed metal is across its grooves.
#include "brdf.glsl"
#include "normals.glsl"

struct Anisotropy {
  float strength;
  /** Unit vectors: the rougher direction, and the one across it. */
  vec3 along;
  vec3 across;
  /** GGX's alpha along each. */
  vec2 alphas;
};

Anisotropy anisotropyOf(vec3 normal, float roughness) {
  vec2 direction = vec2(1, 0);
  float strength = material.anisotropy.x;
  if (hasMap(MAP_SLOT_ANISOTROPY)) {
    direction = texel(MAP_SLOT_ANISOTROPY).xy * 2.0 - 1.0;
    strength *= texel(MAP_SLOT_ANISOTROPY).z;
  }
  vec2 turn = material.anisotropy.yz;
  direction = mat2(turn.x, turn.y, -turn.y, turn.x) * direction;
  direction.y *= material.normalScaleY < 0.0 ? -1.0 : 1.0;
  mat3 frame = tangentFrame(unit(vertexNormal()));
  vec3 across = cross(normal, unit(frame[0]) * direction.x + unit(frame[1]) * direction.y);
  // Without UVs or tangents there is no direction, and any serves for a lobe that is round.
  bool hasDirection = dot(across, across) > 1e-12;
  across = unit(hasDirection ? across : cross(normal, vec3(0.8, 0.6, 0)));
  strength = hasDirection ? strength : 0.0;
  float alpha = square(roughness);
  return Anisotropy(strength, cross(across, normal), across, vec2(lerp(alpha, 1.0, square(strength)), alpha));
}

/** D V, as `ggxSmith` gives them for a round lobe. */
float anisotropicGgxSmith(Anisotropy a, vec3 normal, vec3 view, vec3 toLight) {
  mat3 frame = mat3(a.along, a.across, normal);
  vec3 v = view * frame;
  vec3 l = toLight * frame;
  vec3 stretch = vec3(a.alphas, 1);
  vec3 unstretched = (v + l) / stretch;
  float spread = max(dot(unstretched, unstretched), 1e-12) / max(dot(v + l, v + l), 1e-12);
  float shadowing = max(l.z, 0.0) * length(v * stretch) + max(v.z, 0.0) * length(l * stretch);
  return 0.5 / (a.alphas.x * a.alphas.y * square(spread) * max(shadowing, 1e-6));
}

/** The environment has only round lobes. Bending the normal toward the viewer, along the rougher direction, smears one. */
vec3 bentNormal(Anisotropy a, vec3 normal, vec3 view, float roughness) {
  vec3 bent = unit(view - a.across * dot(view, a.across));
  return unit(lerp(bent, normal, square(square(1.0 - a.strength * (1.0 - roughness)))));
}
