import { describe } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { Model } from "../../core/formats/model.ts";
import { Box3 } from "../../core/math/box3.ts";
import { Quat } from "../../core/math/quat.ts";
import { atan2 } from "../../core/math/trig.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera, PerspectiveCamera } from "../../core/scene/cameras.ts";
import { Scene } from "../../core/scene/scene.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { fit, type StudioCamera } from "./framing.ts";
import { Ground } from "./ground.ts";
import { Rig } from "./lighting.ts";
import type { StudioOptions, UpAxis } from "./options.ts";
import { boundsOf, outlineOf, type Point, sweep } from "./outline.ts";
import { Stand } from "./stand.ts";
import { Wardrobe } from "./wardrobe.ts";

type Clip = Model["clips"][number];

/** What will happen in front of the camera, and must stay in the picture. */
export interface Motion {
  turns?: boolean;
  plays?: boolean;
}

const RADIANS = Math.PI / 180;
const AZIMUTH = 30;
const FOV = 28;
const ELEVATIONS = { standing: 18, lying: 40 };
/** A clip is measured in so many poses. */
const POSES = 16;

function choose<Item extends { name: string }>(kind: string, items: readonly Item[], key: string | number): Item {
  const item = items.find(({ name }) => name === key) ?? (/^\d+$/.test(`${key}`) ? items[Number(key)] : undefined);
  if (item) return item;
  const known = items.map(({ name }, index) => (name ? `${index} (${describe(name)})` : index)).join(", ");
  throw new RastileError(
    "invalid-argument",
    `it has no ${kind} ${describe(key)}; ${known ? `its ${kind}s are ${known}` : "it has none"}`,
  );
}

/** The studio's errors and the renderer's speak of "it". This one says which file that is. */
export function cannotDraw(fileName: string, error: unknown): unknown {
  if (!(error instanceof RastileError)) return error;
  return new RastileError(error.code, `${fileName} cannot be drawn: ${error.message}`, { cause: error });
}

