// An ordinary three.js app. The one line that knows of rastile is the one that makes the renderer.
import { createThreeRenderer, type ThreeRenderer } from "rastile/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { createOctopus, type Octopus } from "./octopus.ts";

const WATER = 0x0f4a63;
const FOCUS = new THREE.Vector3(0, 1.05, 0);
const STONE_COUNT = 70;
const BUBBLE_COUNT = 120;
const BUBBLE_HEIGHT = 6;

export interface App {
  renderer: ThreeRenderer;
  /** Draws frames until `signal` is aborted. `onFrame` is told which arm is under the pointer. */
  run(signal: AbortSignal, onFrame: (armName: string | undefined) => void): void;
  draw(): Promise<unknown>;
}

/** The index-th of a sequence that spreads evenly from 0 to 1, with a different one for each irrational step. */
const spread = (index: number, step: number): number => (index * step) % 1;

function createSeabed(): THREE.Object3D {
  const sand = new THREE.Mesh(
    new THREE.CircleGeometry(40).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: 0xd9c294 }),
  );
  const stones = new THREE.InstancedMesh(new THREE.IcosahedronGeometry(), new THREE.MeshLambertMaterial(), STONE_COUNT);
  const place = new THREE.Object3D();
  for (let index = 0; index < STONE_COUNT; index++) {
    const size = 0.08 + 0.4 * spread(index, Math.SQRT2) ** 3;
    place.position.setFromCylindricalCoords(2.8 + (7 * index) / STONE_COUNT, 2.4 * index, 0.2 * size);
    place.rotation.set(0, index, 0.3);
    place.scale.set(1.3 * size, 0.8 * size, size);
    place.updateMatrix();
    stones.setMatrixAt(index, place.matrix);
    stones.setColorAt(index, new THREE.Color().setHSL(0.5 + 0.3 * spread(index, Math.PI), 0.2, 0.3));
  }
  sand.receiveShadow = stones.castShadow = true;
  return sand.add(stones);
}

function createBubbles(): THREE.Points {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const pen = Object.assign(canvas.getContext("2d") as CanvasRenderingContext2D, {
    lineWidth: 4,
    strokeStyle: "white",
  });
  pen.arc(16, 16, 12, 0, 2 * Math.PI);
  pen.stroke();
  const places = Array.from({ length: BUBBLE_COUNT }, (_, index) =>
    new THREE.Vector3().setFromCylindricalCoords(
      1.5 + 5 * spread(index, Math.SQRT2),
      2.4 * index,
      BUBBLE_HEIGHT * spread(index, Math.E),
    ),
  );
  const map = new THREE.CanvasTexture(canvas);
  const material = new THREE.PointsMaterial({ map, size: 0.2, opacity: 0.5, transparent: true, depthWrite: false });
  return new THREE.Points(new THREE.BufferGeometry().setFromPoints(places), material);
}

function raise({ geometry }: THREE.Points, distance: number): void {
  const { position } = geometry.attributes;
  for (let index = 0; index < position.count; index++)
    position.setY(index, (position.getY(index) + distance) % BUBBLE_HEIGHT);
  position.needsUpdate = true;
}

function createScene(...objects: THREE.Object3D[]): THREE.Scene {
  const sun = new THREE.DirectionalLight(0xfff3dd, 2.4);
  sun.position.set(3, 8, 4);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.radius = 2;
  Object.assign(sun.shadow.camera, { left: -7, right: 7, top: 7, bottom: -7, far: 20 });
  const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0x9fdcff, 0x6b5a40, 1.3), ...objects);
  scene.background = new THREE.Color(WATER);
  scene.fog = new THREE.Fog(WATER, 4, 17);
  return scene;
}

export async function createApp(): Promise<App> {
  const renderer = await createThreeRenderer();
  renderer.shadowMap.enabled = true;
  const canvas = renderer.domElement;

  const { model, arms, idle, waves } = createOctopus();
  const bubbles = createBubbles();
  const scene = createScene(model, bubbles, createSeabed());
  const mixer = new THREE.AnimationMixer(model);
  mixer.clipAction(idle).play();
  mixer.update(0);
  const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 60);
  camera.position.set(1.6, 2.9, 6.4);
  camera.lookAt(FOCUS);

  function draw(): Promise<unknown> {
    camera.aspect = canvas.width / canvas.height;
    camera.zoom = Math.min(camera.aspect / 1.2, 1);
    camera.updateProjectionMatrix();
    return renderer.render(scene, camera);
  }

  const raycaster = new THREE.Raycaster();
  function armAt({ offsetX, offsetY }: MouseEvent): Octopus["arms"][number] | undefined {
    const pointer = new THREE.Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
    raycaster.setFromCamera(pointer, camera);
    const [hit] = raycaster.intersectObject(model);
    return arms.find((arm) => arm === hit?.object);
  }

  function run(signal: AbortSignal, onFrame: (armName: string | undefined) => void): void {
    const controls = new OrbitControls(camera, canvas);
    Object.assign(controls, {
      target: FOCUS.clone(),
      enableDamping: true,
      minDistance: 3,
      maxDistance: 11,
      maxPolarAngle: 1.6,
    });
    let pointed: Octopus["arms"][number] | undefined;
    const point = (event: MouseEvent): void => {
      pointed?.material.emissive.set(0x000000);
      pointed = event.buttons === 0 ? armAt(event) : undefined;
      pointed?.material.emissive.set(0x886600);
    };
    const wave = (event: MouseEvent): void => {
      const arm = armAt(event);
      if (arm) mixer.clipAction(waves[arms.indexOf(arm)]).setLoop(THREE.LoopOnce, 1).reset().play();
    };
    canvas.addEventListener("pointermove", point, { signal });
    canvas.addEventListener("click", wave, { signal });

    let lastMs = performance.now();
    renderer.setAnimationLoop((timeMs) => {
      const dt = Math.min((timeMs - lastMs) / 1000, 0.1);
      lastMs = timeMs;
      renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, devicePixelRatio);
      mixer.update(dt);
      raise(bubbles, 0.4 * dt);
      controls.update();
      draw();
      onFrame(pointed?.name);
    });
    signal.addEventListener("abort", () => {
      renderer.setAnimationLoop(null);
      controls.dispose();
    });
  }
  return { renderer, run, draw };
}
