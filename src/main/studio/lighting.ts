import type { Box3 } from "../../core/math/box3.ts";
import type { Color } from "../../core/math/color.ts";
import type { Vec3Like } from "../../core/math/vec3.ts";
import { DirectionalLight, EnvironmentLight, HemisphereLight } from "../../core/scene/lights.ts";
import { Group } from "../../core/scene/node.ts";

interface DirectionalPreset {
  /** As the camera would see it if it were level: +X is to its right, and +Z is behind it. */
  direction: Vec3Like;
  intensity: number;
  color?: Color;
}

interface Preset {
  /** The intensity of the softboxes all around, which is what metal reflects. */
  environment: number;
  sky?: { color: Color; groundColor: Color; intensity: number };
  /** The first is the key light, which casts the shadows. */
  lights: DirectionalPreset[];
}

const PRESETS = {
  studio: {
    environment: 0.66,
    lights: [{ direction: [-0.6, 1, 0.45], intensity: 0.42, color: 0xfffcf7 }],
  },
  soft: { environment: 0.9, lights: [{ direction: [-0.2, 1, 0.5], intensity: 0.2 }] },
  sun: {
    environment: 0.2,
    sky: { color: 0xb8d4ff, groundColor: 0x9a8468, intensity: 0.35 },
    lights: [{ direction: [-0.7, 0.85, 0.5], intensity: 1.15, color: 0xffedd0 }],
  },
  dramatic: {
    environment: 0.1,
    lights: [
      { direction: [-1, 0.7, 0.3], intensity: 1.2, color: 0xffe9d2 },
      { direction: [0.9, 0.3, -0.75], intensity: 1.1, color: 0xa8c8ff },
    ],
  },
  // Without it, what the file's lights do not reach would be black.
  file: { environment: 0.05, lights: [] },
} satisfies Record<string, Preset>;

export type LightPreset = keyof typeof PRESETS;

export const LIGHT_PRESETS = Object.keys(PRESETS) as LightPreset[];

/** A preset's lights. Turned about Y with the camera, they light the model well from every side. */
export class LightRig extends Group {
  readonly #key: DirectionalLight | undefined;

  /** If a picture lights the model, the rig keeps only its lamps. */
  constructor(name: LightPreset, hasPicture = false) {
    super();
    const { environment, sky, lights: presets }: Preset = PRESETS[name];
    const lights = presets.map((preset) => new DirectionalLight(preset));
    [this.#key] = lights;
    this.add(...lights);
    if (hasPicture) return;
    this.add(new EnvironmentLight({ intensity: environment }));
    if (sky) this.add(new HemisphereLight(sky));
  }

  /** Spends the shadow map on one box in the world, and not on all that casts shadows. It holds until the rig turns. */
  confineShadows(box: Box3): void {
    if (this.#key) this.#key.shadowBounds = box.clone().transform(this.#key.worldMatrix.invert());
  }

  castShadows(areOn: boolean): void {
    if (this.#key) this.#key.castsShadows = areOn;
  }
}
