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
  float roughness;
  Lobe lobe;
  /** Of `ggxAlbedo`. */
  vec2 albedo;
  float metalness;
  vec3 diffuseColor;
  vec3 f0;
  /** With no specular lobe, and with one of height 1, the BRDF at normal incidence. Then what Fresnel adds to the latter. */
  vec3 scattered;
  vec3 headOn;
  vec3 grazing;
};

/** Specular antialiasing: a pixel averages all the normals under it, so a curved surface is that much rougher. */
float filteredRoughness(float given) {
  return min(max(given, LEAST_ROUGHNESS) + curvature(), 1.0);
}

MetallicRoughness metallicRoughness() {
  MetallicRoughness s;
  s.view = viewVector();
  s.normal = shadingNormal(s.view);
  s.roughness = filteredRoughness(material.roughness * texel(MAP_SLOT_ROUGHNESS).g);
  s.lobe = lobeOf(s.roughness, dot(s.normal, s.view));
  s.albedo = ggxAlbedo(s.lobe.nDotV, s.roughness);
  // Metal reflects in its own colour, and scatters nothing.
  s.metalness = material.metalness * texel(MAP_SLOT_METALNESS).b;
  s.diffuseColor = baseColor() * (1.0 - s.metalness);
  s.f0 = baseColor() * s.metalness + DIELECTRIC_F0 * (1.0 - s.metalness);
  vec3 compensation = energyCompensation(s.albedo, s.f0);
  s.scattered = s.diffuseColor * (1.0 - DIELECTRIC_F0);
  s.headOn = s.f0 * compensation;
  s.grazing = compensation - s.headOn;
  return s;
}

/** The BRDF, times what arrives. Only what the dielectric's surface does not reflect is scattered. */
vec3 reflectedLight(MetallicRoughness s, vec3 toLight, float nDotL, float arriving) {
  float halfway = halfwaySquare(toLight, s.view);
  float weight = schlickWeight(halfwayCosine(halfway));
  float highlight = ggxSmith(s.lobe, nDotL, halfway) * arriving;
  return s.scattered * (arriving - arriving * weight) + s.headOn * highlight + s.grazing * (highlight * weight);
}

vec3 indirectLight(MetallicRoughness s) {
  vec3 diffuse = lighting.ambient.rgb;
  vec3 specular = diffuse;
  if (hasSky()) {
    // Metal scatters nothing, and the roughest lobe is the cosine around the normal. Either saves a lookup.
    // Filtering may round a metalness to just over 1, and that pixel's light must not depend on its neighbours.
    if (anyInvocation(s.metalness != 1.0 || s.roughness == 1.0)) diffuse = distantIrradiance(s.normal);
    specular = diffuse;
    if (anyInvocation(s.roughness < 1.0)) {
      specular = mix(diffuse, reflectedRadiance(s.normal, s.view, s.roughness), bvec3(s.roughness < 1.0));
    }
  }
  if (hasMap(MAP_SLOT_LIGHT)) diffuse += bakedLight();
  if (hasMap(MAP_SLOT_OCCLUSION)) {
    float occlusion = ambientOcclusion();
    diffuse *= multibounceOcclusion(occlusion, s.diffuseColor);
    specular *= multibounceOcclusion(specularOcclusion(occlusion, s.lobe.nDotV, s.roughness), s.f0);
  }
  // The albedo is not linear in F0, so a mixture would lose energy if its F0 were mixed.
  float ofDielectric = multiscatterAlbedo(s.albedo, vec3(DIELECTRIC_F0)).x;
  vec3 reflected = vec3(ofDielectric);
  if (material.metalness > 0.0) reflected = lerp(reflected, multiscatterAlbedo(s.albedo, baseColor()), s.metalness);
  return diffuse * s.diffuseColor * (1.0 - ofDielectric) + specular * reflected;
}
