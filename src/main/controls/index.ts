export { OrbitControls, type OrbitControlsOptions } from "./orbit-controls.ts";
