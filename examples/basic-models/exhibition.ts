import {
  AmbientLight,
  boxGeometry,
  type Color,
  DirectionalLight,
  Geometry,
  Group,
  Material,
  Mesh,
  PerspectiveCamera,
  PointLight,
  planeGeometry,
  Scene,
  type SceneNode,
  sphereGeometry,
  type Vec3Like,
} from "rastile";
import { KNOT, loadSurface, SHELL } from "../content/models.ts";
import {
  crateTexture,
  floorTexture,
  marbleTexture,
  planetTexture,
  shadowTexture,
  stripeTexture,
} from "../content/textures.ts";
import type { View } from "../gallery/demo.ts";
import { BALL_RADIUS } from "./player.ts";

const NIGHT = 0x11141d;
export const FOV = 40;
export const FOCUS = [0, 1.35, 0];

function place<Node extends SceneNode>(node: Node, position: Vec3Like, size = 1, turn = 0): Node {
  node.position = position;
  node.scale.set(size, size, size);
  node.rotation.y = turn;
  return node;
}

function floor(): Mesh {
  const { positions, normals, indices, uvs = [] } = planeGeometry({ width: 120, depth: 120 });
  const geometry = new Geometry({ positions, normals, indices, uvs: Array.from(uvs, (uv) => uv * 48) });
  return place(new Mesh(geometry, new Material({ map: floorTexture() })), [0, 0, 0], 1, Math.PI / 4);
}

function pointLight(color: Color, position: Vec3Like): SceneNode {
  const bulb = new Mesh(sphereGeometry({ radius: 0.07 }), new Material({ color, shading: "unlit" }));
  return place(new PointLight({ color, intensity: 1.3, range: 5 }), position).add(bulb);
}

/** A soft disc on the floor under each node. */
function shadows(nodes: SceneNode[]): Mesh[] {
  const square = planeGeometry();
  const material = new Material({ map: shadowTexture(), shading: "unlit", blending: "alpha" });
  return nodes.map((node) => {
    const { center, size } = node.getBounds();
    return place(new Mesh(square, material), [center.x, 0.005, center.z], size.x * 1.6);
  });
}

export interface Exhibition extends View {
  camera: PerspectiveCamera;
  /** What can be picked and bumped into. Each child has a name. */
  models: Group;
  /** The player's sphere, and the shadow under it. */
  ball: Mesh;
  ballShadow: Mesh;
  animate(dt: number): void;
}

export async function buildExhibition(): Promise<Exhibition> {
  const knot = place(await loadSurface(KNOT), [0, 2.05, 0], 1.3);
  const shell = place(await loadSurface(SHELL), [-1.6, 0.57, 2], 0.72, 0.7);
  const plinth = new Mesh(boxGeometry({ width: 1.7, height: 0.7, depth: 1.7 }), new Material({ map: marbleTexture() }));
  place(plinth, [0, 0.35, 0], 1, 0.6);
  const crate = place(new Mesh(boxGeometry(), new Material({ map: crateTexture() })), [-2.9, 0.65, -0.5], 1.3, 0.5);
  const globe = sphereGeometry({ widthSegments: 64, heightSegments: 32 });
  const planet = place(new Mesh(globe, new Material({ map: planetTexture() })), [2.8, 0.9, -0.4], 0.9);
  const facets = sphereGeometry({ widthSegments: 7, heightSegments: 4 });
  const gem = place(new Mesh(facets, new Material({ color: 0x35d6a0, shading: "flat" })), [1.7, 0.5, 2], 0.5);
  const glass = new Material({ color: 0xa8dcff, emissive: 0x16283c, opacity: 0.45 });
  const bubble = place(new Mesh(globe, glass), [-2.9, 1.75, -0.5], 0.45);
  const lights = new Group().add(pointLight(0xffa64d, [2.2, 2.3, 1.2]), pointLight(0x59c8ff, [-2.2, 2.5, -1.2]));
  const ball = place(
    new Mesh(globe, new Material({ color: 0xff7a5c, map: stripeTexture() })),
    [0, BALL_RADIUS, 2.7],
    BALL_RADIUS,
  );
  const [ballShadow] = shadows([ball]);
  const models = new Group();
  for (const [name, model] of Object.entries({ plinth, knot, shell, crate, planet, gem, bubble })) {
    models.add(Object.assign(model, { name }));
  }

  const scene = new Scene();
  scene.background = NIGHT;
  scene.fog = { color: NIGHT, near: 8, far: 24 };
  scene.add(models, floor(), lights, ball, ballShadow);
  scene.add(...shadows([plinth, shell, crate, planet, gem]));
  scene.add(new AmbientLight({ color: 0xb4c4ff, intensity: 0.22 }));
  scene.add(new DirectionalLight({ direction: [-2, 4, 3], color: 0xfff0dc, intensity: 0.8 }));
  const camera = place(new PerspectiveCamera({ fov: FOV }), [0, 3.3, 8.2]).lookAt(FOCUS);

  function animate(dt: number): void {
    knot.rotation.y += 0.35 * dt;
    planet.rotation.y += 0.25 * dt;
    gem.rotation.y -= 0.6 * dt;
    lights.rotation.y -= 0.5 * dt;
  }
  return { scene, camera, models, ball, ballShadow, animate };
}
