// Gives attributes and fragment outputs their locations.
import type { ScalarType } from "../../ir/environment.ts";
import { isBuiltIn } from "../builtins/variables.ts";
import { LIMITS } from "../language/limits.ts";
import { failLink } from "../language/log.ts";
import type { ActiveAttribute, ActiveOutput } from "../language/program.ts";
import type { Variable } from "../language/tree.ts";
import { baseOf, countOf, range } from "../language/types.ts";
import type { Slice } from "../lower/stages.ts";
import type { Shader } from "../lower/usage.ts";
import { declared, describe } from "./variables.ts";

export interface Attributes {
  readonly active: ActiveAttribute[];
  readonly locations: Map<Variable, number>;
  readonly types: (ScalarType | undefined)[];
}

export function linkAttributes(shader: Shader, bindings: ReadonlyMap<string, number>): Attributes {
  const isActive = (variable: Variable): boolean => shader.whole.names.has(variable);
  const locations = new Map<Variable, number>();
  const owners: (Variable | undefined)[] = new Array(LIMITS.vertexAttribs).fill(undefined);
  const isFree = (first: number, { type }: Variable): boolean =>
    first + type.columns <= owners.length && owners.slice(first, first + type.columns).every((owner) => !owner);
  const place = (variable: Variable, first: number): void => {
    if (first < 0 || !isFree(first, variable)) {
      failLink(`The location of the attribute '${variable.name}' is taken, or past the last`);
    }
    owners.fill(variable, first, first + variable.type.columns);
    locations.set(variable, first);
  };
  // GLSL ES 3.00 forbids two attributes to share a location even if one is never read.
  for (const variable of declared(shader, "in")) {
    const bound = variable.location ?? bindings.get(variable.name);
    if (bound !== undefined && (isActive(variable) || shader.version === 300)) place(variable, bound);
  }
  for (const [location, owner] of owners.entries()) if (owner && !isActive(owner)) owners[location] = undefined;
  for (const variable of declared(shader, "in")) {
    if (isActive(variable) && !locations.has(variable)) {
      place(
        variable,
        owners.findIndex((_, first) => isFree(first, variable)),
      );
    }
  }
  const inputs = [...shader.interface.values()].filter((variable) => variable.storage === "in" && isActive(variable));
  return {
    active: inputs.map((variable) => ({
      ...describe(variable.name, variable.type),
      location: locations.get(variable) ?? -1,
    })),
    locations,
    types: owners
      .slice(0, owners.findLastIndex(Boolean) + 1)
      .map((owner) => owner?.type.scalar as ScalarType | undefined),
  };
}

export interface Outputs {
  readonly active: ActiveOutput[];
  readonly colors: (Slice | undefined)[];
  readonly types: (ScalarType | undefined)[];
  readonly broadcastsColor: boolean;
}

export function linkOutputs(shader: Shader): Outputs {
  const outputs = [...shader.interface.values()].filter(
    ({ storage, name }) => storage === "out" && !name.startsWith("gl_FragDepth"),
  );
  const hasDrawBuffers = shader.extensions.has("GL_EXT_draw_buffers");
  const broadcastsColor = hasDrawBuffers && shader.interface.get("gl_FragColor")?.isUsed === true;
  const colors: (Slice | undefined)[] = [];
  for (const variable of outputs.filter(({ isUsed }) => isUsed)) {
    const { size } = baseOf(variable.type);
    const count = broadcastsColor
      ? LIMITS.drawBuffers
      : isBuiltIn(variable) && !hasDrawBuffers
        ? 1
        : countOf(variable.type);
    for (const index of range(count)) {
      colors[(variable.location ?? 0) + index] = { variable, start: broadcastsColor ? 0 : index * size, size };
    }
  }
  const active = outputs.filter((variable) => !isBuiltIn(variable));
  return {
    active: active.map(({ name, type, location = 0 }) => ({
      ...describe(name, type),
      isArray: type.kind === "array",
      location,
    })),
    colors: [...colors],
    types: Array.from(colors, (slice) => slice && (baseOf(slice.variable.type).scalar as ScalarType)),
    broadcastsColor,
  };
}
