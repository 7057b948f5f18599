import type { TrackedArray } from "../memory/tracked-array.ts";
import type { AttributeName } from "./attributes.ts";

/** A geometry's points in the order and form in which levels of detail draw them. `rastile/lod` makes it. */
export interface PointLevels {
  /** Pools hold these in place of the geometry's own. `clusters` has `PointCluster`s. */
  readonly attributes: { readonly [Name in AttributeName]?: TrackedArray } & {
    readonly [Name in "positions" | "mergeLevels" | "clusters"]: TrackedArray;
  };
  /** For each point here, its number in the geometry. */
  readonly order: Readonly<Uint32Array>;
  /** The side of the square of surface that each point stands for. */
  readonly spacing: number;
  /** Takes over an edit of some vertices. Returns false if the levels no longer hold. */
  follow(name: AttributeName, firstVertex: number, count: number): boolean;
}
