import { CustomEffect, Vignette } from "rastile/effects";
import { addCanvas, draw } from "../cube.js";

export function effectsWith(url = new URL("../sky.js", import.meta.url)) {
  return [new CustomEffect({ url, parameters: { blue: 0.5 } }), new Vignette()];
}

export default async () => (await draw({ canvas: addCanvas(), effects: effectsWith() })).workers;
