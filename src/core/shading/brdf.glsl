// The formulas of reflection. Specular terms are pi times those of the papers, since a light of intensity 1 is pi times
// a unit of irradiance. `alpha` is the square of the roughness.
#include "math.glsl"

/** The reflectance at normal incidence of all that is not metal. */
const float DIELECTRIC_F0 = 0.04;

/** Of a dielectric in air. */
float f0OfIor(float ior) {
  return square((ior - 1.0) / (ior + 1.0));
}

/** F = F0 + (1 - F0) weight */
float schlickWeight(float cosine) {
  float rest = 1.0 - cosine;
  return square(square(rest)) * rest;
}

// The half vector H = (L + V) / |L + V| is never made. With s = |L + V|^2 / 2 = 1 + L.V, its cosines follow from
// V.H^2 = s / 2 and N.H^2 = (N.L + N.V)^2 / (2 s), which saves the longest wait in a light's code.

float halfwaySquare(vec3 toLight, vec3 view) {
  return max(1.0 + dot(toLight, view), 1e-6);
}

float halfwayCosine(float s) {
  return sqrt(0.5 * s);
}

/** A GGX lobe as one view sees it, with all that its lights share. */
struct Lobe {
  float alphaSquared;
  /** 1 - a^2 */
  float smoothness;
  /** The second is clamped to 0..1. */
  float signedNDotV;
  float nDotV;
  float rootOfView;
};

/** sqrt(a^2 + (1 - a^2) cosine^2) */
float smithRoot(Lobe lobe, float cosine) {
  return sqrt(square(cosine) * lobe.smoothness + lobe.alphaSquared);
}

Lobe lobeOf(float roughness, float nDotV) {
  float alphaSquared = square(square(roughness));
  Lobe lobe = Lobe(alphaSquared, 1.0 - alphaSquared, nDotV, saturate(nDotV), 0.0);
  lobe.rootOfView = smithRoot(lobe, lobe.nDotV);
  return lobe;
}

/**
 * D V, with one division for both: the GGX distribution, D = a^2 / (1 - (1 - a^2) N.H^2)^2, times Smith's
 * height-correlated visibility, V = 0.5 / (N.L root(N.V) + N.V root(N.L)).
 */
float ggxSmith(Lobe lobe, float nDotL, float s) {
  float twice = s + s;
  float least = lobe.alphaSquared * twice;
  float spread = max(least, twice - square(max(nDotL + lobe.signedNDotV, 0.0)) * lobe.smoothness);
  float shadowing = max(nDotL * lobe.rootOfView + lobe.nDotV * smithRoot(lobe, nDotL), 1e-6);
  return least * s / (square(spread) * shadowing);
}

/** D V */
float blinnPhong(float nDotH, float shininess) {
  return pow(nDotH, shininess) * (shininess / 8.0 + 0.25);
}

float quadratic(float x, float constant, float linear, float squared) {
  return (squared * x + linear) * x + constant;
}

/**
 * The directional albedo of one bounce off GGX, where F0 is 0 and where it is 1. These are least-squares fits to its
 * integrals over the hemisphere, in place of the usual look-up table, and are off by 0.01 in the root mean square.
 */
vec2 ggxAlbedo(float nDotV, float roughness) {
  float alpha = square(roughness);
  float slant = 1.0 - nDotV;
  float loss = quadratic(alpha, -0.117, 2.1036, -1.3026) + quadratic(alpha, 1.179, -3.1144, 1.6925) * slant
    + quadratic(alpha, -0.2192, -1.1825, 1.0827) * square(square(slant));
  float whole = min(1.0 - loss * alpha, 1.0);
  float grazing = quadratic(roughness, -3.5744, 3.5713, -1.1174) * roughness + 1.1749;
  float broad = quadratic(roughness, 0.7117, -1.4673, 0.7636) * roughness;
  return vec2(min(whole, max(grazing * schlickWeight(nDotV) + broad * square(slant), 0.0)), whole);
}

/** The directional albedo over any number of bounces (Fdez-Agüera): FssEss / (1 - (1 - Ess) Favg). */
vec3 multiscatterAlbedo(vec2 albedo, vec3 f0) {
  float missing = 1.0 - albedo.y;
  return (albedo.x + (albedo.y - albedo.x) * f0) / (1.0 - missing * (1.0 / 21.0) - missing * (20.0 / 21.0) * f0);
}

/** What a highlight is multiplied by, to put back the energy of further bounces: 1 + F0 (1 / Ess - 1). */
vec3 energyCompensation(vec2 albedo, vec3 f0) {
  return 1.0 + f0 * (1.0 / albedo.y - 1.0);
}

/** Bright occluders pass on some of the light that they block (the fit of Jimenez and others). */
vec3 multibounceOcclusion(float occlusion, vec3 albedo) {
  vec3 cubic = 2.0404 * albedo - 0.3324;
  vec3 squared = -4.7951 * albedo + 0.6417;
  vec3 linear = 2.7552 * albedo + 0.6903;
  return occlusion * max((cubic * occlusion + squared) * occlusion + linear, 1.0);
}

/** A narrow lobe that is seen head on escapes more of the occlusion than diffuse light does (Lagarde). */
float specularOcclusion(float occlusion, float nDotV, float roughness) {
  return saturate(pow(nDotV + occlusion, exp2(-16.0 * roughness - 1.0)) + occlusion - 1.0);
}
