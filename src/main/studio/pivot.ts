import { RastileError } from "../../core/errors.ts";
import type { Model } from "../../core/formats/model.ts";
import type { Box3 } from "../../core/math/box3.ts";
import type { Vec3Like } from "../../core/math/vec3.ts";
import { type Camera, OrthographicCamera } from "../../core/scene/cameras.ts";
import { Drawable } from "../../core/scene/drawables.ts";
import { Light, PointLight, SpotLight } from "../../core/scene/lights.ts";
import { Group } from "../../core/scene/node.ts";
import type { Work } from "../slices.ts";
import type { StudioCamera } from "./framing.ts";
import type { UpAxis } from "./options.ts";
import { findOutliers, type Outliers } from "./outliers.ts";
import { placementsOf, worldBounds } from "./placements.ts";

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

/** Holds a model upright and at a radius of 1, so that its units do not change its picture. */
export class Pivot extends Group {
  readonly #lights: Light[] = [];
  /** In the model's own space. */
  #outliers: Outliers | undefined;

  /** Measures the model, and becomes its parent. */
  *mount(model: Model): Work {
    const placements = yield* placementsOf(model);
    const bounds = yield* worldBounds(placements);
    // A model that rests at a scale of 0, until a clip grows it, has vertices but no bounds.
    const hasVertices = placements.some(({ node }) => node instanceof Drawable && node.geometry.vertexCount > 0);
    if (bounds.isEmpty && !hasVertices) throw new RastileError("invalid-file", "it has no triangles, lines or points");
    if (model.clips.length === 0) this.#outliers = yield* findOutliers(placements, bounds);
    const scale = 2 / ((this.#outliers?.inliers ?? bounds).size.length() || 2);
    this.scale.set(scale, scale, scale);
    for (const { node } of placements) if (node instanceof Light) this.#lights.push(node);
    for (const light of this.#lights) {
      if (!(light instanceof PointLight || light instanceof SpotLight)) continue;
      // A file's lights fall off with the square of the distance.
      light.intensity *= scale * scale;
      light.range *= scale;
    }
    this.add(model);
  }

  /** The box in the world around all but the model's outliers, if it has any. */
  get inliers(): Box3 | undefined {
    return this.#outliers?.inliers.clone().transform(this.worldMatrix);
  }

  get outlierCount(): number {
    return this.#outliers?.count ?? 0;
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

  /** A copy of one of the model's cameras, in world space, with its distances scaled as the model is. */
  copyCamera(own: Camera): StudioCamera {
    const camera = own.clone() as StudioCamera;
    const { x: scale } = this.scale;
    Object.assign(camera, { position: own.worldPosition, quaternion: own.worldRotation });
    Object.assign(camera, { near: own.near * scale, far: own.far * scale });
    if (camera instanceof OrthographicCamera) camera.height *= scale;
    return camera;
  }
}
