import { Draw, type SceneRecord, Segment } from "../generated/records.ts";
import { SEGMENT_SIZE } from "../kernels/scene/constants.ts";
import { AFFINE_BYTES } from "../kernels/support/constants.ts";
import type { Block, Heap } from "../memory/heap.ts";
import type { DrawList } from "./draw-list.ts";

/** Four spheres make a group. */
const SPHERE_GROUP_BYTES = 64;

type SegmentPlan = Pick<Segment, "firstDraw" | "firstInstance" | "count" | "firstNode" | "lastNode">;

function planSegments(list: DrawList): SegmentPlan[] {
  const meshes = [...list.instanced.keys()];
  const plans: SegmentPlan[] = [];
  const draw = new Draw(list.draws, 0);
  for (let firstDraw = 0; firstDraw < list.drawCount; firstDraw++, draw.address += Draw.BYTES) {
    const { node, instances } = draw;
    const last = plans.at(-1);
    if (instances >= 0) {
      for (let firstInstance = 0; firstInstance < meshes[instances].count; firstInstance += SEGMENT_SIZE) {
        const count = Math.min(meshes[instances].count - firstInstance, SEGMENT_SIZE);
        plans.push({ firstDraw, firstInstance, count, firstNode: node, lastNode: node });
      }
    } else if (last && last.firstInstance < 0 && last.count < SEGMENT_SIZE) {
      last.count++;
      last.firstNode = Math.min(last.firstNode, node);
      last.lastNode = Math.max(last.lastNode, node);
    } else {
      plans.push({ firstDraw, firstInstance: -1, count: 1, firstNode: node, lastNode: node });
    }
  }
  return plans;
}

/** A job takes segments until it has a full segment's worth of objects, so it always has fewer than two. */
function planJobs(segments: readonly SegmentPlan[]): Int32Array {
  const starts = [0];
  let size = 0;
  segments.forEach(({ count }, index) => {
    size += count;
    if (size < SEGMENT_SIZE && index + 1 < segments.length) return;
    starts.push(index + 1);
    size = 0;
  });
  return Int32Array.from(starts);
}

function sphereBytes({ count }: SegmentPlan): number {
  return Math.ceil(count / 4) * SPHERE_GROUP_BYTES;
}

function signatureBytes(nodeCount: number): number {
  return 8 * Math.ceil(nodeCount / SEGMENT_SIZE);
}

/** A draw list in the heap, with room for the world matrices and bounding spheres that the kernels keep for it. */
export class Layout {
  readonly block: Block;
  readonly listId: number;
  /** The fields of a `SceneRecord` that point here. */
  readonly fields: Partial<SceneRecord>;
  /** For how many more frames occlusion culling is off, because it did not pay. */
  occlusionPause = 0;
  readonly #segmentCount: number;

  constructor(heap: Heap, list: DrawList) {
    const plans = planSegments(list);
    const jobStarts = planJobs(plans);
    const nodeCount = list.nodes.rows.length;
    this.#segmentCount = plans.length;
    const [block, { spheres, ...at }] = heap.allocateParts("the scene's nodes", {
      nodeRows: 4 * nodeCount,
      nodeParents: 4 * nodeCount,
      worldMatrices: AFFINE_BYTES * nodeCount,
      placementSignatures: signatureBytes(nodeCount),
      draws: Draw.BYTES * list.drawCount,
      segments: Segment.BYTES * plans.length,
      cullJobStarts: jobStarts.byteLength,
      spheres: plans.reduce((sum, plan) => sum + sphereBytes(plan), 0),
    });
    this.block = block;
    this.listId = list.id;
    this.fields = { ...at, nodeCount, cullJobCount: jobStarts.length - 1 };

    heap.write(at.nodeRows, new Int32Array(list.nodes.rows));
    heap.write(at.nodeParents, new Int32Array(list.nodes.parents));
    heap.write(at.draws, new Uint8Array(list.draws.view.buffer, 0, Draw.BYTES * list.drawCount));
    heap.write(at.cullJobStarts, jobStarts);
    heap.clear(at.segments, Segment.BYTES * plans.length);
    let nextSpheres = spheres;
    plans.forEach((plan, index) => {
      Object.assign(new Segment(heap, at.segments + index * Segment.BYTES), plan, { spheres: nextSpheres });
      nextSpheres += sphereBytes(plan);
    });
    this.distrust();
  }

  /** Has the kernels compute all matrices and spheres again. */
  distrust(): void {
    const { heap } = this.block;
    const { placementSignatures = 0, nodeCount = 0, segments = 0 } = this.fields;
    heap.clear(placementSignatures, signatureBytes(nodeCount));
    for (let index = 0; index < this.#segmentCount; index++)
      new Segment(heap, segments + index * Segment.BYTES).signature = 0;
  }
}
