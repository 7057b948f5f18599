import { Geometry, Group, Lines, Material, type RaycastHit, RayHelper, type Vec3 } from "rastile";

const RING_CORNERS = 48;
const MAX_RAYS = 40;
const NORMAL_LENGTH = 0.45;

/** A circle of radius 1 in the XY plane, which shows where the brush is. */
export function brushRing(): Lines {
  const angles = Array.from({ length: RING_CORNERS }, (_, corner) => (2 * Math.PI * corner) / RING_CORNERS);
  const geometry = new Geometry({ positions: angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle), 0]) });
  const material = new Material({ shading: "unlit", lineWidth: 2, depthTest: false, blending: "alpha" });
  return Object.assign(new Lines(geometry, material, { mode: "loop" }), { visible: false });
}

/** The last rays that painted, each with the normal at its hit. */
export class RayTrail {
  readonly node = Object.assign(new Group(), { visible: false });

  add(origin: Readonly<Vec3>, { point, normal, distance }: RaycastHit): void {
    const ray = new RayHelper(origin, point.clone().subtract(origin), { length: distance, color: 0xffb454 });
    this.node.add(new Group().add(ray, new RayHelper(point, normal, { length: NORMAL_LENGTH, color: 0x35d6ff })));
    if (this.node.children.length > MAX_RAYS) this.node.children[0].dispose();
  }
}
