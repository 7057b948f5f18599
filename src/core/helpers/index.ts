export { AxesHelper, type AxesHelperOptions } from "./axes-helper.ts";
export { BoxHelper, type BoxHelperOptions } from "./box-helper.ts";
export { GridHelper, type GridHelperOptions } from "./grid-helper.ts";
export { RayHelper, type RayHelperOptions } from "./ray-helper.ts";
