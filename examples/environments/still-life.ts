import {
  EnvironmentLight,
  Material,
  Mesh,
  PerspectiveCamera,
  Scene,
  type SceneNode,
  sphereGeometry,
  type Texture,
} from "rastile";
import { loadModel, loadTexture } from "rastile/loaders";
import { SAMPLES } from "../viewer/samples.ts";

export const FOV = 40;
export const FOCUS = [0, 0, 0] as const;

const fromPackage = async (file: Promise<{ default: string }>): Promise<Texture | null> =>
  loadTexture((await file).default);

/** Each is downloaded when it is first asked for. Without a picture, the light is a studio. */
export const SKIES = {
  Warehouse: () => fromPackage(import("@pmndrs/assets/hdri/warehouse.exr.js")),
  Apartment: () => fromPackage(import("@pmndrs/assets/hdri/apartment.exr.js")),
  Sunset: () => fromPackage(import("@pmndrs/assets/hdri/sunset.exr.js")),
  City: () => fromPackage(import("@pmndrs/assets/hdri/city.exr.js")),
  Studio: async (): Promise<Texture | null> => null,
};

export type SkyName = keyof typeof SKIES;

const ROUGHNESSES = [0, 0.15, 0.3, 0.5, 0.8];
/** A column of balls on each side, rougher from the top down. */
const COLUMNS = [
  { x: -2.7, color: 0xf4f4f4, metalness: 0 },
  { x: -1.9, color: 0xffc766, metalness: 1 },
  { x: 1.9, color: 0xf4f4f4, metalness: 1 },
  { x: 2.7, color: 0xb3202a, metalness: 0 },
];

/** A chrome head among balls of every roughness, with no light but the sky's. */
export class StillLife {
  readonly scene = Object.assign(new Scene(), { toneMapping: "neutral", backgroundBlurriness: 0.15 });
  readonly camera = new PerspectiveCamera({ fov: FOV });
  readonly light = new EnvironmentLight();
  readonly model: SceneNode;

  static async create(): Promise<StillLife> {
    return new StillLife(await loadModel(await SAMPLES[0].url()));
  }

  private constructor(model: SceneNode) {
    const chrome = new Material({ shading: "pbr", color: 0xf4f4f4, metalness: 1, roughness: 0.05 });
    model.traverse((node) => node instanceof Mesh && Object.assign(node, { material: chrome }));
    model.scale.scale(1.7);
    this.model = model;
    const geometry = sphereGeometry({ radius: 0.33, widthSegments: 48, heightSegments: 32 });
    const balls = COLUMNS.flatMap(({ x, ...options }) =>
      ROUGHNESSES.map((roughness, row) => {
        const ball = new Mesh(geometry, new Material({ shading: "pbr", roughness, ...options }));
        return Object.assign(ball, { position: [x, 0.75 * (2 - row), 0] });
      }),
    );
    this.scene.add(model, this.light, ...balls);
    this.camera.position.set(0, 0.3, 6.2);
    this.camera.lookAt(FOCUS);
  }

  lightBy(picture: Texture | null): this {
    this.light.map?.dispose();
    this.light.map = picture;
    this.scene.background = picture ?? 0xdadde2;
    return this;
  }

  turnSky(radians: number): void {
    this.light.rotation.y = this.scene.backgroundRotation.y = radians;
  }
}
