// A scene is described as plain data, from which both a rastile and a three.js scene are built:
//
//   background  0xrrggbb
//   environment? a panorama, which lights the scene and takes the place of the background
//   fog?        { near, far }, in the background's colour
//   toneMapping? "aces"
//   lens        { fov, near, far }
//   views       { eye, target } for each pose
//   ambient     an intensity
//   sun?        { direction, intensity }
//   lamps?      a list of { position, color, intensity, range }, which fall off with the square of the distance
//   objects     a list of { shape, material, position?, instances? }
//     material    { color?, map?, opacity?, blending?, isUnlit?, pointSize? }; with a point size, vertices are points
//                 with `isPbr`, also { metalness, normalMap, roughnessMap, metalnessMap } and glTF's further layers
//     instances   { matrices, colors? } or, if they move, { matricesByPose, colors? }
//   cells?      { size, cellSize, edits }: a CellGrid, and { action, min, max, ...options } for each call that shapes it
//   columns?    { size, heights, layers }: a VoxelWorld, from the height of each column and the colour of each layer
import { cavern } from "./cavern.js";
import { city } from "./city.js";
import { glassware } from "./glassware.js";
import { hall } from "./hall.js";
import { knot } from "./knot.js";
import { points } from "./points.js";
import { Random } from "./random.js";
import { showroom } from "./showroom.js";
import { slabs } from "./slabs.js";
import { smoke } from "./smoke.js";
import { swarm } from "./swarm.js";
import { voxels } from "./voxels.js";

/** Raise a scene's revision when it changes, so that it is not compared with older baselines. */
export const SCENES = {
  knot: { describe: knot, revision: 1 },
  swarm: { describe: swarm, revision: 1 },
  slabs: { describe: slabs, revision: 1 },
  hall: { describe: hall, revision: 1 },
  city: { describe: city, revision: 1 },
  smoke: { describe: smoke, revision: 1 },
  showroom: { describe: showroom, revision: 1 },
  glassware: { describe: glassware, revision: 1 },
  cavern: { describe: cavern, revision: 1 },
  voxels: { describe: voxels, revision: 1 },
  points: { describe: points, revision: 1 },
};

export function describeScene(name, seed) {
  return SCENES[name].describe(new Random(seed));
}
