// The cameras and the lights that nodes carry.
import { OrthographicCamera, PerspectiveCamera } from "../../scene/cameras.ts";
import { DirectionalLight, PointLight, SpotLight } from "../../scene/lights.ts";
import type { SceneNode } from "../../scene/node.ts";
import { type LoadContext, unavailable } from "../format.ts";
import { toColor } from "./draft.ts";
import type { Entry } from "./entry.ts";

const LIGHTS_PUNCTUAL = "KHR_lights_punctual";

type Maker = (entry: Entry) => SceneNode;

/** The aspect follows the picture, as for any camera, so `aspectRatio` and `xmag` go unused. */
const CAMERAS: Record<string, Maker> = {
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
function beamOf(light: Entry) {
  return { color: toColor(light.numbers("color", [1, 1, 1])), intensity: light.number("intensity", 1) / Math.PI };
}

function bulbOf(light: Entry) {
  return { ...beamOf(light), range: light.number("range", 0) || Infinity, falloff: "inverse-square" } as const;
}

/** Each shines down its node's -Z axis. */
const LIGHTS: Record<string, Maker> = {
  directional: (light) => new DirectionalLight({ ...beamOf(light), direction: [0, 0, 1] }),
  point: (light) => new PointLight(bulbOf(light)),
  spot(light) {
    const cone = light.child("spot");
    const angle = Math.min(cone.number("outerConeAngle", Math.PI / 4), Math.PI / 2);
    return new SpotLight({
      ...bulbOf(light),
      angle,
      penumbra: Math.max(1 - cone.number("innerConeAngle", 0) / angle, 0),
    });
  },
};

/** The model can do without one that makes no sense, such as a camera of no height. */
function create(entry: Entry, kinds: Record<string, Maker>, context: LoadContext): SceneNode[] {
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

export function createFixtures(node: Entry, context: LoadContext): SceneNode[] {
  const lights = node.root.child("extensions").child(LIGHTS_PUNCTUAL);
  const light = node.extension(LIGHTS_PUNCTUAL)?.link("light", "lights", lights);
  return [
    ...(node.has("camera") ? create(node.link("camera", "cameras"), CAMERAS, context) : []),
    ...(light ? create(light, LIGHTS, context) : []),
  ];
}
