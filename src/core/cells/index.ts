export { Automap, type AutomapOptions, type AutomapWall } from "./automap.ts";
export { CellGrid } from "./cell-grid.ts";
export type { Blocker } from "./cell-map.ts";
export { Glow, type GlowOptions } from "./glow.ts";
export type { CellGridOptions, CellHit, CellInfo, CellStyle, RoughenOptions } from "./grid-options.ts";
export { Headlight } from "./headlight.ts";
export { type BipyramidOptions, type FaceOptions, MeshBuilder } from "./mesh-builder.ts";
export { Pose, type PoseOptions } from "./pose.ts";
export type { VisibleCells } from "./visible-cells.ts";
