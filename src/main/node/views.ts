// Several pictures of one model, each from its own side.
import { checkChoice, checkOptions, refuse } from "../../core/check.ts";
import { type Angles, checkStudioOptions } from "../studio/options.ts";

const SIDES = {
  front: { azimuth: 0, elevation: 0 },
  back: { azimuth: 180, elevation: 0 },
  left: { azimuth: -90, elevation: 0 },
  right: { azimuth: 90, elevation: 0 },
  top: { azimuth: 0, elevation: 90 },
  bottom: { azimuth: 0, elevation: -90 },
};
const MAX_VIEWS = 360;

export const SIDE_NAMES = Object.keys(SIDES) as (keyof typeof SIDES)[];

/** A side, or angles in place of the options of the same names. */
export type View = keyof typeof SIDES | Angles;

export function checkViews(views: readonly View[]): Angles[] {
  if (!Array.isArray(views) || views.length === 0 || views.length > MAX_VIEWS) {
    refuse("views", `a list of 1 to ${MAX_VIEWS} views`, views);
  }
  return views.map((view: View, index) => {
    if (typeof view === "string") return SIDES[checkChoice(`views[${index}]`, view, SIDE_NAMES)];
    checkOptions(`views[${index}]`, view, ["azimuth", "elevation"]);
    return checkStudioOptions(view);
  });
}
