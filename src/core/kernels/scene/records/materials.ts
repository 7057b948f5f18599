// Materials and their textures.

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
  /** Its `LightingModule`, and a bit for each `MapSlot` that it reads, or that emission does. */
  lightingModule: i32;
  lightingMaps: i32;
  blending: i32;
  side: i32;
  shadowSide: i32;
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
  hasSurfaceShader: bool;
  /** Of glass: whether its back faces show through its front ones. */
  hasFarWall: bool;
  /** Of glass: whether its maps say which of its texels cast a solid shadow, and how light that of the others is. */
  castsByMaps: bool;
  /** The `MapSlot` whose UVs its tangents follow, or -1 if it needs none. With no map there, they follow the first UVs. */
  tangentSlot: i32;
  /** The share of a light that its shadow lets through. If it `castsByMaps`, that is where they are clearest. */
  clearness: f32;
  /** Its `Layer`s. The fields below are not set if it has none. */
  layers: i32;
  /** Of glass: the least roughness with which it looks into the backdrop. */
  leastBlur: f32;
  /** The colour, and then the intensity. */
  specularColor: v128;
  /** The colour, and then the roughness. */
  sheen: v128;
  /** The colour that is left of white, and then 1 over the distance after which it is. */
  attenuation: v128;
  /** The transmission, thickness, index of refraction and dispersion. */
  refraction: v128;
  /** The strength, roughness, and the normal map's scale along x and y. */
  clearcoat: v128;
  /** The strength, index of refraction, and the film's least and greatest thickness. */
  iridescence: v128;
  /** The strength, and the cosine and sine of the rotation. */
  anisotropy: v128;
}

@unmanaged
export class MipLevel {
  width: f32;
  height: f32;
  stripBytes: i32;
  /** Of its first strip, from the texture's `texels`. */
  offset: i32;
}

@unmanaged
export class TextureRecord {
  texels: usize;
  /** `MipLevel`s, largest first. */
  levels: usize;
  levelCount: i32;
  /** Of all levels. */
  texelBytes: u32;
  format: i32;
  /** A small `TexelFormat.Srgb` image has its colours a second time, in this `TexelFormat.Packed` one. Otherwise 0. */
  packedCopy: TextureRecord;
  wrapU: i32;
  wrapV: i32;
  /** Whether it takes the nearest texel of a level, where it magnifies and where it minifies. */
  magnifiesNearest: bool;
  minifiesNearest: bool;
  blendsLevels: bool;
  /** As `Texture.halvesBilinearly`. */
  halvesBilinearly: bool;
}

/** One of a material's maps. */
@unmanaged
export class MapRecord {
  /** The columns of the matrix that UVs are multiplied by, before the offsets are added. */
  matrix: v128;
  offsetU: f32;
  offsetV: f32;
  /** Of a colour map: under this footprint, neither it nor any map that shares its coordinates is minified. */
  leastMinified: f32;
  /** 0 if it has none in this slot. */
  texture: TextureRecord;
  uvSet: u8;
  isTransformed: bool;
}
