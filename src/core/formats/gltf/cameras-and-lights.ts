// The cameras and the lights that nodes carry.
import { Quat } from "../../math/quat.ts";
import { Vec3 } from "../../math/vec3.ts";
import { OrthographicCamera, PerspectiveCamera } from "../../scene/cameras.ts";
import { DirectionalLight, PointLight, SpotLight } from "../../scene/lights.ts";
import type { SceneNode } from "../../scene/node.ts";
import { type LoadContext, unavailable } from "../format.ts";
import type { Entry } from "./entry.ts";
import { toColor } from "./material-builder.ts";

const LIGHTS_PUNCTUAL = "KHR_lights_punctual";

type Factory = (entry: Entry) => SceneNode;

/** The aspect follows the picture, as for any camera, so `aspectRatio` and `xmag` go unused. */
const CAMERAS: Record<string, Factory> = {
  perspective(camera) {
    const lens = camera.child("perspective");
    const far = lens.has("zfar") ? lens.number("zfar") : Infinity;
    return new PerspectiveCamera({ fov: (lens.number("yfov") * 180) / Math.PI, near: lens.number("znear"), far });
  },
  orthographic(camera) {
    const lens = camera.child("orthographic");
    const height = 2 * Math.abs(lens.number("ymag"));
    return new OrthographicCamera({ height, near: lens.number("znear"), far: lens.number("zfar") });
  },
};

/** Under an illuminance of pi, a matt surface shows its own colour, which is what an intensity of 1 does here. */
function lightOptions(light: Entry) {
  return { color: toColor(light.numbers("color", [1, 1, 1])), intensity: light.number("intensity", 1) / Math.PI };
}

function localLightOptions(light: Entry) {
  return { ...lightOptions(light), range: light.number("range", 0) || Infinity, falloff: "inverse-square" } as const;
}

/** glTF aims a light along the -Z axis of its whole world matrix, which a mirror or an uneven scale turns too. */
function aimOf({ worldMatrix: { elements } }: SceneNode): Quat | undefined {
  const forward = new Vec3(-elements[8], -elements[9], -elements[10]);
  const length = forward.length();
  return length > 0 && length < Infinity ? new Quat().setLookDirection(forward) : undefined;
}

class GltfDirectionalLight extends DirectionalLight {
  override get worldRotation(): Quat {
    return aimOf(this) ?? super.worldRotation;
  }
}

class GltfSpotLight extends SpotLight {
  override get worldRotation(): Quat {
    return aimOf(this) ?? super.worldRotation;
  }
}

const LIGHTS: Record<string, Factory> = {
  directional: (light) => new GltfDirectionalLight({ ...lightOptions(light), direction: [0, 0, 1] }),
  point: (light) => new PointLight(localLightOptions(light)),
  spot(light) {
    const cone = light.child("spot");
    const angle = Math.min(cone.number("outerConeAngle", Math.PI / 4), Math.PI / 2);
    return new GltfSpotLight({
      ...localLightOptions(light),
      angle,
      penumbra: Math.max(1 - cone.number("innerConeAngle", 0) / angle, 0),
    });
  },
};

/** An invalid one, such as a camera of zero height, is left out with a warning. */
function create(entry: Entry, kinds: Record<string, Factory>, context: LoadContext): SceneNode[] {
  try {
    return [
      Object.assign(
        entry.build(() => entry.choice("type", kinds)(entry)),
        { name: entry.name },
      ),
    ];
  } catch (error) {
    context.warn(`A camera or a light is left out. ${unavailable(error).message}`);
    return [];
  }
}

export function createCamerasAndLights(node: Entry, context: LoadContext): SceneNode[] {
  const lights = node.root.child("extensions").child(LIGHTS_PUNCTUAL);
  const light = node.extension(LIGHTS_PUNCTUAL)?.link("light", "lights", lights);
  return [
    ...(node.has("camera") ? create(node.link("camera", "cameras"), CAMERAS, context) : []),
    ...(light ? create(light, LIGHTS, context) : []),
  ];
}
