// The late afternoon that the sky, the sea and the ground share. Colours are linear.
import { Vec3 } from "rastile";

const SUN_ELEVATION = 0.36;

/** The sun stands due -x, so that the mountains' shadows run along the rows of the height field. */
export const TO_SUN = new Vec3(-Math.cos(SUN_ELEVATION), Math.sin(SUN_ELEVATION), 0);
export const SUNLIGHT = [1.9, 1.5, 1] as const;
/** What level ground gets from the rest of the sky. */
export const SKYLIGHT = [0.24, 0.37, 0.62] as const;
/** What the undersides of things get. */
export const SEALIGHT = [0.16, 0.24, 0.3] as const;

export const HAZE = [0.62, 0.72, 0.84] as const;
export const LOW_SKY = [0.27, 0.5, 0.82] as const;
export const ZENITH = [0.05, 0.17, 0.55] as const;
