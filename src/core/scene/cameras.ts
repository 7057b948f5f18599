import { assignOptions, checkInstance, checkNumber, checkOptions, checkPositive, orDefault, refuse } from "../check.ts";
import { RastileError } from "../errors.ts";
import { Mat4, type Mat4Like } from "../math/mat4.ts";
import { tan } from "../math/trig.ts";
import { SceneNode } from "./node.ts";

export interface FrameOptions {
  /** Width over height of the picture. By default, that of the last one drawn with this camera, or 1. */
  aspect?: number | undefined;
}

/** A part of a picture, in shares of its width and height, from the top left. */
export interface CameraViewport {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A sum of shares may pass 1 by rounding. */
const LAST_EDGE = 1 + 1e-9;

/** @internal Run at assignment and again at each use, since it may be edited in place. */
export function checkViewport(viewport: CameraViewport): CameraViewport {
  const { left, top, width, height } = checkOptions("camera.viewport", viewport, ["left", "top", "width", "height"]);
  for (const [name, share] of Object.entries({ left, top, width, height })) {
    checkNumber(`viewport.${name}, a share of the picture,`, share, 0, 1);
  }
  const edge = Math.max(left + width, top + height);
  if (edge > LAST_EDGE)
    refuse("A viewport's right and bottom edges", "within the picture, at 1 or less", edge, "out-of-range");
  return viewport;
}

/** Looks down its -Z axis. Its aspect follows the picture, and its scale is ignored. */
export abstract class Camera extends SceneNode {
  /** @internal */
  lastAspect = 1;
  abstract near: number;
  abstract far: number;
  #viewport: CameraViewport | null = null;

  /** The part of the picture that it draws, and takes its aspect from; `null` for all of it. */
  get viewport(): CameraViewport | null {
    return this.#viewport;
  }
  set viewport(viewport: CameraViewport | null | undefined) {
    this.#viewport = viewport === null || viewport === undefined ? null : checkViewport(viewport);
  }

  /** The projection for a picture of that width over height, in OpenGL's convention. */
  projectionMatrix(aspect: number): Mat4 {
    const { near, far } = this;
    if (far <= near) refuse("camera.far", `above camera.near (${near})`, far, "out-of-range");
    return new Mat4(this.projection(checkPositive("aspect", aspect)));
  }

  /** Keeps its direction and moves, with `near` and `far`, until all of `node` is in view from any side. */
  frame(node: SceneNode, options: FrameOptions = {}): this {
    const { aspect = this.lastAspect } = checkOptions("camera.frame", options, ["aspect"]);
    const bounds = checkInstance("The node to frame", node, SceneNode, "a node").getBounds();
    if (bounds.isEmpty) throw new RastileError("invalid-argument", "The node to frame has nothing visible in it");
    const radius = bounds.size.length() / 2 || 1;
    const distance = this.fitSphere(radius, Math.min(checkPositive("aspect", aspect), 1));
    const eye = bounds.center.addScaled(this.forward, -distance);
    this.position = this.parent ? eye.transform(this.parent.worldMatrix.invert()) : eye;
    // Depth is a reversed float, so a range this generous, which leaves room to zoom, costs no precision.
    this.near = radius / 1000;
    this.far = distance + radius * 100;
    return this;
  }

  protected override relinkClone(copy: this): void {
    copy.viewport = this.#viewport && { ...this.#viewport };
  }

  protected abstract projection(aspect: number): number[];

  /** Returns how far to stand from a sphere so that it fills that share of the picture's height. */
  protected abstract fitSphere(radius: number, share: number): number;
}

export interface PerspectiveCameraOptions {
  /** The vertical field of view in degrees; 50 by default. */
  fov?: number | undefined;
  /** 0.1 by default. */
  near?: number | undefined;
  /** 2000 by default; it may be `Infinity`. */
  far?: number | undefined;
}

const PERSPECTIVE_DEFAULTS = { fov: 50, near: 0.1, far: 2000 } as const;

export class PerspectiveCamera extends Camera {
  #fov: number = PERSPECTIVE_DEFAULTS.fov;
  #near: number = PERSPECTIVE_DEFAULTS.near;
  #far: number = PERSPECTIVE_DEFAULTS.far;

  constructor(options: PerspectiveCameraOptions = {}) {
    super();
    assignOptions(this, "PerspectiveCamera", options, ["fov", "near", "far"]);
    this.projectionMatrix(1);
  }

  get fov(): number {
    return this.#fov;
  }
  set fov(value: number | undefined) {
    const degrees = orDefault(value, PERSPECTIVE_DEFAULTS.fov);
    if (checkPositive("fov", degrees) >= 180) refuse("fov", "under 180 degrees", degrees, "out-of-range");
    this.#fov = degrees;
  }

