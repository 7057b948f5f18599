// Lines become two triangles each, as wide in pixels as their material says.
import { clipPolygon, polygonCorner } from "../../raster/clip";
import { NEEDS_CLIPPING, SUBPIXELS, Winding } from "../../raster/constants";
import { outcodeOf } from "../../raster/project";
import { xOf, yOf } from "../../raster/triangle";
import { Primitive } from "../constants";
import { frame } from "../context";
import { materialOf } from "../draws";
import { isThin, largestStroke } from "../stroke-size";
import { Meshlet } from "../upload/meshlets";
import { cutLine, isCrossed, pieceEnd } from "./clipping";
import { keepExactMatrix, object } from "./current-object";
import { addOutcodes, loadPolygon, projectedCorner, projectMeshlet } from "./project";
import { stageIfShown } from "./triangles";

/** How far `object` may reach beyond its vertices, in subpixels. */
export function strokeMargin(): f32 {
  const primitive = object.topology.primitive;
  if (primitive === Primitive.Triangle) return 0;
  const material = materialOf(object.draw);
  const varies = material.attenuatesSize || (object.shape.sizes | object.shape.mergeLevels) !== 0;
  if (primitive === Primitive.Point && varies) return largestStroke() * f32(SUBPIXELS / 2);
  return (
    (primitive === Primitive.Line ? material.lineWidth : material.pointSize) * frame.strokeScale * f32(SUBPIXELS / 2)
  );
}

export function stageBand(from: v128, to: v128, across: v128, id: i32): bool {
  const start = i32x4.sub(from, across);
  const end = i32x4.add(to, across);
  const hasFirst = stageIfShown(start, i32x4.add(from, across), end, id, Winding.Both);
  return stageIfShown(start, end, i32x4.sub(to, across), id, Winding.Both) || hasFirst;
}

function stageKeptBands(from: v128, to: v128, across: v128, id: i32): bool {
  if (!isCrossed) return stageBand(from, to, across, id);
  let isStaged = false;
  for (let piece = 0, count = cutLine(from, to); piece < count; piece++) {
    if (stageBand(pieceEnd(2 * piece), pieceEnd(2 * piece + 1), across, id)) isStaged = true;
  }
  return isStaged;
}

function stageLine(meshlet: Meshlet, primitive: i32, id: i32, margin: f32): bool {
  let from = projectedCorner(meshlet, primitive, 0);
  let to = projectedCorner(meshlet, primitive, 1);
  if (outcodeOf(from) & outcodeOf(to) & ~NEEDS_CLIPPING) return false;
  if ((outcodeOf(from) | outcodeOf(to)) & NEEDS_CLIPPING) {
    loadPolygon(meshlet, primitive, id);
    if (clipPolygon(2, false) < 2) return false;
    from = polygonCorner(0).projected;
    to = polygonCorner(1).projected;
  }
  const x = f64(xOf(to) - xOf(from));
  const y = f64(yOf(to) - yOf(from));
  if (x === 0 && y === 0) return false;
  if (isThin(materialOf(object.draw))) {
    const half = i32(nearest(margin));
    return stageKeptBands(from, to, abs(x) >= abs(y) ? i32x4(0, half, 0, 0) : i32x4(half, 0, 0, 0), id);
  }
  const scale = margin / sqrt(x * x + y * y);
  return stageKeptBands(from, to, i32x4(i32(nearest(-y * scale)), i32(nearest(x * scale)), 0, 0), id);
}

/** Stages what may show of a meshlet of `object`. Returns how many of its lines that is. */
// @optional strokes
export function stageLines(meshlet: Meshlet, firstId: i32): i32 {
  const margin = strokeMargin();
  projectMeshlet(meshlet);
  if (addOutcodes(meshlet, margin)) return 0;
  keepExactMatrix();
  let count = 0;
  for (let primitive = 0; primitive < meshlet.primitiveCount; primitive++)
    count += i32(stageLine(meshlet, primitive, firstId + primitive, margin));
  return count;
}
