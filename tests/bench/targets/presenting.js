import { measurePresenting } from "../presenting/measure.js";

export async function presenting(settings) {
  const { engine, webgl } = await measurePresenting(settings);
  return [
    { label: "the caller's time to show a frame of the engine", value: engine, unit: "ms" },
    { label: "the same for WebGL", value: webgl, unit: "ms" },
  ];
}
