import type { CellGrid } from "../cells/cell-grid.ts";
import { checkChoice, checkInstance, checkNumber, checkOptions } from "../check.ts";
import type { Mat4 } from "../math/mat4.ts";
import { Quat } from "../math/quat.ts";
import { Vec3, type Vec3Like } from "../math/vec3.ts";
import { Camera } from "../scene/cameras.ts";
import type { Drawable, Mesh } from "../scene/drawables.ts";
import type { SceneNode } from "../scene/node.ts";
import { isShownBy } from "../scene/placement.ts";
import { turnSprite } from "../scene/sprite.ts";
import type { VoxelWorld } from "../voxels/voxel-world.ts";
import { broadPhase, type Candidate, type Query, type QueryOptions } from "./broad-phase.ts";
import { type Facing, LocalRay, MISS, magnitude, ROUNDING } from "./local-ray.ts";
import { Ray, type RayHit, type TriangleHit } from "./ray.ts";
import { StrokeTest } from "./stroke-test.ts";
import { faceNormal } from "./triangle.ts";

export interface RaycastOptions extends QueryOptions {
  /** Which side of a triangle can be hit: `"double"` by default, and `"material"` for the one that is drawn. */
  side?: "double" | "front" | "back" | "material" | undefined;
  /** The camera that sprites face. Without one, they face the ray, with +Y up. */
  camera?: Camera | undefined;
  /** How near the ray must pass to a point to hit it, in the world's units. Without this, it hits none. */
  pointThreshold?: number | undefined;
  /** The same for lines. */
  lineThreshold?: number | undefined;
}

export interface RaycastHit extends RayHit {
  object: SceneNode;
  /** 0 unless the object has instances. */
  instance: number;
  /** The number of the triangle, line or point in the geometry; -1 for a block or a cell's wall. */
  triangle: number;
  /** Of the triangle's corners, in the geometry's order. */
  weights: TriangleHit["weights"] | null;
  uv: [u: number, v: number] | null;
  /** The block or cell that was hit, in its node's grid. */
  cell: [x: number, y: number, z: number] | null;
}

const FACINGS: Record<string, Facing> = { double: 0, front: 1, back: -1 };
const THRESHOLDS = ["pointThreshold", "lineThreshold"] as const;
const OPTIONS = ["side", "camera", "filter", "layers", ...THRESHOLDS] as const;
const SIDES = ["double", "front", "back", "material"] as const;

function transformDirection({ x, y, z }: Readonly<Vec3>, { elements: m }: Mat4): Vec3 {
  return new Vec3(m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z);
}

/** By the inverse transpose, which keeps it perpendicular under any scale, and outward under a mirror. */
function worldNormal({ x, y, z }: Readonly<Vec3>, { elements: m }: Mat4): Vec3 {
  const normal = new Vec3(
    m[0] * x + m[1] * y + m[2] * z,
    m[4] * x + m[5] * y + m[6] * z,
    m[8] * x + m[9] * y + m[10] * z,
  );
  return normal.normalize();
}

/** The direction keeps the length that the matrix gives it, so distances stay those of the world. */
function toLocalRay(
  { origin, direction }: Ray,
  { collider: { bounds }, meshFromWorld }: Candidate<Drawable>,
): LocalRay {
  const m = meshFromWorld.elements;
  const shift = new Vec3(m[12], m[13], m[14]);
  const reach =
    magnitude(origin) * maxScaleOf(meshFromWorld) + magnitude(shift) + magnitude(bounds.min) + magnitude(bounds.max);
  return new LocalRay(
    transformDirection(origin, meshFromWorld).add(shift),
    transformDirection(direction, meshFromWorld),
    reach,
  );
}

/** About how much the matrix can lengthen a vector. */
function maxScaleOf({ elements: m }: Mat4): number {
  let stretch = 0;
  for (let index = 0; index < 12; index++) stretch = Math.max(stretch, Math.abs(m[index]));
  return stretch;
}

function uvAt({ geometry: { uvs, indices }, deformer }: Mesh, triangle: number, weights: number[]): RaycastHit["uv"] {
  if (!uvs) return null;
  const uv: RaycastHit["uv"] = [0, 0];
  for (let corner = 0; corner < 3; corner++) {
    const vertex = indices ? indices[triangle * 3 + corner] : triangle * 3 + corner;
    const [u, v] = deformer?.uvAt(vertex) ?? [uvs[vertex * 2], uvs[vertex * 2 + 1]];
    uv[0] += weights[corner] * u;
    uv[1] += weights[corner] * v;
  }
  return uv;
}

/** Each hit shortens the ray for all that follows. */
class NearestHit implements Query {
  hit: RaycastHit | null = null;
  readonly #ray: Ray;
  readonly #options: RaycastOptions;
  #limit: number;

  constructor(ray: Ray, limit: number, options: RaycastOptions) {
    this.#ray = ray;
    this.#limit = limit;
    this.#options = options;
  }

