// The formulas of reflection, for four pixels at a time. Specular terms are pi times those of the papers, since a
// light of intensity 1 is pi times a unit of irradiance.

import { exp2, fifthPower, power, squared } from "../../support/powers";
import { greater, lesser, minus, mix, mulAdd, over, plus, saturated, splat, times } from "../../support/simd";
import { BrdfInputs } from "./light-records";

/** The reflectance at normal incidence of all that is not metal. */
export const DIELECTRIC_F0: f32 = 0.04;

/** (1 - cosine)^5 */
// @inline
export function schlickWeight(cosine: v128): v128 {
  return fifthPower(minus(splat(1), cosine));
}

/** F = F0 + (1 - F0) weight */
// @inline
export function fresnelSchlick(f0: v128, weight: v128): v128 {
  return mix(f0, splat(1), weight);
}

/**
 * D V: the GGX distribution, D = a^2 / (1 - nDotH^2 (1 - a^2))^2, times Smith's height-correlated visibility,
 * V = 0.5 / (nDotL sqrt(nDotV^2 (1 - a^2) + a^2) + nDotV sqrt(nDotL^2 (1 - a^2) + a^2)), with one division for both.
 */
// @inline
export function ggxSmith(alpha: v128, nDotV: v128, nDotL: v128, nDotH: v128): v128 {
  const alpha2 = squared(alpha);
  const rest = minus(splat(1), alpha2);
  const masking = times(nDotL, f32x4.sqrt(mulAdd(squared(nDotV), rest, alpha2)));
  const shadowing = times(nDotV, f32x4.sqrt(mulAdd(squared(nDotL), rest, alpha2)));
  const divisorOfD = squared(minus(splat(1), times(squared(nDotH), rest)));
  return over(times(alpha2, splat(0.5)), times(divisorOfD, greater(splat(1e-6), plus(masking, shadowing))));
}

/** D V: nDotH^shininess (shininess + 2) / 8 */
// @inline
export function blinnPhong(nDotH: v128, shininess: f32): v128 {
  return times(power(nDotH, splat(shininess)), splat(shininess / 8 + 0.25));
}

// @inline
function quadratic(x: v128, constant: f32, linear: f32, square: f32): v128 {
  return mulAdd(mulAdd(x, splat(square), splat(linear)), x, splat(constant));
}

// The next two are least-squares fits to the integrals of GGX over the hemisphere, in place of the usual look-up
// table. They are off by 0.01 in the root mean square.

/** The directional albedo where F0 is 1. */
// @inline
export function ggxAlbedo(nDotV: v128, alpha: v128): v128 {
  const slant = minus(splat(1), nDotV);
  const headOn = quadratic(alpha, -0.117, 2.1036, -1.3026);
  const slanted = mulAdd(quadratic(alpha, 1.179, -3.1144, 1.6925), slant, headOn);
  const loss = mulAdd(quadratic(alpha, -0.2192, -1.1825, 1.0827), squared(squared(slant)), slanted);
  return lesser(splat(1), minus(splat(1), times(loss, alpha)));
}

/** The directional albedo where F0 is 0, which is all Fresnel's. */
// @inline
export function ggxFresnelAlbedo(nDotV: v128, roughness: v128): v128 {
  const grazing = mulAdd(quadratic(roughness, -3.5744, 3.5713, -1.1174), roughness, splat(1.1749));
  const broad = times(times(quadratic(roughness, 0.7117, -1.4673, 0.7636), roughness), squared(minus(splat(1), nDotV)));
  return greater(splat(0), mulAdd(grazing, schlickWeight(nDotV), broad));
}

/** The directional albedo over any number of bounces (Fdez-Agüera): FssEss / (1 - (1 - Ess) Favg). */
// @inline
export function multiscatterAlbedo(inputs: BrdfInputs, f0: v128): v128 {
  const singleScatter = mix(inputs.albedoAtZero, inputs.albedoAtOne, f0);
  const averageFresnel = mulAdd(f0, splat(20.0 / 21), splat(1.0 / 21));
  return over(singleScatter, minus(splat(1), times(minus(splat(1), inputs.albedoAtOne), averageFresnel)));
}

/** What a highlight is multiplied by, to put back the energy of further bounces: 1 + F0 (1 / Ess - 1). */
// @inline
export function energyCompensation(inputs: BrdfInputs, f0: v128): v128 {
  return mulAdd(f0, minus(over(splat(1), inputs.albedoAtOne), splat(1)), splat(1));
}

/** Bright occluders pass on some of the light that they block (the fit of Jimenez and others). */
// @inline
export function multibounceOcclusion(occlusion: v128, albedo: v128): v128 {
  const cubic = mulAdd(albedo, splat(2.0404), splat(-0.3324));
  const square = mulAdd(albedo, splat(-4.7951), splat(0.6417));
  const linear = mulAdd(albedo, splat(2.7552), splat(0.6903));
  return times(occlusion, greater(splat(1), mulAdd(mulAdd(cubic, occlusion, square), occlusion, linear)));
}

/** A narrow lobe that is seen head on escapes more of the occlusion than diffuse light does (Lagarde). */
// @inline
export function specularOcclusion(inputs: BrdfInputs): v128 {
  const exponent = exp2(mulAdd(f32x4.sqrt(inputs.alpha), splat(-16), splat(-1)));
  return saturated(plus(power(plus(inputs.nDotV, inputs.occlusion), exponent), minus(inputs.occlusion, splat(1))));
}
