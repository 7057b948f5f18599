// Detailed models, written out as OBJ text and read back as any user's file would be.
import { type SceneNode, Vec3 } from "rastile";
import { loadModel } from "rastile/loaders";
import { gradient, mix, SPECTRUM } from "./colors.ts";
import { type Surface, writeObj } from "./obj.ts";

const TURN = 2 * Math.PI;

/** The curve that winds twice around a torus's axis and three times through its hole. */
function trefoil(u: number): Vec3 {
  const reach = 0.56 + 0.26 * Math.cos(3 * u * TURN);
  return new Vec3(reach * Math.sin(2 * u * TURN), reach * Math.cos(2 * u * TURN), 0.3 * Math.sin(3 * u * TURN));
}

const TWISTS = 8;

/** 1 on top of one of the rope's five strands, and 0 between two. */
const strandHeight = (v: number): number => Math.abs(Math.sin(5 * v * Math.PI));

/** A trefoil knot in twisted rope: 40,000 triangles. */
export const KNOT: Surface = {
  name: "knot",
  columns: 400,
  rows: 50,
  pointAt(u, v) {
    const center = trefoil(u);
    const tangent = trefoil(u + 1e-5).subtract(center);
    const sideways = tangent.clone().cross(Vec3.Z).normalize();
    const upward = sideways.clone().cross(tangent).normalize();
    const radius = 0.125 + 0.05 * strandHeight(v);
    const angle = (v - TWISTS * u) * TURN;
    return center.addScaled(sideways, radius * Math.cos(angle)).addScaled(upward, radius * Math.sin(angle));
  },
  colorAt: (u, v) => mix([70, 36, 60], gradient(SPECTRUM, u), 0.3 + strandHeight(v)),
};

const WHORLS = 3.5;
/** From straight down, so that the shell rests on its back. */
const MOUTH_ANGLE = -1.2;
/** The shell's size is multiplied by e to this power in each whorl. */
const GROWTH = 0.78;
/** Where along u the wall reaches the mouth, and turns back inside. */
const LIP = 0.96;

/** Whorls before the mouth. Steps are even in length rather than in angle, so the large whorls get the detail. */
const whorlsAt = (u: number): number => (u < LIP ? WHORLS * (1 - Math.abs(u / LIP) ** 0.55) : (u - LIP) * 2);
const ribHeight = (u: number): number => 0.5 + 0.5 * Math.cos(whorlsAt(u) * 14 * TURN);

/** A ribbed ammonite, which is a tube along a logarithmic spiral: about 14,000 triangles. */
export const SHELL: Surface = {
  name: "shell",
  columns: 350,
  rows: 20,
  pointAt(u, v) {
    const [angle, size] = [MOUTH_ANGLE + whorlsAt(u) * TURN, Math.exp(-GROWTH * whorlsAt(u))];
    const closing = u < LIP ? Math.min(u * 200, 1) : Math.sqrt(Math.max((1 - u) / (1 - LIP), 0));
    const radius = size * closing * (0.3 + 0.035 * ribHeight(u));
    const reach = size * 0.72 + radius * Math.cos(v * TURN);
    return new Vec3(0.12 + reach * Math.sin(angle), 0.1 - reach * Math.cos(angle), -radius * Math.sin(v * TURN));
  },
  colorAt: (u) =>
    u < LIP
      ? mix([176, 92, 52], [255, 240, 214], ribHeight(u) * 1.3)
      : mix([255, 196, 180], [96, 36, 48], (u - LIP) / (1 - LIP)),
};

/** The model lies about the origin, and reaches about one unit from it. */
export function loadSurface(surface: Surface): Promise<SceneNode> {
  return loadModel(new TextEncoder().encode(writeObj(surface)));
}
