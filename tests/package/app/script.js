// It never disposes of its renderer, and must end all the same.
import { draw } from "./src/cube.js";

const renderer = await draw();
console.log(JSON.stringify({ workers: renderer.workers, data: [...renderer.readPixels().data] }));
