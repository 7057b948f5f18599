// From one object's triangles to a geometry for each material that they use.
import { Geometry } from "../../geometry/geometry.ts";
import type { Material } from "../../scene/material.ts";
import type { LoadContext } from "../format.ts";
import { brokenVertexWarning, flagBrokenVertices } from "../non-finite.ts";
import { NumberList } from "../number-list.ts";
import { recenter } from "../recenter.ts";
import { gather, withoutNaN } from "../vertex-arrays.ts";
import { type Painter, paintTriangle } from "./paint.ts";
import { type MeshData, type ModelObject, NONE } from "./part.ts";
import { type Coat, OBJECT_COAT, type PartProperties } from "./properties.ts";
import type { Volume } from "./slicer-settings.ts";

const TRIANGLES_PER_CHECKPOINT = 1 << 14;
/** In a batch and then in its geometry, if it shares no vertex: for each corner, an index, a position, a colour and a UV. */
const BYTES_PER_TRIANGLE = 3 * 40;

interface Primitive {
  geometry: Geometry;
  /** Without one, it looks as its object does, which may differ between the places where that is put. */
  material: Material | undefined;
  isOverlay: boolean;
}

export interface BuiltMesh {
  primitives: Primitive[];
  /** Where their origin is. */
  position: number[];
}

export interface MeshInputs {
  partName: string;
  object: ModelObject;
  properties: PartProperties;
  volumes: readonly Volume[];
  filamentAt(filament: number): Material | undefined;
  context: LoadContext;
}

/** The triangles of one coat with one material. Each corner is a vertex of the mesh and the index of a property. */
class Batch {
  readonly vertices = new NumberList(Int32Array);
  readonly properties = new NumberList(Int32Array);
}

export async function buildMesh(mesh: MeshData, inputs: MeshInputs): Promise<BuiltMesh> {
  const { partName, object, properties, volumes, context } = inputs;
  if (mesh.indices.length === 0) return { primitives: [], position: [0, 0, 0] };
  const isBroken = flagBrokenVertices(mesh.positions.view(), partName);
  const position = recenter(mesh.positions.view());
  const isPlain = !properties.get(object.groupId) || properties.materialAt(object.groupId, object.propertyIndex);
  const isUniform = isPlain && mesh.properties.length + mesh.paint.length + volumes.length === 0 && !isBroken;
  if (isUniform) {
    const geometry = new Geometry({ positions: mesh.positions.view(), indices: mesh.indices.view() });
    return { primitives: [{ geometry, material: undefined, isOverlay: false }], position };
  }
  const sorter = new TriangleSorter(mesh, inputs, isPlain ? NONE : object.groupId);
  const leftOut = await sorter.sort(isBroken);
  if (leftOut > 0) context.warn(brokenVertexWarning(partName, leftOut));
  const positions = mesh.positions.view();
  const slots = new Int32Array(positions.length / 3);
  const primitives: Primitive[] = [];
  for (const [coat, batches] of sorter.batches) {
    for (const [material, batch] of batches) {
      await context.checkpoint(0);
      primitives.push({ geometry: toGeometry(batch, coat, positions, slots), material, isOverlay: !!coat.isOverlay });
    }
  }
  return { primitives, position };
}

class TriangleSorter implements Painter {
  readonly batches = new Map<Coat, Map<Material | undefined, Batch>>();
  readonly #mesh: MeshData;
  readonly #inputs: MeshInputs;
  /** For triangles that name no property, if the object's own is more than a material. */
  readonly #defaultGroupId: number;
  /** That of the volume which the current triangle is in. */
  #filament = 0;

  constructor(mesh: MeshData, inputs: MeshInputs, defaultGroupId: number) {
    this.#mesh = mesh;
    this.#inputs = inputs;
    this.#defaultGroupId = defaultGroupId;
  }

