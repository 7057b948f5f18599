import type { Camera } from "three";
import { Geometries } from "./geometries.ts";
import { Info } from "./info.ts";
import { Textures } from "./textures.ts";
import { Warnings } from "./warnings.ts";

/** What all the parts of a translation share: the renderer's caches, and the facts of the present frame. */
export class Context {
  readonly warnings = new Warnings();
  readonly info = new Info();
  readonly geometries = new Geometries(this.info.memory);
  readonly textures = new Textures(this.info.memory, this.warnings);
  /** Counts the frames, so that what many objects share is looked at once in each. */
  frame = 0;
  camera!: Camera;
  pixelRatio = 1;
  drawsShadows = false;
}
