import { AmbientLight, DirectionalLight, Group, Material, PerspectiveCamera, PointLight, Scene } from "rastile";
import { SPECTRUM, toHex } from "../content/colors.ts";
import { fittedFov } from "../gallery/framing.ts";
import type { BenchmarkScene, Workload } from "./scene.ts";

export const LIGHTINGS = ["off", "directional", "4 point lights"] as const;
export type Lighting = (typeof LIGHTINGS)[number];

const FOV = 45;

function pointLights(): PointLight[] {
  return SPECTRUM.slice(0, 4).map((color, index) => {
    const light = new PointLight({ color: toHex(color), intensity: 1.6, range: 8 });
    light.position.set(index * 3.4 - 5.1, index % 2 ? -1.5 : 1.5, 3.5);
    return light;
  });
}

/** The camera and the lights, around one workload at a time. */
export class Rig {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera({ fov: FOV });
  readonly #sun = new DirectionalLight({ direction: [-2, 3, 4], intensity: 0.9 });
  /** Stands in for unlit shading on voxels, which have no material to switch. */
  readonly #flat = new AmbientLight({ intensity: 0.9 });
  readonly #pointLights = new Group().add(...pointLights());
  /** How each material is shaded while there is light. */
  readonly #shadings = new Map<Material, Material["shading"]>();
  #shown!: { source: BenchmarkScene; workload: Workload; load: number; levels?: Promise<unknown> };
  #lighting: Lighting = "directional";

  constructor() {
    this.scene.background = 0x11141d;
    this.scene.add(new AmbientLight({ color: 0xb4c4ff, intensity: 0.15 }), this.#flat, this.#sun, this.#pointLights);
  }

  get source(): BenchmarkScene {
    return this.#shown.source;
  }

  get workload(): Workload {
    return this.#shown.workload;
  }

  get load(): number {
    return this.#shown.load;
  }
  set load(load: number) {
    this.workload.setLoad(load);
    this.#shown.load = load;
  }

  get lighting(): Lighting {
    return this.#lighting;
  }
  set lighting(lighting: Lighting) {
    this.#lighting = lighting;
    this.#flat.visible = lighting === "off";
    this.#sun.visible = lighting === "directional";
    this.#pointLights.visible = lighting === "4 point lights";
    for (const [material, shading] of this.#shadings) material.shading = lighting === "off" ? "unlit" : shading;
  }

  /** The former scene stays until this one is built, and stays for good if that fails. */
  async show(source: BenchmarkScene, load = source.initialLoad): Promise<void> {
    const workload = await source.build();
    this.#shown?.workload.root.dispose();
    this.#shown = { source, workload, load };
    this.load = load;
    workload.animate(0);
    this.scene.add(workload.root);
    this.#shadings.clear();
    workload.root.traverse((node) => {
      if ("material" in node && node.material instanceof Material)
        this.#shadings.set(node.material, node.material.shading);
    });
    this.lighting = this.#lighting;
    this.resetCamera();
  }

  /** Keeps in view, in a picture of that size, all that a wide picture shows. */
  fit(size: { width: number; height: number }): void {
    if (size.width === 0 || size.height === 0) return;
    this.workload.setAspect?.(size.width / size.height);
    this.camera.fov = this.workload.setAspect ? FOV : fittedFov(FOV, size);
  }

  resetCamera(): void {
    this.camera.position = this.workload.eye;
    this.camera.lookAt(this.workload.target);
  }

  /** Gives the workload its levels of detail, once. */
  async ensureLevels(): Promise<void> {
    const { generateLevels } = await import("rastile/lod");
    this.#shown.levels ??= generateLevels(this.workload.root);
    await this.#shown.levels;
  }

  dispose(): void {
    this.scene.dispose();
  }
}
