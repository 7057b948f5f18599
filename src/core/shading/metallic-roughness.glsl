// glTF's metallic-roughness material: a GGX lobe with multiple scattering, over a Lambertian base.
#include "brdf.glsl"
#include "indirect.glsl"
#include "normals.glsl"

/** Smoother highlights fall between pixels. */
const float LEAST_ROUGHNESS = 0.045;

/** What the material and its maps say about a pixel, and all that its lights share. */
struct MetallicRoughness {
  vec3 normal;
  vec3 view;
  float nDotV;
  float roughness;
  float alphaSquared;
  float rootOfView;
  /** Of `ggxAlbedo`. */
  vec2 albedo;
  float metalness;
  vec3 diffuseColor;
  vec3 f0;
};

/** Specular antialiasing: a pixel averages all the normals under it, so a curved surface is that much rougher. */
float filteredRoughness(float given) {
  return min(max(given, LEAST_ROUGHNESS) + curvature(), 1.0);
}

MetallicRoughness metallicRoughness() {
  MetallicRoughness s;
  s.view = viewVector();
  s.normal = shadingNormal(s.view);
  s.nDotV = saturate(dot(s.normal, s.view));
  s.roughness = filteredRoughness(material.roughness * texel(MAP_SLOT_ROUGHNESS).g);
  s.alphaSquared = square(square(s.roughness));
  s.rootOfView = smithRoot(s.nDotV, s.alphaSquared);
  s.albedo = ggxAlbedo(s.nDotV, s.roughness);
  // Metal reflects in its own colour, and scatters nothing.
  s.metalness = material.metalness * texel(MAP_SLOT_METALNESS).b;
  s.diffuseColor = baseColor() * (1.0 - s.metalness);
  s.f0 = baseColor() * s.metalness + DIELECTRIC_F0 * (1.0 - s.metalness);
  return s;
}

/** The BRDF. Only what the dielectric's surface does not reflect is scattered. */
vec3 reflectance(MetallicRoughness s, vec3 toLight, float nDotL) {
  float halfSquared = halfVectorSquared(toLight, s.view);
  float nDotSum = max(nDotL + dot(s.normal, s.view), 0.0);
  float lobe = ggxSmith(s.alphaSquared, s.nDotV, s.rootOfView, nDotL, nDotSum, halfSquared);
  float weight = schlickWeight(halfVectorCosine(halfSquared));
  vec3 fresnel = s.f0 * (1.0 - weight) + weight;
  return fresnel * lobe * energyCompensation(s.albedo, s.f0) + s.diffuseColor * ((1.0 - weight) * (1.0 - DIELECTRIC_F0));
}

vec3 indirectLight(MetallicRoughness s) {
  vec3 diffuse = irradiance(s.normal);
  vec3 specular = reflectedRadiance(s.normal, s.view, s.roughness);
  if (hasMap(MAP_SLOT_OCCLUSION)) {
    float occlusion = ambientOcclusion();
    diffuse *= multibounceOcclusion(occlusion, s.diffuseColor);
    specular *= multibounceOcclusion(specularOcclusion(occlusion, s.nDotV, s.roughness), s.f0);
  }
  // The albedo is not linear in F0, so a mixture would lose energy if its F0 were mixed.
  float ofDielectric = multiscatterAlbedo(s.albedo, vec3(DIELECTRIC_F0)).x;
  vec3 reflected = vec3(ofDielectric);
  if (material.metalness > 0.0) reflected = lerp(reflected, multiscatterAlbedo(s.albedo, baseColor()), s.metalness);
  return diffuse * s.diffuseColor * (1.0 - ofDielectric) + specular * reflected;
}
