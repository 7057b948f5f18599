// The script of a thread that takes long decodes off the caller's. The build bundles it, with every decoder.
import { type MessagePort, parentPort } from "node:worker_threads";
import type { LongDecode } from "../../../core/formats/format.ts";
import { createDracoDecoder } from "../../../core/formats/gltf/draco-mesh.ts";
import { decodeBlock } from "../../../core/formats/hdr/exr-blocks.ts";
import { readContainer } from "../../../core/formats/image/containers.ts";
import { decodeUpright } from "../../../core/formats/image/decode-image.ts";
import type { EncodedImage } from "../../../core/formats/image/encoded-image.ts";
import { decodePixels } from "./decode-pixels.ts";

const DECODERS: Record<LongDecode["kind"], (bytes: Uint8Array, settings: never) => Promise<object>> = {
  image: (bytes) => decodeUpright(readContainer(bytes) as EncodedImage, decodePixels),
  draco: async (bytes, request) => (await createDracoDecoder())(bytes, request),
  exr: async (bytes, layout) => decodeBlock(bytes, layout),
};

function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value ? Object.values(value).flatMap(buffersOf) : [];
}

const port = parentPort as MessagePort;
port.on("message", async ({ kind, bytes, settings }: LongDecode) => {
  try {
    const result = await DECODERS[kind](bytes, settings as never);
    port.postMessage(result, buffersOf(result));
  } catch (error) {
    // This ends the thread, whose decoder may be corrupt, whatever the program does about rejections.
    process.nextTick(() => {
      throw error;
    });
  }
});
