// An ordinary three.js app, which knows nothing of rastile.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { RenderPass } from "three/addons/postprocessing/RenderPass.js";
import { UnrealBloomPass } from "three/addons/postprocessing/UnrealBloomPass.js";
import { createEnvironment, createSky } from "./sky.ts";
import { createSun } from "./sun.ts";
import { createWheels } from "./wheels.ts";

export class Orrery {
  readonly renderer: THREE.WebGLRenderer;
  readonly bloom = new UnrealBloomPass(new THREE.Vector2(), 0.3, 0.4, 1.1);
  readonly #composer: EffectComposer;
  readonly #camera = new THREE.PerspectiveCamera(36, 1, 0.5, 100);
  readonly #controls = new OrbitControls(this.#camera);
  readonly #sun = createSun();
  readonly #wheels = createWheels();

  constructor(canvas?: HTMLCanvasElement) {
    const renderer = new THREE.WebGLRenderer({ canvas, depth: false });
    renderer.toneMapping = THREE.ACESFilmicToneMapping;
    // A frame is many passes, and all of them count.
    renderer.info.autoReset = false;
    this.renderer = renderer;

    const scene = new THREE.Scene().add(createSky(), this.#sun.model, this.#wheels.model);
    const light = (): void => {
      scene.environment = createEnvironment(renderer);
    };
    light();
    renderer.domElement.addEventListener("webglcontextrestored", light);

    this.#camera.position.set(2.5, 1.3, 8.4);
    Object.assign(this.#controls, { enableDamping: true, enablePan: false, minDistance: 4, maxDistance: 16 });
    this.#controls.target.set(0, -0.3, 0);

    const target = new THREE.WebGLRenderTarget(1, 1, { type: THREE.HalfFloatType, samples: 4 });
    this.#composer = new EffectComposer(renderer, target);
    for (const pass of [new RenderPass(scene, this.#camera), this.bloom, new OutputPass()])
      this.#composer.addPass(pass);
  }

  /** Lets the user orbit. The canvas must be on the page. */
  connect(): void {
    this.#controls.connect(this.renderer.domElement);
  }

  setSize(width: number, height: number): void {
    this.renderer.setSize(width, height, false);
    this.#composer.setSize(width, height);
    this.#camera.aspect = width / height;
    this.#camera.zoom = Math.min(this.#camera.aspect / 1.15, 1);
    this.#camera.updateProjectionMatrix();
  }

  draw(seconds: number): void {
    this.#sun.update(seconds);
    this.#wheels.update(seconds);
    this.#controls.update();
    this.renderer.info.reset();
    this.#composer.render();
  }

  /** Losing the context frees all that was made in it. */
  dispose(): void {
    if (this.#controls.domElement) this.#controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
