// ETC1S and UASTC, through Binomial's transcoder. This module and its WebAssembly come with the first such file.
import { unzlibSync } from "fflate";
import { createModule, WASM_BASE64 } from "../../generated/basis.ts";
import { instantiate } from "../libraries.ts";

interface Ktx2File {
  isValid(): boolean;
  startTranscoding(): number;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  /** After the target come the level, layer, face and format, and options for other formats. */
  transcodeImage(target: Uint8Array, ...options: number[]): number;
  close(): void;
  delete(): void;
}

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

const library = { createModule, WASM_BASE64, inflate: unzlibSync };

const RGBA32 = 13;
/** An instance's memory never shrinks, so one that has held more than this is not reused. */
const MAX_KEPT_BYTES = 32 << 20;

/** A damaged file may corrupt an instance, so one is reused only after a success. */
let idle: Transcoder | undefined;

async function createTranscoder(): Promise<Transcoder> {
  const transcoder = await instantiate<Transcoder>(library);
  transcoder.initializeBasis();
  return transcoder;
}

/** The RGBA bytes of a KTX2 file's largest level. */
export async function transcode(bytes: Uint8Array): Promise<Uint8Array> {
  const transcoder = idle ?? (await createTranscoder());
  idle = undefined;
  const file = new transcoder.KTX2File(bytes);
  if (!file.isValid() || !file.startTranscoding())
    throw new Error("its Basis Universal header is damaged or cut short");
  const texels = new Uint8Array(file.getImageTranscodedSizeInBytes(0, 0, 0, RGBA32));
  if (!file.transcodeImage(texels, 0, 0, 0, RGBA32, 0, -1, -1)) throw new Error("its Basis Universal data is damaged");
  file.close();
  file.delete();
  if (bytes.length + texels.length <= MAX_KEPT_BYTES) idle = transcoder;
  return texels;
}