/** The flatter a model lies, the more of it shows from above. */
function elevationFor({ size }: Box3): number {
  const flatness = Math.max(1 - (2 * size.y) / (Math.min(size.x, size.z) || size.y), 0) || 0;
  return ELEVATIONS.standing + flatness * (ELEVATIONS.lying - ELEVATIONS.standing);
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
  readonly #stand: Stand;
  readonly #wardrobe: Wardrobe;
  readonly #ground = new Ground();
  #rig = new Rig("studio");
  #options: StudioOptions = {};
  #outline: Point[] = [];
  #time = 0;
  #isGroundStale = true;

  /** Takes the model over, and disposes of it in the end. The options must have been checked. */
  constructor(model: Model, options: StudioOptions, motion: Motion = {}) {
    this.model = model;
    this.#stand = new Stand(model);
    this.#wardrobe = new Wardrobe(model);
    this.scene.add(this.#stand, this.#ground);
    try {
      this.configure(options);
      this.arrange(motion);
    } catch (error) {
      this.dispose();
      throw error;
    }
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
    return this.#options.up ?? (this.model.format === "stl" ? "z" : "y");
  }

  /** Stands the model up, poses it and measures it. `frame` comes next. */
  arrange(motion: Motion): void {
    const { clips } = this.model;
    const { clip, time } = this.#options;
    const isPosed = clips.length > 0 && (motion.plays || time !== undefined);
    this.clip = clip !== undefined || isPosed ? choose("clip", clips, clip ?? 0) : undefined;
    this.motion = motion;
    this.#stand.turnUp(this.up);
    this.model.resetPose();
    const poses = motion.plays && this.clip ? POSES : 0;
    const passing = Array.from({ length: poses }, (_, pose) => {
      this.time = ((this.clip as Clip).duration * pose) / (poses - 1);
      return outlineOf(this.#stand);
    });
    this.time = time ?? 0;
    this.#outline = outlineOf(this.#stand).concat(...passing);
    this.bounds = boundsOf(this.#outline);
    // A lone point has no size to go by.
    if (!(this.bounds.size.length() > 0)) {
      const { x, y, z } = this.bounds.center;
      this.#outline = [
        [x - 1, y - 1, z - 1],
        [x + 1, y + 1, z + 1],
      ];
      this.bounds = boundsOf(this.#outline);
    }
    this.#ground.placeUnder(this.bounds);
    this.#isGroundStale = true;
  }

  /** Takes new options. Those of the pose wait for `arrange`, and those of the camera for `frame`. */
  configure(options: StudioOptions): void {
    if (options.camera !== undefined) choose("camera", this.model.cameras, options.camera);
    if (options.clip !== undefined) choose("clip", this.model.clips, options.clip);
    this.#options = options;
    const { background = 0xffffff, light = "studio", shadow = true, wireframe = false } = options;
    this.scene.background = background === "transparent" ? null : background;
    this.scene.toneMapping = options.toneMapping ?? "neutral";
    this.scene.exposure = options.exposure ?? 1;
    const usesOwnLights = light === "file" && this.#stand.hasLights;
    this.#stand.switchLights(usesOwnLights);
    this.#rig.dispose();
    this.#rig = new Rig(light === "file" && !usesOwnLights ? "studio" : light);
    this.scene.add(this.#rig);
    this.#ground.visible = shadow && !wireframe;
    this.#rig.castShadows(this.#ground.visible);
    this.#wardrobe.apply(options, this.scene.background);
  }

  /** Makes the camera for a picture of that size. */
  frame(width: number, height: number): void {
    const { azimuth = AZIMUTH, elevation = elevationFor(this.bounds), fov = FOV, orthographic, camera } = this.#options;
    const own = camera === undefined ? undefined : choose("camera", this.model.cameras, camera);
    this.#wardrobe.fitLines(Math.min(width, height));
    this.camera.dispose();
    if (own) {
      this.camera = this.#stand.copyCamera(own);
      const { position, forward } = this.camera;
      this.target = forward.scale(this.bounds.center.distance(position)).add(position);
      return;
    }
    this.camera = orthographic ? new OrthographicCamera() : new PerspectiveCamera({ fov });
    this.camera.rotate(Vec3.Y, azimuth * RADIANS).rotate(Vec3.X, -elevation * RADIANS);
    let outline = this.#outline;
    if (this.#ground.visible && elevation > 0) outline = outline.concat(this.#ground.fringeOf(outline));
    this.target = fit(
      this.camera,
      this.motion.turns ? sweep(outline, this.bounds) : outline,
      this.bounds,
      width / height,
    );
  }

  /** Takes the camera around the model, as a turntable would turn the model the other way. */
  circle(radians: number): void {
    const turn = new Quat().setAxisAngle(Vec3.Y, radians);
    const { center } = this.bounds;
    for (const point of [this.camera.position, this.target]) point.subtract(center).rotate(turn).add(center);
    this.camera.quaternion = turn.multiply(this.camera.quaternion).normalize();
  }

  /** Keeps the lights where they were, as the camera sees them. */
  aimLights(): void {
    const { right } = this.camera;
    this.#rig.rotation.y = atan2(-right.z, right.x);
  }

  /** Brings the lights and the ground's shadow up to date with the camera and the pose. */
  async prepare(renderer: Renderer): Promise<void> {
    this.aimLights();
    if (!this.#ground.visible || !this.#isGroundStale) return;
    this.#isGroundStale = false;
    // The map of heights needs no shadow map.
    this.#rig.castShadows(false);
    const update = this.#ground.update(renderer, this.scene);
    this.#rig.castShadows(true);
    await update;
  }

  dispose(): void {
    this.#wardrobe.dispose();
    this.camera.dispose();
    this.scene.dispose();
  }
}
