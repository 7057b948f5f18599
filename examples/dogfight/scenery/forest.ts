import { coneGeometry, InstancedMesh, Mat4, Material, Quat, Vec3 } from "rastile";
import { Random, TURN } from "../numbers.ts";
import { LAND_SIZE, type Land } from "../rules/land.ts";
import { TO_SUN } from "./daylight.ts";
import { woodland } from "./ground-map.ts";

/** A tree may grow in each square of this side. */
const SPACING = 19;

function isInShade(land: Land, crown: Vec3): boolean {
  for (let reach = 30; reach < 1200; reach *= 1.4) {
    const { x, y, z } = crown.clone().addScaled(TO_SUN, reach);
    if (y < land.heightAt(x, z)) return true;
  }
  return false;
}

/** Firs, wherever the map shows woods and the ground is not too steep. */
export function createForest(land: Land): InstancedMesh {
  const random = new Random(1);
  const roots: Vec3[] = [];
  for (let z = -LAND_SIZE / 2; z < LAND_SIZE / 2; z += SPACING) {
    for (let x = -LAND_SIZE / 2; x < LAND_SIZE / 2; x += SPACING) {
      const root = new Vec3(x + random.between(0, SPACING), 0, z + random.between(0, SPACING));
      root.y = land.heightAt(root.x, root.z);
      if (root.y < 5 || woodland(root.x, root.z, root.y) < random.between(0, 1.2)) continue;
      const rise = Math.hypot(land.heightAt(root.x + 10, root.z) - root.y, land.heightAt(root.x, root.z + 10) - root.y);
      if (rise < 8) roots.push(root);
    }
  }

  const fir = coneGeometry({ radius: 0.3, radialSegments: 5, openEnded: true });
  const forest = new InstancedMesh(fir, new Material(), roots.length);
  forest.receivesShadows = false;
  for (const [index, root] of roots.entries()) {
    const [height, yellowness] = [random.between(11, 21), random.between(0, 1) ** 2];
    const middle = root.add([0, 0.45 * height, 0]);
    const turn = new Quat().setAxisAngle(Vec3.Y, random.between(0, TURN));
    const color = new Vec3(0.025, 0.085, 0.03).lerp([0.11, 0.17, 0.03], yellowness);
    forest.setMatrixAt(index, new Mat4().compose(middle, turn, [height, height, height]));
    forest.setColorAt(index, color.scale(isInShade(land, middle) ? 0.4 : 1).toArray());
  }
  return forest;
}
