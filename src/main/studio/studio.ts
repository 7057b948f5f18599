import { describe } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { Model } from "../../core/formats/model.ts";
import { Box3 } from "../../core/math/box3.ts";
import { Quat } from "../../core/math/quat.ts";
import { atan2 } from "../../core/math/trig.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera, PerspectiveCamera } from "../../core/scene/cameras.ts";
import { EnvironmentLight } from "../../core/scene/lights.ts";
import { Scene } from "../../core/scene/scene.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { Work } from "../slices.ts";
import { DefaultMaterials } from "./default-materials.ts";
import { type Fit, fit, type StudioCamera } from "./framing.ts";
import { Ground } from "./ground.ts";
import { boxAround, sweep } from "./hull.ts";
import { LightRig } from "./lighting.ts";
import type { Angles, StudioOptions, UpAxis } from "./options.ts";
import { outlineOf } from "./outline.ts";
import { Pivot } from "./pivot.ts";

type Clip = Model["clips"][number];

/** What will happen in front of the camera, and must stay in the picture. */
export interface Motion {
  turns?: boolean;
  plays?: boolean;
}

const RADIANS = Math.PI / 180;
const Z_UP_FORMATS = ["stl", "3mf"];
const AZIMUTH = 30;
const FOV = 28;
const MARGIN = 0.07;
const ELEVATIONS = { tall: 18, flat: 40 };
/** A clip's outline is taken at so many times. */
const CLIP_SAMPLES = 16;

/** One of a model's clips, cameras or variants, by its name or its number. */
export function choose<Item extends { name: string }>(
  kind: string,
  items: readonly Item[],
  key: string | number,
): Item {
  const item = items.find(({ name }) => name === key) ?? (/^\d+$/.test(`${key}`) ? items[Number(key)] : undefined);
  if (item) return item;
  const known = items.map(({ name }, index) => (name ? `${index} (${describe(name)})` : index)).join(", ");
  throw new RastileError(
    "invalid-argument",
    `it has no ${kind} ${describe(key)}; ${known ? `its ${kind}s are ${known}` : "it has none"}`,
  );
}

/** For `choose`. */
export const variantsOf = ({ variants }: Model): { name: string }[] => variants.map((name) => ({ name }));

/** The flatter a model lies, the more of it shows from above. */
function elevationFor({ size }: Box3): number {
  const flatness = Math.max(1 - (2 * size.y) / (Math.min(size.x, size.z) || size.y), 0) || 0;
  return ELEVATIONS.tall + flatness * (ELEVATIONS.flat - ELEVATIONS.tall);
}

/**
 * A model set up for its picture: upright, lit, on its shadow and in frame. The command, `renderFile` and the viewer
 * all draw `scene` through `camera`, after `prepare`.
 */
export class Studio {
  readonly scene = new Scene();
  readonly model: Model;
  camera: StudioCamera = new PerspectiveCamera();
  /** The point that the camera orbits. */
  target = new Vec3();
  clip: Clip | undefined;
  motion: Motion = {};
  /** Around the model, in all the poses that it will take. */
  bounds = new Box3();
  readonly #pivot = new Pivot();
  #materials: DefaultMaterials;
  /** The variant that those were assigned for. */
  #variant: string | null | undefined;
  readonly #ground = new Ground();
  /** Unlike the rig, it does not turn with the camera. */
  readonly #environment = new EnvironmentLight();
  #rig = new LightRig("studio");
  #options: StudioOptions = {};
  #outline: Vec3[] = [];
  #time = 0;
  #isGroundStale = true;

  /** Takes the model over, and disposes of it in the end. The options must have been checked. */
  static *setUp(model: Model, options: StudioOptions, motion: Motion): Work<Studio> {
    const studio = new Studio(model);
    try {
      yield* studio.#pivot.mount(model);
      studio.scene.unitLength = studio.#pivot.scale.x;
      yield* studio.configure(options);
      yield* studio.arrange(motion);
      return studio;
    } catch (error) {
      studio.dispose();
      throw error;
    }
  }

