// Opaque points skip the triangles' path, and are binned as rects. If a point's colour does not depend on its pixels,
// it is encoded here, while the vertex is in cache.

import { SUBPIXELS } from "../../raster/constants";
import { isWithinGuard, project } from "../../raster/project";
import { binRect } from "../../raster/rects";
import { coversNoPixel, gridBox } from "../../raster/triangle";
import { tripleAt, wordAt } from "../../support/arrays";
import { plus, splatInt } from "../../support/simd";
import { materialOf } from "../draws";
import { toScreen } from "../object";
import { encodeColor } from "../shading/encode";
import { Feature } from "../shading/shader-key";
import { colorAt } from "../shading/vertices";
import { pointSizeAt } from "../stroke-size";
import { Meshlet } from "../upload/meshlets";
import { isCrossed, isCutAway } from "./clipping";
import { object } from "./current-object";

/** Bins the points of a meshlet of `object`, whose shading inputs must be set. */
// @optional strokes
export function binPoints(meshlet: Meshlet, firstId: i32): void {
  const material = materialOf(object.draw);
  const vertices = object.topology.indices + usize(firstId - object.firstId) * 4;
  const isPainted = (object.shaderKey & ~(Feature.VertexColors | Feature.Emissive)) === 0;
  const hasColors = isPainted && (object.shaderKey & Feature.VertexColors) !== 0;
  let pixel = isPainted ? encodeColor(plus(object.color, object.emissive)) : 0;
  for (let primitive = 0; primitive < meshlet.primitiveCount; primitive++) {
    const vertex = wordAt(vertices, primitive);
    const screen = toScreen(object, tripleAt(object.shape.positions, vertex));
    if (!i32x4.all_true(isWithinGuard(screen)) || f32x4.extract_lane(screen, 2) < 0) continue;
    const center = project(screen);
    const half = splatInt(i32(nearest(pointSizeAt(material, f32x4.extract_lane(screen, 3)) * f32(SUBPIXELS / 2))));
    // By the top-left rule, the right and bottom edges are outside.
    const box = gridBox(i32x4.sub(center, half), i32x4.add(center, i32x4.sub(half, splatInt(1))));
    if (coversNoPixel(box) || (isCrossed && isCutAway(center))) continue;
    if (hasColors) pixel = encodeColor(plus(colorAt(object, vertex), object.emissive));
    binRect(box, i32x4.replace_lane(i32x4.replace_lane(center, 1, pixel), 3, firstId + primitive));
  }
}
