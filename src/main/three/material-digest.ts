import type { Color } from "three";
import type { AnyMaterial } from "./allowed/materials.ts";

const LENGTH = 25;
const present = new Float64Array(LENGTH);

function readColor(at: number, color: Color | undefined): void {
  present[at] = color ? color.r : 0;
  present[at + 1] = color ? color.g : 0;
  present[at + 2] = color ? color.b : 0;
}

function read(source: AnyMaterial): void {
  const { normalScale } = source;
  present[0] = source.version;
  present[1] =
    (source.transparent ? 1 : 0) |
    (source.depthTest ? 2 : 0) |
    (source.depthWrite ? 4 : 0) |
    (source.wireframe ? 8 : 0) |
    (source.vertexColors ? 16 : 0) |
    (source.toneMapped ? 32 : 0) |
    (source.fog ? 64 : 0) |
    (source.flatShading === true ? 128 : 0) |
    (mapBitsOf(source) << 8);
  present[2] = source.side;
  present[3] = source.shadowSide ?? -1;
  present[4] = source.blending;
  present[5] = source.opacity;
  present[6] = source.alphaTest;
  present[7] = source.aoMapIntensity ?? 1;
  present[8] = source.lightMapIntensity ?? 1;
  present[9] = source.bumpScale ?? 0;
  present[10] = source.emissiveIntensity ?? 0;
  present[11] = source.metalness ?? 0;
  present[12] = source.roughness ?? 0;
  present[13] = source.shininess ?? 0;
  present[14] = normalScale ? normalScale.x : 0;
  present[15] = normalScale ? normalScale.y : 0;
  readColor(16, source.color);
  readColor(19, source.emissive);
  readColor(22, source.specular);
}

/** A bit for each map that it has. */
export function mapBitsOf(source: AnyMaterial): number {
  return (
    (source.map ? 1 : 0) |
    (source.alphaMap ? 2 : 0) |
    (source.aoMap ? 4 : 0) |
    (source.lightMap ? 8 : 0) |
    (source.normalMap ? 16 : 0) |
    (source.bumpMap ? 32 : 0) |
    (source.emissiveMap ? 64 : 0) |
    (source.metalnessMap ? 128 : 0) |
    (source.roughnessMap ? 256 : 0) |
    (source.specularMap ? 512 : 0)
  );
}

/** All that a mirror reads of a material, but for its textures and the size of its points, as one run of numbers. */
export type Digest = number[];

/** One that matches no material. */
export function blankDigest(): Digest {
  return new Array<number>(LENGTH).fill(Number.NaN);
}

/**
 * Brings a digest up to date, and tells whether it differed. Nearly all materials are as they were a frame ago, and
 * this finds that out with a fraction of the calls and cache misses that following each property takes.
 */
export function updateDigest(digest: Digest, source: AnyMaterial): boolean {
  read(source);
  let differs = false;
  for (let index = 0; index < LENGTH; index++) {
    if (digest[index] === present[index]) continue;
    digest[index] = present[index];
    differs = true;
  }
  return differs;
}
