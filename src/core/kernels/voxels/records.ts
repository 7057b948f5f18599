// The part of the shared memory layout that is about voxels.

/** A kind of block, apart from its colour. */
@unmanaged
export class BlockTraits {
  alphaMode: i32;
  /** The same for kinds that differ in colour alone. Their faces merge, and there are none between them. */
  medium: i32;
  alphaTest: f32;
  /** Among the world's materials. */
  topMaterial: i32;
  sideMaterial: i32;
  bottomMaterial: i32;
}

/** It is followed by the `data` of a `Cells`. */
@unmanaged
export class PackedCells {
  bits: i32;
}

@unmanaged
export class ChunkMesh {
  /** Of its first block. */
  x: f64;
  y: f64;
  z: f64;
  /** Its `Brick`s, then its `Face`s, then the faces' squares. */
  body: usize;
  bodyBytes: i32;
  brickCount: i32;
  /** Faces lie in this order. */
  opaqueCount: i32;
  cutoutCount: i32;
  blendedCount: i32;
  /** The far level of detail. Each count is 0, or less than that of the near faces, whose ids these reuse. */
  farBlendedCount: i32;
  farOpaqueCount: i32;
}

/** The record of one round of the meshing step. */
@unmanaged
export class MeshingRecord {
  /** The free part of the memory that the jobs write their bodies to. */
  next: u64;
  end: u64;
  /** The `BlockTraits` of the world. */
  traits: usize;
  /** `MeshingJob`s, each with its `NEIGHBOR_LIST_BYTES`. */
  jobs: usize;
  jobCount: i32;
}

/** It is followed by the address of a `PackedCells` for each chunk of the neighbourhood: x fastest, then z. */
@unmanaged
export class MeshingJob {
  mesh: ChunkMesh;
  isDone: bool;
}

/** One draw of a world. */
@unmanaged
export class VoxelDraw {
  alphaMode: i32;
  /** The address of each `ChunkMesh`. */
  meshes: usize;
  chunkCount: i32;
  slotCount: i32;
  /** For each chunk, counted from the draw's first; one more entry ends the last. */
  firstSlots: usize;
  /** By block id: linear red, green, blue and opacity, and `BlockTraits`. */
  colors: usize;
  traits: usize;
  /** Two words for each of the world's materials: its map set in the scene, and its row among all materials. */
  materials: usize;
  /** Whether any block has a material of its own, or an alpha test. */
  readsTraits: bool;
  /** How much light each block around a corner takes away. */
  occlusion: f32;
}