  /** Gives the number of triangles that are left out for a broken vertex. */
  async sort(isBroken: Uint8Array | undefined): Promise<number> {
    const { indices, paint } = this.#mesh;
    const volumes = this.#inputs.volumes.toSorted((one, other) => other.first - one.first);
    let volume: Volume | undefined;
    let [leftOut, sinceCheckpoint] = [0, 0];
    for (let triangle = 0; triangle < indices.length / 3; triangle++) {
      // Each digit of paint is about one piece.
      sinceCheckpoint += 1 + (triangle < paint.length ? paint[triangle].length : 0);
      if (sinceCheckpoint > TRIANGLES_PER_CHECKPOINT) {
        sinceCheckpoint = 0;
        await this.#inputs.context.checkpoint(0);
      }
      while (volumes.length > 0 && volumes[volumes.length - 1].first <= triangle) volume = volumes.pop();
      if (volume && volume.last < triangle) volume = undefined;
      if (volume?.isSolid === false) continue;
      this.#filament = volume?.filament ?? 0;
      const corners = [indices.data[3 * triangle], indices.data[3 * triangle + 1], indices.data[3 * triangle + 2]];
      if (isBroken && corners.some((vertex) => isBroken[vertex])) leftOut++;
      else if (paint[triangle]) paintTriangle(paint[triangle], corners, this);
      else this.#addWithProperties(triangle, corners);
    }
    return leftOut;
  }

  /** Each new vertex makes one more triangle. */
  middle(from: number, to: number): number {
    const { positions } = this.#mesh;
    const { context, partName } = this.#inputs;
    context.budget.triangles.spend(1, partName);
    for (let axis = 0; axis < 3; axis++)
      positions.push((positions.data[3 * from + axis] + positions.data[3 * to + axis]) / 2);
    return positions.length / 3 - 1;
  }

  triangle(corners: number[], filament: number): void {
    const { vertices } = this.#batchFor(OBJECT_COAT, this.#inputs.filamentAt(filament || this.#filament));
    vertices.push3(corners[0], corners[1], corners[2]);
  }

  #addWithProperties(triangle: number, corners: number[]): void {
    const { properties, object, context, partName } = this.#inputs;
    const { data, length } = this.#mesh.properties;
    const at = 4 * triangle;
    const hasOwn = at < length && data[at] !== NONE;
    const groupId = hasOwn ? data[at] : this.#defaultGroupId;
    const group = properties.get(groupId);
    if (!group) {
      if (hasOwn) context.warn(`${partName} has no property group ${groupId}, so its triangles have no colour`);
      this.triangle(corners, 0);
      return;
    }
    const indices = hasOwn ? [data[at + 1], data[at + 2], data[at + 3]] : Array(3).fill(object.propertyIndex);
    properties.check(groupId, Math.max(indices[0], indices[1], indices[2]));
    for (const coat of group.coats) {
      if (coat !== group.coats[0]) context.budget.triangles.spend(1, partName);
      const batch = this.#batchFor(coat, coat.materialAt(indices[0]));
      batch.vertices.push3(corners[0], corners[1], corners[2]);
      if (coat.addColor || coat.addUv) batch.properties.push3(indices[0], indices[1], indices[2]);
    }
  }

  /** For one more triangle. */
  #batchFor(coat: Coat, material: Material | undefined): Batch {
    const { context, partName } = this.#inputs;
    context.budget.unpackedBytes.spend(coat.addColor || coat.addUv ? BYTES_PER_TRIANGLE : 0, partName);
    const batches = this.batches.get(coat) ?? new Map<Material | undefined, Batch>();
    let batch = batches.get(material);
    if (!batch) {
      context.budget.objects.spend(1, partName);
      batch = new Batch();
      this.batches.set(coat, batches.set(material, batch));
    }
    return batch;
  }
}

/**
 * Corners share a vertex if they come one after another with the same property. `slots` holds the last that was made for
 * each of the mesh's vertices, and needs no clearing, since one counts only if it points back.
 */
function toGeometry(batch: Batch, { addColor, addUv }: Coat, positions: Float64Array, slots: Int32Array): Geometry {
  const [corners, properties] = [batch.vertices.view(), batch.properties.view()];
  const indices = new Uint32Array(corners.length);
  const [vertices, propertyOf] = [new NumberList(Int32Array), new NumberList(Int32Array)];
  const [colors, uvs] = [new NumberList(Float32Array), new NumberList(Float32Array)];
  for (let corner = 0; corner < corners.length; corner++) {
    const vertex = corners[corner];
    const property = properties.length > 0 ? properties[corner] : NONE;
    const slot = slots[vertex];
    if (slot >= vertices.length || vertices.data[slot] !== vertex || propertyOf.data[slot] !== property) {
      slots[vertex] = vertices.length;
      vertices.push(vertex);
      propertyOf.push(property);
      addColor?.(property, colors);
      addUv?.(property, uvs);
    }
    indices[corner] = slots[vertex];
  }
  return new Geometry({
    positions: gather(positions, 3, vertices.view()),
    colors: addColor && colors.view(),
    uvs: addUv && withoutNaN(uvs.view()),
    indices,
  });
}
