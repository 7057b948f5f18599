// The texture functions. Their names spell their parameters, so rules take the place of two hundred signatures.
import type { SamplerType, TextureLookup } from "../../ir/environment.ts";
import type { Dialect, TextureFormula } from "../language/tree.ts";
import { FLOAT, INT, type Type, vectorOf } from "../language/types.ts";

export interface TextureFunction {
  readonly type: Type;
  readonly formula: TextureFormula;
  readonly needsQuad: boolean;
  /** The position of an argument that must be a constant offset, or -1. */
  readonly offsetAt: number;
}

const NAME_300 =
  /^texture(?<projects>Proj)?(?<level>Lod|Grad)?(?<offsets>Offset)?$|^texelFetch(Offset)?$|^textureSize$/;
const NAME_100 = /^texture(?<dimension>2D|Cube)(?<projects>Proj)?(?:(?<level>Lod|Grad)(?<suffix>EXT)?)?$/;

/** The parts of a texture function's name, if the shader has one by that name. */
export function textureName(
  { stage, version, extensions }: Dialect,
  name: string,
): Partial<Record<string, string>> | undefined {
  const parts = (version === 300 ? NAME_300 : NAME_100).exec(name)?.groups;
  if (version === 300 || !parts?.level) return parts;
  if (!parts.suffix) return parts.level === "Lod" && stage === "vertex" ? parts : undefined;
  return extensions.has("GL_EXT_shader_texture_lod") && (stage === "fragment" || parts.level === "Grad")
    ? parts
    : undefined;
}

function matches(types: readonly Type[], expected: readonly Type[]): boolean {
  return types.length === expected.length && types.every((type, index) => type === expected[index]);
}

/** How many coordinates address a texel, and how many of those an offset or a gradient has. */
function dimensionsOf({ dimension }: SamplerType): [coordinates: number, axes: number] {
  return [dimension === "2D" ? 2 : 3, dimension.startsWith("2D") ? 2 : 3];
}

function size(sampler: SamplerType, rest: readonly Type[]): TextureFunction | undefined {
  const count = sampler.dimension === "Cube" ? 2 : dimensionsOf(sampler)[0];
  const formula: TextureFormula = (_, textures, index, [, [lod]]) => textures.size(index, lod).slice(0, count);
  return matches(rest, [INT]) ? { type: vectorOf("int", count), formula, needsQuad: false, offsetAt: -1 } : undefined;
}

function fetch(sampler: SamplerType, rest: readonly Type[], hasOffset: boolean): TextureFunction | undefined {
  const [coordinates, axes] = dimensionsOf(sampler);
  const expected = [vectorOf("int", coordinates), INT, ...(hasOffset ? [vectorOf("int", axes)] : [])];
  if (sampler.isShadow || sampler.dimension === "Cube" || !matches(rest, expected)) return undefined;
  const formula: TextureFormula = (b, textures, index, [, position, [lod], offset]) => {
    const moved = position.map((coordinate, axis) => b.iadd(coordinate, offset?.[axis] ?? 0));
    return textures.fetch(index, moved, lod);
  };
  return { type: vectorOf(sampler.returns, 4), formula, needsQuad: false, offsetAt: hasOffset ? 3 : -1 };
}

function sample(
  dialect: Dialect,
  sampler: SamplerType,
  rest: readonly Type[],
  parts: Partial<Record<string, string>>,
): TextureFunction | undefined {
  const { projects, level, offsets } = parts;
  const { dimension, isShadow } = sampler;
  const [count, axes] = dimensionsOf(sampler);
  const isShadowArray = isShadow && dimension === "2DArray";
  if ((parts.dimension ?? dimension) !== dimension || (offsets && dimension === "Cube")) return undefined;
  if (projects && dimension !== "2D" && dimension !== "3D") return undefined;
  if ((level === "Lod" && isShadow && dimension !== "2D") || (isShadowArray && offsets && !level)) return undefined;

  const position = projects && rest[0]?.size === 4 ? 4 : count + Number(isShadow) + (projects ? 1 : 0);
  const expected = [vectorOf("float", position)];
  if (level) expected.push(...(level === "Lod" ? [FLOAT] : [vectorOf("float", axes), vectorOf("float", axes)]));
  const offsetAt = offsets ? expected.push(vectorOf("int", axes)) : -1;
  const needsQuad = !level && dialect.stage === "fragment";
  const biasAt = needsQuad && !isShadowArray && rest.length > expected.length ? expected.push(FLOAT) : -1;
  if (!matches(rest, expected)) return undefined;

  const formula: TextureFormula = (b, textures, index, operands) => {
    const [, given, second, third] = operands;
    const point = projects ? given.map((coordinate) => b.fdiv(coordinate, given[position - 1])) : given;
    const lookup: TextureLookup = {
      coordinates: point.slice(0, count),
      reference: isShadow ? point[count] : undefined,
      bias: operands[biasAt]?.[0],
      lod: level === "Lod" ? second[0] : undefined,
      gradients: level === "Grad" ? [second, third] : undefined,
      offset: operands[offsetAt]?.map(({ immediate }) => immediate),
    };
    return textures.sample(index, lookup).slice(0, isShadow ? 1 : 4);
  };
  return { type: isShadow ? FLOAT : vectorOf(sampler.returns, 4), formula, needsQuad, offsetAt };
}

export function findTextureFunction(
  dialect: Dialect,
  name: string,
  [first, ...rest]: readonly Type[],
): TextureFunction | undefined {
  const sampler = first?.sampler;
  const parts = sampler && textureName(dialect, name);
  if (!sampler || !parts) return undefined;
  if (name === "textureSize") return size(sampler, rest);
  return name.startsWith("texel")
    ? fetch(sampler, rest, name.endsWith("Offset"))
    : sample(dialect, sampler, rest, parts);
}
