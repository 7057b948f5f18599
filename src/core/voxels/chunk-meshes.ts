// A world's meshes in one pool. The pool keeps only surfaces: blocks are uploaded for a round of meshing, a few
// megabytes at a time, and dropped again.
import { ChunkMesh, MeshingJob, MeshingRecord, PackedCells, type VoxelDraw } from "../generated/records.ts";
import { MESHLET_SIZE } from "../kernels/scene/constants.ts";
import { AlphaMode, CHUNK_SIZE, MAX_MESH_BYTES, NEIGHBOR_LIST_BYTES } from "../kernels/voxels/constants.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block, Heap } from "../memory/heap.ts";
import { Scratch, takeScratch } from "../memory/scratch.ts";
import type { MeshingRound } from "../scene/voxel-source.ts";
import { Cells } from "./cells.ts";
import { type Chunk, type Chunks, forEachIn } from "./chunks.ts";

const PURPOSE = "a voxel world";
const CHUNKS_PER_ROUND = 96;
const UPLOAD_BYTES_PER_ROUND = 4 << 20;
/** Room for the mesh of a chunk of rough land. A job that finds no room waits for the next round. */
const USUAL_MESH_BYTES = 48 << 10;
const JOB_BYTES = MeshingJob.BYTES + NEIGHBOR_LIST_BYTES;

class MeshingMemory extends Scratch {}

/** One version of one chunk. Its block is its `ChunkMesh`, which comes to hold the body. */
class Mesh {
  readonly block: Block;
  readonly version: number;
  /** By alpha mode. */
  faceCounts: readonly number[] = [];
  /** What it is to be made from, until it is. Edits leave these cells as they are. */
  neighborhood: (Cells | undefined)[] | undefined = [];

  constructor(heap: Heap, chunks: Chunks, { x, y, z, version }: Chunk) {
    this.block = heap.allocate(PURPOSE, ChunkMesh.BYTES);
    this.version = version;
    Object.assign(new ChunkMesh(heap, this.block.address), { x: x * CHUNK_SIZE, y: y * CHUNK_SIZE, z: z * CHUNK_SIZE });
    forEachIn({ min: [x - 1, y - 1, z - 1], max: [x + 2, y + 2, z + 2] }, (nearX, nearY, nearZ) => {
      const cells = chunks.find(nearX, nearY, nearZ)?.cells;
      if (cells) cells.readers++;
      this.neighborhood?.push(cells);
    });
  }

  /** Moves the body that a job has made to a block of its own size. */
  keepBody(): void {
    const { heap } = this.block;
    const record = new ChunkMesh(heap, this.block.address);
    const body = heap.allocate(PURPOSE, record.bodyBytes);
    heap.bytes.copyWithin(body.address, record.body, record.body + record.bodyBytes);
    record.body = body.address;
    this.block.hold(body);
    body.release();
    this.faceCounts = [record.opaqueCount, record.cutoutCount, record.blendedCount];
    for (const cells of this.neighborhood ?? []) if (cells) cells.readers--;
    this.neighborhood = undefined;
  }
}

/** Takes meshes from the start of `unmeshed` for one round. */
function planRound(cache: Cache, unmeshed: readonly Mesh[], traits: number): MeshingRound {
  const { heap } = cache;
  const air = Cells.uniform(0);
  const meshes: Mesh[] = [];
  const places = new Map<Cells, number>();
  let uploadBytes = 0;
  for (const mesh of unmeshed) {
    if (meshes.length === CHUNKS_PER_ROUND || uploadBytes > UPLOAD_BYTES_PER_ROUND) break;
    meshes.push(mesh);
    for (const cells of mesh.neighborhood?.map((near) => near ?? air) ?? []) {
      if (places.has(cells)) continue;
      places.set(cells, uploadBytes);
      uploadBytes += PackedCells.BYTES + Math.ceil(cells.data.byteLength / 4) * 4;
    }
  }
  const bodies = MAX_MESH_BYTES + meshes.length * USUAL_MESH_BYTES;
  const sizes = { record: MeshingRecord.BYTES, jobs: meshes.length * JOB_BYTES, uploads: uploadBytes, bodies };
  const purpose = `meshing ${PURPOSE}`;
  const take = (bytes: number): Block => takeScratch(cache, MeshingMemory, purpose, bytes, Math.ceil(1.25 * bytes));
  const [block, at] = heap.allocateParts(purpose, sizes, take);
  const output = { next: at.bodies, end: at.bodies + bodies };
  Object.assign(new MeshingRecord(heap, at.record), output, { traits, jobs: at.jobs, jobCount: meshes.length });
  for (const [{ bits, data }, place] of places) {
    new PackedCells(heap, at.uploads + place).bits = bits;
    heap.write(at.uploads + place + PackedCells.BYTES, data);
  }
  const jobs = meshes.map(({ block, neighborhood = [] }, index) => {
    const job = new MeshingJob(heap, at.jobs + index * JOB_BYTES);
    Object.assign(job, { mesh: block.address, isDone: false });
    const addresses = neighborhood.map((cells = air) => at.uploads + (places.get(cells) as number));
    heap.write(job.address + MeshingJob.BYTES, Uint32Array.from(addresses));
    return job;
  });
  const collect = (): void => {
    for (const [index, mesh] of meshes.entries()) if (jobs[index].isDone) mesh.keepBody();
  };
  return { block, record: at.record, uploadedBytes: uploadBytes, collect };
}

