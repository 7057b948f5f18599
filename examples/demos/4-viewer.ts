import { DirectionalLight, EnvironmentLight, Material, Mesh, PerspectiveCamera, Scene } from "rastile";
import type { Demo } from "../gallery/demo.ts";
import { SAMPLES } from "../viewer/samples.ts";

export default {
  title: "Viewer",
  summary: "Drop a glTF, 3MF, OBJ, STL, PLY, .vox or zip file, turn it, play its clips and save a picture.",
  hint: "Drop files or a folder · drag to orbit · scroll or pinch to zoom",
  touchHint: "Drag to orbit · pinch to zoom",

  async poster() {
    const { loadModel } = await import("rastile/loaders");
    const model = await loadModel(await SAMPLES[0].url());
    const gold = new Material({ shading: "pbr", color: 0xffc766, metalness: 1, roughness: 0.3 });
    model.traverse((node) => node instanceof Mesh && Object.assign(node, { material: gold }));
    const scene = Object.assign(new Scene(), { background: 0x1b2030, toneMapping: "neutral" });
    scene.add(model, new EnvironmentLight(), new DirectionalLight({ direction: [-1, 2, 2], intensity: 0.6 }));
    const camera = new PerspectiveCamera({ fov: 28 });
    camera.position.set(1.5, 0.5, 3.3);
    return { scene, camera: camera.lookAt([0, 0, 0]) };
  },

  async start(context) {
    const { openViewer } = await import("../viewer/page.ts");
    await openViewer(context);
  },
} satisfies Demo;
