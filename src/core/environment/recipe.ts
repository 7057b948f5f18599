import type { Panorama } from "../generated/environment-records.ts";
import type { Block } from "../memory/heap.ts";
import type { Filtering } from "./filtering.ts";

/** How something is made from a panorama. */
export interface Recipe {
  /** Recipes with the same name make the same bytes. */
  name: string;
  bytes: number;
  plan(filtering: Filtering, source: Panorama, product: Block): void;
}
