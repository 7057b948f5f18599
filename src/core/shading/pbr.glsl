// The module for the shading "pbr".
#include "metallic-roughness.glsl"

#define Surface MetallicRoughness

void addLight(inout vec3 sum, Surface surface, vec3 toLight, float attenuation, int light) {
  float nDotL = max(dot(surface.normal, toLight), 0.0);
  float arriving = nDotL * attenuation;
  if (anyInvocation(arriving > 0.0)) {
    sum += reflectedLight(surface, toLight, nDotL, arriving) * vec3At(light, LIGHT_RECORD_COLOR);
  }
}

#include "direct.glsl"

void main() {
  openBatch();
#ifdef IS_DIELECTRIC
  material.metalness = 0.0;
#endif
  if (!batch.isLit) {
    setColor(unlitColor());
    return;
  }
  Surface surface = metallicRoughness();
  vec3 direct = directLight(surface);
  if (batch.isLast) setColor(direct + indirectLight(surface));
  else keepSum(direct);
}
