import { Frame } from "../generated/records.ts";
import { LANE_BYTES } from "../kernels/raster/constants.ts";
import type { Block } from "../memory/heap.ts";
import { clock } from "../memory/tracked-array.ts";
import type { Camera } from "../scene/cameras.ts";
import { Deformer } from "../scene/deformer.ts";
import { materialRecords } from "../scene/material.ts";
import { nodeColumns } from "../scene/node-table.ts";
import type { Scene } from "../scene/scene.ts";
import { writeAir } from "./air.ts";
import { Bindings } from "./bindings.ts";
import { type CapturedBlocks, captureBlocks } from "./blocks.ts";
import type { Cache } from "./cache.ts";
import { DrawList } from "./draw-list.ts";
import { castsShadows, Lighting, lightingParts } from "./lighting.ts";
import { NodeList } from "./node-list.ts";
import { produceAll } from "./productions.ts";
import { MATRIX_BYTES, viewOf, writeView } from "./view.ts";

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
  list: DrawList;
  bindings: Bindings;
  blocks: CapturedBlocks[];
  /** These two grow as the blocks are meshed. */
  triangleCount: number;
  uploadedBytes: number;
  shadowTexels: number;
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
  frame.flashes = cache.copyOf(nodeColumns.flashes, "the nodes' tints", holder).address;
  frame.materials = cache.copyOf(materialRecords, "the materials", holder).address;
}

/** The caller's serial part of a frame. Its cost follows what changed, and not the size of the scene. */
export function takeSnapshot(cache: Cache, scene: Scene, camera: Camera, settings: FrameSettings): Snapshot {
  const { heap } = cache;
  const view = viewOf(camera, settings.width / settings.height);
  const nodes = NodeList.of(scene);
  const shadows = nodes.lights.filter(castsShadows);
  // These two may edit, which must be done before the clock ticks.
  const productions = produceAll(nodes.producers, view, settings.culls && shadows.length === 0);
  const list = DrawList.of(nodes, productions);
  Deformer.refresh(list.deformers);
  clock.now++;
  heap.age++;
  const uploadedBefore = cache.uploadedBytes;
  const [block, at] = heap.allocateParts("a frame", {
    record: Frame.BYTES,
    screenFromWorld: MATRIX_BYTES,
    screenFromView: MATRIX_BYTES,
    viewFromWorld: MATRIX_BYTES,
    lanes: settings.threadCount * LANE_BYTES,
    volume: productions.volume?.bytes ?? 0,
    ...lightingParts(nodes.lights),
  });
  return block.fillWith(() => {
    const { record, screenFromWorld, screenFromView, viewFromWorld, lanes, distantLights, lamps } = at;
    const addresses = { screenFromWorld, screenFromView, viewFromWorld, lanes, distantLights, lamps };
    heap.clear(record, Frame.BYTES);
    const frame = Object.assign(new Frame(heap, record), addresses, { strokeScale: 1 }, settings);
    writeView(heap, frame, view);
    const lampVolume = productions.volume && !list.isLitBehindWalls ? productions.volume : undefined;
    new Lighting(heap, frame, view).write(nodes.lights, at, lampVolume);
    writeAir(frame, scene);
    writeColumns(cache, frame, block);
    productions.volume?.write(heap, at.volume);
    frame.volume = productions.volume ? at.volume : 0;
    const bindings = Bindings.of(cache, scene, list);
    block.hold(bindings.block);
    frame.scene = bindings.block.address;
    frame.firstOrderedLayer = list.firstOrderedLayer;
    frame.hasDetails = list.hasDetails;
    const blocks = captureBlocks(cache, block, frame, list);
    const uploadedBytes = cache.uploadedBytes - uploadedBefore;
    const shadowTexels = shadows.reduce((sum, { shadowMapSize }) => sum + shadowMapSize * shadowMapSize, 0);
    return { block, frame, list, bindings, blocks, triangleCount: list.triangleCount, shadowTexels, uploadedBytes };
  });
}
