import type { Sky } from "../environment/sky.ts";
import type { Frame, NodeColumns, Target } from "../generated/records.ts";
import { TARGET_THREAD_BYTES } from "../kernels/raster/constants.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import { clock } from "../memory/tracked-array.ts";
import type { Camera } from "../scene/cameras.ts";
import { Deformer } from "../scene/deformer.ts";
import { materialRecords } from "../scene/material.ts";
import { nodeColumns } from "../scene/node-table.ts";
import type { Scene } from "../scene/scene.ts";
import type { Texture } from "../scene/texture.ts";
import type { CapturedVoxels } from "../scene/voxel-source.ts";
import type { Bindings } from "./bindings.ts";
import { BindingsLease } from "./bindings-lease.ts";
import { captureClipping } from "./clipping.ts";
import { writeDisplay } from "./display.ts";
import { DrawList } from "./draw-list.ts";
import { createFrameRecords, FRAME_RECORDS_BYTES, type FrameRecords } from "./frame-records.ts";
import { kernelPartsOf } from "./kernel-parts.ts";
import { castsShadows, Lighting, lightingParts } from "./lighting.ts";
import { LIGHTING_MODULES_BYTES, linkLightingModules, type ModuleLink } from "./lighting-modules.ts";
import { NodeList } from "./node-list.ts";
import { produceAll } from "./productions.ts";
import { type CapturedShaders, captureShaders } from "./shaders.ts";
import { captureSky, skyModule } from "./sky.ts";
import { MATRIX_BYTES, type View, type Viewport, viewOf, writeView } from "./view.ts";
import { captureVoxels } from "./voxel-draws.ts";

/** What the renderer chooses. */
export type FrameSettings = Pick<Target, "threadCount" | "rasterThreadCount"> &
  Pick<Frame, "lodError" | "culls" | "sortsApart" | "tintsThreads" | "pickAlpha"> & {
    time: number;
    /** Those that its effects sample. */
    textures: readonly Texture[];
  };

/** All that a frame reads. Nothing that happens to the scene later changes it. */
export interface Snapshot extends FrameRecords {
  /** Holds everything else but the bindings, which the lease holds. */
  block: Block;
  settings: FrameSettings;
  camera: View;
  list: DrawList;
  lease: BindingsLease;
  /** Set by `bindSnapshot`. */
  bindings: Bindings;
  voxels: CapturedVoxels[];
  sky: Sky | undefined;
  shaders: CapturedShaders | undefined;
  /** What the kernels call besides their own parts. */
  modules: ModuleLink[];
  /** These two grow as the voxels are meshed. */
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

/** Sets which part of the picture the snapshot's next attempts draw. */
export function aimSnapshot({ block, settings, camera, frame, target, view }: Snapshot, viewport: Viewport): void {
  const { width, height, samples } = viewport;
  target.width = width * samples;
  target.height = height * samples;
  frame.strokeScale = samples;
  frame.lodError = settings.lodError * samples;
  writeView(block.heap, view, camera, viewport);
}

/**
 * Completes a snapshot with copies of its geometry and textures. Call it as the snapshot is taken, and again before
 * drawing if that failed or the copies were let go to free memory.
 */
export function bindSnapshot(cache: Cache, snapshot: Snapshot): void {
  const uploadedBefore = cache.uploadedBytes;
  snapshot.bindings = snapshot.lease.acquire();
  snapshot.frame.scene = snapshot.bindings.block.address;
  snapshot.uploadedBytes += cache.uploadedBytes - uploadedBefore;
}

export function releaseSnapshot({ block, lease }: Snapshot): void {
  block.release();
  lease.release();
}

/** The caller's serial part of a frame. Its cost follows what changed, and not the size of the scene. */
export function takeSnapshot(
  cache: Cache,
  scene: Scene,
  camera: Camera,
  aspect: number,
  settings: FrameSettings,
): Snapshot {
  const { heap } = cache;
  const view = viewOf(camera, aspect);
  const nodes = NodeList.of(scene);
  const lights = nodes.lights.filter(({ layerMask }) => layerMask & view.layerMask);
  const shadows = lights.filter(castsShadows);
  // These may edit, which must be done before the clock ticks.
  const productions = produceAll(
    nodes.producers,
    view,
    settings.culls && shadows.length + scene.clippingPlanes.length === 0,
  );
  const list = DrawList.of(nodes, productions);
  const supplied = { time: settings.time, cameraPosition: view.eye, viewMatrix: view.viewFromWorld };
  for (const shaders of list.shaders.keys()) shaders.refresh(supplied);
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
    lightingModules: LIGHTING_MODULES_BYTES,
    ...lightingParts(lights),
  });
  return block.fillWith(() => {
    const records = createFrameRecords(heap, at.records);
    const { frame, target, lighting } = records;
    const { threadCount, rasterThreadCount, culls, sortsApart, tintsThreads, pickAlpha } = settings;
    Object.assign(target, { threads: at.threads, threadCount, rasterThreadCount, usesHiZ: culls });
    Object.assign(frame, { culls, sortsApart, tintsThreads, pickAlpha, layerMask: view.layerMask });
    const { screenFromWorld, screenFromView, viewFromWorld, distantLights, localLights } = at;
    Object.assign(records.view, { screenFromWorld, screenFromView, viewFromWorld });
    Object.assign(lighting, { distantLights, localLights, modules: at.lightingModules });
    const lightVolume = productions.volume && !list.isLitBehindWalls ? productions.volume : undefined;
    new Lighting(heap, lighting, view).write(lights, at, lightVolume);
    writeDisplay(records.display, scene);
    writeColumns(cache, records.nodes, block);
    frame.materials = cache.copyOf(materialRecords, "the materials", block).address;
    productions.volume?.write(heap, at.volume);
    records.view.volume = productions.volume ? at.volume : 0;
    frame.firstOrderedLayer = list.firstOrderedLayer;
    frame.clipSets = captureClipping(block, scene, list);
    frame.hasDetails = list.hasDetails;
    lighting.hasCastingSprites = list.hasCastingSprites;
    const sky = captureSky(cache, block, scene, lights);
    frame.kernelParts = kernelPartsOf(records, list, view, settings.textures, sky);
    const shaders = list.shaders.size > 0 ? captureShaders(block, list, threadCount) : undefined;
    frame.shaders = shaders?.table ?? 0;
    const modules = linkLightingModules(heap, lighting, list.lightingModules).concat(shaders?.modules ?? []);
    if (sky) modules.push({ module: skyModule, link() {} });
    const voxels = captureVoxels(cache, block, frame, list);
    const uploadedBytes = cache.uploadedBytes - uploadedBefore;
    const shadowTexels =
      shadows.reduce((sum, { shadowMapSize }) => sum + shadowMapSize * shadowMapSize, 0) *
      (list.glass.size > 0 ? 2 : 1);
    // Spreading the records into a literal is slow in Node 20.
    return Object.assign(records, {
      block,
      settings,
      camera: view,
      list,
      lease: new BindingsLease(cache, scene, list, settings.textures),
      voxels,
      sky,
      shaders,
      modules,
      triangleCount: list.triangleCount,
      shadowTexels,
      uploadedBytes,
    }) as Snapshot;
  });
}
