import { RastileError } from "../../core/errors.ts";
import { decodeText, describeContent, type ModelReader, type SourceFile } from "../../core/formats/format.ts";
import type { Model } from "../../core/formats/model.ts";
import { fitsBinaryStl, isUndercountedBinaryStl, mayBeCutBinaryStl } from "../../core/formats/stl/layout.ts";
import { KernelPart } from "../../core/generated/kernel-parts.ts";
import { prefetchParts } from "../../core/scene/prefetch.ts";

interface ModelFormat {
  name: Model["format"];
  title: string;
  extension: RegExp;
  /** Matches the start of a file, read as text. */
  signature?: RegExp;
  /** For files that have no signature. */
  fits?(bytes: Uint8Array): boolean;
  /** The last resort, for files with a wrong header. */
  mayFit?(bytes: Uint8Array): boolean;
  /** A format's code is downloaded when its first file is. */
  importReader(): Promise<ModelReader>;
}

/** The loosest signature comes last. */
const FORMATS: readonly ModelFormat[] = [
  {
    name: "gltf",
    title: "glTF",
    extension: /\.(gltf|glb)$/i,
    signature:
      /^(glTF|\s*{\s*"(accessors|animations|buffers|bufferViews|extensions\w*|images|meshes|nodes)"|\s*{.*"asset"\s*:)/s,
    async importReader() {
      prefetchParts(KernelPart.textures | KernelPart.detailed);
      return (await import("../../core/formats/gltf/read-gltf.ts")).readGltf;
    },
  },
  {
    name: "3mf",
    title: "3MF",
    extension: /\.3mf$/i,
    // Any other zip has been opened by now.
    fits: isZip,
    importReader: async () => (await import("../../core/formats/3mf/read-3mf.ts")).read3mf,
  },
  {
    name: "vox",
    title: "MagicaVoxel",
    extension: /\.vox$/i,
    signature: /^VOX /,
    importReader: async () => (await import("../../core/formats/vox/read-vox.ts")).readVox,
  },
  {
    name: "ply",
    title: "PLY",
    extension: /\.ply$/i,
    signature: /^\s*ply\s/i,
    importReader: async () => (await import("../../core/formats/ply/read-ply.ts")).readPly,
  },
  {
    name: "stl",
    title: "STL",
    extension: /\.stl$/i,
    signature: /^\s*solid\b/i,
    fits: fitsBinaryStl,
    mayFit: isUndercountedBinaryStl,
    importReader: async () => (await import("../../core/formats/stl/read-stl.ts")).readStl,
  },
  {
    name: "obj",
    title: "OBJ",
    extension: /\.obj$/i,
    signature: /^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m,
    importReader: async () => (await import("../../core/formats/obj/read-obj.ts")).readObj,
  },
];

/** For messages. */
export const FORMAT_LIST: string = FORMATS.map(({ title }) => title).join(", ");

/** Enough to see past a licence in a comment. */
const SIGNATURE_BYTES = 1 << 16;

/** Of two files of one model, that of the earlier format has more of it. */
const RICHEST_FIRST: Model["format"][] = ["gltf", "3mf", "obj", "vox", "ply", "stl"];

/** Lower for a richer format, and -1 for a name that is no model's. */
export function rankByExtension(name: string): number {
  const format = FORMATS.find(({ extension }) => extension.test(name));
  return format ? RICHEST_FIRST.indexOf(format.name) : -1;
}

export const hasModelExtension = (name: string): boolean => rankByExtension(name) >= 0;

export const hasZipExtension = (name: string): boolean => /\.zip$/i.test(name);

/** It starts with an entry or, if it is empty, with its end. */
export function isZip(bytes: Uint8Array): boolean {
  return ["PK\x03\x04", "PK\x05\x06"].includes(String.fromCharCode(...bytes.subarray(0, 4)));
}

/** Chooses by the file's extension or, if that says nothing, by its content. */
export function formatOf({ name, bytes }: SourceFile): ModelFormat {
  const start = decodeText(bytes.subarray(0, SIGNATURE_BYTES));
  const format =
    FORMATS.find(({ extension }) => extension.test(name)) ??
    FORMATS.find(({ fits }) => fits?.(bytes)) ??
    FORMATS.find(({ signature }) => signature?.test(start)) ??
    FORMATS.find(({ mayFit }) => mayFit?.(bytes));
  if (format) return format;
  const message = `${name} is in no format that can be loaded (${FORMAT_LIST}): ${describeContent(bytes)}`;
  const guess = mayBeCutBinaryStl(bytes) ? ". If it is a binary STL file, it is cut short" : "";
  throw new RastileError("unsupported", message + guess);
}
