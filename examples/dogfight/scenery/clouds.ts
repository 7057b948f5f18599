import { type Camera, Geometry, Group, InstancedMesh, Mat4, Material, Quat, Vec3 } from "rastile";
import { Random, smoothstep } from "../numbers.ts";
import { paintCumulus } from "./cumulus.ts";
import { TO_SUN } from "./daylight.ts";

const PICTURES = 4;
const CLOUDS_PER_PICTURE = 14;
const BACKLIT = new Vec3(0.86, 0.88, 0.94);
const SUNLIT = new Vec3(1.03, 1.01, 0.98);

/** A cloud's picture without its upper corners, which are clear. */
function outline(): Geometry {
  const uvs = [0, 0, 1, 0, 1, 0.5, 0.78, 1, 0.22, 1, 0, 0.5];
  const positions = uvs.flatMap((share, at) => (at % 2 === 0 ? [2 * share - 1] : [share - 0.3, 0]));
  return new Geometry({ positions, uvs, indices: [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5] });
}

/** Clouds to fly through. Each is a picture that turns to face the eye. */
export class Clouds {
  readonly node = new Group();
  readonly #clouds: { mesh: InstancedMesh; instance: number; position: Vec3; scale: Vec3 }[] = [];

  constructor() {
    const [random, geometry] = [new Random(3), outline()];
    for (let picture = 0; picture < PICTURES; picture++) {
      const material = new Material({ map: paintCumulus(random), shading: "unlit", blending: "alpha", side: "double" });
      const mesh = new InstancedMesh(geometry, material, CLOUDS_PER_PICTURE);
      mesh.castsShadows = false;
      this.node.add(mesh);
      for (let instance = 0; instance < CLOUDS_PER_PICTURE; instance++) {
        // A sunflower's spiral spreads them evenly. The far ones are larger, so that they still show.
        const index = instance * PICTURES + picture;
        const [angle, distance] = [2.4 * index, 900 * Math.sqrt(index + 0.6)];
        const position = new Vec3(distance * Math.cos(angle), random.between(500, 790), distance * Math.sin(angle));
        const size = random.between(0.6, 1.3) * (210 + distance / 17);
        const scale = new Vec3(instance % 2 ? size : -size, size * random.between(0.8, 1.15), size);
        this.#clouds.push({ mesh, instance, position, scale });
      }
    }
  }

  /** Fades out those that would fill the picture. */
  follow({ position: eye }: Camera): void {
    const [matrix, turn] = [new Mat4(), new Quat()];
    for (const { mesh, instance, position, scale } of this.#clouds) {
      const away = position.clone().subtract(eye);
      const opacity = smoothstep(0.9, 2.2, away.length() / scale.z);
      const color = SUNLIT.clone().lerp(BACKLIT, smoothstep(-0.3, 1, away.normalize().dot(TO_SUN)));
      mesh.setMatrixAt(instance, matrix.compose(position, turn.setLookDirection(away), scale));
      mesh.setColorAt(instance, color.toArray());
      mesh.setOpacityAt(instance, opacity);
      mesh.setVisibleAt(instance, opacity > 0);
    }
  }
}
