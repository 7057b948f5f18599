// The three entry points that every kind of object has: `createTexture`, `deleteTexture`, `isTexture` and their like.
import type { Context } from "../context/context.ts";
import { command, type Entry, evenWhenLost, getter } from "../idl/entry.ts";
import { type Converter, nullable } from "../idl/types.ts";
import type { GLObject } from "../objects/object.ts";

/** While the context is lost, it makes an object that no call accepts. */
export function creator(create: (gl: Context) => GLObject): Entry {
  return evenWhenLost(getter([], (gl) => create(gl).handle));
}

/** `unbind` takes the object out of the context's state. */
export function deleter<Kind extends GLObject>(
  type: Converter<Kind>,
  unbind?: (gl: Context, object: Kind) => void,
): Entry {
  return command([nullable(type)], (gl, object) => {
    if (!object) return;
    gl.checkOwned(object);
    if (object.isDeleted) return;
    unbind?.(gl, object);
    object.delete();
  });
}

/** Some kinds still count after deletion, until they are destroyed. */
export function tester(type: Converter<GLObject>, endsWhen: "isDeleted" | "isDestroyed" = "isDeleted"): Entry {
  return getter([nullable(type)], (gl, object) => object?.owner === gl && object.wasBound && !object[endsWhen], false);
}
