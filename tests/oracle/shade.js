// The colour of one primitive at one point of the screen, and how it joins what is there already.
import { byteFromLinear, bytesOf, clamp } from "./color.js";
import { colorOf, depthOf, normalOf, positionOf, uvAt } from "./read-scene.js";
import { Sampler } from "./sample.js";
import { add, cross, dot, length, mix, multiply, normalize, scale, subtract } from "./vectors.js";

/** In pixels: short enough for a difference to stand for a derivative. */
const DERIVATIVE_STEP = 1e-4;

/** Fog and blending work on bytes, with factors in steps of 1/256. */
const inSteps = (factor) => Math.round(clamp(factor) * 256) / 256;

function attenuation({ range, falloff }, distance) {
  if (falloff === "linear") return Math.max(0, 1 - distance / range);
  return clamp(1 - (distance / range) ** 4) ** 2 / Math.max(distance ** 2, 0.01);
}

function lightFrom(light, position, normal) {
  if (light.direction) return scale(light.radiance, Math.max(dot(normal, light.direction), 0));
  if (!light.position) return light.radiance;
  const toLight = subtract(light.position, position);
  return scale(light.radiance, Math.max(dot(normal, normalize(toLight)), 0) * attenuation(light, length(toLight)));
}

function fogFactor({ near, far, density }, depth) {
  if (density !== undefined) return 1 - Math.exp(-((density * depth) ** 2));
  const t = clamp((depth - near) / (far - near));
  return t * t * (3 - 2 * t);
}

function faceNormal(corners) {
  const [a, b, c] = corners.map(positionOf);
  return cross(subtract(b, a), subtract(c, a));
}

/** The normal to light a vertex with, or `undefined` if the primitive is not lit. */
function normalAt(vertex, { node, material, corners }, triangle) {
  const isSmooth = material.shading === "lambert" && node.geometry.normals !== undefined;
  if (corners.length < 3) return isSmooth ? normalize(normalOf(vertex)) : undefined;
  if (material.shading === "unlit") return undefined;
  const hasNormals = isSmooth && corners.some((corner) => length(normalOf(corner)) > 0);
  return scale(normalize(hasNormals ? normalOf(vertex) : faceNormal(corners)), triangle.isFront ? 1 : -1);
}

export class Shader {
  #samplers = new Map();

  constructor(lights, fog) {
    this.lights = lights;
    this.fog = fog;
    this.fogBytes = fog && bytesOf(fog.color);
  }

  /** Red, green and blue as sRGB bytes and an alpha from 0 to 1, or `null` if the alpha test drops the point. */
  shade(primitive, triangle, x, y, levelBias) {
    const { material } = primitive;
    const vertex = triangle.vertexAt(x, y);
    const texel = material.map ? this.#sample(material.map, triangle, x, y, levelBias) : [1, 1, 1, 1];
    const color = multiply(colorOf(vertex), texel);
    if (color[3] < material.alphaTest) return null;
    const normal = normalAt(vertex, primitive, triangle);
    const light = normal ? this.#gatherLight(positionOf(vertex), normal) : [1, 1, 1];
    const byteOf = (channel) => byteFromLinear(color[channel] * light[channel] + material.emission[channel]);
    const bytes = [byteOf(0), byteOf(1), byteOf(2)];
    const shown = material.fog && this.fog ? this.#fogged(bytes, depthOf(vertex)) : bytes;
    return [shown[0], shown[1], shown[2], color[3]];
  }

  #gatherLight(position, normal) {
    return this.lights.reduce((sum, light) => add(sum, lightFrom(light, position, normal)), [0, 0, 0]);
  }

  #fogged(bytes, depth) {
    return mix(bytes, this.fogBytes, inSteps(fogFactor(this.fog, depth))).map(Math.round);
  }

  #sample(map, triangle, x, y, levelBias) {
    if (!this.#samplers.has(map)) this.#samplers.set(map, new Sampler(map));
    const uv = uvAt(triangle, x, y);
    const neighbours = [uvAt(triangle, x + DERIVATIVE_STEP, y), uvAt(triangle, x, y + DERIVATIVE_STEP)];
    const slopes = neighbours.map((near) => scale(subtract(near, uv), 1 / DERIVATIVE_STEP));
    return this.#samplers.get(map).sample(uv, slopes, levelBias);
  }
}

/** The four bytes of a pixel, with straight alpha, once a shaded point has been blended into it. */
export function blend(blending, [red, green, blue, opacity], pixel) {
  if (blending === "opaque") return [red, green, blue, 255];
  const alpha = inSteps(opacity);
  const behind = (pixel[3] / 255) * (blending === "additive" ? 1 : 1 - alpha);
  const coverage = Math.min(alpha + behind, 1);
  if (coverage === 0) return pixel;
  const premultiplied = add(scale([red, green, blue], alpha), scale(pixel, behind));
  return [...scale(premultiplied, 1 / coverage), coverage * 255].map((value) => Math.round(Math.min(value, 255)));
}
