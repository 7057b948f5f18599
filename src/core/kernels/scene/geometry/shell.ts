// A cell grid's walls have no thickness, so at a seam a shadow's filter would reach past them and find sunlight. The
// walls that the sun meets from behind are therefore drawn a second time, as far inside the rock as the filter is wide.
// They have no normals, and their tangents lead from each corner into the rock.
import { polygonCorner, transformExactly } from "../../raster/clip";
import { NEEDS_CLIPPING, SUBPIXELS, Winding } from "../../raster/constants";
import { outcodeIn, outcodeOf, project } from "../../raster/project";
import { target } from "../../raster/target";
import { tripleAt, vectorAt } from "../../support/arrays";
import { mulAdd, splat } from "../../support/simd";
import { pass, view } from "../context";
import { VisibleObject, vertexOf } from "../object";
import { liftOf, ShadowPass } from "../shadow-map";
import { Meshlet } from "../upload/meshlets";
import { columnLength, object, screenFromObject, windingsShown } from "./current-object";
import { stageIfShown, stagePolygon } from "./triangles";

/** How far the filter reaches along its diagonal, in radii. */
const FILTER_CORNER: f32 = 1.42;

// @inline
export function isWall(visible: VisibleObject): bool {
  return visible.draw.isPart && visible.shape.tangents !== 0;
}

// @inline
export function hasShell(): bool {
  return pass.isShadowPass && isWall(object) && !view.isPerspective;
}

/** Stages it for a meshlet of `object`, and returns how many triangles that is. */
// @optional shadows
export function stageShell(meshlet: Meshlet, firstId: i32): i32 {
  const shown = windingsShown() & (object.isMirrored ? Winding.CounterClockwise : Winding.Clockwise);
  const shadowPass = changetype<ShadowPass>(pass);
  const texels = FILTER_CORNER * shadowPass.shadow.softness + liftOf(shadowPass.shadow);
  const thickness = splat(f32((texels * shadowPass.map.texelSize) / columnLength(0)));
  shadowPass.hasShell = true;
  const low = f32x4(-f32(SUBPIXELS), -f32(SUBPIXELS), 0, 0);
  const high = f32x4(f32(target.width * SUBPIXELS), f32(target.height * SUBPIXELS), 1, 1);
  let count = 0;
  for (let id = firstId; id < firstId + meshlet.primitiveCount && shown; id++) {
    for (let index = 0; index < 3; index++) {
      const vertex = vertexOf(object, id, index);
      const inward = vectorAt(object.shape.tangents, vertex);
      const corner = polygonCorner(index);
      transformExactly(corner, screenFromObject, mulAdd(inward, thickness, tripleAt(object.shape.positions, vertex)));
      const screen = f32x4(f32(corner.x), f32(corner.y), f32(corner.depth), 1);
      corner.projected = i32x4.replace_lane(project(screen), 3, outcodeIn(screen, low, high));
    }
    const a = polygonCorner(0).projected;
    const b = polygonCorner(1).projected;
    const c = polygonCorner(2).projected;
    if (outcodeOf(a) & outcodeOf(b) & outcodeOf(c) & ~NEEDS_CLIPPING) continue;
    const isCut = (outcodeOf(a) | outcodeOf(b) | outcodeOf(c)) & NEEDS_CLIPPING;
    count += i32(isCut ? stagePolygon(id, shown) : stageIfShown(a, b, c, id, shown));
  }
  return count;
}
