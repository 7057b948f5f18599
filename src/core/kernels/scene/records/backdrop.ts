// The backdrop is what lies behind glass: a picture of the scene without it, in linear light, with mip levels.

/** Its texels are premultiplied RGBA of 16 bits each. A level has half the size of the one before, rounded up. */
@unmanaged
export class BackdropLevel {
  width: i32;
  height: i32;
  texels: usize;
  rowBytes: i32;
}

@unmanaged
export class BackdropRecord {
  /** Rows of the matrix from view space to the first level, whose corner is at (0, 0). */
  columnFromView: v128;
  rowFromView: v128;
  wFromView: v128;
  /** A roughness picks the level `sharpestLevel + roughness * levelsPerRoughness`. */
  sharpestLevel: f32;
  levelsPerRoughness: f32;
  /** The picture as the tiles draw it, and a table from its colour bytes to texels. */
  pixels: usize;
  decodingTable: usize;
  /** The exposure that it is drawn with. */
  exposure: f32;
  /** As the display has it. */
  unitLength: f32;
  /** One set of `levelCount`, or two if there are far walls: without those, and with them. */
  levels: usize;
  levelCount: i32;
  /** The first level of the set that is being made, and then of the one that front faces look into. */
  newestSet: i32;
  /** The number of the module that builds the levels and samples them. */
  module: i32;
  /** A byte for each tile. Culling sets it if glass can show that tile, and no other is drawn. */
  wantedTiles: usize;
  /** Whether it has set any. */
  isWanted: bool;
}

/** What four pixels of glass show of the backdrop. */
@unmanaged
export class Refraction {
  /** The share of its light that comes through. Sampling leaves the share of what lies behind the whole picture. */
  red: v128;
  green: v128;
  blue: v128;
  level: v128;
  /** The number of the first level of its set. */
  firstLevel: v128;
  /** Where the ray leaves the glass. The others are for red and for blue, if the glass disperses. */
  column: v128;
  row: v128;
  redColumn: v128;
  redRow: v128;
  blueColumn: v128;
  blueRow: v128;
  /** How many of the world's units one of the geometry's is, along the normal. The kernels give it for a volume. */
  scale: v128;
}

/** Asks for the backdrop's light to be added to some spans. */
@unmanaged
export class RefractionCall {
  backdrop: BackdropRecord;
  /** The first span's red, green and blue, and the bytes from span to span. */
  colors: usize;
  colorPitch: usize;
  refractions: Refraction;
  count: i32;
  disperses: bool;
}
