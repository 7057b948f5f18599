// The module for "phong" and "normal", and for "unlit", "flat" and "lambert" with more than a colour map.
#include "brdf.glsl"
#include "indirect.glsl"
#include "normals.glsl"

struct Surface {
  vec3 normal;
  vec3 view;
};

void addLight(inout vec3 sum, Surface surface, vec3 toLight, float attenuation, int light) {
  float arriving = max(dot(surface.normal, toLight), 0.0) * attenuation;
  vec3 reflectance = baseColor();
  if (material.shading == SHADING_PHONG && anyInvocation(arriving > 0.0)) {
    vec3 halfway = unit(toLight + surface.view);
    vec3 fresnel = lerp(material.specular.rgb, vec3(1), schlickWeight(saturate(dot(halfway, surface.view))));
    float lobe = blinnPhong(saturate(dot(surface.normal, halfway)), material.shininess);
    reflectance += fresnel * (lobe * texel(MAP_SLOT_SPECULAR).r);
  }
  sum += reflectance * arriving * vec3At(light, LIGHT_RECORD_COLOR);
}

#include "direct.glsl"

void main() {
  openBatch();
  if (!batch.isLit) {
    setColor(unlitColor());
    return;
  }
  vec3 view = viewVector();
  Surface surface = Surface(shadingNormal(view), view);
  if (material.shading == SHADING_NORMAL) {
    setColor(surface.normal * 0.5 + 0.5);
    return;
  }
  vec3 direct = directLight(surface);
  if (batch.isLast) setColor(direct + baseColor() * irradiance(surface.normal) * ambientOcclusion());
  else keepSum(direct);
}
