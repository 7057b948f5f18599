// Objects are tested against the view, four spheres at a time. Each that remains becomes a candidate, with a level of
// detail and a slot for each of its meshlets. Slots count up in the order of submission, and so do pixel ids.

import { allocate, tryAllocate } from "../../raster/arena";
import { SUBPIXELS } from "../../raster/constants";
import { layOutTiles, target } from "../../raster/target";
import { element, multiply, ROW_BYTES, rowAsFloats } from "../../support/affine";
import { addressOf, at, bytesOf, setVector, setWord, vectorAt, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { allW, allX, allY, allZ, dot3, firstFloat, plus, splat, sum3, times } from "../../support/simd";
import { MAX_SLOTS, Primitive, SEGMENT_SIZE } from "../constants";
import { frame, pass, scene, view } from "../context";
import {
  blendingOf,
  castsByMaps,
  castsShadow,
  drawAt,
  isGlass,
  isHidden,
  isOnLayers,
  levelOf,
  materialOf,
  Queue,
  queueOf,
  shapeOf,
} from "../draws";
import { Draw, Segment } from "../records/geometry";
import { Candidate, CullResult } from "../records/pass";
import { meshletCountOf } from "../upload/meshlets";
import { wantTilesBehind } from "./glass-reach";
import { worldMatrixOf } from "./place";
import { isSelected } from "./selection";
import { boundingRadius, hasWorldSpheres, ROUNDING_SLACK, refreshSpheres, SphereGroup, sphereAt } from "./spheres";
import { estimateThinning } from "./thinning";
import { enterVolume, touchesVolume } from "./volume";

/** An occluder's radius is at least this share of the picture's height, and its triangles are at least this large. */
const OCCLUDER_RADIUS: f32 = 0.03;
const OCCLUDER_TRIANGLE_PIXELS: f32 = 48;

const PLANE_COUNT = 6;
const planes = reserve(PLANE_COUNT * 16);
/** From the space that the segment's spheres are in. */
const screenFromSpheres = reserve(4 * ROW_BYTES);
/** How much that space is magnified in the world, at most. */
let sphereScale: f32 = 1;

const found = reserve(2 * SEGMENT_SIZE * bytesOf<Candidate>());

// @inline
function planeElement(column: i32, row: i32, rowWeight: f64, wWeight: f64): f64 {
  return element(screenFromSpheres, row, column) * rowWeight + element(screenFromSpheres, 3, column) * wWeight;
}

/** Inside is where `rowWeight` times the screen coordinate `row`, plus `wWeight` times w, is positive. */
function setPlane(index: i32, row: i32, rowWeight: f64, wWeight: f64): void {
  const x = planeElement(0, row, rowWeight, wWeight);
  const y = planeElement(1, row, rowWeight, wWeight);
  const z = planeElement(2, row, rowWeight, wWeight);
  const scale = 1 / sqrt(x * x + y * y + z * z);
  const shift = f32(planeElement(3, row, rowWeight, wWeight) * scale);
  // A far plane at infinity comes out as NaN, which culls nothing.
  setVector(planes, index, f32x4(f32(x * scale), f32(y * scale), f32(z * scale), shift + abs(shift) * ROUNDING_SLACK));
}

function enterSpaceOf(segment: Segment): void {
  if (hasWorldSpheres(segment)) {
    memory.copy(screenFromSpheres, view.screenFromWorld, 4 * ROW_BYTES);
    sphereScale = 1;
    if (addressOf(view.volume)) enterVolume(0);
  } else {
    const worldFromMesh = worldMatrixOf(drawAt(segment.firstDraw).node);
    multiply(screenFromSpheres, view.screenFromWorld, 4, worldFromMesh);
    if (addressOf(view.volume)) enterVolume(worldFromMesh);
    const widest = max(
      boundingRadius(worldFromMesh, f32x4(1, 0, 0, 0)),
      boundingRadius(worldFromMesh, f32x4(0, 1, 0, 0)),
    );
    sphereScale = max(widest, boundingRadius(worldFromMesh, f32x4(0, 0, 1, 0)));
  }
  setPlane(0, 0, 1, SUBPIXELS);
  setPlane(1, 0, -1, target.width * SUBPIXELS);
  setPlane(2, 1, 1, SUBPIXELS);
  setPlane(3, 1, -1, target.height * SUBPIXELS);
  setPlane(4, 2, 1, 0);
  setPlane(5, 2, -1, 1);
}

/** A bit for each of four spheres that may be in view. */
// @inline
function inView(x: v128, y: v128, z: v128, radius: v128): i32 {
  let outside = splat(0);
  for (let index = 0; index < PLANE_COUNT; index++) {
    const plane = vectorAt(planes, index);
    const distance = plus(dot3(x, y, z, allX(plane), allY(plane), allZ(plane)), allW(plane));
    outside = v128.or(outside, f32x4.lt(plus(distance, radius), splat(0)));
  }
  return frame.culls ? i32x4.bitmask(outside) ^ 15 : 15;
}

/** The sphere's radius in pixels, as large as its nearest point makes it. */
function apparentRadius(sphere: SphereGroup): f32 {
  const radius = firstFloat(sphere.radius) * sphereScale;
  if (!view.isPerspective) return radius * view.pixelsPerUnit;
  const wRow = rowAsFloats(screenFromSpheres, 3);
  const center = f32x4(firstFloat(sphere.x), firstFloat(sphere.y), firstFloat(sphere.z), 0);
  const distance = firstFloat(plus(sum3(times(wRow, center)), allW(wRow))) - radius;
  return distance > 0 ? (radius * view.pixelsPerUnit) / distance : Infinity;
}

function isOccluder(draw: Draw, instance: i32, level: i32, radius: f32): bool {
  const topology = levelOf(shapeOf(draw), level);
  const height = f32(target.height);
  if (radius < OCCLUDER_RADIUS * height || topology.primitive !== Primitive.Triangle) return false;
  const area = min(radius * radius, f32(target.width) * height);
  return (
    area > OCCLUDER_TRIANGLE_PIXELS * f32(topology.primitiveCount) &&
    queueOf(draw, blendingOf(draw, instance)) === Queue.Opaque
  );
}

// @inline
function isWanted(draw: Draw, sphere: SphereGroup): bool {
  if (pass.isShadowPass)
    return castsShadow(draw) && (castsByMaps(draw) || materialOf(draw).clearness > 0 === pass.takesClearCasters);
  return !addressOf(view.volume) || draw.isPart || !materialOf(draw).testsDepth || touchesVolume(sphere);
}

/** For glass in a backdrop. */
// @inline
function drawsAsFarWall(draw: Draw, level: i32): bool {
  const isSurface = levelOf(shapeOf(draw), level).primitive === Primitive.Triangle;
  return frame.backdrop.newestSet > 0 && materialOf(draw).hasFarWall && isSurface;
}

/** For the candidate that was added last. */
function thin(result: CullResult, candidate: Candidate): void {
  const thinnings = estimateThinning(candidate);
  if (!thinnings) return;
  if (!result.thinnings) result.thinnings = allocate(4 * 2 * SEGMENT_SIZE);
  setWord(result.thinnings, result.candidateCount - 1, i32(thinnings));
  candidate.isThinned = true;
}

function addCandidate(result: CullResult, segment: Segment, index: i32): void {
  const isInstanced = segment.firstInstance >= 0;
  const drawNumber = segment.firstDraw + (isInstanced ? 0 : index);
  const draw = drawAt(drawNumber);
  if (isInstanced && isHidden(draw, segment.firstInstance + index)) return;
  if (!isOnLayers(draw) || !isWanted(draw, sphereAt(segment, index))) return;
  if (pass.selection && !isSelected(draw, isInstanced ? segment.firstInstance + index : 0)) return;
  const candidate = at<Candidate>(found, result.candidateCount++);
  candidate.draw = drawNumber;
  candidate.instance = isInstanced ? segment.firstInstance + index : -1;
  candidate.firstSlot = result.slotCount;

  const shape = shapeOf(draw);
  const radius = apparentRadius(sphereAt(segment, index));
  let level = 0;
  while (level + 1 < shape.levelCount && levelOf(shape, level + 1).error * radius < frame.lodError) level++;
  candidate.level = u8(level);
  candidate.isOccluder = !draw.procedural && isOccluder(draw, candidate.instance, level, radius);

  if (pass.isBackdrop && isGlass(materialOf(draw)) && !drawsAsFarWall(draw, level)) {
    wantTilesBehind(candidate);
    result.candidateCount--;
    return;
  }

  const slots = draw.procedural ? proceduralSlotCount(draw) : meshletCountOf(levelOf(shape, level));
  result.slotCount = min(result.slotCount + slots, MAX_SLOTS);
  if (candidate.isOccluder) result.occluderSlotCount += slots;
  candidate.isThinned = false;
  if (shape.mergeLevels) thin(result, candidate);
}

export function beginCulling(): void {
  layOutTiles();
  pass.cullResults = tryAllocate(scene.cullJobCount * bytesOf<CullResult>());
}

export function cullSegments(job: i32): void {
  const result = at<CullResult>(pass.cullResults, job);
  result.candidateCount = result.slotCount = result.occluderSlotCount = 0;
  result.thinnings = 0;
  for (let index = wordAt(scene.cullJobStarts, job); index < wordAt(scene.cullJobStarts, job + 1); index++) {
    const segment = at<Segment>(scene.segments, index);
    refreshSpheres(segment);
    enterSpaceOf(segment);
    const bounds = segment.bounds;
    if (!inView(allX(bounds), allY(bounds), allZ(bounds), allW(bounds))) continue;
    for (let start = 0; start < segment.count; start += 4) {
      const group = sphereAt(segment, start);
      let seen = inView(group.x, group.y, group.z, group.radius) & ((1 << min(4, segment.count - start)) - 1);
      for (; seen; seen &= seen - 1) addCandidate(result, segment, start + ctz(seen));
    }
  }
  const bytes = result.candidateCount * bytesOf<Candidate>();
  result.candidates = allocate(bytes);
  memory.copy(result.candidates, found, bytes);
}

/** Numbers the slots of all jobs, from 1: id 0 is the background. Returns how many of them belong to occluders. */
export function numberSlots(): i32 {
  let occluderSlots = 0;
  pass.slotCount = 1;
  for (let job = 0; job < scene.cullJobCount && !frame.hasTooManySlots; job++) {
    const result = at<CullResult>(pass.cullResults, job);
    result.firstSlot = pass.slotCount;
    pass.slotCount += result.slotCount;
    occluderSlots += result.occluderSlotCount;
    if (pass.slotCount >= MAX_SLOTS) frame.hasTooManySlots = true;
  }
  return occluderSlots;
}
