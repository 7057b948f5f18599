// SketchUp and others store each face twice, once in each winding and often in two materials. If both twins were drawn
// from both sides, one colour would hide the other. Twins may be triangulated differently, so they are matched by corners:
// a corner has a twin if a triangle that faces the opposite way has a corner at the same place.

import { cornerCount, readCorner, triangleNormal } from "../../core/geometry/triangles.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import type { Mesh } from "../../core/scene/drawables.ts";
import type { Material } from "../../core/scene/material.ts";
import { inRanges, type Work } from "../slices.ts";

const SAMPLES_PER_MESH = 16;
/** Bounds the work for each corner, where many meshes meet in one place. */
const MAX_SAMPLES_PER_PLACE = 4;
const OPPOSITE_COSINE = -0.99;
const MIN_TWINNED_SHARE = 0.75;

interface Sample {
  normal: Vec3;
  hasTwin: boolean;
}

const point = new Vec3();

/** Equal for corners at one place, and next to never for others. */
function placeKey({ geometry }: Mesh, corner: number): number {
  const { x, y, z } = readCorner(geometry, corner, point);
  return x + Math.SQRT2 * y + Math.PI * z;
}

/** The materials that are mostly on faces with a twin. The meshes must share one space. */
export function* twinnedMaterials(meshes: readonly Mesh[]): Work<Set<Material>> {
  const byPlace = new Map<number, Sample[]>();
  const byMaterial = new Map<Material, Sample[]>();
  for (const mesh of meshes) {
    const triangles = cornerCount(mesh.geometry) / 3;
    for (let triangle = 0; triangle < triangles; triangle += Math.ceil(triangles / SAMPLES_PER_MESH)) {
      const key = placeKey(mesh, 3 * triangle);
      const neighbours = byPlace.get(key) ?? [];
      if (neighbours.length === MAX_SAMPLES_PER_PLACE) continue;
      const sample = { normal: triangleNormal(mesh.geometry, triangle, new Vec3()).normalize(), hasTwin: false };
      byPlace.set(key, [...neighbours, sample]);
      if (!byMaterial.get(mesh.material)?.push(sample)) byMaterial.set(mesh.material, [sample]);
    }
    yield;
  }
  const normal = new Vec3();
  for (const mesh of meshes) {
    yield* inRanges(cornerCount(mesh.geometry), (start, end) => {
      for (let corner = start; corner < end; corner++) {
        const samples = byPlace.get(placeKey(mesh, corner));
        if (!samples) continue;
        triangleNormal(mesh.geometry, Math.floor(corner / 3), normal).normalize();
        for (const sample of samples) sample.hasTwin ||= sample.normal.dot(normal) < OPPOSITE_COSINE;
      }
    });
  }
  const isTwinned = (samples: Sample[]): boolean =>
    samples.filter(({ hasTwin }) => hasTwin).length >= MIN_TWINNED_SHARE * samples.length;
  return new Set([...byMaterial].flatMap(([material, samples]) => (isTwinned(samples) ? [material] : [])));
}
