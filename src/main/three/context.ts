import type { Camera, WebGLInfo, WebGLShadowMap } from "three";
import { Geometries } from "./geometries.ts";
import { Textures } from "./textures.ts";

/** What all the parts of a translation share: the renderer's caches, and the facts of the present frame. */
export class Context {
  readonly geometries: Geometries;
  readonly textures: Textures;
  /** Counts the frames, so that what many objects share is looked at once in each. */
  frame = 0;
  camera!: Camera;
  pixelRatio = 1;
  /** Undefined while shadows are off. */
  shadowMap: WebGLShadowMap | undefined;
  hasOpaqueBackground = true;

  constructor(counts: WebGLInfo["memory"]) {
    this.geometries = new Geometries(counts);
    this.textures = new Textures(counts);
  }
}
