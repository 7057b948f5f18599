// The checks that queries share.
import { checkInstance, checkNumber } from "../check.ts";
import { Box3 } from "../math/box3.ts";

export function checkBox(name: string, box: Box3): Box3 {
  return checkInstance(name, box, Box3, "a Box3");
}

export function checkRadius(radius: number): number {
  return checkNumber("A sphere's radius", radius, 0);
}
