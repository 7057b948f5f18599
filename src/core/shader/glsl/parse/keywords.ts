import { TYPES, type Version } from "../language/types.ts";
import type { QualifierKind } from "./syntax.ts";

/** What a word that is no identifier means. */
export type Keyword = QualifierKind | "type" | "other" | "reserved";

function table(words: Partial<Record<Keyword, string>>): [string, Keyword][] {
  return Object.entries(words).flatMap(([keyword, list]) =>
    list.split(/\s+/).map((word): [string, Keyword] => [word, keyword as Keyword]),
  );
}

const SHARED = table({
  invariant: "invariant",
  const: "const",
  storage: "uniform in out inout",
  precision: "lowp mediump highp",
  other: "break continue do for while if else true false precision discard return struct",
  reserved: `asm class union enum typedef template this goto inline noinline volatile public static extern external
    interface long short double half fixed unsigned superp input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3
    fvec4 sampler1D sampler1DShadow sampler2DRect sampler3DRect sampler2DRectShadow sizeof cast namespace using`,
});

/** Each of these is also reserved with an `i` or a `u` before it. */
const RESERVED_IMAGES = `image1D image2D image3D imageCube image1DArray image2DArray imageBuffer sampler1D
  sampler1DArray sampler2DRect samplerBuffer sampler2DMS sampler2DMSArray`;

export const KEYWORDS: Record<Version, ReadonlyMap<string, Keyword>> = {
  100: new Map([
    ...SHARED,
    ...table({
      storage: "attribute varying",
      type: [...TYPES.keys()]
        .filter((name) => /^(void|float|int|bool|[ib]?vec.|mat.|sampler(2D|Cube))$/.test(name))
        .join(" "),
      reserved: "packed switch default flat sampler3D sampler2DShadow",
    }),
  ]),
  300: new Map([
    ...SHARED,
    ...table({
      interpolation: "flat smooth",
      layout: "layout",
      centroid: "centroid",
      type: [...TYPES.keys()].join(" "),
      other: "switch case default",
      reserved: `attribute varying coherent restrict readonly writeonly resource atomic_uint noperspective patch sample
        subroutine common partition active filter sampler1DArrayShadow image1DShadow image2DShadow image1DArrayShadow
        image2DArrayShadow ${RESERVED_IMAGES.replace(/\w+/g, "$& i$& u$&")}`,
    }),
  ]),
};
