// From animations to clips.
import { type Channel, Clip } from "../../animation/clip.ts";
import { Curve } from "../../animation/curve.ts";
import type { AnimatedProperties, PropertyName } from "../../animation/properties.ts";
import type { LoadContext } from "../format.ts";
import type { Accessors, ElementType } from "./accessors.ts";
import { type Entry, onceEach } from "./entry.ts";
import type { BuiltNode } from "./nodes.ts";

const INTERPOLATIONS = { STEP: "step", LINEAR: "linear", CUBICSPLINE: "cubic" } as const;
const PATHS = new Map<string, { name: PropertyName; type: ElementType }>([
  ["translation", { name: "position", type: "VEC3" }],
  ["rotation", { name: "quaternion", type: "VEC4" }],
  ["scale", { name: "scale", type: "VEC3" }],
  ["weights", { name: "morphWeights", type: "SCALAR" }],
]);

/** Rough memory for each channel. One channel of weights becomes one for each primitive, so a small file could ask for billions. */
const CHANNEL_BYTES = 512;

interface Inputs {
  nodes: Map<Entry, BuiltNode>;
  animated: AnimatedProperties;
  accessors: Accessors;
  context: LoadContext;
}

/** Gives the function that reads one animation. */
export function clipReader({ nodes, animated, accessors, context }: Inputs): (animation: Entry) => Clip {
  const timesOf = onceEach((input) => {
    const times = accessors.finiteFloats(input, "SCALAR");
    if (times.length === 0) input.fail("an animation needs at least one keyframe");
    const early = times.findIndex((time, key) => key > 0 && time < times[key - 1]);
    return early < 0 ? times : input.fail(`keyframe ${early} is earlier than the one before it`);
  });

  function readChannel(channel: Entry, animation: Entry): Channel[] {
    const target = channel.child("target");
    const path = PATHS.get(target.string("path"));
    // Other targets belong to extensions, for which there already is a warning.
    const built = path && target.has("node") ? nodes.get(target.link("node", "nodes")) : undefined;
    if (!path || !built || (!built.hasTransform && path.name !== "morphWeights")) return [];
    const sampler = channel.link("sampler", "samplers", animation);
    const interpolation = sampler.choice("interpolation", INTERPOLATIONS, "LINEAR");
    const times = timesOf(sampler.link("input", "accessors"));
    const values = accessors.finiteFloats(sampler.link("output", "accessors"), path.type);
    const moved =
      path.name === "morphWeights" ? built.drawables.filter((each) => each.morphWeights.length > 0) : [built.node];
    context.budget.unpackedBytes.spend(moved.length * CHANNEL_BYTES, channel.location);
    return moved.map((node) => {
      const property = animated.property(node, path.name);
      const needed = times.length * property.rest.length * (interpolation === "cubic" ? 3 : 1);
      if (values.length !== needed)
        sampler.fail(`its output has ${values.length} numbers, and its ${times.length} keyframes need ${needed}`);
      return { property, curve: new Curve({ times, values, interpolation, isRotation: path.name === "quaternion" }) };
    });
  }

  return (animation) => {
    const channels = animation.list("channels").flatMap((channel) => readChannel(channel, animation));
    return new Clip(animation.name || animation.path, channels, animated);
  };
}
