// Where a pixel of glass looks into the backdrop. The kernels sample it there, once the module has returned.
#include "inputs.glsl"
#include "math.glsl"

void setRefraction(int field, float value) {
  setPixelFloat(batch.refractions, REFRACTION_BYTES, field, value);
}

/** The ray bends where it enters, and shows what lies on the line of sight through the point where it ends. */
void traceRay(BackdropRecord backdrop, vec3 normal, vec3 view, float ior, float depth, int columnField) {
  vec4 end = vec4(position() + refract(-view, normal, 1.0 / ior) * depth, 1);
  float scale = 1.0 / max(dot(end, backdrop.wFromView), 1e-30);
  setRefraction(columnField, dot(end, backdrop.columnFromView) * scale);
  setRefraction(columnField + 16, dot(end, backdrop.rowFromView) * scale);
}

/** `share` is how much light the surface lets in. `roughness` has been filtered, and `givenRoughness` not. */
void transmit(vec3 share, vec3 normal, vec3 view, float roughness, float givenRoughness) {
  BackdropRecord backdrop = BackdropRecordAt(batch.backdrop);
  float ior = material.refraction.z;
  float depth = 0.0;
  if (material.refraction.y > 0.0) {
    float scale = pixelFloat(batch.refractions, REFRACTION_BYTES, REFRACTION_SCALE);
    depth = material.refraction.y * texel(MAP_SLOT_THICKNESS).g * scale;
  }
  // Beer's law.
  if (material.attenuation.w > 0.0) {
    float distances = min(depth * (material.attenuation.w / backdrop.unitLength), 1e9);
    share *= exp2(max(log2(clamp(material.attenuation.rgb, 1e-30, 1.0)) * distances, -100.0));
  }
  setPixelVec3(batch.refractions, REFRACTION_BYTES, REFRACTION_RED, share);

  // Facets scatter light only as far as they bend it, which at an index of 1 is not at all.
  float blur = min(roughness, givenRoughness + MOST_ADDED_ROUGHNESS) * min(2.0 * ior - 2.0, 1.0);
  setRefraction(REFRACTION_LEVEL, backdrop.sharpestLevel + blur * backdrop.levelsPerRoughness);
  traceRay(backdrop, normal, view, ior, depth, REFRACTION_COLUMN);
  if (material.refraction.w > 0.0) {
    // The Abbe number is (n - 1) over the difference between blue's index and red's, and 20 over the dispersion.
    float spread = (ior - 1.0) * material.refraction.w / 40.0;
    traceRay(backdrop, normal, view, max(ior - spread, 1.0), depth, REFRACTION_RED_COLUMN);
    traceRay(backdrop, normal, view, ior + spread, depth, REFRACTION_BLUE_COLUMN);
  }
}
