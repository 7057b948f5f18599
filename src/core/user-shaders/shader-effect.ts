import { checkString } from "../check.ts";
import { Effect, type EffectOptions } from "../effects/effect.ts";
import { filters } from "../effects/filters.ts";
import type { EffectFrame, EffectSnapshot, Image, PassList } from "../effects/pass-list.ts";
import { ShaderEffectSettings } from "../generated/pass-records.ts";
import { FilterRoutine } from "../kernels/effects/constants.ts";
import { SUBPIXELS } from "../kernels/raster/constants.ts";
import { CALL_BYTES } from "../kernels/support/shader-call.ts";
import { Mat4 } from "../math/mat4.ts";
import { alignUp } from "../memory/heap.ts";
import { readRows, viewOf } from "../pipeline/view.ts";
import { type EffectProgram, effectProgramOf } from "./effect-routine.ts";
import { endlessLoop } from "./module.ts";
import {
  toUniforms,
  type Uniform,
  type Uniforms,
  type UniformsOf,
  type UniformValue,
  UniformValues,
} from "./uniforms.ts";

export interface ShaderEffectOptions<Given = Record<string, UniformValue | Uniform>> extends EffectOptions {
  /** GLSL that defines `void fragment(inout Pixel p)`, and may change `p.color` and `p.alpha`. */
  fragment: string;
  /** A value, or `{ value }`, for each uniform that it uses. `time`, `resolution`, `cameraPosition` and `viewMatrix` need none. */
  uniforms?: Given | undefined;
}

/** A shader takes about this many times as long for a pixel as a plain kernel. */
const SHADER_COST = 4;

/** How to undo the projection. It counts from the eye, so that single precision serves far from the world's origin. */
function unprojectionOf({ heap, snapshot: { view, camera } }: PassList): Partial<ShaderEffectSettings> {
  const viewFromOffset = new Mat4([...camera.viewFromWorld.elements.slice(0, 12), 0, 0, 0, 1]);
  const sampleFromScreen = new Mat4().compose([0, 0, 0], undefined, [1 / SUBPIXELS, 1 / SUBPIXELS, 1]);
  const { elements } = sampleFromScreen
    .multiply(readRows(heap, view.screenFromView, 4))
    .multiply(viewFromOffset)
    .invert();
  const [offsetPerColumn, offsetPerRow, offsetPerDepth, offsetAtOrigin] = [0, 4, 8, 12].map((at) =>
    elements.slice(at, at + 4),
  );
  const forward = [2, 6, 10].map((z) => -viewFromOffset.elements[z]);
  return { offsetPerColumn, offsetPerRow, offsetPerDepth, offsetAtOrigin, eye: camera.eye.toArray(), forward };
}

/** The memory in which the threads run it. */
function scratchFor(list: PassList, program: EffectProgram, width: number): Partial<ShaderEffectSettings> {
  // Two quads are in flight.
  const quadBytes = 32 * Math.ceil(width / 4);
  const invariantBytes = alignUp(program.invariantBytes);
  const scratchBytes = alignUp(
    CALL_BYTES + ShaderEffectSettings.BYTES + quadBytes + invariantBytes + program.privateBytes,
  );
  return {
    scratch: list.allocate(list.snapshot.target.threadCount * scratchBytes),
    scratchBytes,
    quadBytes,
    invariantBytes,
  };
}

/**
 * A post effect in GLSL, which runs as SIMD on every thread.
 *
 * @example
 * const highlight = new ShaderEffect({
 *   uniforms: { chosen: mesh.id },
 *   fragment: `
 *     uniform int chosen;
 *     void fragment(inout Pixel p) { if (idAt() != chosen) p.color *= 0.25; }`,
 * });
 */
export class ShaderEffect<Given extends object = Record<string, UniformValue | Uniform>> extends Effect {
  /** Assigning compiles it. If that throws, the effect stays as it was. */
  declare fragment: string;
  /** They are read as each frame is asked for, so arrays may be edited in place. */
  declare uniforms: UniformsOf<Given> & Uniforms;
  readonly #compiled: { program: EffectProgram; values: UniformValues };

  constructor(options: ShaderEffectOptions<Given>) {
    const compiled = {} as { program: EffectProgram; values: UniformValues };
    function compile(name: string, source: string): string {
      compiled.program = effectProgramOf(name, checkString(name, source));
      compiled.values = new UniformValues("ShaderEffect", compiled.program.linked);
      return source;
    }
    super("ShaderEffect", options, {
      fragment: [undefined, compile],
      uniforms: [undefined, (_, given) => toUniforms("ShaderEffect", given)],
    });
    this.#compiled = compiled;
  }

  /** @internal */
  snapshot({ size, camera, time }: EffectFrame): EffectSnapshot {
    const { program, values } = this.#compiled;
    const { eye, viewFromWorld } = viewOf(camera, size[0] / size[1]);
    values.read(this.uniforms, { time, resolution: size, cameraPosition: eye, viewMatrix: viewFromWorld });
    const [words, textures] = [values.words.slice(), [...values.textures]];
    function plan(list: PassList, source: Image, target: Image): void {
      const { snapshot, canvas } = list;
      const settings = list.record(ShaderEffectSettings, {
        ...list.tables,
        ...unprojectionOf(list),
        ...scratchFor(list, program, target.width),
        source: source.address,
        width: target.width,
        height: target.height,
        depths: canvas.fields.depths,
        objects: canvas.fields.objects,
        samples: canvas.width / target.width,
        uniforms: list.upload(words),
        samplers: list.upload(Uint32Array.from(textures, (texture) => snapshot.bindings.textureAt(texture))),
        module: list.numberOf(program.module),
        host: snapshot.frame.kernels,
      });
      list.add({
        routine: FilterRoutine.Shader,
        source,
        target,
        settings: settings.address,
        rowsTogether: 2,
        cost: SHADER_COST,
      });
      list.checks.push(() => {
        if (settings.isExhausted) throw endlessLoop("ShaderEffect's fragment");
      });
    }
    const { module: shader, readsDepth, readsObjects } = program;
    return { module: filters, shader, textures, readsDepth, readsObjects, plan };
  }
}
