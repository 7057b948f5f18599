import { draw } from "./cube.js";

self.onmessage = ({ data: canvas }) => draw({ canvas }).then(({ workers }) => postMessage(workers), reportError);
