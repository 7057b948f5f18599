// What the kernels hand to a lighting module. An invocation is one pixel of a batch, and vectors are in view space.

// These are the same for the whole batch, so the compiler computes what follows from them once, and branches on them.
LightingCall batch;
MaterialRecord material;
LightingRecord lighting;
ViewRecord camera;

/** Call it first. */
void openBatch() {
  batch = LightingCallAt(parameter());
  material = MaterialRecordAt(batch.material);
  if (batch.hasShadedRoughness) material.roughness = material.metalness = 1.0;
  lighting = LightingRecordAt(batch.lighting);
  camera = ViewRecordAt(batch.view);
}

vec3 vec3At(int record, int offset) {
  return vec3(floatAt(record, offset), floatAt(record, offset + 4), floatAt(record, offset + 8));
}

/** Three fields in a row, from an array with a record for each span. */
vec3 pixelVec3(int array, int stride, int offset) {
  return vec3(pixelFloat(array, stride, offset), pixelFloat(array, stride, offset + 16), pixelFloat(array, stride, offset + 32));
}

vec4 pixelVec4(int array, int stride, int offset) {
  return vec4(pixelVec3(array, stride, offset), pixelFloat(array, stride, offset + 48));
}

void setPixelVec3(int array, int stride, int offset, vec3 value) {
  for (int axis = 0; axis < 3; axis++) setPixelFloat(array, stride, offset + 16 * axis, value[axis]);
}

/** The material's colour, times its map, the vertex colours and the tint. */
vec3 baseColor() {
  return pixelVec3(batch.spans, SPAN_BYTES, SPAN_RED);
}

/** Puts the light that leaves the pixel in the place of its base colour. It must not be called in divergent code. */
void setColor(vec3 light) {
  setPixelVec3(batch.spans, SPAN_BYTES, SPAN_RED, light);
}

/** As it was interpolated, so of any length. */
vec3 vertexNormal() {
  return pixelVec3(batch.normals, SPAN_BYTES, SPAN_NORMAL_X);
}

/** It is NaN in a pixel that is masked out. */
vec3 position() {
  return pixelVec3(batch.positions, POSITION_BYTES, POSITION_X);
}

bool hasMap(int slot) {
  return (batch.mapSlots & (1 << slot)) != 0;
}

/** Linear. It is white where the material has no map. */
vec4 texel(int slot) {
  return pixelVec4(intAt(batch.texels, 4 * slot), RGBA_BYTES, RGBA_RED);
}
