// Scans have stray points and specks of surface, hundreds of times further out than their subject. A camera that took
// them in would show nothing.
//
// Quantiles of a sample of the vertices give a box around the subject, and a fence is drawn around that. What lies
// beyond the fence is left out of the framing only if there is little of it, by count for points and by area for
// triangles, and if nothing joins it to the rest. So a floor of two large triangles stays in, and so does a thin mast.

import { cornerCount, readCorner } from "../../core/geometry/triangles.ts";
import { Box3 } from "../../core/math/box3.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { type Drawable, Lines, Mesh } from "../../core/scene/drawables.ts";
import { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import { isShownBy } from "../../core/scene/placement.ts";
import { inRanges, type Work } from "../slices.ts";
import { type Placement, producerBounds, visibleDrawables } from "./placements.ts";

const SAMPLE_COUNT = 1024;
/** The largest share of the points, and of the area, that can be outliers. */
const MAX_SHARE = 0.02;
/** Both in diagonals of the subject: how large the whole must be to look for outliers, and how far out the fence is. */
const MIN_SPREAD = 4;
const FENCE_MARGIN = 0.5;
/** Keeps the outermost inliers within their box when both are transformed and rounded. */
const ROUNDING_MARGIN = 1e-6;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export interface Outliers {
  /** Around all else. */
  inliers: Box3;
  /** Of points and triangles. It is 0 if only vertices that nothing uses are far out. */
  count: number;
}

/** Points by count, or triangles by area. */
interface Tally {
  inside: number;
  outside: number;
}

function worldCorner({ node, worldFromNode }: Placement<Drawable>, corner: number, target: Vec3): Vec3 {
  return readCorner(node.geometry, corner, target).transform(worldFromNode);
}

export function contains({ min, max }: Box3, x: number, y: number, z: number): boolean {
  return x >= min.x && x <= max.x && y >= min.y && y <= max.y && z >= min.z && z <= max.z;
}

function grown({ min, max, size }: Box3, diagonals: number): Box3 {
  const margin = diagonals * size.length();
  return new Box3(min.clone().subtract([margin, margin, margin]), max.clone().add([margin, margin, margin]));
}

/** One sample from each stretch of corners, at an irregular place in it, since scans come in rows. */
function quantileBox(parts: readonly Placement<Drawable>[]): Box3 {
  const total = parts.reduce((sum, { node }) => sum + cornerCount(node.geometry), 0);
  const count = Math.min(total, SAMPLE_COUNT);
  const samples: Vec3[] = [];
  for (let sample = 0, part = 0, first = 0; sample < count; sample++) {
    const corner = Math.floor(((sample + ((sample * GOLDEN_RATIO) % 1)) * total) / count);
    while (corner >= first + cornerCount(parts[part].node.geometry)) first += cornerCount(parts[part++].node.geometry);
    samples.push(worldCorner(parts[part], corner - first, new Vec3()));
  }
  const axes = (["x", "y", "z"] as const).map((axis) => Float64Array.from(samples, (point) => point[axis]).sort());
  // Twice the share, so that an unlucky sample does not reach the outliers.
  const cut = Math.floor(2 * MAX_SHARE * count);
  const atRank = (rank: number): number[] => axes.map((sorted) => sorted[rank]);
  return count === 0 ? new Box3() : new Box3(atRank(cut), atRank(count - 1 - cut));
}

/** Sorts primitives into those within a fence and those beyond it. */
class Census implements Outliers {
  readonly inliers = new Box3();
  count = 0;
  /** Whether a line reaches beyond the fence, or a triangle crosses it. */
  isJoined = false;
  readonly #fence: Box3;
  readonly #points: Tally = { inside: 0, outside: 0 };
  readonly #area: Tally = { inside: 0, outside: 0 };

  constructor(fence: Box3) {
    this.#fence = fence;
  }

  get hasFewOutside(): boolean {
    return [this.#points, this.#area].every(({ inside, outside }) => outside <= MAX_SHARE * (inside + outside));
  }

  *add(part: Placement<Drawable>): Work {
    const corners = Array.from({ length: part.node instanceof Mesh ? 3 : 1 }, () => new Vec3());
    yield* inRanges(cornerCount(part.node.geometry) / corners.length, (start, end) => {
      for (let primitive = start; primitive < end && !this.isJoined; primitive++) {
        let outside = 0;
        for (let corner = 0; corner < corners.length; corner++) {
          const point = worldCorner(part, corners.length * primitive + corner, corners[corner]);
          if (contains(this.#fence, point.x, point.y, point.z)) this.inliers.include(point);
          else outside++;
        }
        this.isJoined = outside > 0 && (outside < corners.length || part.node instanceof Lines);
        this.#weigh(corners, outside > 0 ? "outside" : "inside");
      }
    });
  }

  #weigh([a, b, c]: Vec3[], side: keyof Tally): void {
    if (c) this.#area[side] += b.subtract(a).cross(c.subtract(a)).length() / 2;
    else this.#points[side]++;
    if (side === "outside") this.count++;
  }
}

/** `bounds` are those of the placements. A model with instances, skins or voxels is no scan, and has no outliers. */
export function* findOutliers(placements: readonly Placement[], bounds: Box3): Work<Outliers | undefined> {
  const parts = visibleDrawables(placements).filter(({ worldFromNode }) => isShownBy(worldFromNode));
  const isPlain = parts.every(
    ({ node }) => !(node instanceof InstancedMesh) && !node.deformer && node.geometry.users === 1,
  );
  if (!isPlain || producerBounds(placements).length > 0) return undefined;
  const subject = quantileBox(parts);
  const diagonal = subject.size.length();
  if (diagonal === 0 || bounds.size.length() < MIN_SPREAD * diagonal) return undefined;
  const census = new Census(grown(subject, FENCE_MARGIN));
  for (const part of parts) yield* census.add(part);
  if (census.isJoined || !census.hasFewOutside) return undefined;
  return { inliers: grown(census.inliers, ROUNDING_MARGIN), count: census.count };
}