  get near(): number {
    return this.#near;
  }
  set near(distance: number | undefined) {
    this.#near = checkPositive("near", orDefault(distance, PERSPECTIVE_DEFAULTS.near));
  }

  get far(): number {
    return this.#far;
  }
  set far(value: number | undefined) {
    const distance = orDefault(value, PERSPECTIVE_DEFAULTS.far);
    this.#far = distance === Infinity ? distance : checkPositive("far", distance);
  }

  protected projection(aspect: number): number[] {
    const focal = 1 / this.#halfHeight();
    const nearShare = this.#near / (this.#far - this.#near);
    const [depthScale, depthShift] = [-1 - 2 * nearShare, -2 * this.#near * (1 + nearShare)];
    return [focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, depthScale, -1, 0, 0, depthShift, 0];
  }

  protected fitSphere(radius: number, share: number): number {
    const slope = this.#halfHeight() * share;
    return (radius * Math.sqrt(1 + slope * slope)) / slope;
  }

  protected cloneContent(): SceneNode {
    return new PerspectiveCamera({ fov: this.#fov, near: this.#near, far: this.#far });
  }

  /** Of the view, at distance 1. */
  #halfHeight(): number {
    return tan((this.#fov * Math.PI) / 360);
  }
}

export interface OrthographicCameraOptions {
  /** Of the view, in world units; 2 by default. */
  height?: number | undefined;
  /** 0.1 by default; it may be 0 or negative. */
  near?: number | undefined;
  /** 2000 by default. */
  far?: number | undefined;
}

const ORTHOGRAPHIC_DEFAULTS = { height: 2, near: 0.1, far: 2000 } as const;

export class OrthographicCamera extends Camera {
  #height: number = ORTHOGRAPHIC_DEFAULTS.height;
  #near: number = ORTHOGRAPHIC_DEFAULTS.near;
  #far: number = ORTHOGRAPHIC_DEFAULTS.far;

  constructor(options: OrthographicCameraOptions = {}) {
    super();
    assignOptions(this, "OrthographicCamera", options, ["height", "near", "far"]);
    this.projectionMatrix(1);
  }

  get height(): number {
    return this.#height;
  }
  set height(height: number | undefined) {
    this.#height = checkPositive("height", orDefault(height, ORTHOGRAPHIC_DEFAULTS.height));
  }

  get near(): number {
    return this.#near;
  }
  set near(distance: number | undefined) {
    this.#near = checkNumber("near", orDefault(distance, ORTHOGRAPHIC_DEFAULTS.near));
  }

  get far(): number {
    return this.#far;
  }
  set far(distance: number | undefined) {
    this.#far = checkNumber("far", orDefault(distance, ORTHOGRAPHIC_DEFAULTS.far));
  }

  protected projection(aspect: number): number[] {
    const [zoom, range] = [2 / this.#height, this.#far - this.#near];
    return [zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -2 / range, 0, 0, 0, -(this.#far + this.#near) / range, 1];
  }

  protected fitSphere(radius: number, share: number): number {
    this.height = (2 * radius) / share;
    return 2 * radius;
  }

  protected cloneContent(): SceneNode {
    return new OrthographicCamera({ height: this.#height, near: this.#near, far: this.#far });
  }
}

/** Projects by any matrix in OpenGL's convention: off-centre, zoomed or oblique. It ignores the picture's aspect. */
export class MatrixCamera extends Camera {
  /** Along the view's axis, as is `far`. Setting the matrix sets both, and they do not change it. */
  near = -1;
  far = 1;
  #matrix = new Mat4([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1]);

  get matrix(): Mat4 {
    return this.#matrix.clone();
  }
  set matrix(source: Mat4Like) {
    const matrix = new Mat4(source);
    const determinant = matrix.determinant();
    if (!Number.isFinite(determinant) || determinant === 0) {
      const elements = matrix.elements.join(", ");
      throw new RastileError("invalid-argument", `A camera's projection must have an inverse: [${elements}] has none`);
    }
    const [zFromZ, wFromZ, , , zShift, wShift] = matrix.elements.slice(10);
    this.near = (zShift + wShift) / (zFromZ + wFromZ);
    this.far = zFromZ === wFromZ ? Infinity : (zShift - wShift) / (zFromZ - wFromZ);
    this.#matrix = matrix;
  }

  override projectionMatrix(): Mat4 {
    return new Mat4(this.projection());
  }

  protected projection(): number[] {
    return this.#matrix.elements;
  }

  protected fitSphere(): number {
    throw new RastileError("unsupported", "A camera with a matrix of its own cannot frame a node");
  }

  protected cloneContent(): SceneNode {
    return Object.assign(new MatrixCamera(), { matrix: this.#matrix });
  }
}