/**
 * The meshes of one version of a world. It shares those of the chunks that are as they were with the version before.
 */
export class ChunkMeshes {
  readonly block: Block;
  readonly #cache: Cache;
  readonly #version: number;
  readonly #meshes = new Map<Chunk, Mesh>();
  #unmeshed: Mesh[] = [];
  /** The array of the meshes' addresses, and then an array of first slots for each alpha mode. */
  readonly #arrayBytes: number;
  /** By alpha mode, once all the meshes are made. */
  readonly #totals: { slotCount: number; faceCount: number }[] = [];

  static of(cache: Cache, worldId: number, chunks: Chunks): ChunkMeshes {
    const known = cache.of(ChunkMeshes).get(worldId)[0];
    if (known && known.#version === chunks.version) return known;
    // It must not make way for what is made from it.
    known?.block.retain();
    try {
      const meshes = new ChunkMeshes(cache, chunks, known);
      cache.of(ChunkMeshes).drop(worldId);
      cache.of(ChunkMeshes).add(worldId, meshes);
      return meshes;
    } finally {
      known?.block.release();
    }
  }

  private constructor(cache: Cache, chunks: Chunks, former: ChunkMeshes | undefined) {
    const { heap } = cache;
    this.#cache = cache;
    this.#version = chunks.version;
    this.#arrayBytes = 4 * (chunks.size + 1);
    this.block = heap.allocate(PURPOSE, (1 + AlphaMode.None) * this.#arrayBytes);
    const addresses = new Uint32Array(chunks.size);
    this.block.fillWith(() => {
      for (const chunk of chunks.sorted()) {
        const kept = former ? former.#meshes.get(chunk) : undefined;
        const mesh = kept?.version === chunk.version ? kept : new Mesh(heap, chunks, chunk);
        this.block.hold(mesh.block);
        if (mesh !== kept) mesh.block.release();
        if (mesh.neighborhood) this.#unmeshed.push(mesh);
        addresses[this.#meshes.size] = mesh.block.address;
        this.#meshes.set(chunk, mesh);
      }
    });
    heap.write(this.block.address, addresses);
  }

  /** Returns nothing if every mesh is made. */
  planRound(traits: number): MeshingRound | undefined {
    this.#unmeshed = this.#unmeshed.filter(({ neighborhood }) => neighborhood);
    return this.#unmeshed.length > 0 ? planRound(this.#cache, this.#unmeshed, traits) : undefined;
  }

  /** Points a draw at the meshes, which must all be made. Returns how many faces of its alpha mode they have. */
  writeTo(draw: VoxelDraw): number {
    const { alphaMode } = draw;
    draw.meshes = this.block.address;
    draw.chunkCount = this.#meshes.size;
    draw.firstSlots = this.block.address + (1 + alphaMode) * this.#arrayBytes;
    this.#totals[alphaMode] ??= this.#numberSlots(alphaMode, draw.firstSlots);
    draw.slotCount = this.#totals[alphaMode].slotCount;
    return this.#totals[alphaMode].faceCount;
  }

  #numberSlots(alphaMode: AlphaMode, address: number): { slotCount: number; faceCount: number } {
    const firstSlots = new Int32Array(this.#meshes.size + 1);
    let [index, slotCount, faceCount] = [0, 0, 0];
    for (const { faceCounts } of this.#meshes.values()) {
      faceCount += faceCounts[alphaMode];
      slotCount += Math.ceil(faceCounts[alphaMode] / MESHLET_SIZE);
      firstSlots[++index] = slotCount;
    }
    this.block.heap.write(address, firstSlots);
    return { slotCount, faceCount };
  }
}
