import type { Color } from "three";
import type { AnyMaterial } from "./material-limits.ts";

const LENGTH = 25;
const present = new Float64Array(LENGTH);

function read(source: AnyMaterial, color: Color): void {
  const { emissive, specular, normalScale } = source;
  present[0] = source.version;
  present[1] =
    (source.transparent ? 1 : 0) |
    (source.depthTest ? 2 : 0) |
    (source.depthWrite ? 4 : 0) |
    (source.wireframe ? 8 : 0) |
    (source.vertexColors ? 16 : 0) |
    (source.toneMapped ? 32 : 0) |
    (source.fog ? 64 : 0) |
    (source.flatShading === true ? 128 : 0);
  present[2] = source.side;
  present[3] = source.blending;
  present[4] = source.opacity;
  present[5] = source.alphaTest;
  present[6] = source.transmission ?? 0;
  present[7] = source.aoMapIntensity ?? 1;
  present[8] = source.lightMapIntensity ?? 1;
  present[9] = source.bumpScale ?? 0;
  present[10] = source.emissiveIntensity ?? 0;
  present[11] = source.metalness ?? 0;
  present[12] = source.roughness ?? 0;
  present[13] = source.shininess ?? 0;
  present[14] = normalScale ? normalScale.x : 0;
  present[15] = normalScale ? normalScale.y : 0;
  readColor(16, color);
  readColor(19, emissive);
  readColor(22, specular);
}

function readColor(at: number, color: Color | undefined): void {
  present[at] = color ? color.r : 0;
  present[at + 1] = color ? color.g : 0;
  present[at + 2] = color ? color.b : 0;
}

/** All that a mirror reads of a material, but for its maps and the size of its points, as one run of numbers. */
export type Digest = number[];

/** One that matches no material. */
export function blankDigest(): Digest {
  return new Array<number>(LENGTH).fill(Number.NaN);
}

/**
 * Brings a digest up to date, and tells whether it differed. Nearly all materials are as they were a frame ago, and
 * this finds that out with a fraction of the calls and cache misses that following each property takes.
 */
export function updateDigest(digest: Digest, source: AnyMaterial, color: Color): boolean {
  read(source, color);
  let differs = false;
  for (let index = 0; index < LENGTH; index++) {
    if (digest[index] === present[index]) continue;
    digest[index] = present[index];
    differs = true;
  }
  return differs;
}

export function hasMaps(source: AnyMaterial): boolean {
  return Boolean(
    source.map ||
      source.alphaMap ||
      source.aoMap ||
      source.lightMap ||
      source.normalMap ||
      source.bumpMap ||
      source.emissiveMap ||
      source.metalnessMap ||
      source.roughnessMap ||
      source.specularMap,
  );
}
