import type { Frame, NodeColumns, Target } from "../generated/records.ts";
import { TARGET_THREAD_BYTES } from "../kernels/raster/constants.ts";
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
import { createFrameRecords, FRAME_RECORDS_BYTES, type FrameRecords } from "./frame-records.ts";
import { castsShadows, Lighting, lightingParts } from "./lighting.ts";
import { NodeList } from "./node-list.ts";
import { produceAll } from "./productions.ts";
import { MATRIX_BYTES, viewOf, writeView } from "./view.ts";

/** What the renderer chooses. */
export type FrameSettings = Pick<Target, "width" | "height" | "threadCount" | "rasterThreadCount"> &
  Pick<Frame, "lodError" | "culls" | "sortsApart" | "tintsThreads"> &
  Partial<Pick<Frame, "strokeScale">>;

/** All that a frame reads. Nothing that happens to the scene later changes it. */
export interface Snapshot extends FrameRecords {
  /** Holds everything else. */
  block: Block;
  list: DrawList;
  bindings: Bindings;
  blocks: CapturedBlocks[];
  /** These two grow as the blocks are meshed. */
  triangleCount: number;
  uploadedBytes: number;
  shadowTexels: number;
}

function writeColumns(cache: Cache, nodes: NodeColumns, holder: Block): void {
  const positions = cache.copyOf(nodeColumns.positions, "the nodes' transforms", holder);
  const quaternions = cache.copyOf(nodeColumns.quaternions, "the nodes' transforms", holder);
  const scales = cache.copyOf(nodeColumns.scales, "the nodes' transforms", holder);
  nodes.positions = positions.address;
  nodes.positionVersions = positions.versionsAddress;
  nodes.quaternions = quaternions.address;
  nodes.quaternionVersions = quaternions.versionsAddress;
  nodes.scales = scales.address;
  nodes.scaleVersions = scales.versionsAddress;
  nodes.tints = cache.copyOf(nodeColumns.tints, "the nodes' tints", holder).address;
  nodes.flashes = cache.copyOf(nodeColumns.flashes, "the nodes' tints", holder).address;
}

function writeSettings({ frame, target }: FrameRecords, settings: FrameSettings): void {
  const { width, height, threadCount, rasterThreadCount, strokeScale = 1, ...rest } = settings;
  Object.assign(target, { width, height, threadCount, rasterThreadCount, usesHiZ: settings.culls });
  Object.assign(frame, rest, { strokeScale });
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
    records: FRAME_RECORDS_BYTES,
    screenFromWorld: MATRIX_BYTES,
    screenFromView: MATRIX_BYTES,
    viewFromWorld: MATRIX_BYTES,
    threads: settings.threadCount * TARGET_THREAD_BYTES,
    volume: productions.volume?.bytes ?? 0,
    ...lightingParts(nodes.lights),
  });
  return block.fillWith(() => {
    const records = createFrameRecords(heap, at.records);
    const { frame, target, lighting } = records;
    writeSettings(records, settings);
    target.threads = at.threads;
    const { screenFromWorld, screenFromView, viewFromWorld, distantLights, lamps } = at;
    Object.assign(records.view, { screenFromWorld, screenFromView, viewFromWorld });
    writeView(heap, records.view, view, target);
    Object.assign(lighting, { distantLights, lamps });
    const lampVolume = productions.volume && !list.isLitBehindWalls ? productions.volume : undefined;
    new Lighting(heap, lighting, view).write(nodes.lights, at, lampVolume);
    writeAir(records.display, scene);
    writeColumns(cache, records.nodes, block);
    frame.materials = cache.copyOf(materialRecords, "the materials", block).address;
    productions.volume?.write(heap, at.volume);
    records.view.volume = productions.volume ? at.volume : 0;
    const bindings = Bindings.of(cache, scene, list);
    block.hold(bindings.block);
    frame.scene = bindings.block.address;
    frame.firstOrderedLayer = list.firstOrderedLayer;
    frame.hasDetails = list.hasDetails;
    const blocks = captureBlocks(cache, block, frame, list);
    const uploadedBytes = cache.uploadedBytes - uploadedBefore;
    const shadowTexels = shadows.reduce((sum, { shadowMapSize }) => sum + shadowMapSize * shadowMapSize, 0);
    return {
      ...records,
      block,
      list,
      bindings,
      blocks,
      triangleCount: list.triangleCount,
      shadowTexels,
      uploadedBytes,
    };
  });
}
