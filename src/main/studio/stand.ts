import { RastileError } from "../../core/errors.ts";
import type { Model } from "../../core/formats/model.ts";
import type { Vec3Like } from "../../core/math/vec3.ts";
import { type Camera, OrthographicCamera } from "../../core/scene/cameras.ts";
import { Drawable } from "../../core/scene/drawables.ts";
import { Light, PointLight, SpotLight } from "../../core/scene/lights.ts";
import { Group } from "../../core/scene/node.ts";
import type { StudioCamera } from "./framing.ts";
import type { UpAxis } from "./options.ts";

const QUARTER = Math.PI / 2;

/** The angles that bring each axis to +Y. With Z up, the front is -Y, as in CAD programs and Blender. */
const UPRIGHT: Record<UpAxis, Vec3Like> = {
  x: [0, 0, QUARTER],
  y: [0, 0, 0],
  z: [-QUARTER, 0, 0],
  "-x": [0, 0, -QUARTER],
  "-y": [0, 0, 2 * QUARTER],
  "-z": [QUARTER, 0, 0],
};

/** Holds a model upright and at a radius of 1, so that an atom and a city get the same picture. */
export class Stand extends Group {
  readonly #lights: Light[] = [];

  constructor(model: Model) {
    const bounds = model.getBounds();
    // A model that rests at a scale of 0, until a clip grows it, has vertices but no bounds.
    let hasContent = !bounds.isEmpty;
    model.traverse((node) => (hasContent ||= node instanceof Drawable && node.geometry.vertexCount > 0));
    if (!hasContent) throw new RastileError("invalid-file", "it has no triangles, lines or points");
    super();
    const scale = 2 / (bounds.size.length() || 2);
    this.scale.set(scale, scale, scale);
    model.traverse((node) => node instanceof Light && this.#lights.push(node));
    for (const light of this.#lights) {
      if (!(light instanceof PointLight || light instanceof SpotLight)) continue;
      // A file's lights fall off with the square of the distance.
      light.intensity *= scale * scale;
      light.range *= scale;
    }
    this.add(model);
  }

  get hasLights(): boolean {
    return this.#lights.length > 0;
  }

  turnUp(axis: UpAxis): void {
    this.rotation = UPRIGHT[axis];
  }

  switchLights(areOn: boolean): void {
    for (const light of this.#lights) light.visible = areOn;
  }

  /** One of the model's cameras as a node of its own, which sees the scaled model as that one sees the file's. */
  copyCamera(own: Camera): StudioCamera {
    const camera = own.clone() as StudioCamera;
    const { x: scale } = this.scale;
    Object.assign(camera, { position: own.worldPosition, quaternion: own.worldRotation });
    Object.assign(camera, { near: own.near * scale, far: own.far * scale });
    if (camera instanceof OrthographicCamera) camera.height *= scale;
    return camera;
  }
}
