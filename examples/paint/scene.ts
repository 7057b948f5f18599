import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  Geometry,
  GridHelper,
  Group,
  Mesh,
  PerspectiveCamera,
  Scene,
  sphereGeometry,
  Vec3,
} from "rastile";
import type { Rgb } from "../content/colors.ts";
import { loadSurface } from "../content/models.ts";
import type { Surface } from "../content/obj.ts";
import type { View } from "../gallery/demo.ts";
import { toPaintable } from "./paintable.ts";

const BACKDROP = 0x1b1f2b;
export const FOV = 36;
export const FOCUS = [0.35, 1.15, 0];

export const PALETTE: Record<string, Rgb> = {
  Red: [232, 62, 62],
  Orange: [255, 150, 48],
  Yellow: [255, 214, 64],
  Green: [70, 186, 104],
  Cyan: [56, 196, 222],
  Blue: [58, 104, 226],
  Violet: [166, 96, 230],
  Black: [40, 42, 52],
  White: [255, 255, 255],
};

/** Open at the top: 20,000 triangles. */
const VASE: Surface = {
  name: "vase",
  columns: 100,
  rows: 100,
  pointAt(u, v) {
    const radius = 0.56 + 0.24 * Math.sin(6.6 * v - 0.6) - 0.06 * v;
    return new Vec3(radius * Math.sin(2 * Math.PI * u), 2.4 * v, radius * Math.cos(2 * Math.PI * u));
  },
  colorAt: () => PALETTE.White,
};

/** Fine meshes for the brush, and a coarse one for single triangles. */
export async function stillLife(): Promise<Group> {
  const segments = { widthSegments: 36, heightSegments: 36, depthSegments: 36 };
  const cube = new Mesh(boxGeometry({ width: 1.3, height: 1.3, depth: 1.3, ...segments }));
  const ball = new Mesh(sphereGeometry({ radius: 0.75, widthSegments: 112, heightSegments: 56 }));
  const { positions, indices } = sphereGeometry({ radius: 0.45, widthSegments: 8, heightSegments: 5 });
  const gem = new Mesh(new Geometry({ positions, indices }));
  Object.assign(cube, { position: [-1.95, 0.65, 0], rotation: [0, 0.75, 0] });
  ball.position.set(1.85, 0.75, 0.1);
  gem.position.set(-1.95, 1.75, 0);
  const shapes = new Group().add(await loadSurface(VASE), cube, ball, gem);
  const paintable = toPaintable(shapes, { keepsColors: false });
  shapes.dispose();
  return paintable;
}

/** Scales and moves a group to stand on the floor, about as large as the still life. Its children keep their units. */
export function standOnFloor(group: Group): Group {
  const { center, size, min } = group.getBounds();
  const scale = 1 / (Math.max(size.x / 4.6, size.y / 2.4, size.z / 3.2) || 1);
  group.scale.set(scale, scale, scale);
  group.position.set(center.x, min.y, center.z).scale(-scale);
  return group;
}

/** The lights turn with the camera, so that every side can be seen well. */
export function emptyView(): View & { camera: PerspectiveCamera } {
  const camera = new PerspectiveCamera({ fov: FOV });
  camera.position.set(0.35, 3.2, 7.6);
  camera.lookAt(FOCUS).add(new DirectionalLight({ direction: [-1.2, 1.8, 3], intensity: 0.72 }));
  const grid = new GridHelper({ size: 40, divisions: 80, color: 0x2e3548, centerColor: 0x434d68 });
  const scene = new Scene().add(camera, grid, new AmbientLight({ color: 0xdde4ff, intensity: 0.32 }));
  scene.background = BACKDROP;
  scene.fog = { color: BACKDROP, near: 10, far: 24 };
  return { scene, camera };
}
