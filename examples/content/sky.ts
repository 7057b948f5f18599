import {
  boxGeometry,
  type Camera,
  Geometry,
  Group,
  InstancedMesh,
  Material,
  Mesh,
  sphereGeometry,
  Vec3,
  type Vec3Like,
} from "rastile";
import { mix, type Rgb, toHex, toLinear } from "./colors.ts";
import { fractalNoise } from "./noise.ts";

const HORIZON: Rgb = [196, 222, 244];
const ZENITH: Rgb = [84, 148, 230];
/** Fog of this colour melts into the sky. */
export const HORIZON_COLOR = toHex(HORIZON);
/** Lengths are shares of the dome's radius. */
const CLOUDS = { height: 0.26, reach: 0.88, size: 0.045, thickness: 0.012 };
/** Radians a second. */
const CLOUD_DRIFT = 0.004;

/** The upper half is blue; the background shows in place of the lower. */
function dome(): Mesh {
  const { positions, indices } = sphereGeometry({ widthSegments: 24, heightSegments: 32 });
  const heights = Array.from(positions).filter((_, at) => at % 3 === 1);
  const colors = heights.flatMap((y) => toLinear(mix(HORIZON, ZENITH, 1 - (1 - y) ** 3)));
  const upperIndices = indices?.filter((_, at) => [0, 1, 2].some((to) => heights[indices[at - (at % 3) + to]] > 0.01));
  const material = new Material({ shading: "unlit", side: "back", fog: false });
  return new Mesh(new Geometry({ positions, colors, indices: upperIndices }), material);
}

function sun(direction: Vec3Like): Mesh {
  const disc = new Mesh(
    sphereGeometry({ radius: 0.04 }),
    new Material({ color: 0xfffbe6, shading: "unlit", fog: false }),
  );
  disc.position = new Vec3().copy(direction).normalize().scale(0.92);
  return disc;
}

function clouds(): InstancedMesh {
  const { height, reach, size, thickness } = CLOUDS;
  const matrices: number[][] = [];
  for (let z = -reach; z < reach; z += size) {
    for (let x = -reach; x < reach; x += size) {
      if (Math.hypot(x, z) > reach || fractalNoise(3.4 * x, 3.4 * z, 5, 2) < 0.36) continue;
      matrices.push([size, 0, 0, 0, 0, thickness, 0, 0, 0, 0, size, 0, x, height, z, 1]);
    }
  }
  const material = new Material({ color: 0x8c8c8c, emissive: 0xe2e8f2, fog: false });
  const puffs = new InstancedMesh(boxGeometry(), material, matrices.length);
  for (const [index, matrix] of matrices.entries()) puffs.setMatrixAt(index, matrix);
  return puffs;
}

/** A blue dome, a sun and blocky clouds, just inside the camera's far plane. */
export class Sky extends Group {
  readonly #clouds = clouds();

  constructor(sunDirection: Vec3Like) {
    super();
    for (const mesh of [dome(), sun(sunDirection), this.#clouds]) {
      mesh.castsShadows = mesh.receivesShadows = false;
      this.add(mesh);
    }
  }

  /** Call it once the camera has moved. */
  follow({ position, far }: Camera, dt = 0): this {
    this.position = position;
    this.scale.set(far, far, far).scale(0.99);
    this.#clouds.rotation.y += CLOUD_DRIFT * dt;
    return this;
  }
}
