import { createRenderer } from "rastile";
import { writePicture } from "../pictures.js";
import { describeScene, SCENES } from "../scenes/index.js";
import { POSE_COUNT } from "../scenes/poses.js";
import { lapOf, toRastile } from "../scenes/to-rastile.js";
import { sampleMs, warmUp } from "../timing.js";

export const url = import.meta.url;
export const unit = "ms";

export function list({ size, threads: threadCounts, raster, seed }) {
  return Object.entries(SCENES).flatMap(([name, { revision }]) =>
    threadCounts.map((threads) => {
      return { name, revision, parameters: { size: `${size.width}x${size.height}`, threads, raster, seed } };
    }),
  );
}

/** The time of a frame, from posing the scene until its pixels are complete. */
export async function measure(name, { size, threads, raster, seed }, { pictures }) {
  const [width, height] = size.split("x").map(Number);
  // The caller counts as a thread unless it only waits.
  const workers = raster === "workers" ? threads : threads - 1;
  const renderer = await createRenderer({ width, height, workers, raster });
  const lap = lapOf(renderer, toRastile(describeScene(name, seed)));
  await warmUp(lap);
  const frameMs = (await sampleMs(lap)) / POSE_COUNT;
  if (pictures) await writePicture(pictures, name, renderer.readPixels());
  await renderer.dispose();
  return frameMs;
}
