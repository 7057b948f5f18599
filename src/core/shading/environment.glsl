// What a metallic-roughness surface reflects of the built-in environment. That is a formula and not an image: a dome
// that is brighter above its horizon, and rectangular softboxes. A rectangle blurred by a box is a trapezoid along each
// axis, so roughness only widens the edges, until the reflection fades into the diffuse light from the same direction.
#include "inputs.glsl"
#include "math.glsl"

/** Half the width of the blur, as a sine: that of a perfect mirror, and what each unit of GGX's alpha adds. */
const float LEAST_BLUR = 0.03;
const float BLUR_PER_ALPHA = 1.6;
/** From this alpha on, the reflection is as blurred as diffuse light. */
const float DIFFUSE_ALPHA = 0.6;

float trapezoid(float offset, float halfSize, float blur) {
  float top = 2.0 * min(blur, halfSize);
  return smoothstep(0.0, top, halfSize + blur - abs(offset)) * top * (0.5 / blur);
}

/** Within the lobe around a unit direction. */
vec3 environmentRadiance(vec3 direction, float roughness) {
  Environment dome = EnvironmentAt(lighting.environment);
  float alpha = square(roughness);
  float blur = LEAST_BLUR + BLUR_PER_ALPHA * alpha;
  float height = dot(direction, dome.up.xyz);
  float side = 2.0 * smoothstep(-2.0, 2.0, 2.0 * height * (0.5 / blur)) - 1.0;
  float sharp = side * dome.horizonStep + height * dome.slope;
  float diffuse = height * (dome.horizonStep + dome.slope * 2.0 / 3.0);
  for (int number = 0; number < SOFTBOX_COUNT; number++) {
    Softbox box = SoftboxAt(dome.softboxes + number * SOFTBOX_BYTES);
    float ahead = max(dot(direction, box.toward.xyz), 0.0);
    diffuse += ahead * box.irradiance;
    if (anyInvocation(alpha < DIFFUSE_ALPHA)) {
      float across = trapezoid(dot(direction, box.across.xyz), box.halfWidth, blur);
      float up = trapezoid(dot(direction, box.up.xyz), box.halfHeight, blur);
      sharp += across * up * min(2.0 * ahead, 1.0) * box.radiance;
    }
  }
  return (dome.base + lerp(diffuse, sharp, 1.0 - smoothstep(0.0, DIFFUSE_ALPHA, alpha))) * dome.color.rgb;
}
