// Runs in the browser: a react-three-fiber app on the adapter, to which a material for WebGL is added.
import { createRoot, extend } from "@react-three/fiber";
import { createThreeRenderer } from "rastile/three";
import { createElement as h } from "react";
import * as THREE from "three";

extend(THREE);

export async function runFiberApp() {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  const root = createRoot(canvas);
  const size = { width: 40, height: 30, top: 0, left: 0 };
  await root.configure({ gl: (options) => createThreeRenderer(options), size, dpr: 1, flat: true });
  const seen = [];
  let renderer;
  for (const [kind, color] of [
    ["meshBasicMaterial", "red"],
    ["meshToonMaterial", "lime"],
  ]) {
    const settings = kind === "meshToonMaterial" ? { color: "black", emissive: color } : { color };
    await new Promise((ref) => {
      const store = root.render(
        h("mesh", { key: kind, ref }, h("planeGeometry", { args: [20, 20] }), h(kind, settings)),
      );
      renderer = store.getState().gl;
    });
    const { frame } = renderer.info.render;
    while (renderer.info.render.frame < frame + 2) await new Promise(requestAnimationFrame);
    seen.push([renderer.info.path, ...renderer.readPixels().data.subarray(0, 4)]);
  }
  root.unmount();
  await renderer.dispose();
  return seen;
}
