// The GLSL around an effect's. Its functions are those of `EffectPixel`, and the intrinsics are in effect-routine.ts.

/** Each takes an offset in any of four ways. */
const READERS = {
  colorAt: "vec4",
  depthAt: "float",
  positionAt: "vec3",
  normalAt: "vec3",
  idAt: "int",
  instanceAt: "int",
};

const OVERLOADS = Object.entries(READERS).map(
  ([name, type]) => `${type} ${name}() { return ${name}(ivec2(0)); }
  ${type} ${name}(int dx, int dy) { return ${name}(ivec2(dx, dy)); }
  ${type} ${name}(vec2 offset) { return ${name}(ivec2(floor(clamp(offset, -16384.0, 16384.0) + 0.5))); }`,
);

export const BEFORE_EFFECT: string = `struct Pixel { vec3 color; float alpha; vec2 uv; ivec2 coord; };

  // The first of the samples of the pixel at an offset.
  ivec2 rastile_sampleAt(ivec2 offset) {
    return clamp(rastile_coord() + offset, ivec2(0), rastile_size() - 1) * rastile_samples();
  }
  // From the eye, in the world.
  vec3 rastile_offsetOf(ivec2 place, float depth) {
    vec4 offset = rastile_offsetFromSample() * vec4(place, depth, 1);
    return offset.xyz / offset.w;
  }
  // Over a face, depth is linear on the screen. The side that is more nearly in line with this sample is on its face.
  float rastile_slope(ivec2 place, ivec2 way) {
    float depth = rastile_depth(place), before = rastile_depth(place - way), after = rastile_depth(place + way);
    if (after == 0.0) return before == 0.0 ? 0.0 : depth - before;
    float bendBefore = abs(rastile_depth(place - 2 * way) - before + (depth - before));
    float bendAfter = abs(rastile_depth(place + 2 * way) - after + (depth - after));
    return before != 0.0 && bendBefore < bendAfter ? depth - before : after - depth;
  }
  vec4 rastile_weighed(ivec2 place) {
    vec4 color = rastile_color(place);
    return vec4(color.rgb * color.a, color.a);
  }

  vec4 colorAt(ivec2 offset) { return rastile_color(rastile_coord() + offset); }
  float depthAt(ivec2 offset) {
    ivec2 place = rastile_sampleAt(offset);
    float depth = rastile_depth(place);
    return depth == 0.0 ? intBitsToFloat(0x7f800000) : dot(rastile_offsetOf(place, depth), rastile_forward());
  }
  vec3 positionAt(ivec2 offset) {
    ivec2 place = rastile_sampleAt(offset);
    float depth = rastile_depth(place);
    return depth == 0.0 ? vec3(0) : rastile_eye() + rastile_offsetOf(place, depth);
  }
  vec3 normalAt(ivec2 offset) {
    ivec2 place = rastile_sampleAt(offset);
    float depth = rastile_depth(place);
    if (depth == 0.0) return vec3(0);
    // The derivatives of the position, times w.
    vec3 here = rastile_offsetOf(place, depth);
    vec4 right = rastile_offsetFromSample() * vec4(1, 0, rastile_slope(place, ivec2(1, 0)), 0);
    vec4 down = rastile_offsetFromSample() * vec4(0, 1, rastile_slope(place, ivec2(0, 1)), 0);
    return normalize(cross(down.xyz - here * down.w, right.xyz - here * right.w));
  }
  int idAt(ivec2 offset) { return rastile_object(rastile_sampleAt(offset)).x; }
  int instanceAt(ivec2 offset) { return rastile_object(rastile_sampleAt(offset)).y; }
  ${OVERLOADS.join("\n")}

  vec4 colorAtUv(vec2 uv) {
    vec2 place = clamp(vec2(uv.x, 1.0 - uv.y), 0.0, 1.0) * vec2(rastile_size()) - 0.5;
    vec2 share = fract(place);
    ivec2 first = ivec2(floor(place));
    vec4 upper = mix(rastile_weighed(first), rastile_weighed(first + ivec2(1, 0)), share.x);
    vec4 lower = mix(rastile_weighed(first + ivec2(0, 1)), rastile_weighed(first + 1), share.x);
    vec4 color = mix(upper, lower, share.y);
    return vec4(color.rgb / max(color.a, 1e-9), color.a);
  }`;

export const AFTER_EFFECT: string = `layout(location = 0) out vec4 rastile_result;
  void main() {
    vec4 rastile_before = colorAt();
    vec2 rastile_uv = (vec2(rastile_coord()) + 0.5) / vec2(rastile_size());
    Pixel rastile = Pixel(rastile_before.rgb, rastile_before.a, vec2(rastile_uv.x, 1.0 - rastile_uv.y), rastile_coord());
    fragment(rastile);
    rastile_result = vec4(rastile.color, rastile.alpha);
  }`;
