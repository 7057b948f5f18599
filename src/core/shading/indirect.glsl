// Light from all around: ambient, hemisphere, environment and baked light.
#include "environment.glsl"
#include "inputs.glsl"
#include "math.glsl"

/** The share of indirect light that arrives. */
float ambientOcclusion() {
  return lerp(1.0, texel(MAP_SLOT_OCCLUSION).r, material.occlusionStrength);
}

vec3 bakedLight() {
  return texel(MAP_SLOT_LIGHT).rgb * material.lightMapIntensity;
}

/** An unlit material, or a line or point without a normal, still shows its baked light and its occlusion. */
vec3 unlitColor() {
  return baseColor() * ambientOcclusion() * (hasMap(MAP_SLOT_LIGHT) ? bakedLight() : vec3(1));
}

int distantLight(int index) {
  return lighting.distantLights + index * LIGHT_RECORD_BYTES;
}

/** Whether the light from all around is more than ambient light. */
bool hasSky() {
  return lighting.environment != 0 || lighting.distantLightCount > lighting.directLightCount;
}

/** Of ambient, hemisphere and environment lights. */
vec3 distantIrradiance(vec3 normal) {
  vec3 sum = lighting.ambient.rgb + environmentIrradiance(normal);
  int end = distantLight(lighting.distantLightCount);
  for (int light = distantLight(lighting.directLightCount); light < end; light += LIGHT_RECORD_BYTES) {
    float nDotL = max(floatAt(light, LIGHT_RECORD_LEAST_COSINE), dot(normal, vec3At(light, LIGHT_RECORD_VECTOR)));
    sum += nDotL * vec3At(light, LIGHT_RECORD_COLOR);
  }
  return sum;
}

vec3 irradiance(vec3 normal) {
  vec3 sum = distantIrradiance(normal);
  if (hasMap(MAP_SLOT_LIGHT)) sum += bakedLight();
  return sum;
}

/** From -1 on the ground to 1 in the sky: a sharp horizon, which roughness blurs until it is the cosine. */
float blurredHorizon(float height, float alpha) {
  float width = 2.0 * alpha / (alpha + 1.0);
  return height / sqrt(lerp(square(width), 1.0, square(height)));
}

/** The mean radiance within a specular lobe. A rough one leans from the mirror direction toward the normal. */
vec3 reflectedRadiance(vec3 normal, vec3 view, float roughness) {
  vec3 sum = lighting.ambient.rgb;
  if (hasSky()) {
    float alpha = square(roughness);
    vec3 direction = unit(lerp(2.0 * dot(normal, view) * normal - view, normal, square(alpha)));
    sum += environmentRadiance(direction, roughness);
    int end = distantLight(lighting.distantLightCount);
    for (int light = distantLight(lighting.directLightCount); light < end; light += LIGHT_RECORD_BYTES) {
      float height = dot(direction, vec3At(light, LIGHT_RECORD_VECTOR));
      sum += blurredHorizon(height, alpha) * vec3At(light, LIGHT_RECORD_COLOR);
    }
  }
  return sum;
}
