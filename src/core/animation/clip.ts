import { checkNumber } from "../check.ts";
import type { SceneNode } from "../scene/node.ts";
import { type Curve, mix, slerp } from "./curve.ts";
import { AnimatedProperties, type Property } from "./properties.ts";

export interface Channel {
  property: Property;
  curve: Curve;
}

/**
 * One of a model's animations. It keeps no clock: the same time always gives the same pose.
 *
 * @example
 * const [walk] = model.clips;
 * let time = 0;
 * renderer.loop(scene, camera, (dt) => walk.apply((time += dt) % walk.duration));
 */
export class Clip {
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  /** @internal */
  readonly animated: AnimatedProperties;
  readonly #channels: readonly Channel[];
  readonly #properties: ReadonlySet<Property>;

  /** @internal */
  constructor(name: string, channels: readonly Channel[], animated: AnimatedProperties) {
    this.name = name;
    this.duration = channels.reduce((end, { curve }) => Math.max(end, curve.endTime), 0);
    this.animated = animated;
    this.#channels = channels;
    this.#properties = new Set(channels.map(({ property }) => property));
  }

  /** Poses the model as it is `time` seconds in; outside the clip it holds still. What other clips moved goes back to rest. */
  apply(time: number): void {
    this.blend(time);
    this.animated.reset(this.#properties);
  }

  /**
   * Moves what this clip animates the fraction `weight` of the way from where it is, and leaves the rest alone.
   *
   * @example
   * walk.apply(time);
   * run.blend(time, 0.3);
   */
  blend(time: number, weight = 1): void {
    // A clip of one keyframe has no duration, and `time % 0` is NaN.
    if (this.duration > 0 || !Number.isNaN(time)) checkNumber("time", time);
    checkNumber("weight", weight, 0, 1);
    for (const { property, curve } of this.#channels) {
      const value = property.next;
      curve.sample(time, value);
      if (weight < 1) (property.name === "quaternion" ? slerp : mix)(value, property.read(), 0, 1 - weight);
      property.write(value);
      this.animated.moved.add(property);
    }
  }

  /** @internal The clips of a model, for a copy of it. They share their keyframes. */
  static rebind(clips: readonly Clip[], copies: ReadonlyMap<SceneNode | null, SceneNode>): Clip[] {
    const animated = new AnimatedProperties();
    return clips.map((clip) => {
      const channels = clip.#channels.flatMap(({ property: original, curve }) => {
        const node = copies.get(original.node);
        if (!node) return [];
        const property = animated.property(node, original.name, original.rest);
        if (clip.animated.moved.has(original)) animated.moved.add(property);
        return { property, curve };
      });
      return new Clip(clip.name, channels, animated);
    });
  }
}
