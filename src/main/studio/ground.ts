// The contact shadow under a model. The higher a part is, the wider and fainter its shadow from the sky. So the model is
// drawn from below as a height map, which is cut into layers, and each layer is blurred in proportion to its height.
import { planeGeometry } from "../../core/geometry/shapes.ts";
import type { Box3 } from "../../core/math/box3.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera } from "../../core/scene/cameras.ts";
import { Mesh } from "../../core/scene/drawables.ts";
import { Material } from "../../core/scene/material.ts";
import type { Scene } from "../../core/scene/scene.ts";
import { Texture } from "../../core/scene/texture.ts";
import type { Pixels } from "../pixels.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { levelDirections, support } from "./hull.ts";

const SIDE = 128;
/** In radii of the model: the height at which a part no longer darkens the ground, and how far its shadow spreads. */
const CEILING = 0.9;
const SPREAD = 0.3;
/** `height` is a share of the ceiling and `blur` of the spread. `darkness` is that under a part that lies on the ground. */
const LAYERS = [
  { height: 0.04, blur: 0.08, darkness: 0.45 },
  { height: 0.2, blur: 0.3, darkness: 0.3 },
  { height: 1, blur: 1, darkness: 0.28 },
];
/** Three box filters in a row are close to a Gaussian. */
const BLUR_PASSES = 3;
const FRINGE_POINTS = 16;
const MAP_SAMPLES = 4096;

/** Averages each row over a window that may end within a texel, and transposes. */
function blurRows(values: Float32Array, blurred: Float32Array, radius: number): void {
  const whole = Math.floor(radius);
  const part = radius - whole;
  const scale = 1 / (1 + 2 * radius);
  const width = 2 * whole + 2;
  const padded = new Float32Array(SIDE + width);
  for (let y = 0; y < SIDE; y++) {
    padded.set(values.subarray(y * SIDE, (y + 1) * SIDE), whole + 1);
    let sum = 0;
    for (let x = 1; x < width; x++) sum += padded[x];
    for (let x = 0; x < SIDE; x++) {
      blurred[x * SIDE + y] = (sum + part * (padded[x] + padded[x + width])) * scale;
      sum += padded[x + width] - padded[x + 1];
    }
  }
}

/** A height's byte in the height map: the upper half of fog's smoothstep, which is most precise near the ground. */
function fogAt(height: number): number {
  const share = (1 + height) / 2;
  return 255 * share * share * (3 - 2 * share);
}

/** A height map, and the share of the light that what it shows blocks. */
interface Casters {
  heights: Pixels;
  opacity: number;
}

// Each loop is a function of its own, which a new process optimizes far sooner than one function with all of them.

function addCover(cover: Float32Array, { heights: { data }, opacity }: Casters, height: number): void {
  const groundFog = fogAt(0);
  const fogRange = fogAt(height) - groundFog;
  for (let texel = 0; texel < cover.length; texel++) {
    cover[texel] = Math.max(cover[texel], opacity * Math.min(1 - (data[4 * texel] - groundFog) / fogRange, 1));
  }
}

function darken(light: Float32Array, cover: Float32Array, darkness: number): void {
  for (let texel = 0; texel < cover.length; texel++) light[texel] *= 1 - darkness * cover[texel];
}

function toTexels(light: Float32Array): Uint8Array {
  const texels = new Uint8Array(4 * light.length);
  for (let texel = 0; texel < light.length; texel++) texels[4 * texel + 3] = Math.round(255 * (1 - light[texel]));
  return texels;
}

function shadowTexels(casters: Casters[], spreadTexels: number): Uint8Array {
  const light = new Float32Array(SIDE * SIDE).fill(1);
  const [cover, transposed] = [light.slice(), light.slice()];
  for (const { height, blur, darkness } of LAYERS) {
    cover.fill(0);
    for (const each of casters) addCover(cover, each, height);
    const radius = (blur * spreadTexels) / BLUR_PASSES;
    for (let pass = 0; pass < BLUR_PASSES; pass++) {
      blurRows(cover, transposed, radius);
      blurRows(transposed, cover, radius);
    }
    darken(light, cover, darkness);
  }
  return toTexels(light);
}

/** The mean of one channel, from a sample of the texels. */
function meanOf(map: Texture | null, channel: number): number {
  if (!map) return 1;
  const { data } = map;
  // An odd step does not keep to a few columns.
  const step = 4 * (Math.floor(data.length / 4 / MAP_SAMPLES) | 1);
  let [sum, count] = [0, 0];
  for (let at = channel; at < data.length; at += step, count++) sum += data[at];
  return sum / count / 255;
}

/** Of its whole shadow. With more than half of its maps solid or metal, it counts as solid. */
function clearnessOf({ clearness, transmissionMap, metalness, metalnessMap }: Material): number {
  if (clearness === 0) return 0;
  const share = meanOf(transmissionMap, 0) * (metalnessMap ? 1 - metalness * meanOf(metalnessMap, 2) : 1);
  return share < 0.5 ? 0 : clearness * share;
}

