// The keys by which ordered triangles are drawn: rank, then depth, then id.
import { IGNORES_DEPTH, Triangle, tagged, tagOf } from "../../raster/triangle";
import { element, rowTimesPoint } from "../../support/affine";
import { tripleAt } from "../../support/arrays";
import { viewZOfFace } from "../../voxels/outline";
import { materialOf, skipsDepth } from "../draws";
import { Blending } from "../material-constants";
import { item, vertexOf, viewFromObject } from "./item";

const BLENDS = 1 << 30;

function rankOfItem(): i32 {
  const material = materialOf(item.draw);
  const rank = (item.draw.layer << 2) | (material.testsDepth ? 0 : IGNORES_DEPTH);
  return material.blending === Blending.Opaque ? rank | (i32(skipsDepth(material)) << 1) : rank | BLENDS;
}

/** The z in view space of a primitive's centroid, or of the object's origin. It is lowest for the farthest. */
function viewZ(id: i32): f64 {
  const material = materialOf(item.draw);
  if (material.blending === Blending.Opaque) return 0;
  if (!material.sortsTriangles) return element(viewFromObject, 2, 3);
  if (item.draw.voxels) return viewZOfFace(id);
  const corners = item.topology.primitive;
  let sum: f64 = 0;
  for (let corner = 0; corner < corners; corner++) {
    sum += rowTimesPoint(viewFromObject, 2, tripleAt(item.shape.positions, vertexOf(item, id, corner)));
  }
  return sum / corners;
}

/** For a triangle of `item`. The depth key is a float's bits, turned so that they sort as an unsigned integer. */
export function addOrderKeys(triangle: Triangle): void {
  const bits = reinterpret<i32>(f32(viewZ(tagOf(triangle.a))) + 0);
  triangle.b = tagged(triangle.b, bits ^ ((bits >> 31) | i32.MIN_VALUE));
  triangle.c = tagged(triangle.c, rankOfItem());
}
