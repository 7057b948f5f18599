// The memory layout that the caller and the kernels share. The build turns each class here into a TypeScript view
// with the same fields (see scripts/records.js), so no offset is written down twice.
//
// Records lie 16-byte aligned. A `usize` is the address of an array, and a field of a record's type is its address.

export { BlockTraits, ChunkMesh, MeshingJob, MeshingRoom, PackedCells, VoxelDraw } from "./voxels/records";

/** One row of the material table. */
@unmanaged
export class MaterialRecord {
  /** Linear red, green and blue, then opacity. */
  color: v128;
  emissive: v128;
  specular: v128;
  shininess: f32;
  metalness: f32;
  roughness: f32;
  normalScaleX: f32;
  normalScaleY: f32;
  bumpScale: f32;
  occlusionStrength: f32;
  lightMapIntensity: f32;
  alphaTest: f32;
  lineWidth: f32;
  pointSize: f32;
  shading: i32;
  blending: i32;
  side: i32;
  testsDepth: bool;
  writesDepth: bool;
  sortsTriangles: bool;
  takesFog: bool;
  takesVertexColors: bool;
  takesNormals: bool;
  /** A bit for each set of UVs that the maps besides the colour's read. */
  uvSets: u8;
  isToneMapped: bool;
  attenuatesSize: bool;
  hasUnitTangents: bool;
}

/** Texels are stored with a border of one, filled as the wrap mode says, so that sampling never wraps an address. */
@unmanaged
export class MipLevel {
  width: f32;
  height: f32;
  rowBytes: i32;
  /** Of texel (0, 0), inside the border. */
  origin: usize;
}

@unmanaged
export class TextureRecord {
  /** The RGBA bytes as uploaded. */
  source: usize;
  /** Maps a colour byte to a texel's channel. */
  decodingTable: usize;
  /** `MipLevel`s, largest first. */
  levels: usize;
  levelCount: i32;
  filter: i32;
  wrapU: i32;
  wrapV: i32;
  /** Whether a trilinear filter takes the nearest texel of each level, where it magnifies and where it minifies. */
  snapsNear: bool;
  snapsFar: bool;
}

/** One of a look's maps. */
@unmanaged
export class MapRecord {
  /** The columns of the matrix that UVs are multiplied by, before they are shifted. */
  turn: v128;
  shiftU: f32;
  shiftV: f32;
  /** 0 if it has none in this slot. */
  texture: TextureRecord;
  uvSet: u8;
  isMoved: bool;
}

@unmanaged
export class TopologyRecord {
  indices: usize;
  meshlets: usize;
  primitiveCount: i32;
  primitive: i32;
  /** How far this level of detail strays from the full surface, as a share of the geometry's radius. */
  error: f32;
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
  uvs: usize;
  secondUvs: usize;
  colors: usize;
  colorBytes: i32;
  /** `TopologyRecord`s, finest first. */
  levels: usize;
  levelCount: i32;
  /** Its vertices lie so far from its own origin that single precision could not transform them from there. */
  isRemote: bool;
}

/** How one node's geometry is posed. Arrays that it lacks are 0. */
@unmanaged
export class Deformation {
  positions: usize;
  normals: usize;
  /** Four for each vertex: 16-bit numbers of joints, and floats. */
  joints: usize;
  weights: usize;
  /** All vertices of one target after those of another. */
  morphPositions: usize;
  morphNormals: usize;
  /** Floats: a column-major matrix for each joint, and then a weight for each target. */
  pose: usize;
  vertexCount: i32;
  jointCount: i32;
  morphCount: i32;
  posedPositions: usize;
  posedNormals: usize;
}

@unmanaged
export class Instances {
  /** Affine matrices. */
  matrices: usize;
  matrixVersions: usize;
  /** Three floats each, or 0. */
  colors: usize;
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
  look: i32;
  instances: i32;
  /** The rank of the node's `renderOrder`. */
  layer: i32;
  /** Draws depth alone, a little behind where it is: the faces of a wireframe that hides its hidden lines. */
  isMask: bool;
  /** Its place among the frame's `VoxelDraw`s, from 1, or 0. Its shape is then only the box around the blocks. */
  voxels: i32;
  /** It is a producer's, which has culled it already. */
  isPart: bool;
  facesCamera: bool;
  castsShadows: bool;
  receivesShadows: bool;
}

