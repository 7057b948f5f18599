// The module for a "pbr" material with any of glTF's further layers. From the top they are clearcoat, sheen, a thin film,
// and then the specular lobe over a base that scatters or transmits. Each takes what it reflects from those below it.
// A layer that the material lacks is skipped by a real branch.
#include "anisotropy.glsl"
#include "clearcoat.glsl"
#include "iridescence.glsl"
#include "metallic-roughness.glsl"
#include "sheen.glsl"
#include "transmission.glsl"

struct Sheen {
  vec3 color;
  float roughness;
  float lambdaOfView;
  float albedo;
};

struct Surface {
  MetallicRoughness base;
  /** The reflectance of the dielectric head on and at a grazing angle, and of the blend with metal at a grazing angle. */
  vec3 dielectricF0;
  float dielectricF90;
  float f90;
  /** The shares of light from all around that the specular lobe reflects, and that it lets into the dielectric. */
  vec3 specularAlbedo;
  float entering;
  float transmission;
  Anisotropy anisotropy;
  Sheen sheen;
  Clearcoat coat;
};

bool has(int layer) {
  return (material.layers & layer) != 0;
}

float largest(vec3 color) {
  return max(color.r, max(color.g, color.b));
}

/** As `multiscatterAlbedo`, for a surface that reflects only `f90` at a grazing angle. */
vec3 dimmedAlbedo(vec2 albedo, vec3 f0, float f90) {
  vec3 once = max(albedo.x * f90 + (albedo.y - albedo.x) * f0, 0.0);
  return once / (1.0 - (1.0 - albedo.y) * lerp(max(f0, 0.0), vec3(f90), 1.0 / 21.0));
}

void findFresnel(inout Surface s) {
  float metalness = s.base.metalness;
  vec3 tint = material.specularColor.rgb * texel(MAP_SLOT_SPECULAR_COLOR).rgb;
  s.dielectricF90 = material.specularColor.a * texel(MAP_SLOT_SPECULAR_INTENSITY).a;
  s.dielectricF0 = min(f0OfIor(material.refraction.z) * tint, 1.0) * s.dielectricF90;
  vec3 metalF0 = baseColor();
  if (has(LAYER_IRIDESCENCE)) {
    float thickness = lerp(material.iridescence.z, material.iridescence.w, texel(MAP_SLOT_IRIDESCENCE_THICKNESS).g);
    float strength = thickness > 0.0 ? material.iridescence.x * texel(MAP_SLOT_IRIDESCENCE).r : 0.0;
    Film film = filmOf(material.iridescence.y, thickness, s.base.lobe.nDotV);
    s.dielectricF0 = lerp(s.dielectricF0, filmF0(film, s.dielectricF0), strength);
    s.dielectricF90 = lerp(s.dielectricF90, 1.0, strength);
    if (material.metalness > 0.0) metalF0 = lerp(metalF0, filmF0(film, metalF0), strength);
  }
  vec3 dielectricAlbedo = dimmedAlbedo(s.base.albedo, s.dielectricF0, s.dielectricF90);
  s.base.f0 = lerp(s.dielectricF0, metalF0, metalness);
  s.f90 = lerp(s.dielectricF90, 1.0, metalness);
  s.specularAlbedo = lerp(dielectricAlbedo, dimmedAlbedo(s.base.albedo, metalF0, 1.0), metalness);
  // By the strongest channel, so that a tinted reflection leaves no opposite tint in the base.
  s.entering = 1.0 - largest(dielectricAlbedo);
}

Sheen sheenOf(float nDotV) {
  vec3 color = min(material.sheen.rgb * texel(MAP_SLOT_SHEEN_COLOR).rgb, 1.0);
  float roughness = max(material.sheen.a * texel(MAP_SLOT_SHEEN_ROUGHNESS).a, LEAST_SHEEN_ROUGHNESS);
  return Sheen(color, roughness, sheenLambda(nDotV, square(roughness)), sheenAlbedo(nDotV, roughness));
}

Surface physicalSurface() {
  Surface s;
  s.base = metallicRoughness();
  findFresnel(s);
  s.transmission = material.refraction.x * texel(MAP_SLOT_TRANSMISSION).r;
  if (has(LAYER_ANISOTROPY)) s.anisotropy = anisotropyOf(s.base.normal, s.base.roughness);
  if (has(LAYER_SHEEN)) s.sheen = sheenOf(s.base.lobe.nDotV);
  if (has(LAYER_CLEARCOAT)) s.coat = clearcoatOf(s.base.view);
  return s;
}

