// A layer of varnish: a second GGX lobe, with its own normal and roughness, which takes what it reflects from all below.
#include "metallic-roughness.glsl"

struct Clearcoat {
  float strength;
  vec3 normal;
  float roughness;
  Lobe lobe;
  /** The share of light from all around that it reflects, strength included. */
  float albedo;
};

Clearcoat clearcoatOf(vec3 view) {
  Clearcoat coat;
  coat.strength = material.clearcoat.x * texel(MAP_SLOT_CLEARCOAT).r;
  coat.normal = unit(vertexNormal());
  if (hasMap(MAP_SLOT_CLEARCOAT_NORMAL)) {
    coat.normal = mappedNormal(tangentFrame(coat.normal), texel(MAP_SLOT_CLEARCOAT_NORMAL).xyz, material.clearcoat.zw);
  }
  coat.roughness = filteredRoughness(material.clearcoat.y * texel(MAP_SLOT_CLEARCOAT_ROUGHNESS).g);
  coat.lobe = lobeOf(coat.roughness, dot(coat.normal, view));
  vec2 albedo = ggxAlbedo(coat.lobe.nDotV, coat.roughness);
  coat.albedo = coat.strength * lerp(albedo.x, albedo.y, DIELECTRIC_F0);
  return coat;
}

/** The BRDF times the cosine, which is not the base's. */
float clearcoatHighlight(Clearcoat coat, vec3 view, vec3 toLight) {
  float nDotL = max(dot(coat.normal, toLight), 0.0);
  float halfway = halfwaySquare(toLight, view);
  float lobe = ggxSmith(coat.lobe, nDotL, halfway);
  return coat.strength * nDotL * lobe * lerp(DIELECTRIC_F0, 1.0, schlickWeight(halfwayCosine(halfway)));
}
