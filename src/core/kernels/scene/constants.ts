// The limits and enums of geometry and of a frame's steps.
// This file compiles as both AssemblyScript and TypeScript.

/** The widest line and the largest point, in pixels. */
export const MAX_STROKE = 1024;
/** A transform whose volume is under this share of what its axes' lengths could span is flat, and hides its node. */
export const FLATTEST = 1e-14;
/** A sprite is at least this share of its width deep, so a scale of 0 along z does not hide it. */
export const LEAST_SPRITE_DEPTH = 1e-3;

/** Of a scene, and of a material. */
export const MAX_CLIPPING_PLANES = 8;

/** A meshlet is this many consecutive primitives, so a primitive's number also tells its meshlet. */
export const MESHLET_SHIFT = 6;
export const MESHLET_SIZE = 1 << MESHLET_SHIFT;
/** Pixel ids are 31 bits: a meshlet's slot in the frame, and a primitive within the meshlet. */
export const MAX_SLOTS = 1 << (31 - MESHLET_SHIFT);

/** A point cloud with levels of detail is cut into clusters of this many consecutive points. */
export const CLUSTER_SHIFT = 12;
export const CLUSTER_SIZE = 1 << CLUSTER_SHIFT;
/** Each level before this one halves the cells of the last, and keeps about a point for each. This one has all points. */
export const FULL_POINT_LEVEL = 31;
/** Bytes of one `PointCluster` with its counts. */
export const CLUSTER_BYTES = 112;
/** Its colours and normals are three fields of this many bits in a word. */
export const PACKED_BITS = 10;
/** Its sizes are floats of 16 bits. Shifted and biased by these, they are floats of 32, from 2^-40 to 2^24. */
export const PACKED_SIZE_SHIFT = 13;
export const PACKED_SIZE_BIAS = (127 - 40) << 23;

/** Nodes, instances and vertices have one version for each page of 2^this rows. */
export const PAGE_SHIFT = 8;
/** Nodes are placed, and objects culled, this many to a job. */
export const SEGMENT_SIZE = 1024;
export const MESHLETS_PER_JOB = 256;
export const VERTICES_PER_JOB = 4096;
/** A job builds the mipmaps of one band of an image. */
export const TEXEL_BAND_ROWS = 64;

/** The value is the number of corners. */
export enum Primitive {
  Point = 1,
  Line = 2,
  Triangle = 3,
}

/** The kernels' steps, in order. All but the first have the `Frame` as their record. */
export enum Stage {
  /** Meshes chunks of voxels. It runs alone, as often as it takes, and the caller keeps the meshes after each round. */
  Mesh,
  /** Textures come first, since a vertex shader may read one. */
  Mipmap,
  JoinMipmaps,
  Deform,
  Unpack,
  FitShapes,
  Place,
  /** It has jobs only in a run that ends with it, after which the caller narrows the view's depth range. */
  FitDepth,
  Cull,
  FitShadows,
  CullShadows,
  BinShadows,
  DrawShadows,
  BinOccluders,
  Occlude,
  Bin,
  Sort,
  Raster,
  /** Goes on with the regions that were too much for one job. It runs alone, as often as it takes. */
  Resume,
  Effects,
}

export const FIRST_UPLOAD_STAGE = Stage.Mipmap;
export const UPLOAD_STAGE_COUNT = Stage.Place - FIRST_UPLOAD_STAGE;

export enum UploadKind {
  Deform,
  BuildMeshlets,
  FitShape,
  FitMeshlets,
  BuildMipmapBand,
  JoinMipmapBands,
}

/** Bytes of one `Meshlet` with its corners and vertices. */
export const MESHLET_BYTES = 1024;

/** In the order of a geometry's `ATTRIBUTE_NAMES`. */
export enum VertexAttribute {
  Positions,
  Normals,
  Tangents,
  Uvs,
  SecondUvs,
  Colors,
  Sizes,
}
