import { createRenderer } from "rastile";
import { createElement, StrictMode, useEffect, useRef } from "react";
import { createRoot } from "react-dom/client";
import { OPTIONS, stage } from "../cube.js";

export function Cube({ onFrame }) {
  const canvas = useRef(null);
  useEffect(() => {
    globalThis.mounts = (globalThis.mounts ?? 0) + 1;
    const { scene, camera } = stage();
    const starting = createRenderer({ ...OPTIONS, canvas: canvas.current }).then((renderer) => {
      renderer.loop(scene, camera, (_dt, stats) => stats && onFrame(renderer.workers));
      return renderer;
    });
    return () => void starting.then((renderer) => renderer.dispose());
  }, [onFrame]);
  return createElement("canvas", { ref: canvas });
}

export default () =>
  new Promise((onFrame) => {
    globalThis.root = createRoot(document.body.appendChild(document.createElement("div")));
    globalThis.root.render(createElement(StrictMode, null, createElement(Cube, { onFrame })));
  });