/** The BRDF of all but the coat. */
vec3 uncoatedReflectance(Surface s, vec3 toLight, float nDotL) {
  MetallicRoughness base = s.base;
  float halfway = halfwaySquare(toLight, base.view);
  float lobe;
  if (has(LAYER_ANISOTROPY)) lobe = anisotropicGgxSmith(s.anisotropy, base.normal, base.view, toLight);
  else lobe = ggxSmith(base.lobe, nDotL, halfway);
  float weight = schlickWeight(halfwayCosine(halfway));
  float scattered = min(1.0 - lerp(largest(s.dielectricF0), s.dielectricF90, weight), 1.0) * (1.0 - s.transmission);
  vec3 specular = max(lerp(base.f0, vec3(s.f90), weight), 0.0) * lobe * energyCompensation(base.albedo, max(base.f0, 0.0));
  vec3 sum = specular + base.diffuseColor * scattered;
  if (has(LAYER_SHEEN)) {
    Sheen sheen = s.sheen;
    float sineSquared = 1.0 - square(max(nDotL + base.lobe.signedNDotV, 0.0)) / (2.0 * halfway);
    sum *= 1.0 - largest(sheen.color) * max(sheen.albedo, sheenAlbedo(nDotL, sheen.roughness));
    sum += sheen.color * charlie(square(sheen.roughness), base.lobe.nDotV, sheen.lambdaOfView, nDotL, sineSquared);
  }
  return sum;
}

void addLight(inout vec3 sum, Surface s, vec3 toLight, float attenuation, int light) {
  vec3 color = vec3At(light, LIGHT_RECORD_COLOR);
  float nDotL = saturate(dot(s.base.normal, toLight));
  float arriving = nDotL * attenuation;
  if (anyInvocation(arriving > 0.0)) sum += uncoatedReflectance(s, toLight, nDotL) * (arriving * (1.0 - s.coat.albedo)) * color;
  if (has(LAYER_CLEARCOAT)) sum += clearcoatHighlight(s.coat, s.base.view, toLight) * attenuation * color;
}

#include "direct.glsl"

/** The share of light from all around that gets through the coat and the sheen. */
float underLayers(Surface s) {
  return (1.0 - s.coat.albedo) * (1.0 - largest(s.sheen.color) * s.sheen.albedo);
}

vec3 layeredIndirectLight(Surface s) {
  MetallicRoughness base = s.base;
  vec3 lobeNormal = base.normal;
  if (has(LAYER_ANISOTROPY)) lobeNormal = bentNormal(s.anisotropy, base.normal, base.view, base.roughness);
  vec3 specular = reflectedRadiance(lobeNormal, base.view, base.roughness) * s.specularAlbedo;
  vec3 arriving = vec3(0);
  if (has(LAYER_SHEEN) || material.refraction.x < 1.0 || hasMap(MAP_SLOT_TRANSMISSION)) arriving = irradiance(base.normal);
  vec3 diffuse = arriving * base.diffuseColor * (s.entering * (1.0 - s.transmission));
  vec3 layers = arriving * s.sheen.color * (s.sheen.albedo * (1.0 - s.coat.albedo));
  if (has(LAYER_CLEARCOAT)) layers += reflectedRadiance(s.coat.normal, base.view, s.coat.roughness) * s.coat.albedo;
  if (hasMap(MAP_SLOT_OCCLUSION)) {
    float occlusion = ambientOcclusion();
    diffuse *= multibounceOcclusion(occlusion, base.diffuseColor);
    specular *= multibounceOcclusion(specularOcclusion(occlusion, base.lobe.nDotV, base.roughness), max(base.f0, 0.0));
    layers *= occlusion;
  }
  return (diffuse + specular) * underLayers(s) + layers;
}

void main() {
  openBatch();
  if (!batch.isLit) {
    setColor(unlitColor());
    return;
  }
  Surface s = physicalSurface();
  vec3 direct = directLight(s);
  if (!batch.isLast) {
    keepSum(direct);
    return;
  }
  if (has(LAYER_TRANSMISSION)) {
    vec3 share = s.base.diffuseColor * (s.transmission * s.entering * underLayers(s));
    transmit(share, s.base.normal, s.base.view, s.base.roughness, material.roughness);
  }
  // The kernels add all of the emission next, though it too lies under the coat.
  vec3 heldBack = material.emissive.rgb * texel(MAP_SLOT_EMISSIVE).rgb * s.coat.albedo;
  setColor(direct + layeredIndirectLight(s) - heldBack);
}
