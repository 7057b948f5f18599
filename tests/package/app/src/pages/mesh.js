import { addCanvas, draw } from "../cube.js";

export default async () => (await draw({ canvas: addCanvas() })).workers;
