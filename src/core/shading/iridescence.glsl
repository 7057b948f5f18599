// A thin film, after Belcour and Barla. Light that bounces inside it interferes with itself, by how much longer its
// path is. Summed over the spectrum, that is the Fourier transform of the eye's response, taken at that length.
#include "brdf.glsl"

/** What a film does whatever lies under it. */
struct Film {
  float ior;
  /** Of `schlickWeight`, above the film and inside it. */
  float outerWeight;
  float innerWeight;
  /** The interference of light that has bounced once and twice, in linear sRGB. */
  vec3 once;
  vec3 twice;
};

// The paper's fit to the colour matching functions: a Gaussian each for X, Y and Z, and a second one for X. Here their
// centres are in radians per nanometre of path, and their widths in the inverse square of that.
const vec4 LOBE_AREAS = vec4(0.84659, 1.00022, 1.00112, 0.15387);
const vec4 LOBE_CENTERS = vec4(0.010562, 0.01128, 0.013876, 0.014074);
const vec4 LOBE_WIDTHS = vec4(1.70855e-7, 3.67331e-7, 2.61035e-7, 1.78766e-7);

vec3 rgbOfLobes(vec4 lobes) {
  const mat3 RGB_FROM_XYZ = mat3(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
  return RGB_FROM_XYZ * vec3(lobes.x + lobes.w, lobes.yz);
}

/** `thickness` is in nanometres, and `ior` at least 1. */
Film filmOf(float ior, float thickness, float nDotV) {
  float innerCosine = sqrt(1.0 - (1.0 - square(nDotV)) / square(ior));
  float path = min(2.0 * ior * thickness * innerCosine, 1e5);
  vec4 wave = cos(LOBE_CENTERS * path);
  vec4 fade = exp(-LOBE_WIDTHS * square(path));
  // Twice the path doubles each angle, and takes each fade to its fourth power.
  vec3 twice = rgbOfLobes(LOBE_AREAS * (2.0 * wave * wave - 1.0) * (fade * fade) * (fade * fade));
  return Film(ior, schlickWeight(nDotV), schlickWeight(innerCosine), rgbOfLobes(LOBE_AREAS * wave * fade), twice);
}

/**
 * The F0 with which Schlick's formula gives, at this angle, what the film reflects over a base of the given F0. Near the
 * edges it may be negative.
 */
vec3 filmF0(Film film, vec3 baseF0) {
  float outer = lerp(f0OfIor(film.ior), 1.0, film.outerWeight);
  vec3 root = sqrt(clamp(baseF0, 0.0, 0.9999));
  vec3 baseIor = (1.0 + root) / (1.0 - root);
  vec3 contrast = (baseIor - film.ior) / (baseIor + film.ior);
  vec3 inner = lerp(contrast * contrast, vec3(1), film.innerWeight);

  vec3 roundTrip = clamp(outer * inner, 1e-5, 0.9999);
  vec3 escaping = square(1.0 - outer) * inner / (1.0 - roundTrip);
  // A round trip turns the wave over, unless the base is less dense than the film and turns it over again.
  vec3 amplitude = sqrt(roundTrip) * mix(vec3(-1), vec3(1), lessThan(contrast, vec3(0)));
  vec3 interference = 2.0 * (escaping - (1.0 - outer)) * amplitude * (film.once + amplitude * film.twice);
  vec3 reflected = outer + escaping + interference;
  return clamp((reflected - film.outerWeight) / max(1.0 - film.outerWeight, 1e-4), -100.0, 1.0);
}
