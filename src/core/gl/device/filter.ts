// The draw that a filtering or converting blit becomes: one triangle, whose pixels each sample the source once.
import { Mode } from "../../kernels/gl/constants.ts";
import type { Executable, FragmentEnvironment, FragmentOutputs } from "../../shader/ir/environment.ts";
import type { Mapping } from "./copy.ts";
import { type Blit, createRasterState, type DrawCall } from "./state.ts";

const [NEAREST, LINEAR, CLAMP_TO_EDGE] = [0x2600, 0x2601, 0x812f];

/** The uniforms are s and t for each pixel, s and t at pixel 0, and r. */
function lowerFilter(environment: FragmentEnvironment, conversion: Blit["conversion"]): FragmentOutputs {
  const { builder: b, textures, uniforms } = environment;
  const uniform = (index: number) => b.loadWord(uniforms, 4 * index);
  const place = [0, 1].map((axis) =>
    b.fmad(b.fsub(environment.fragCoord(axis), 0.5), uniform(axis), uniform(2 + axis)),
  );
  const [red, green, blue, alpha] = textures.sample(0, { coordinates: [...place, uniform(4)], lod: b.float(0) });
  const color = conversion === "luminance" ? [red, red, red] : [red, green, blue];
  return { colors: [[...color, alpha]], depth: undefined, isKept: b.bool(true) };
}

const executables = new Map<string, Executable>();

function executableFor(conversion: Blit["conversion"], dimension: "2DArray" | "3D"): Executable {
  const name = `${conversion} ${dimension}`;
  const executable = executables.get(name) ?? {
    attributeTypes: [],
    outputTypes: ["float"],
    uniformWords: 5,
    uniformBlockCount: 0,
    samplers: [{ dimension, returns: "float", isShadow: false }],
    varyings: [],
    lowerVertex({ builder: b, vertexId }) {
      const [x, y] = [1, 2].map((corner) => b.select(b.ieq(vertexId(), corner), b.float(3), b.float(-1)));
      return { position: [x, y, b.float(0), b.float(1)], pointSize: undefined, varyings: [], feedback: [] };
    },
    lowerFragment: (environment) => lowerFilter(environment, conversion),
  };
  executables.set(name, executable);
  return executable;
}

/** With `depth`, from 0 to 1, it filters between the source's layers too. */
export function filterCall(
  { source, destination, isLinear, conversion }: Blit,
  mapping: Mapping,
  depth?: number,
): DrawCall {
  const { width, height } = source.image;
  const { x, y, stepX, stepY, box } = mapping;
  const uniforms = Float32Array.of(stepX / width, stepY / height, x / width, y / height, depth ?? source.layer);
  const filter = isLinear ? LINEAR : NEAREST;
  const wraps = { wrapS: CLAMP_TO_EDGE, wrapT: CLAMP_TO_EDGE, wrapR: CLAMP_TO_EDGE };
  const sampler = {
    minFilter: filter,
    magFilter: filter,
    ...wraps,
    minLod: 0,
    maxLod: 0,
    compareFunc: 0,
    maxAnisotropy: 1,
  };
  const viewport = { x: box.left, y: box.top, width: box.right - box.left + 1, height: box.bottom - box.top + 1 };
  const { image } = destination;
  return {
    target: {
      width: image.width,
      height: image.height,
      isMultisampled: false,
      colors: [destination],
      depth: undefined,
      stencil: undefined,
      depthBits: 0,
    },
    raster: { ...createRasterState(), viewport },
    program: {
      executable: executableFor(conversion, depth === undefined ? "2DArray" : "3D"),
      uniforms: new Int32Array(uniforms.buffer),
      uniformVersion: 0,
    },
    attributes: [],
    textures: [{ view: { images: [source.image], isCube: false }, sampler }],
    uniformBlocks: [],
    feedback: undefined,
    query: undefined,
    mode: Mode.Triangles,
    first: 0,
    count: 3,
    instanceCount: 1,
    drawId: 0,
    indices: undefined,
    indexBytes: 0,
    restartsPrimitives: false,
  };
}
