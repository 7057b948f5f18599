import { addCanvas } from "../cube.js";

export default () =>
  new Promise((resolve, reject) => {
    const worker = new Worker(new URL("../own-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    const canvas = addCanvas().transferControlToOffscreen();
    worker.postMessage(canvas, [canvas]);
  });
