/** A picture of all directions, with RGBA texels. */
@unmanaged
export class Panorama {
  texels: usize;
  width: i32;
  height: i32;
  projection: i32;
  /** If its texels are bytes: the float that each stands for. It is 0 if they are floats. */
  decodingTable: usize;
}

/** One step of filtering. Each reads only some of the fields. */
@unmanaged
export class FilterPass {
  source: Panorama;
  target: Panorama;
  /** The tree's `ClusterGroup`s, level by level from the root, and how many rows of clusters its leaves are in. */
  tree: usize;
  leafRows: i32;

  lobe: i32;
  /** GGX's alpha, or the Gaussian's standard deviation. Like the next three, it is in radians. */
  width: f32;
  /** A cluster is opened if it is larger than `finest`, and nearer than `reach` plus `reachPerSize` times its size. */
  finest: f32;
  reach: f32;
  reachPerSize: f32;

  /** For packing a level of a map: the next level, this one's steps, and the map's first vertex. */
  rougher: Panorama;
  steps: i32;
  map: usize;
}

/** A panorama behind the scene. */
@unmanaged
export class Background {
  /** The columns of an affine matrix, from a point in view space to the direction in which it sees the panorama. */
  fromViewX: v128;
  fromViewY: v128;
  fromViewZ: v128;
  fromViewOrigin: v128;
  panorama: Panorama;
  intensity: f32;
  isToneMapped: bool;
}
