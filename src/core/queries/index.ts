export type { QueryOptions } from "./broad-phase.ts";
export { type Contact, type Overlap, overlapBoxes, overlapSpheres, sphereContacts } from "./contacts.ts";
export { Ray, type RayHit, type TriangleHit } from "./ray.ts";
export { type RaycastHit, type RaycastOptions, raycast } from "./raycast.ts";
export type { ScreenPoint } from "./screen.ts";
