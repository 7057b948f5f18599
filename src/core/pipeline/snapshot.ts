import { Frame, LightRecord } from "../generated/records.ts";
import { LANE_BYTES } from "../kernels/constants.ts";
import type { Block } from "../memory/heap.ts";
import { clock } from "../memory/tracked-array.ts";
import type { Camera } from "../scene/cameras.ts";
import { materialRecords } from "../scene/material.ts";
import { nodeColumns } from "../scene/node-table.ts";
import type { Scene } from "../scene/scene.ts";
import { Bindings } from "./bindings.ts";
import type { Cache } from "./cache.ts";
import { DrawList } from "./draw-list.ts";
import { writeAir, writeLights } from "./lighting.ts";
import { MATRIX_BYTES, writeView } from "./view.ts";

/** The fields of a `Frame` that the renderer chooses. */
export type FrameSettings = Pick<
  Frame,
  "width" | "height" | "threadCount" | "rasterThreadCount" | "lodError" | "culls" | "sortsApart" | "tintsThreads"
> &
  Partial<Pick<Frame, "strokeScale">>;

/** All that a frame reads. Nothing that happens to the scene later changes it. */
export interface Snapshot {
  /** Holds everything else. */
  block: Block;
  frame: Frame;
  bindings: Bindings;
  triangleCount: number;
  uploadedBytes: number;
}

function writeColumns(cache: Cache, frame: Frame, holder: Block): void {
  const positions = cache.copyOf(nodeColumns.positions, "the nodes' transforms", holder);
  const quaternions = cache.copyOf(nodeColumns.quaternions, "the nodes' transforms", holder);
  const scales = cache.copyOf(nodeColumns.scales, "the nodes' transforms", holder);
  frame.positions = positions.address;
  frame.positionVersions = positions.versionsAddress;
  frame.quaternions = quaternions.address;
  frame.quaternionVersions = quaternions.versionsAddress;
  frame.scales = scales.address;
  frame.scaleVersions = scales.versionsAddress;
  frame.tints = cache.copyOf(nodeColumns.tints, "the nodes' tints", holder).address;
  frame.materials = cache.copyOf(materialRecords, "the materials", holder).address;
}

/** The caller's serial part of a frame. Its cost follows what changed, and not the size of the scene. */
export function takeSnapshot(cache: Cache, scene: Scene, camera: Camera, settings: FrameSettings): Snapshot {
  const { heap } = cache;
  clock.now++;
  heap.age++;
  const uploadedBefore = cache.uploadedBytes;
  const list = DrawList.of(scene);
  const [block, { record, ...addresses }] = heap.allocateParts("a frame", {
    record: Frame.BYTES,
    screenFromWorld: MATRIX_BYTES,
    viewFromWorld: MATRIX_BYTES,
    directionalLights: list.lights.length * LightRecord.BYTES,
    pointLights: list.lights.length * LightRecord.BYTES,
    lanes: settings.threadCount * LANE_BYTES,
  });
  return block.fillWith(() => {
    heap.clear(record, Frame.BYTES);
    const frame = Object.assign(new Frame(heap, record), addresses, { strokeScale: 1 }, settings);
    writeLights(heap, frame, list.lights, writeView(heap, frame, camera));
    writeAir(frame, scene);
    writeColumns(cache, frame, block);
    const bindings = Bindings.of(cache, scene, list);
    block.hold(bindings.block);
    frame.scene = bindings.block.address;
    frame.firstOrderedLayer = list.firstOrderedLayer;
    const uploadedBytes = cache.uploadedBytes - uploadedBefore;
    return { block, frame, bindings, triangleCount: list.triangleCount, uploadedBytes };
  });
}
