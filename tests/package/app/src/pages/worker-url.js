import { addCanvas, draw } from "../cube.js";

const workerUrl = new URL("rastile/worker.js", import.meta.url);

export default async () => (await draw({ canvas: addCanvas(), workerUrl })).workers;
