import { forEachPose, orbit, place } from "./poses.js";
import { times } from "./random.js";
import { ring } from "./shapes.js";

/** 8,000 small rings of 96 triangles, each with its own colour. All of them move in every frame. */
export function swarm(random) {
  const rings = times(8000, () => ({
    distance: 30 * Math.sqrt(random.between(0.02, 1)),
    height: random.between(-7, 7),
    phase: random.angle(),
    axis: random.point(1),
    size: random.between(0.15, 0.32),
  }));
  const placeAt = (time, { distance, height, phase, axis, size }) => {
    const angle = phase + (4 * time) / distance;
    const position = [distance * Math.sin(angle), height, distance * Math.cos(angle)];
    return place(position, { scale: [size, size, size], axis, angle: phase + 3 * time });
  };
  const instances = {
    matricesByPose: forEachPose((time) => rings.map((one) => placeAt(time, one))),
    colors: rings.map(() => random.color()),
  };
  return {
    background: 0x10141c,
    lens: { fov: 50, near: 0.5, far: 200 },
    views: forEachPose((time) => orbit(0.2 * time, 44, 22)),
    ambient: 0.3,
    sun: { direction: [1, 3, 2], intensity: 0.7 },
    objects: [{ shape: ring(8, 6), material: {}, instances }],
  };
}
