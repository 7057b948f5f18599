// Cloth, after Estevez and Kulla: fibres that stand up from the surface, and catch the light at grazing angles.
#include "brdf.glsl"

/** The fits below hold from here up. */
const float LEAST_SHEEN_ROUGHNESS = 0.1;

/** The paper's curve for the logarithm of Smith's lambda. */
float sheenCurve(float cosine, float alpha) {
  float smoothness = square(1.0 - alpha);
  float spread = lerp(3.82987, 3.32435, smoothness) * pow(max(cosine, 1e-6), lerp(0.19823, 0.16801, smoothness));
  return lerp(21.5473, 25.3245, smoothness) / (1.0 + spread) + lerp(-1.9776, -1.27393, smoothness) * cosine
    + lerp(-4.32054, -4.85967, smoothness);
}

/** The curve is mirrored about a cosine of a half. */
float sheenLambda(float cosine, float alpha) {
  float curve = sheenCurve(min(cosine, 1.0 - cosine), alpha);
  return exp(cosine < 0.5 ? curve : 2.0 * sheenCurve(0.5, alpha) - curve);
}

/** D V, with D = (2 + 1 / a) sin^(1 / a) / 2, for the sine between the normal and the half vector. V is 1 at most. */
float charlie(float alpha, float nDotV, float lambdaOfView, float nDotL, float sineSquared) {
  float distribution = (1.0 + 0.5 / alpha) * pow(max(sineSquared, 1e-12), 0.5 / alpha);
  return distribution / max(4.0 * nDotL * nDotV * (1.0 + lambdaOfView + sheenLambda(nDotL, alpha)), 1.0);
}

/** A least-squares fit to the integral of `charlie` over the hemisphere, off by 0.01 in the root mean square. */
float sheenAlbedo(float cosine, float roughness) {
  float constant = -1.2571 + 0.7586 * roughness + 0.1972 / roughness;
  float linear = 0.6619 - 1.3128 * roughness - 1.6684 / roughness;
  float squared = 1.0878 - 1.0195 / roughness;
  return min(exp2((squared * cosine + linear) * cosine + constant), 1.0);
}
