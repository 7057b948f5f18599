export type { Clip } from "./clip.ts";
