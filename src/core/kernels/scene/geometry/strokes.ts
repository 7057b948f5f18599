// Lines and points become two triangles each, as wide in pixels as their material says.
import { clipPolygon, loadPolygon, polygonCorner } from "../../raster/clip";
import { SUBPIXELS } from "../../raster/constants";
import { xOf, yOf } from "../../raster/triangle";
import { MaterialRecord } from "../../records";
import { tripleAt } from "../../support/arrays";
import { frame } from "../../support/context";
import { MAX_STROKE, Primitive } from "../constants";
import { materialOf } from "../draws";
import { Side } from "../material-constants";
import { Meshlet } from "../upload/meshlets";
import { item, keepExactMatrix, toScreen, vertexOf } from "./item";
import { addOutcodes, NEEDS_CLIPPING, outcodeOf, projectedCorner, projectMeshlet } from "./project";
import { stageIfShown } from "./triangles";

/** How far `item` may reach beyond its vertices, in subpixels. */
export function strokeMargin(): f32 {
  const primitive = item.topology.primitive;
  if (primitive === Primitive.Triangle) return 0;
  const material = materialOf(item.draw);
  if (primitive === Primitive.Point && material.attenuatesSize)
    return (f32(MAX_STROKE * SUBPIXELS) * frame.strokeScale) / 2;
  return (
    (primitive === Primitive.Line ? material.lineWidth : material.pointSize) * frame.strokeScale * f32(SUBPIXELS / 2)
  );
}

/** The side of a point's square in pixels, at the homogeneous `w` of its centre. */
// @inline
export function pointSizeAt(material: MaterialRecord, w: f32): f32 {
  if (!material.attenuatesSize) return material.pointSize * frame.strokeScale;
  const size = (material.pointSize * frame.pixelsPerUnit) / w;
  return min(max(size, frame.strokeScale), f32(MAX_STROKE) * frame.strokeScale);
}

/** A thin line is measured along its minor axis, so that it has one pixel in each column or row, without gaps. */
export function isThin(material: MaterialRecord): bool {
  return material.lineWidth * frame.strokeScale <= 1;
}

function stageBand(from: v128, to: v128, across: v128, id: i32): bool {
  const start = i32x4.sub(from, across);
  const end = i32x4.add(to, across);
  const hasFirst = stageIfShown(start, i32x4.add(from, across), end, id, Side.Double);
  return stageIfShown(start, end, i32x4.sub(to, across), id, Side.Double) || hasFirst;
}

function stageLine(meshlet: Meshlet, primitive: i32, id: i32, margin: f32): bool {
  let from = projectedCorner(meshlet, primitive, 0);
  let to = projectedCorner(meshlet, primitive, 1);
  if (outcodeOf(from) & outcodeOf(to) & ~NEEDS_CLIPPING) return false;
  if ((outcodeOf(from) | outcodeOf(to)) & NEEDS_CLIPPING) {
    loadPolygon(meshlet, primitive, id);
    if (clipPolygon(2) < 2) return false;
    from = polygonCorner(0).projected;
    to = polygonCorner(1).projected;
  }
  const x = f64(xOf(to) - xOf(from));
  const y = f64(yOf(to) - yOf(from));
  if (x === 0 && y === 0) return false;
  if (isThin(materialOf(item.draw))) {
    const half = i32(nearest(margin));
    return stageBand(from, to, abs(x) >= abs(y) ? i32x4(0, half, 0, 0) : i32x4(half, 0, 0, 0), id);
  }
  const scale = margin / sqrt(x * x + y * y);
  return stageBand(from, to, i32x4(i32(nearest(-y * scale)), i32(nearest(x * scale)), 0, 0), id);
}

function stagePoint(center: v128, id: i32): bool {
  if (outcodeOf(center)) return false;
  const w = f32x4.extract_lane(toScreen(item, tripleAt(item.shape.positions, vertexOf(item, id, 0))), 3);
  const half = i32(nearest(pointSizeAt(materialOf(item.draw), w) * f32(SUBPIXELS / 2)));
  const along = i32x4(half, 0, 0, 0);
  return stageBand(i32x4.sub(center, along), i32x4.add(center, along), i32x4(0, half, 0, 0), id);
}

/** Stages what may show of a meshlet of `item`. Returns how many of its lines or points that is. */
export function stageStrokes(meshlet: Meshlet, firstId: i32): i32 {
  const margin = strokeMargin();
  projectMeshlet(meshlet);
  if (addOutcodes(meshlet, margin)) return 0;
  keepExactMatrix();
  let count = 0;
  for (let primitive = 0; primitive < meshlet.primitiveCount; primitive++) {
    const id = firstId + primitive;
    if (item.topology.primitive === Primitive.Line) count += i32(stageLine(meshlet, primitive, id, margin));
    else count += i32(stagePoint(projectedCorner(meshlet, primitive, 0), id));
  }
  return count;
}
