// Work on uploaded data that a frame needs done before it can draw.

/** One attribute that a `Deformation` moves. */
@unmanaged
export class DeformedAttribute {
  /** The geometry's own array. */
  source: usize;
  /** All vertices of one morph target after those of another, or 0. */
  offsets: usize;
  /** The node's own array. It is 0 if the attribute is not deformed. */
  result: usize;
  floatsPerVertex: i32;
}

/** How one node's geometry is skinned and morphed. Arrays that it lacks are 0. */
@unmanaged
export class Deformation {
  /** A `DeformedAttribute` for each `VertexAttribute`. */
  attributes: usize;
  /** Four for each vertex: 16-bit numbers of joints, and floats. */
  joints: usize;
  weights: usize;
  /** Floats: a column-major matrix for each joint, and then a weight for each target. */
  parameters: usize;
  vertexCount: i32;
  jointCount: i32;
  morphCount: i32;
  /** Of the material whose vertex shader moves it too, or -1. The model matrix then follows the weights. */
  mapSet: i32;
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

/** For each of a frame's steps from `FIRST_UPLOAD_STAGE` on, there is one of these. */
@unmanaged
export class UploadList {
  jobs: usize;
  jobCount: i32;
}
