// The light of the frame's environments, from their prefiltered maps. A map's level is an octahedron whose faces are cut
// into triangles, unfolded into a square. A lookup blends the three vertices around a direction, and needs no borders.
#include "inputs.glsl"
#include "math.glsl"

/** A whole number from 0 up to this, when added to it, lies in the low bits of the sum. That is quicker than `int`. */
const float INTEGER_BIAS = 8388608.0;

/** The addresses of a triangle's vertices, and their barycentric weights. */
struct MapTriangle {
  ivec3 vertices;
  vec3 weights;
};

/** In the level with that many steps from the zenith to the horizon. It lies in the map even if the direction is NaN. */
MapTriangle findTriangle(Environment environment, vec3 inView, float steps) {
  vec3 direction = mat3(environment.fromViewX.xyz, environment.fromViewY.xyz, environment.fromViewZ.xyz) * inView;
  vec3 size = abs(direction);
  // Each quarter of the square is a mirror image of the first. The lower hemisphere is folded out into its corner.
  vec2 place = (size.xz + max(0.0, -direction.y)) * (steps / (size.x + size.y + size.z));
  place = min(vec2(steps - 0.001), place);
  vec2 cell = floor(place);
  vec2 within = place - cell;
  vec2 pitch = float(MAP_VERTEX_BYTES) * vec2(1.0, 2.0 * steps + 1.0);
  vec2 outward = mix(pitch, -pitch, lessThan(direction.xz, vec2(0)));
  float inner = float(MAP_VERTEX_BYTES * ZENITH_FACTOR) * square(steps) + dot(cell, outward) + INTEGER_BIAS;
  float pastDiagonal = within.x + within.y - 1.0;
  vec3 offsets = inner + vec3(outward, pastDiagonal > 0.0 ? outward.x + outward.y : 0.0);
  return MapTriangle(
    floatBitsToInt(offsets) + (environment.map - floatBitsToInt(INTEGER_BIAS)),
    vec3(min(within, 1.0 - within.yx), abs(pastDiagonal))
  );
}

/** The radiance at the level's roughness, and at the next level's. */
void readTriangle(MapTriangle triangle, out vec3 sharper, out vec3 rougher) {
  mat3 own, next;
  for (int corner = 0; corner < 3; corner++) {
    ivec3 words = ivec4At(triangle.vertices[corner]).rgb;
    own[corner] = intBitsToFloat(words);
    next[corner] = intBitsToFloat(words << 16);
  }
  sharper = own * triangle.weights;
  rougher = next * triangle.weights;
}

/** The mean radiance within the GGX lobe around a direction of any length. */
vec3 environmentRadiance(vec3 direction, float roughness) {
  vec3 sum = vec3(0);
  for (int at = lighting.environment; at != 0; at = intAt(at, ENVIRONMENT_NEXT)) {
    Environment environment = EnvironmentAt(at);
    float lod = max(0.0, environment.levelCount * roughness * (2.0 - roughness));
    float level = min(environment.levelCount - 1.0, floor(lod));
    float steps = intBitsToFloat(floatBitsToInt(environment.steps) - (floatBitsToInt(level + INTEGER_BIAS) << 23));
    vec3 sharper, rougher;
    readTriangle(findTriangle(environment, direction, steps), sharper, rougher);
    sum += lerp(sharper, rougher, lod - level) * environment.color.rgb;
  }
  return sum;
}

/** Over pi, so it is what a white diffuse surface shows. */
vec3 environmentIrradiance(vec3 normal) {
  vec3 sum = vec3(0);
  for (int at = lighting.environment; at != 0; at = intAt(at, ENVIRONMENT_NEXT)) {
    Environment environment = EnvironmentAt(at);
    vec3 sharper, diffuse;
    readTriangle(findTriangle(environment, normal, float(COARSEST_STEPS)), sharper, diffuse);
    sum += diffuse * environment.color.rgb;
  }
  return sum;
}
