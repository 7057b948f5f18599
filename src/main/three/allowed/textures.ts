import * as THREE from "three";
import { AllowList, flagsOf, needsWebGL, once } from "./list.ts";

/** `format` and `type` are not among them, so texels are RGBA bytes. */
// biome-ignore format: by subject
const PROPERTIES = [
  "uuid", "name", "userData", "version", "pmremVersion", "mapping", "source", "updateRanges", "unpackAlignment",
  "flipY", "colorSpace", "wrapS", "wrapT", "magFilter", "minFilter", "generateMipmaps", "anisotropy",
  "channel", "offset", "repeat", "center", "rotation", "matrix", "matrixAutoUpdate",
];

const FLAGS = ["isTexture", "isDataTexture", "isCanvasTexture", "isVideoTexture", "isVideoFrameTexture"];
const COLOR_SPACES: string[] = [THREE.NoColorSpace, THREE.SRGBColorSpace, THREE.LinearSRGBColorSpace];
const MIP_BLENDING: number[] = [THREE.LinearMipmapLinearFilter, THREE.NearestMipmapLinearFilter];

const listOf = once(() => new AllowList("texture", new THREE.Texture(), PROPERTIES));

export function checkTexture(texture: THREE.Texture): void {
  for (const flag of flagsOf(texture)) if (!FLAGS.includes(flag)) needsWebGL(flag.slice(2));
  listOf(undefined).check(texture);
  const { colorSpace, anisotropy, magFilter, minFilter, unpackAlignment } = texture;
  if (!COLOR_SPACES.includes(colorSpace)) needsWebGL("texture.colorSpace");
  if (unpackAlignment > 4) needsWebGL("texture.unpackAlignment");
  // three.js heeds it only with these filters.
  if (anisotropy > 1 && magFilter !== THREE.NearestFilter && MIP_BLENDING.includes(minFilter)) {
    needsWebGL("texture.anisotropy");
  }
}
