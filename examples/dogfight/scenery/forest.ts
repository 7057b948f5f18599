import { type Camera, coneGeometry, Geometry, Group, InstancedMesh, Mat4, Material, Quat, Vec3 } from "rastile";
import { Random, smoothstep, TURN } from "../numbers.ts";
import { LAND_SIZE, type Land } from "../rules/land.ts";
import { TO_SUN } from "./daylight.ts";
import { woodland } from "./ground-map.ts";

/** A tree may grow in each square of this side. */
const SPACING = 20;
const GROVE_SIZE = 320;
const TALLEST = 22;
const TREE_DISTANCE = 2200;
const SHADOW_DISTANCE = 950;
const TIER_DISTANCE = 520;

/** Cones one above another, within the outline of a single one. */
function firGeometry(tiers: number, radialSegments: number): Geometry {
  const [positions, normals, indices]: number[][] = [[], [], []];
  for (let tier = 0; tier < tiers; tier++) {
    const bottom = (0.8 * tier) / tiers;
    const height = tier === tiers - 1 ? 1 - bottom : 1.7 / tiers;
    const radius = 0.3 * (1 - 0.85 * bottom);
    const cone = coneGeometry({ radius, height, radialSegments, openEnded: true, thetaStart: tier });
    indices.push(...(cone.indices ?? []).map((index) => index + positions.length / 3));
    positions.push(...cone.positions.map((value, at) => (at % 3 === 1 ? value + bottom + height / 2 - 0.5 : value)));
    normals.push(...(cone.normals ?? []));
  }
  return new Geometry({ positions, normals, indices });
}

function isInShade(land: Land, root: Vec3): boolean {
  for (let reach = 30; reach < 1200; reach *= 1.4) {
    const { x, y, z } = root.clone().addScaled(TO_SUN, reach);
    if (y + TALLEST / 3 < land.heightAt(x, z)) return true;
  }
  return false;
}

/** Where trees stand in one grove's square: wherever the map shows woods and the ground is not too steep. */
function rootsAround(land: Land, center: Vec3, random: Random): Vec3[] {
  const roots: Vec3[] = [];
  for (let z = center.z - GROVE_SIZE / 2; z < center.z + GROVE_SIZE / 2; z += SPACING) {
    for (let x = center.x - GROVE_SIZE / 2; x < center.x + GROVE_SIZE / 2; x += SPACING) {
      const root = new Vec3(x + random.between(0, SPACING), 0, z + random.between(0, SPACING));
      root.y = land.heightAt(root.x, root.z);
      if (root.y < 5 || woodland(root.x, root.z, root.y) < random.between(0, 1.3)) continue;
      const rise = Math.hypot(land.heightAt(root.x + 10, root.z) - root.y, land.heightAt(root.x, root.z + 10) - root.y);
      if (rise < 8) roots.push(root);
    }
  }
  return roots;
}

function plant(trees: InstancedMesh, roots: Vec3[], light: number, random: Random): void {
  for (const [index, root] of roots.entries()) {
    const [height, yellowness] = [random.between(0.5, 1) * TALLEST, random.between(0, 1) ** 2];
    const middle = root.add([0, 0.45 * height, 0]);
    const turn = new Quat().setAxisAngle(Vec3.Y, random.between(0, TURN));
    const color = new Vec3(0.025, 0.085, 0.03).lerp([0.11, 0.17, 0.03], yellowness);
    trees.setMatrixAt(index, new Mat4().compose(middle, turn, [height, height, height]));
    trees.setColorAt(index, color.scale(light).toArray());
  }
}

/** Firs, in square groves that cost less the farther away they are. */
export class Forest {
  readonly node = new Group();
  readonly #groves: { center: Vec3; trees: InstancedMesh; isSunlit: boolean }[] = [];
  readonly #firs = { near: firGeometry(4, 6), far: firGeometry(1, 4) };

  constructor(land: Land) {
    const random = new Random(1);
    const needles = new Material();
    for (let z = (GROVE_SIZE - LAND_SIZE) / 2; z < LAND_SIZE / 2; z += GROVE_SIZE) {
      for (let x = (GROVE_SIZE - LAND_SIZE) / 2; x < LAND_SIZE / 2; x += GROVE_SIZE) {
        const center = new Vec3(x, land.heightAt(x, z), z);
        const all = rootsAround(land, center, random);
        const shaded = new Set(all.filter((root) => isInShade(land, root)));
        // Those in a mountain's shadow must cast none of their own.
        for (const isSunlit of [true, false]) {
          const roots = all.filter((root) => shaded.has(root) !== isSunlit);
          if (roots.length === 0) continue;
          const trees = new InstancedMesh(this.#firs.far, needles, roots.length);
          trees.receivesShadows = false;
          plant(trees, roots, isSunlit ? 1 : 0.5, random);
          this.#groves.push({ center, trees, isSunlit });
          this.node.add(trees);
        }
      }
    }
  }

  /** Far groves sink slowly into the woods that are painted under them, so that none is seen to vanish. */
  follow({ position: eye }: Camera): void {
    for (const { center, trees, isSunlit } of this.#groves) {
      const distance = center.distance(eye);
      const sunk = smoothstep(0.55 * TREE_DISTANCE, TREE_DISTANCE, distance);
      trees.position.y = -TALLEST * sunk;
      trees.visible = sunk < 1;
      trees.castsShadows = isSunlit && distance < SHADOW_DISTANCE;
      trees.geometry = distance < TIER_DISTANCE ? this.#firs.near : this.#firs.far;
    }
  }
}
