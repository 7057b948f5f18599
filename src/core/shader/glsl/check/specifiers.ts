// Resolves the types and the qualifiers that declarations start with.
import { fail, type Location } from "../language/log.ts";
import { type Field, structOf, type Type } from "../language/types.ts";
import {
  type Declaration,
  QUALIFIER_KINDS,
  type QualifierKind,
  type Qualifiers,
  type TypeSyntax,
} from "../parse/syntax.ts";
import type { Context } from "./context.ts";
import { checkSize, typeNamed, withDimension } from "./expressions.ts";

/** WebGL's limit. */
const MAX_STRUCT_DEPTH = 4;

export function allowOnly(qualifiers: Qualifiers, ...allowed: QualifierKind[]): void {
  for (const kind of QUALIFIER_KINDS) {
    const token = qualifiers[kind];
    if (token && !allowed.includes(kind)) fail(token, "the qualifier is not allowed here");
  }
}

/** Reads the layout of a block or of its member. WebGL lays out every block by std140. */
export function rowMajorOf({ layoutIds }: Qualifiers, isRowMajor: boolean, isMember = false): boolean {
  for (const [id, value] of layoutIds) {
    const isOrder = id.text === "row_major" || id.text === "column_major";
    if (value || !(isOrder || (id.text === "std140" && !isMember))) fail(id, "the layout is not allowed here");
    if (isOrder) isRowMajor = id.text === "row_major";
  }
  return isRowMajor;
}

export function checkNotVoid(name: Location, type: Type): void {
  if (type.kind === "void") fail(name, "illegal use of the type 'void'");
}

/** The members of a block take a layout, and those of a struct, which has no `blockIsRowMajor`, do not. */
export function fieldsOf(context: Context, members: Declaration[], blockIsRowMajor?: boolean): Omit<Field, "offset">[] {
  const names = new Set<string>();
  return members.flatMap(({ qualifiers, type: syntax, declarators }) => {
    if (blockIsRowMajor === undefined) allowOnly(qualifiers, "precision");
    else if (qualifiers.storage?.text === "uniform") allowOnly(qualifiers, "precision", "layout", "storage");
    else allowOnly(qualifiers, "precision", "layout");
    const isRowMajor = rowMajorOf(qualifiers, blockIsRowMajor ?? false, true);
    const base = checkType(context, syntax);
    return declarators.map(({ token, dimension }) => {
      context.checkName(token);
      checkNotVoid(token, base);
      if (names.has(token.text)) fail(token, "duplicate field name");
      names.add(token.text);
      const precision = context.precisionOf(token, base, qualifiers.precision);
      return { name: token.text, type: withDimension(context, base, dimension), precision, isRowMajor };
    });
  });
}

/** Leaves out the brackets after the type's name. It declares a struct that it defines. */
export function checkBaseType(context: Context, { token, members }: TypeSyntax): Type {
  if (!members) return typeNamed(context, token) ?? fail(token, "it is not a type");
  const type = checkSize(token, structOf("struct", token.text, fieldsOf(context, members)));
  if (type.depth > MAX_STRUCT_DEPTH) fail(token, `structs are nested over ${MAX_STRUCT_DEPTH} deep`);
  if (token.text !== "struct") context.declare(token, { kind: "struct", type });
  return type;
}

export function checkType(context: Context, syntax: TypeSyntax): Type {
  return withDimension(context, checkBaseType(context, syntax), syntax.dimension);
}