/** An object that culling has kept. */
@unmanaged
export class Candidate {
  draw: i32;
  /** -1 if the draw has no instances. */
  instance: i32;
  /** Counted from the first slot of its `CullResult`. */
  firstSlot: i32;
  level: u8;
  isOccluder: bool;
}

/** What one culling job found. */
@unmanaged
export class CullResult {
  candidates: usize;
  candidateCount: i32;
  firstSlot: i32;
  slotCount: i32;
  occluderSlotCount: i32;
}

/** A box of cells, with a byte for each that is not 0 if it may be seen. */
@unmanaged
export class VolumeRecord {
  size: v128;
  cellFromWorld: usize;
  cells: usize;
}

/** Up to `SEGMENT_SIZE` consecutive draws, or instances of one draw, whose bounding spheres are kept between frames. */
@unmanaged
export class Segment {
  /** A sphere around all of them. */
  bounds: v128;
  /** A hash of everything that the spheres were computed from. */
  signature: u64;
  /** `SphereGroup`s: in the world for draws, and in the mesh's space for instances. */
  spheres: usize;
  firstDraw: i32;
  /** -1 if the segment holds draws. */
  firstInstance: i32;
  count: i32;
  /** The part of the scene's list of nodes that its draws lie in. */
  firstNode: i32;
  lastNode: i32;
}

@unmanaged
export class Chore {
  /** `FitMeshlets` skips meshlets whose vertices are no newer than this. */
  sinceVersion: f64;
  kind: i32;
  /** A `Deformation`, `TopologyRecord`, `Shape` or `TextureRecord`. */
  target: usize;
  positions: usize;
  /** 0 if all have moved. */
  positionVersions: usize;
  /** Vertices, meshlets, or rows of texels. */
  first: i32;
  count: i32;
}

/** Lights are in view space, with their intensity multiplied into their colour. */
@unmanaged
export class LightRecord {
  /** A lamp's position, or the unit vector toward a distant light. */
  vector: v128;
  color: v128;
  /** Of a spot light: the unit vector against its beam, the cosine at its edge, and 1 over the cosines that it fades in. */
  axis: v128;
  coneEdge: f32;
  /** 0 for a point light. */
  coneScale: f32;
  /** 0 for a lamp without end. */
  inverseRange: f32;
  /** The power of the distance that a lamp is divided by, or `LINEAR_FALLOFF`. */
  decay: f32;
  /** The least cosine that a distant light counts by: 0, or minus infinity for the difference of two hemispheres. */
  floor: f32;
  shadow: ShadowRecord;
}

/** A light's shadow map. Its space has x to the right, y up and z toward the light. */
@unmanaged
export class ShadowRecord {
  /** Those axes in view space. */
  right: v128;
  up: v128;
  toward: v128;
  /** What the map covers, if it is bounded. */
  low: v128;
  high: v128;
  /** An affine matrix. */
  lightFromWorld: usize;
  size: i32;
  softness: f32;
  isBounded: bool;

  // The rest is set by the kernels.
  /** Rows of the matrix from view space to texels and depth. */
  columnFromView: v128;
  rowFromView: v128;
  depthFromView: v128;
  /** Times a normal, and over its cosine to the light, these give the change of depth from texel to texel. */
  slopeAcross: v128;
  slopeDown: v128;
  /** Both are 0 if nothing casts a shadow. The depths start inside a border. */
  pass: Frame;
  depths: usize;
  rowBytes: i32;
  /** In the world's units. */
  texelSize: f32;
}

/** A bright rectangle at infinity. Its axes are in view space, and its half sizes are sines. */
@unmanaged
export class Softbox {
  toward: v128;
  across: v128;
  up: v128;
  halfWidth: f32;
  halfHeight: f32;
  radiance: f32;
  irradiance: f32;
}

@unmanaged
export class Studio {
  color: v128;
  up: v128;
  base: f32;
  slope: f32;
  horizonStep: f32;
  softboxes: usize;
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
  /** `MAP_COUNT` `MapRecord`s for each look. */
  maps: usize;
  instances: usize;
}

/** A thread's own part of a frame. */
@unmanaged
export class Lane {
  trianglesDrawn: f64;
  slotsOccluded: i32;
  /** What is left of the piece of the arena that it last took. */
  cursor: usize;
  end: usize;
  /** A `Bin` for each tile. */
  bins: usize;
}

