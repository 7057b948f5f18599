import { checkInstance, checkInteger, refuse } from "../check.ts";
import { OutlineSettings } from "../generated/pass-records.ts";
import { FilterRoutine, MAX_OUTLINE_THICKNESS, OUTLINE_CELL_SHIFT } from "../kernels/effects/constants.ts";
import { MAX_TARGET_SIZE } from "../kernels/raster/constants.ts";
import { type Color, toRgba } from "../math/color.ts";
import { tileCountOf } from "../pipeline/picture.ts";
import { aimSnapshot } from "../pipeline/snapshot.ts";
import { SceneNode } from "../scene/node.ts";
import { Effect, type EffectOptions, type OptionTable } from "./effect.ts";
import { between, checkColor, filters } from "./filters.ts";
import type { EffectSnapshot, Image, PassList } from "./pass-list.ts";

/** A node with all that is under it, or one instance, as `pick` and `raycast` give it. */
export type Selected = SceneNode | { object: SceneNode; instance: number };

export interface OutlineOptions extends EffectOptions {
  /** They get one outline together. The list may be edited in place, and costs nothing while it is empty. */
  selectedObjects?: Selected[] | undefined;
  /** White by default. */
  visibleEdgeColor?: Color | undefined;
  /** Where something else hides them; a faint white by default. With `null`, there is no outline there. */
  hiddenEdgeColor?: Color | null | undefined;
  /** In pixels, up to 16; 2 by default. */
  edgeThickness?: number | undefined;
}

/** As a pass's `selection` has them. */
function keysOf(name: string, selection: readonly Selected[]): BigUint64Array {
  if (!Array.isArray(selection)) refuse(name, "an array", selection);
  const keys: bigint[] = [];
  const add = ({ id }: SceneNode, place = 0): void => void keys.push((BigInt(id >>> 0) << 32n) + BigInt(place));
  for (const item of selection) {
    if (item instanceof SceneNode) item.traverse(add);
    else {
      const node = item?.object ?? item;
      checkInstance(`Each of ${name}`, node, SceneNode, "a node or { object, instance }");
      add(node, 1 + checkInteger(`An instance in ${name}`, item.instance, 0, 1 << 30));
    }
  }
  return BigUint64Array.from(keys).sort();
}

const NONE: Selected[] = [];

/** A list that was given stays the caller's own. */
function checkSelection(name: string, selection: Selected[]): Selected[] {
  keysOf(name, selection);
  return selection === NONE ? [] : selection;
}

/** Has the frame draw the depths of the selection alone, with 2x2 samples for a pixel if those fit a target. */
function addMask(list: PassList, { width, height }: Image, keys: BigUint64Array): Partial<OutlineSettings> {
  const { snapshot } = list;
  const samples = 2 * Math.max(width, height) <= MAX_TARGET_SIZE ? 2 : 1;
  const mask = list.allocate(4 * width * height * samples * samples);
  const drawnTiles = list.allocateZeros(8 * tileCountOf(width * samples, height * samples));
  const selection = list.upload(keys);
  list.masks.push({
    fields: { pixels: 0, objects: 0, depths: mask, tileFills: drawnTiles },
    aim(): void {
      aimSnapshot(snapshot, { pictureSize: [width, height], left: 0, top: 0, width, height, samples });
      Object.assign(snapshot.pass, { selection, selectionCount: keys.length });
    },
  });
  return { mask, samples, drawnTiles };
}

/**
 * Draws a line around some objects, as three.js's `OutlinePass` does.
 *
 * @example
 * const picked = renderer.pick(x, y);
 * outline.selectedObjects = picked ? [picked] : [];
 */
export class Outline extends Effect {
  declare selectedObjects: Selected[];
  declare visibleEdgeColor: Color;
  declare hiddenEdgeColor: Color | null;
  declare edgeThickness: number;

  constructor(options: OutlineOptions = {}) {
    super("Outline", options, {
      selectedObjects: [NONE, checkSelection],
      visibleEdgeColor: [0xffffff, checkColor],
      hiddenEdgeColor: ["#ffffff26", (name, color) => (color === null ? null : checkColor(name, color))],
      edgeThickness: [2, between(0, MAX_OUTLINE_THICKNESS)],
    } satisfies OptionTable<OutlineOptions>);
  }

  /** @internal */
  snapshot(): EffectSnapshot | undefined {
    const keys = keysOf("Outline's selectedObjects", this.selectedObjects);
    if (keys.length === 0) return undefined;
    const [visibleColor, hiddenColor] = [this.visibleEdgeColor, this.hiddenEdgeColor].map((color) =>
      color === null ? [0, 0, 0, 0] : toRgba("Outline's colour", color).map((channel) => Math.min(channel, 1)),
    );
    const thickness = this.edgeThickness;
    function plan(list: PassList, source: Image, target: Image): void {
      const { width, height } = target;
      const [cellsAcross, cellsDown] = [width, height].map((pixels) => (pixels >> OUTLINE_CELL_SHIFT) + 1);
      const settings = list.record(OutlineSettings, {
        ...addMask(list, target, keys),
        visibleColor,
        hiddenColor,
        thickness,
        depths: list.canvas.fields.depths,
        depthSamples: list.canvas.width / width,
        marks: list.allocate(4 * width * height),
        cells: list.allocateZeros(cellsAcross * cellsDown),
        cellsAcross,
      }).address;
      list.add({ routine: FilterRoutine.MarkSelection, source, target, settings });
      list.add({ routine: FilterRoutine.Outline, source, target, settings, cost: 1 + thickness });
    }
    return { module: filters, readsDepth: true, plan };
  }
}