  private constructor(model: Model) {
    this.model = model;
    this.#materials = new DefaultMaterials(model);
    this.scene.add(this.#pivot, this.#ground, this.#environment);
  }

  get options(): StudioOptions {
    return this.#options;
  }

  /** What the picture leaves out, besides the model's own `warnings`. */
  get warnings(): string[] {
    const count = this.#pivot.outlierCount;
    if (count === 0 || this.#options.camera !== undefined) return [];
    return [`The picture is framed without what lies far from the rest: ${count} of its points and triangles`];
  }

  /** Seconds into the clip. Setting it poses the model. */
  get time(): number {
    return this.#time;
  }
  set time(seconds: number) {
    if (!this.clip) return;
    const { duration } = this.clip;
    this.#time = seconds > duration ? seconds % duration || 0 : seconds;
    this.clip.apply(this.#time);
    this.#isGroundStale = true;
  }

  /** The file's axis that points up. */
  get up(): UpAxis {
    return this.#options.up ?? (Z_UP_FORMATS.includes(this.model.format) ? "z" : "y");
  }

  /** Turns the model upright, poses it at `time` and measures it. `frame` comes next. */
  *arrange(motion: Motion, time = this.#options.time): Work {
    const { clips } = this.model;
    const { clip } = this.#options;
    const isPosed = clips.length > 0 && (motion.plays || time !== undefined);
    this.clip = clip !== undefined || isPosed ? choose("clip", clips, clip ?? 0) : undefined;
    this.motion = motion;
    this.#pivot.turnUp(this.up);
    this.model.resetPose();
    const passing: Vec3[][] = [];
    for (let sample = 0; motion.plays && this.clip && sample < CLIP_SAMPLES; sample++) {
      this.time = (this.clip.duration * sample) / (CLIP_SAMPLES - 1);
      passing.push(yield* outlineOf(this.#pivot));
    }
    this.time = time ?? 0;
    this.#outline = (yield* outlineOf(this.#pivot, this.#pivot.inliers)).concat(...passing);
    this.bounds = boxAround(this.#outline);
    // A lone point has no size to go by.
    if (!(this.bounds.size.length() > 0)) {
      this.#outline = [-1, 1].map((sign) => this.bounds.center.add([sign, sign, sign]));
      this.bounds = boxAround(this.#outline);
    }
    this.#ground.placeUnder(this.bounds);
    this.#isGroundStale = true;
  }

  /** Takes new options. Those of the pose wait for `arrange`, and those of the camera for `frame`. */
  *configure(options: StudioOptions): Work {
    if (options.camera !== undefined) choose("camera", this.model.cameras, options.camera);
    if (options.clip !== undefined) choose("clip", this.model.clips, options.clip);
    const { background = 0xffffff, light = "studio", shadow = true, wireframe = false, environment } = options;
    if (background === "environment" && !environment) {
      throw new RastileError("invalid-argument", 'The background "environment" needs an environment to show');
    }
    yield* this.#assignMaterials(options.variant);
    this.#options = options;
    const backdrop = background === "transparent" || background === "environment" ? null : background;
    this.scene.background = background === "environment" ? environment : backdrop;
    this.scene.backgroundBlurriness = options.backgroundBlurriness;
    this.scene.backgroundRotation.y = this.#environment.rotation.y = (options.environmentRotation ?? 0) * RADIANS;
    Object.assign(this.#environment, { map: environment, visible: environment !== undefined });
    this.scene.toneMapping = options.toneMapping ?? "neutral";
    this.scene.exposure = options.exposure ?? 1;
    const usesOwnLights = light === "file" && this.#pivot.hasLights;
    this.#pivot.switchLights(usesOwnLights);
    this.#rig.dispose();
    // The preset "file" has no lamps.
    if (environment) this.#rig = new LightRig(options.light ?? "file", true);
    else this.#rig = new LightRig(light === "file" && !usesOwnLights ? "studio" : light);
    this.scene.add(this.#rig);
    this.#ground.visible = shadow && !wireframe;
    this.#rig.castShadows(this.#ground.visible);
    yield* this.#materials.apply(options, backdrop);
  }

  /** Makes the camera for a picture of that size. `angles` stand in for the options', and `reach` is from `reachOf`. */
  frame(width: number, height: number, angles: Angles = {}, reach = 0): void {
    const { camera } = this.#options;
    const own = camera === undefined ? undefined : choose("camera", this.model.cameras, camera);
    this.#materials.fitLines(Math.min(width, height));
    this.camera.dispose();
    if (own) {
      this.camera = this.#pivot.copyCamera(own);
      const { position, forward } = this.camera;
      this.target = forward.scale(this.bounds.center.distance(position)).add(position);
      return;
    }
    ({ camera: this.camera, target: this.target } = this.#fitCamera(width / height, angles, this.motion, reach));
  }

  /** How `frame` would place the camera, were the model to move in that way. */
  measure(width: number, height: number, motion: Motion, angles: Angles = {}): Fit {
    const { camera, ...fitted } = this.#fitCamera(width / height, angles, motion, 0);
    camera.dispose();
    return fitted;
  }

  /** With this, `frame` shows the model whole from all of those sides at one scale. */
  reachOf(width: number, height: number, views: readonly Angles[]): number {
    return Math.max(...views.map((angles) => this.measure(width, height, this.motion, angles).reach));
  }

  /** Takes the camera around the model, as a turntable would turn the model the other way. */
  circle(radians: number): void {
    const turn = new Quat().setAxisAngle(Vec3.Y, radians);
    const { center } = this.bounds;
    for (const point of [this.camera.position, this.target]) point.subtract(center).rotate(turn).add(center);
    this.camera.quaternion = turn.multiply(this.camera.quaternion).normalize();
  }

  /** The camera's angle around the model, in radians from +Z toward +X. */
  get azimuth(): number {
    const { right } = this.camera;
    return atan2(-right.z, right.x);
  }

  /** Turns the lights with the camera. */
  aimLights(): void {
    this.#rig.rotation.y = this.azimuth;
    if (this.#pivot.outlierCount > 0) this.#rig.confineShadows(this.bounds);
  }

  /** Brings the lights and the ground's shadow up to date with the camera and the pose. */
  async prepare(renderer: Renderer, signal?: AbortSignal): Promise<void> {
    this.aimLights();
    if (!this.#ground.visible || !this.#isGroundStale) return;
    this.#isGroundStale = false;
    // The height map needs no shadow map.
    this.#rig.castShadows(false);
    const update = this.#ground.update(renderer, this.scene, signal);
    this.#rig.castShadows(true);
    await update;
  }

  dispose(): void {
    this.#materials.dispose();
    this.camera.dispose();
    this.scene.dispose();
  }

  /** Until the option changes, the model keeps the variant that its owner gave it. */
  *#assignMaterials(key: StudioOptions["variant"]): Work {
    const { model } = this;
    const chosen = key === undefined ? null : choose("variant", variantsOf(model), key).name;
    const variant = key === this.#options.variant ? model.variant : chosen;
    if (variant === this.#variant) return;
    this.#materials.restore();
    if (variant !== model.variant || this.#variant !== undefined) model.variant = variant;
    this.#variant = variant;
    this.#materials = new DefaultMaterials(model);
    yield* this.#materials.assign(model, this.#pivot.inliers);
  }

  #fitCamera(aspect: number, angles: Angles, { turns }: Motion, leastReach: number): Fit & { camera: StudioCamera } {
    const options = { ...this.#options, ...angles };
    const { azimuth = AZIMUTH, elevation = elevationFor(this.bounds), fov = FOV, margin = MARGIN } = options;
    const camera = options.orthographic ? new OrthographicCamera() : new PerspectiveCamera({ fov });
    camera.rotate(Vec3.Y, azimuth * RADIANS).rotate(Vec3.X, -elevation * RADIANS);
    let outline = this.#outline;
    if (this.#ground.visible && elevation > 0) outline = outline.concat(this.#ground.fringeOf(outline));
    if (turns) outline = sweep(outline, this.bounds);
    return { camera, ...fit(camera, outline, this.bounds, { aspect, fill: 1 - 2 * margin, leastReach }) };
  }
}
