// The scene's structure: shapes, draws and nodes.

@unmanaged
export class TopologyRecord {
  /** A point cloud with levels has none, since its vertices are in order. */
  indices: usize;
  /** Of such a cloud, `PointCluster`s. */
  meshlets: usize;
  primitiveCount: i32;
  primitive: i32;
  /** How far this level of detail strays from the full surface, as a share of the geometry's radius. */
  error: f32;
}

/** `CLUSTER_SIZE` points that lie near each other, those of coarser levels first. */
@unmanaged
export class PointCluster {
  center: v128;
  extent: v128;
  /** The side of the one cell of level 0, which is a power of two. */
  rootSize: f32;
  /** Of its points' sizes: the largest, and the root of their mean square. */
  largestSize: f32;
  meanSize: f32;
  /** It is full, and its points lie through a volume, and not on a surface or a lattice. */
  isScattered: bool;
  // Then, for each level, how many points it has, in 16 bits.
}

/** A geometry, read as one kind of primitive. */
@unmanaged
export class Shape {
  /** The bounding box: its centre, and half its size. */
  center: v128;
  extent: v128;
  positions: usize;
  /** Each is 0 if the geometry has none. */
  normals: usize;
  tangents: usize;
  uvs: usize;
  secondUvs: usize;
  colors: usize;
  /** 4 if they are packed. */
  colorBytes: i32;
  sizes: usize;
  /** Only a cloud with levels has these, and packed normals and sizes: the level below which each point is a stand-in. */
  mergeLevels: usize;
  /** `TopologyRecord`s, finest first. */
  levels: usize;
  levelCount: i32;
  /** Its vertices lie so far from its own origin that single precision could not transform them from there. */
  isRemote: bool;
}

/** An array is 0 if all instances still have its first value. */
@unmanaged
export class Instances {
  /** The newest version of the sprites' positions and sizes. */
  spriteVersion: f64;
  /** Meshes have affine matrices. */
  matrices: usize;
  matrixVersions: usize;
  /** Sprites have these floats instead. */
  positions: usize;
  sizes: usize;
  rotations: usize;
  /** Linear red, green, blue and alpha. */
  colors: usize;
  opacities: usize;
  /** A byte each. */
  visibilities: usize;
}

/** One node's geometry with one material. Draws name what they use by index, since copies move between frames. */
@unmanaged
export class Draw {
  /** In the scene's list of nodes. */
  node: i32;
  /** In the node columns. */
  row: i32;
  shape: i32;
  material: i32;
  /** -1 for none, as for `instances`. */
  mapSet: i32;
  instances: i32;
  /** The node's `id`, and the mask of its `layers`. */
  nodeId: i32;
  layerMask: i32;
  /** Among the frame's `clipSets`. It is 0 if only the scene's planes cut it. */
  clipSet: i32;
  /** The rank of the node's `renderOrder`. */
  layer: i32;
  /** Draws depth alone, a little behind where it is: the faces of a wireframe that hides its hidden lines. */
  isDepthOnly: bool;
  /** 0 for a mesh. Otherwise its place among the frame's procedural draws, from 1; its shape is then only a box. */
  procedural: i32;
  /** It is a producer's, which has culled it already. */
  isPart: bool;
  facesCamera: bool;
  castsShadows: bool;
  receivesShadows: bool;
}

/** Up to `SEGMENT_SIZE` consecutive draws, or instances of one draw, whose bounding spheres are kept between frames. */
@unmanaged
export class Segment {
  /** A sphere around all of them. */
  bounds: v128;
  /** A hash of everything that the spheres were computed from. */
  signature: u64;
  /** `SphereGroup`s: in the mesh's space for its instances, and in the world for draws and sprites. */
  spheres: usize;
  firstDraw: i32;
  /** -1 if the segment holds draws. */
  firstInstance: i32;
  count: i32;
  /** The part of the scene's list of nodes that its draws lie in. */
  firstNode: i32;
  lastNode: i32;
}

/** What a frame reads of the scene's structure. It changes only when nodes or resources do. */
@unmanaged
export class SceneRecord {
  /** The newest version of any geometry's positions. */
  boundsVersion: f64;
  /** For each node, parents first: its row in the node columns, and its parent's place in this list or -1. */
  nodeRows: usize;
  nodeParents: usize;
  nodeCount: i32;
  /** Kept between frames: an affine matrix for each node, and a signature for each `SEGMENT_SIZE` nodes. */
  worldMatrices: usize;
  placementSignatures: usize;
  draws: usize;
  segments: usize;
  /** The first segment of each culling job, and one more entry to end the last. */
  cullJobStarts: usize;
  cullJobCount: i32;
  shapes: usize;
  /** `MAP_COUNT` `MapRecord`s for each map set. */
  maps: usize;
  /** The address of a `TextureRecord` for each sampler of the materials' own shaders. */
  samplers: usize;
  instances: usize;
}

/** The columns of the node table. Each transform's column has a version for each page of rows. */
@unmanaged
export class NodeColumns {
  positions: usize;
  positionVersions: usize;
  quaternions: usize;
  quaternionVersions: usize;
  scales: usize;
  scaleVersions: usize;
  tints: usize;
  flashes: usize;
}