@unmanaged
export class Frame {
  // The view. Screen space is homogeneous: x and y in subpixels with pixel centres on whole pixels, reversed depth, w.
  /** Columns of the matrix from screen space to view space. */
  viewFromScreenX: v128;
  viewFromScreenY: v128;
  viewFromScreenDepth: v128;
  viewFromScreenW: v128;
  /** Four rows of four doubles each. */
  screenFromWorld: usize;
  screenFromView: usize;
  /** An affine matrix. */
  viewFromWorld: usize;
  /** How many pixels a unit covers at w = 1. */
  pixelsPerUnit: f32;
  isPerspective: bool;
  /** It keeps the depth of what casts shadows, and nothing else. */
  isShadowPass: bool;
  /** 0 if nothing but the view culls. */
  volume: VolumeRecord;

  // Light and air.
  ambient: v128;
  /** The part of it that is not the studio's. */
  mirroredAmbient: v128;
  /** The first `shadowCount` have shadows, and the first `directLightCount` make highlights. */
  distantLights: usize;
  distantLightCount: i32;
  directLightCount: i32;
  /** From there to here, they are hemisphere lights. */
  hemisphereEnd: i32;
  shadowCount: i32;
  lamps: usize;
  lampCount: i32;
  /** 0 for none. */
  studio: Studio;
  toneMapping: i32;
  exposure: f32;
  isLinear: bool;
  fog: i32;
  fogPixel: u32;
  fogNear: f32;
  /** One over the fog's depth range, or its density. */
  fogScale: f32;
  backgroundPixel: u32;

  // The snapshot.
  scene: SceneRecord;
  materials: usize;
  positions: usize;
  positionVersions: usize;
  quaternions: usize;
  quaternionVersions: usize;
  scales: usize;
  scaleVersions: usize;
  tints: usize;
  voxelDraws: usize;
  flashes: usize;
  hasDetails: bool;
  /** Opaque draws of later layers must wait their turn, because a draw of this layer ignores or skips depth. */
  firstOrderedLayer: i32;
  deformChores: usize;
  deformChoreCount: i32;
  unpackChores: usize;
  unpackChoreCount: i32;
  mipmapChores: usize;
  mipmapChoreCount: i32;
  /** The frame stops after its chores. */
  meshesChunks: bool;

  // The target.
  width: i32;
  height: i32;
  pixels: usize;
  /** A float for each pixel, or 0 if depth is not kept. */
  depths: usize;
  /** For picking, or 0: a word for each stamp of each tile, and sixteen for each. */
  stampIds: usize;
  pixelIds: usize;
  /** For each tile, 1 + the pixel that it is known to be filled with, or 0. They take 64 bits each. */
  tileFills: usize;

  // Settings.
  threadCount: i32;
  /** How many threads draw tiles. */
  rasterThreadCount: i32;
  lodError: f32;
  /** How many pixels one unit of a line's width or a point's size is. */
  strokeScale: f32;
  /** Occluders are drawn ahead only if they may hide more slots than this. */
  slotsToOcclude: i32;
  culls: bool;
  /** Sorting is a stage of its own, for other threads than those that draw the tiles. */
  sortsApart: bool;
  tintsThreads: bool;

  // Working memory. Everything from `arenaUsed` on is set by the kernels.
  arena: usize;
  arenaBytes: u32;
  /** A `Lane` for each thread, `LANE_BYTES` apart. */
  lanes: usize;
  /** Goes on counting when the arena is full, so that the caller learns how much is needed. */
  arenaUsed: u64;
  failure: i32;
  /** The most that the left, top, right and bottom of a box of pixels can be. */
  boxLimits: v128;
  tilesAcross: i32;
  tileCount: i32;
  cullResults: usize;
  casterBounds: usize;
  slotCount: i32;
  slotsPerJob: i32;
  /** The `Item` of each slot. */
  slotItems: usize;
  occludes: bool;
  /** For each tile, the `Horizon` of its occluders. */
  occluderHorizons: usize;
  regions: usize;
  /** The first region of each tile job, and one more entry to end the last. */
  tileJobStarts: usize;
  tileJobCount: i32;
}
