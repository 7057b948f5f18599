// A surface is a primitive that is set up for shading in this tile. Only primitives that show get one.

import { addressOf, after, bytesOf, wordAt } from "../../support/arrays";
import { VisibleObject } from "../object";
import { Plane } from "./plane";
import { Span } from "./span";

/** A `Plane` for each attribute follows it, of which only those that its shader key needs are set. */
@unmanaged
export class Surface {
  shaderKey: i32;
  id: i32;
  /** Its encoded colour, if it is `Feature.Solid`. */
  pixel: u32;
  object: VisibleObject;
}

export enum Attribute {
  /** Red, green, blue and alpha over w. Without vertex colours, its origin is the one colour, not over w. */
  Color,
  /** The normal over w, and 1 over w. */
  Normal,
  /** u, v and 1, over w, as the colour map reads them. The last lane is for coordinates.ts. */
  Texture,
  /** u, v and 1, over w, as the geometry has them. From here on, only detailed surfaces have room for them. */
  FirstUvs,
  SecondUvs,
  /** A stored tangent and the bitangent's sign, over w. Without `Feature.StoredTangents`, `UvLines` lie here. */
  Tangent,
}

/** In view space, the directions in which u and in which v stay the same across a triangle. */
@unmanaged
export class UvLines {
  ofEqualU: v128;
  ofEqualV: v128;
}

/** It follows the planes of a detailed surface. */
@unmanaged
class Facet {
  /** How far the normal turns from one pixel to the next. */
  curvature: f32;
  showsBack: bool;
}

export const PLAIN_SURFACE_BYTES: usize = 16 + 3 * 48;
export const DETAILED_SURFACE_BYTES: usize = 16 + 6 * 48 + 16;
/** With room for `localPositionOf`. */
export const SURFACE_BYTES: usize = DETAILED_SURFACE_BYTES + 48;

// @inline
export function planeOf(surface: Surface, attribute: Attribute): Plane {
  return changetype<Plane>(addressOf(surface) + (bytesOf<Surface>() + attribute * bytesOf<Plane>()));
}

// @inline
export function uvLinesOf(surface: Surface): UvLines {
  return changetype<UvLines>(planeOf(surface, Attribute.Tangent));
}

// @inline
export function facetOf(surface: Surface): Facet {
  return changetype<Facet>(after(planeOf(surface, Attribute.Tangent)));
}

/** For a surface shader: the position in the geometry's space, and 1, over w. */
// @inline
export function localPositionOf(surface: Surface): Plane {
  return changetype<Plane>(addressOf(surface) + DETAILED_SURFACE_BYTES);
}

// @inline
export function surfaceOf(span: Span, pixel: i32): Surface {
  return changetype<Surface>(wordAt(addressOf(span) + offsetof<Span>("surfaces"), pixel));
}

// @inline
export function attributeOf(span: Span, pixel: i32, attribute: Attribute): Plane {
  return planeOf(surfaceOf(span, pixel), attribute);
}
