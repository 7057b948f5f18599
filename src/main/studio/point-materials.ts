import { Geometry } from "../../core/geometry/geometry.ts";
import { Box3 } from "../../core/math/box3.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import type { Drawable } from "../../core/scene/drawables.ts";
import type { Material } from "../../core/scene/material.ts";
import { isShownBy } from "../../core/scene/placement.ts";
import { Texture } from "../../core/scene/texture.ts";
import { addPointLevels } from "../lod/point-levels.ts";
import type { Work } from "../slices.ts";
import type { Placement } from "./placements.ts";
import { estimateNormals, fitGrid, MIN_SURFACE_POINTS, spacingOf } from "./point-cloud.ts";

/** Points that lie at random need to be this much wider than their spacing to leave few holes. */
const POINT_OVERLAP = 2;
/** More points in a model are so small that squares will do, which are quicker. */
const MAX_ROUND_POINTS = 300_000;
/** A larger cloud gets levels of detail. */
const MAX_WHOLE_POINTS = 500_000;
const DISC_SIDE = 32;
/** In radii of the model. */
const MAX_POINT_SIZE = 0.035;

interface Cloud {
  /** In the geometry's own units. */
  spacing: number;
  withNormals?: Geometry;
}

function disc(): Texture {
  const data = new Uint8Array(4 * DISC_SIDE * DISC_SIDE).fill(255);
  const radius = DISC_SIDE / 2;
  for (let texel = 0; texel < DISC_SIDE * DISC_SIDE; texel++) {
    const [x, y] = [texel % DISC_SIDE, Math.floor(texel / DISC_SIDE)].map((place) => place + 0.5 - radius);
    data[4 * texel + 3] = 255 * Math.min(Math.max(radius - Math.sqrt(x * x + y * y), 0), 1);
  }
  return new Texture({ width: DISC_SIDE, height: DISC_SIDE, data, wrap: "clamp", mipmaps: false });
}

function intersection(one: Box3, other: Box3): Box3 {
  const axes = ["x", "y", "z"] as const;
  return new Box3(
    axes.map((axis) => Math.max(one.min[axis], other.min[axis])),
    axes.map((axis) => Math.min(one.max[axis], other.max[axis])),
  );
}

/** Makes clouds of points look like surfaces. Each geometry is measured once, however many nodes share it. */
export class PointMaterials {
  readonly #inliers: Box3 | undefined;
  readonly #areRound: boolean;
  readonly #clouds = new Map<Geometry, Cloud>();
  /** For each of the file's materials, its copies by their settings. */
  readonly #copies = new Map<Material, Map<string, Material>>();
  #disc: Texture | undefined;

  /** Points outside `inliers`, a box in the world, do not count toward the spacing. `pointCount` is of all nodes. */
  constructor(inliers: Box3 | undefined, pointCount: number) {
    this.#areRound = pointCount <= MAX_ROUND_POINTS;
    this.#inliers = inliers;
  }

  /** What the node should draw: `material` with the right size of point, and a geometry that may have gained normals. */
  *restyle(placement: Placement<Drawable>, material: Material): Work<{ material: Material; geometry: Geometry }> {
    const { node, worldFromNode } = placement;
    const { geometry } = node;
    const isRound = !material.map && this.#areRound;
    if (geometry.vertexCount < MIN_SURFACE_POINTS)
      return { geometry, material: this.#copy(material, MAX_POINT_SIZE, material.side, isRound) };
    const cloud = this.#clouds.get(geometry) ?? (yield* this.#measure(placement));
    this.#clouds.set(geometry, cloud);
    const scale = new Vec3(1, 0, 0).transform(worldFromNode).distance(new Vec3().transform(worldFromNode));
    const pointSize = Math.min(MAX_POINT_SIZE, POINT_OVERLAP * cloud.spacing * scale) || MAX_POINT_SIZE;
    return { geometry: cloud.withNormals ?? geometry, material: this.#copy(material, pointSize, "double", isRound) };
  }

  *#measure({ node: { geometry }, worldFromNode }: Placement<Drawable>): Work<Cloud> {
    // A scan's colours have its light in them already.
    const needsNormals = !(geometry.normals || geometry.colors || geometry.joints || geometry.morphCount > 0);
    const isLarge = geometry.vertexCount > MAX_WHOLE_POINTS;
    // A geometry that other nodes have may be another model's, which must stay as it is.
    if (isLarge && !needsNormals && !geometry.pointLevels && geometry.users === 1) yield* addPointLevels(geometry);
    if (geometry.pointLevels && !needsNormals) return { spacing: geometry.pointLevels.spacing };
    let bounds = geometry.getBounds();
    if (this.#inliers && isShownBy(worldFromNode))
      bounds = intersection(bounds, this.#inliers.clone().transform(worldFromNode.clone().invert()));
    const grid = yield* fitGrid(geometry, bounds);
    const spacing = spacingOf(grid);
    if (!needsNormals) return { spacing };
    const { positions, indices, uvs, sizes } = geometry;
    const withNormals = new Geometry({ positions, indices, uvs, sizes, normals: yield* estimateNormals(grid) });
    if (isLarge) yield* addPointLevels(withNormals);
    return { spacing, withNormals };
  }

  /** Sizes that agree in two digits share a copy, since a scene has room for only so many materials. */
  #copy(material: Material, pointSize: number, side: Material["side"], isRound: boolean): Material {
    const copies = this.#copies.get(material) ?? new Map<string, Material>();
    this.#copies.set(material, copies);
    const key = `${pointSize.toPrecision(2)} ${side} ${isRound}`;
    const known = copies.get(key);
    if (known) return known;
    const copy = Object.assign(material.clone(), { sizeAttenuation: true, pointSize, side });
    if (isRound) {
      this.#disc ??= disc();
      Object.assign(copy, { map: this.#disc, alphaTest: copy.alphaTest || copy.opacity / 2 });
    }
    copies.set(key, copy);
    return copy;
  }
}
