// Run with --expose-gc. Prints the bytes in use after the second and the third round of 20 concurrent calls.
import { setTimeout as sleep } from "node:timers/promises";
import { encodePNG, renderFile } from "rastile/node";
import { BALL, glbOf } from "./models.js";

const bytes = await encodePNG({ width: 256, height: 512, data: new Uint8Array(4 * 256 * 512).fill(200) });
const model = await glbOf(BALL, { image: { bytes, type: "image/png" } });

function call(_, index) {
  const stopping = new AbortController();
  if (index % 10 === 1) setTimeout(() => stopping.abort(), index);
  return renderFile(index % 10 === 0 ? model.subarray(0, 2000) : model, { size: 32, signal: stopping.signal });
}

async function round() {
  await Promise.allSettled(Array.from({ length: 20 }, call));
  // Buffers are freed a little after the collection that finds them.
  for (let pass = 0; pass < 3; pass++) await sleep(20, globalThis.gc());
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

await round();
console.log(JSON.stringify([await round(), await round()]));
