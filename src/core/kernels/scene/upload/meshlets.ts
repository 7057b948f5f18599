// A meshlet is a range of consecutive primitives with a list of their vertices, each transformed once, and a box.

import { addressOf, bytesOf, doubleAt, setWord, tripleAt, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { greater, lesser, minus, plus, splat, times, withW } from "../../support/simd";
import { MESHLET_BYTES, MESHLET_SHIFT, MESHLET_SIZE, PAGE_SHIFT } from "../constants";
import { Shape, TopologyRecord } from "../records/geometry";
import { UploadJob } from "../records/uploads";

/** It is followed by its corners and its vertices. */
@unmanaged
export class Meshlet {
  center: v128;
  extent: v128;
  vertexCount: i32;
  primitiveCount: i32;
}

// @inline
export function meshletAt(topology: TopologyRecord, index: i32): Meshlet {
  return changetype<Meshlet>(topology.meshlets + usize(index) * MESHLET_BYTES);
}

// @inline
export function meshletCountOf(topology: TopologyRecord): i32 {
  return (topology.primitiveCount + MESHLET_SIZE - 1) >> MESHLET_SHIFT;
}

// @inline
function cornerAddress(meshlet: Meshlet, primitive: i32, corner: i32): usize {
  return addressOf(meshlet) + primitive + (bytesOf<Meshlet>() + corner * MESHLET_SIZE);
}

/** An index into the meshlet's list of vertices. */
// @inline
export function cornerOf(meshlet: Meshlet, primitive: i32, corner: i32): i32 {
  return load<u8>(cornerAddress(meshlet, primitive, corner));
}

// @inline
export function verticesOf(meshlet: Meshlet): usize {
  return cornerAddress(meshlet, 0, 3);
}

/** Where each vertex was last listed, by the low bits of its number. A collision only lists a vertex twice. */
const RECENT_PLACES = 2048;
const recentPlaces = reserve(RECENT_PLACES);

function listVertices(meshlet: Meshlet, topology: TopologyRecord, firstPrimitive: i32): void {
  const vertices = verticesOf(meshlet);
  const corners = topology.primitive;
  let count = 0;
  meshlet.primitiveCount = min(MESHLET_SIZE, topology.primitiveCount - firstPrimitive);
  memory.fill(cornerAddress(meshlet, 0, 0), 0, 3 * MESHLET_SIZE);
  for (let primitive = 0; primitive < meshlet.primitiveCount; primitive++) {
    for (let corner = 0; corner < corners; corner++) {
      const vertex = wordAt(topology.indices, (firstPrimitive + primitive) * corners + corner);
      const recent = recentPlaces + (vertex & (RECENT_PLACES - 1));
      let place = i32(load<u8>(recent));
      if (place >= count || wordAt(vertices, place) !== vertex) {
        place = count++;
        setWord(vertices, place, vertex);
        store<u8>(recent, place);
      }
      store<u8>(cornerAddress(meshlet, primitive, corner), place);
    }
  }
  meshlet.vertexCount = count;
}

// @inline
function centerOf(low: v128, high: v128): v128 {
  return plus(times(low, splat(0.5)), times(high, splat(0.5)));
}

// @inline
function extentOf(low: v128, high: v128): v128 {
  return greater(minus(high, centerOf(low, high)), minus(centerOf(low, high), low));
}

function fitBox(meshlet: Meshlet, positions: usize): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let place = 0; place < meshlet.vertexCount; place++) {
    const position = tripleAt(positions, wordAt(verticesOf(meshlet), place));
    low = lesser(low, position);
    high = greater(high, position);
  }
  meshlet.center = centerOf(low, high);
  meshlet.extent = extentOf(low, high);
}

function hasMoved(meshlet: Meshlet, job: UploadJob): bool {
  for (let place = 0; place < meshlet.vertexCount; place++) {
    const page = wordAt(verticesOf(meshlet), place) >> PAGE_SHIFT;
    if (doubleAt(job.positionVersions, page) > job.sinceVersion) return true;
  }
  return false;
}

export function buildMeshlets(job: UploadJob): void {
  const topology = changetype<TopologyRecord>(job.target);
  for (let index = job.first; index < job.first + job.count; index++) {
    listVertices(meshletAt(topology, index), topology, index << MESHLET_SHIFT);
    fitBox(meshletAt(topology, index), job.positions);
  }
}

export function fitMeshlets(job: UploadJob): void {
  for (let index = job.first; index < job.first + job.count; index++) {
    const meshlet = meshletAt(changetype<TopologyRecord>(job.target), index);
    if (!job.positionVersions || hasMoved(meshlet, job)) fitBox(meshlet, job.positions);
  }
}

/** A posed shape's box is that of its meshlets. */
export function fitShape(job: UploadJob): void {
  const shape = changetype<Shape>(job.target);
  const topology = changetype<TopologyRecord>(shape.levels);
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let index = 0; index < meshletCountOf(topology); index++) {
    const meshlet = meshletAt(topology, index);
    low = lesser(low, minus(meshlet.center, meshlet.extent));
    high = greater(high, plus(meshlet.center, meshlet.extent));
  }
  shape.center = withW(centerOf(low, high), 0);
  shape.extent = withW(extentOf(low, high), 0);
}