/** Those whose shadows let some light through, with their materials, and the share that the darkest of them blocks. */
function glassOf(scene: Scene): { glass: Map<Mesh, Material>; opacity: number } {
  const [glass, known] = [new Map<Mesh, Material>(), new Map<Material, number>()];
  let opacity = 0;
  scene.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const clearness = known.get(node.material) ?? clearnessOf(node.material);
    known.set(node.material, clearness);
    if (clearness === 0) return;
    glass.set(node, node.material);
    opacity = Math.max(opacity, 1 - clearness);
  });
  return { glass, opacity };
}

/** The least and the greatest u and v at which the filtered shadow shows. */
function extentOf(texels: Uint8Array): [us: number[], vs: number[]] {
  let [left, right, bottom, top] = [SIDE, 0, SIDE, 0];
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      if (texels[4 * (y * SIDE + x) + 3] === 0) continue;
      left = Math.min(left, x);
      right = Math.max(right, x);
      bottom = Math.min(bottom, y);
      top = y;
    }
  }
  // A texel reaches to the centres of its neighbours.
  const span = (first: number, last: number): number[] =>
    first > last ? [0, 0] : [Math.max(first - 0.5, 0) / SIDE, Math.min(last + 1.5, SIDE) / SIDE];
  return [span(left, right), span(bottom, top)];
}

/** A square under the model that shows its shadow alone, and that cannot be seen from below. */
export class Ground extends Mesh {
  readonly #map: Texture;
  readonly #camera = new OrthographicCamera();
  #radius = 1;

  constructor() {
    const map = new Texture({
      width: SIDE,
      height: SIDE,
      data: new Uint8Array(4 * SIDE * SIDE),
      wrap: "clamp",
      mipmaps: false,
    });
    super(planeGeometry(), new Material({ map, shading: "unlit", blending: "alpha", toneMapped: false }));
    this.#map = map;
    this.castsShadows = false;
    this.renderOrder = -1;
    this.add(this.#camera);
  }

  placeUnder({ min, center, size }: Box3): void {
    this.#radius = size.length() / 2;
    const side = Math.max(size.x, size.z) + 2.2 * SPREAD * this.#radius;
    this.position.set(center.x, min.y - this.#radius / 500, center.z);
    this.scale.set(side, 1, side);
    Object.assign(this.#camera, { height: side, near: 0, far: CEILING * this.#radius });
    this.#camera.rotation.x = Math.PI / 2;
  }

  /** Points around the darker part of the shadow, which the picture's edge should not cut. */
  fringeOf(outline: readonly Vec3[]): Vec3[] {
    const { y: level } = this.position;
    const step = (SPREAD * this.#radius) / 4;
    const low = outline.filter((point) => point.y - level < 0.75 * CEILING * this.#radius);
    if (low.length === 0) return [];
    // The corners between tangents. The points of contact would jump wherever two of them tie.
    const tangents = levelDirections(FRINGE_POINTS).map((normal) => ({
      x: normal.x,
      z: normal.z,
      distance: support(low, normal) + step,
    }));
    return tangents.map((one, index) => {
      const next = tangents[(index + 1) % FRINGE_POINTS];
      const cross = one.x * next.z - one.z * next.x;
      const x = (one.distance * next.z - next.distance * one.z) / cross;
      const z = (next.distance * one.x - one.distance * next.x) / cross;
      return new Vec3(x, level, z);
    });
  }

  /** Makes the shadow of the scene as it is now. */
  async update(renderer: Renderer, scene: Scene, signal?: AbortSignal): Promise<void> {
    const { background, exposure, toneMapping, fog } = scene;
    const { far, height: side } = this.#camera;
    // With no exposure every surface is black, so its pixel is the fog before it, which tells its height.
    Object.assign(scene, { background: 0xffffff, exposure: 0, toneMapping: "linear" });
    scene.fog = { color: 0xffffff, near: -far, far };
    const capture = async (opacity: number): Promise<Casters> => ({
      heights: await renderer.capture(scene, this.#camera, { width: SIDE, height: SIDE, antialias: "none", signal }),
      opacity,
    });
    const { glass, opacity } = glassOf(scene);
    const casters = [capture(opacity || 1)];
    if (glass.size > 0) {
      const unseen = new Material({ shading: "unlit", opacity: 0 });
      for (const mesh of glass.keys()) mesh.material = unseen;
      casters.push(capture(1));
      for (const [mesh, material] of glass) mesh.material = material;
    }
    Object.assign(scene, { background, exposure, toneMapping, fog });
    this.#show(shadowTexels(await Promise.all(casters), (SPREAD * this.#radius * SIDE) / side));
  }

  /** The square is cropped to the shadow, since blending its clear parts may take as long as shading the model. */
  #show(texels: Uint8Array): void {
    this.#map.update(texels);
    const [us, vs] = extentOf(texels);
    const corners = vs.flatMap((v) => us.map((u) => [u, v]));
    this.geometry.update({ positions: corners.flatMap(([u, v]) => [u - 0.5, 0, 0.5 - v]), uvs: corners.flat() });
  }
}
