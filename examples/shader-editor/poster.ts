import type { Pixels } from "rastile";
import type { Size } from "../gallery/demo.ts";
import { EXAMPLES } from "./examples.ts";
import { ShaderCanvas } from "./shader-canvas.ts";

export function drawStill(size: Size): Pixels {
  const [source] = EXAMPLES.values();
  const canvas = new ShaderCanvas({ workers: 0 });
  try {
    const { log, picture } = canvas.draw(source, { ...size, time: 0, pointer: [0.5, 0.5] });
    if (!picture) throw new Error(log);
    return picture;
  } finally {
    canvas.dispose();
  }
}
