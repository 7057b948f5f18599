// Sums the directional, point and spot lights. The file that includes this one first declares a `Surface`, and
// `void addLight(inout vec3 sum, Surface surface, vec3 toLight, float attenuation, int light)`.
#include "inputs.glsl"

/**
 * The kernels sample the lights whose direction or strength varies between pixels. If more of those reach a batch than
 * they have room for, they call the module again, and it goes on from the same sum, so that no bit depends on the batch.
 */
vec3 directLight(Surface surface) {
  vec3 sum = vec3(0);
  if (batch.resumes) sum = pixelVec3(batch.sums, RGBA_BYTES, RGBA_RED);
  for (int index = 0; index < batch.sampledLightCount; index++) {
    int samples = batch.lightSamples + index * batch.lightSamplesPitch;
    vec4 arriving = pixelVec4(samples, LIGHT_SAMPLE_BYTES, LIGHT_SAMPLE_X);
    addLight(sum, surface, arriving.xyz, arriving.w, intAt(batch.sampledLights + 4 * index, 0));
  }
  for (int light = batch.uniformLights; light < batch.uniformLightsEnd; light += LIGHT_RECORD_BYTES) {
    addLight(sum, surface, vec3At(light, LIGHT_RECORD_VECTOR), 1.0, light);
  }
  return sum;
}

/** For a call that is not the batch's last. */
void keepSum(vec3 sum) {
  setPixelVec3(batch.sums, RGBA_BYTES, RGBA_RED, sum);
}
