// Work on uploaded data that a frame needs done before it can draw.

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
export class UploadJob {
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

/** The `UploadJob`s of each of a frame's first three steps. */
@unmanaged
export class UploadLists {
  deformJobs: usize;
  deformJobCount: i32;
  unpackJobs: usize;
  unpackJobCount: i32;
  mipmapJobs: usize;
  mipmapJobCount: i32;
}
