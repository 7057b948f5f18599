// EXT_mesh_gpu_instancing.
import { Mat4 } from "../../math/mat4.ts";
import { type Drawable, Mesh } from "../../scene/drawables.ts";
import { InstancedMesh } from "../../scene/instanced-mesh.ts";
import { Group, type SceneNode } from "../../scene/node.ts";
import type { Budget } from "../limits.ts";
import type { Accessors, ElementType } from "./accessors.ts";
import type { Entry } from "./entry.ts";
import { toColor } from "./material-builder.ts";
import { toRotation } from "./transforms.ts";

/** What an `InstancedMesh` keeps for each: a matrix of doubles and a colour. */
const INSTANCE_BYTES = 108;

/** Replaces `drawable`, which is disposed of. Lines and points cannot be instanced, and are copied. */
export function instantiate(drawable: Drawable, instancing: Entry, accessors: Accessors, budget: Budget): SceneNode {
  const attributes = instancing.child("attributes");
  if (attributes.keys.length === 0) return drawable;
  const count = attributes.link(attributes.keys[0], "accessors").count("count");
  budget.unpackedBytes.spend(count * INSTANCE_BYTES, instancing.location);

  function column(name: string, fallback: number[], ...types: ElementType[]): (instance: number) => number[] {
    if (!attributes.has(name)) return () => fallback;
    const accessor = attributes.link(name, "accessors");
    if (accessor.count("count") !== count)
      attributes.fail(`${name} does not have ${count} instances as the first does`);
    const values = accessors.finiteFloats(accessor, ...types);
    const width = values.length / count;
    return (instance) => fallback.map((_, part) => values[instance * width + part]);
  }
  const positionOf = column("TRANSLATION", [0, 0, 0], "VEC3");
  const rotationOf = column("ROTATION", [0, 0, 0, 1], "VEC4");
  const scaleOf = column("SCALE", [1, 1, 1], "VEC3");
  const colorOf = column("_COLOR_0", [1, 1, 1], "VEC3", "VEC4");

  const isMesh = drawable instanceof Mesh;
  if (!isMesh) budget.objects.spend(count, instancing.location);
  const result = instancing.build(() =>
    isMesh ? new InstancedMesh(drawable.geometry, drawable.material, count) : new Group(),
  );
  const matrix = new Mat4();
  for (let instance = 0; instance < count; instance++) {
    const [position, quaternion, scale] = [positionOf(instance), toRotation(rotationOf(instance)), scaleOf(instance)];
    if (result instanceof InstancedMesh) {
      result.setMatrixAt(instance, matrix.compose(position, quaternion, scale));
      if (attributes.has("_COLOR_0")) result.setColorAt(instance, toColor(colorOf(instance)));
    } else {
      result.add(Object.assign(drawable.clone(), { position, quaternion, scale }));
    }
  }
  result.name = drawable.name;
  drawable.dispose();
  return result;
}
