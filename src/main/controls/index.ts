export { FirstPersonControls, type FirstPersonControlsOptions } from "./first-person-controls.ts";
export { FlightControls, type FlightControlsOptions } from "./flight-controls.ts";
export { FlyControls, type FlyControlsOptions } from "./fly-controls.ts";
export { OrbitControls, type OrbitControlsOptions } from "./orbit-controls.ts";
export { screenToRay, type Viewport, worldToScreen } from "./viewport.ts";