  overlapsSphere(x: number, y: number, z: number, radius: number): boolean {
    const { origin, direction } = this.#ray;
    x -= origin.x;
    y -= origin.y;
    z -= origin.z;
    const along = Math.min(Math.max(x * direction.x + y * direction.y + z * direction.z, 0), this.#limit);
    x -= along * direction.x;
    y -= along * direction.y;
    z -= along * direction.z;
    radius += ROUNDING * along;
    return x * x + y * y + z * z <= radius * radius;
  }

  testMesh(candidate: Candidate): void {
    const { mesh, instance, collider } = candidate;
    const { side = "double" } = this.#options;
    const facing = FACINGS[side === "material" ? mesh.material.side : side];
    const localRay = toLocalRay(this.#ray, candidate);
    const triangle = collider.bvh.nearestHit(localRay, this.#limit, facing);
    if (triangle === MISS) return;
    const distance = collider.bvh.hit(localRay, triangle, facing);
    const { weights } = localRay;
    const normal = worldNormal(faceNormal(collider.bvh.cornersOf(triangle)), candidate.meshFromWorld);
    const uv = uvAt(mesh, triangle, weights);
    this.#limit = distance;
    this.hit = {
      object: mesh,
      instance,
      triangle,
      distance,
      point: this.#ray.at(distance),
      normal,
      weights,
      uv,
      cell: null,
    };
  }

  thresholdOf({ reading }: Drawable): number | undefined {
    return reading === "points" ? this.#options.pointThreshold : this.#options.lineThreshold;
  }

  testStrokes(candidate: Candidate<Drawable>, threshold: number): void {
    const { mesh: object, collider, worldFromMesh, meshFromWorld } = candidate;
    const { topology, positions, geometry } = collider;
    const ray = this.#ray;
    const test = new StrokeTest(
      ray,
      threshold,
      { topology, positions, sizes: geometry.sizes },
      worldFromMesh,
      meshFromWorld,
    );
    const triangle = collider.bvh.nearestHit(toLocalRay(ray, candidate), this.#limit, 0, test);
    if (triangle === MISS) return;
    const distance = test.hit(triangle);
    const [point, normal] = [test.nearest.add(ray.origin), ray.direction.clone().scale(-1)];
    this.#limit = distance;
    this.hit = { object, instance: 0, triangle, distance, point, normal, weights: null, uv: null, cell: null };
  }

  turnSprite(worldFromSprite: Mat4, rotation: number): Mat4 {
    const facing = this.#options.camera?.worldRotation ?? new Quat().setLookDirection(this.#ray.direction);
    return turnSprite(worldFromSprite, facing.multiply(new Quat().setAxisAngle(Vec3.Z, rotation)));
  }

  /** It tests for members and not with `instanceof`, so that an app without voxels or cells does not bundle them. */
  testOther(node: SceneNode, worldFromNode: Mat4): void {
    if (!("raycast" in node && isShownBy(worldFromNode))) return;
    if ("blockCount" in node) this.#testBlocks(node as VoxelWorld, worldFromNode.clone().invert());
    else this.#testCells(node as CellGrid);
  }

  #testBlocks(world: VoxelWorld, blocksFromWorld: Mat4): void {
    const direction = transformDirection(this.#ray.direction, blocksFromWorld);
    const blocksPerUnit = direction.length();
    const found = world.raycast(
      this.#ray.origin.clone().transform(blocksFromWorld),
      direction,
      this.#limit * blocksPerUnit,
    );
    if (!found) return;
    const normal = worldNormal(found.normal, blocksFromWorld);
    this.#hitCell(world, found.distance / blocksPerUnit, normal, [found.x, found.y, found.z]);
  }

  /** Unlike a `VoxelWorld`, a grid takes and gives world space. */
  #testCells(grid: CellGrid): void {
    const found = grid.raycast(this.#ray.origin, this.#ray.direction, this.#limit);
    if (found) this.#hitCell(grid, found.distance, found.normal, [...found.cell]);
  }

  #hitCell(object: SceneNode, distance: number, normal: Vec3, cell: RaycastHit["cell"]): void {
    const point = this.#ray.at(distance);
    this.#limit = distance;
    this.hit = { object, instance: 0, triangle: -1, distance, point, normal, weights: null, uv: null, cell };
  }
}

/**
 * The nearest hit on the meshes, blocks and cell walls of a subtree, or `null`. With a threshold, also on lines or points.
 * All is in world space, and the
 * direction may have any length.
 *
 * @example
 * const { origin, direction } = screenToRay(camera, event.clientX, event.clientY, canvas);
 * const hit = raycast(scene, origin, direction);
 */
export function raycast(
  node: SceneNode,
  origin: Vec3Like,
  direction: Vec3Like,
  maxDistance = Infinity,
  options: RaycastOptions = {},
): RaycastHit | null {
  const { side = "double", camera, filter, layers = camera?.layers } = checkOptions("raycast", options, OPTIONS);
  checkChoice("side", side, SIDES);
  for (const name of THRESHOLDS) if (options[name] !== undefined) checkNumber(name, options[name], 0);
  if (camera !== undefined) checkInstance("camera", camera, Camera, "a camera");
  if (maxDistance !== Infinity) checkNumber("maxDistance", maxDistance, 0);
  const query = new NearestHit(new Ray(origin, direction), maxDistance, options);
  broadPhase(node, query, { filter, layers });
  return query.hit;
}
