// The fixed-function state: tests, blending and masks.
import * as GL from "../../gl-enums/index.ts";
import type { Context } from "../context/context.ts";
import type { Raster, StencilSide } from "../context/raster-state.ts";
import type { Rectangle } from "../device/state.ts";
import { checkEnum, checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { type Calls, command, getter } from "../idl/entry.ts";
import { GLboolean, GLenum, GLfloat, GLint, GLsizei, GLuint } from "../idl/types.ts";
import { MAX_SIZE } from "../limits.ts";

type Switch = { [Key in keyof Raster]: Raster[Key] extends boolean ? Key : never }[keyof Raster];

/** All but BLEND. */
export const CAPABILITIES = new Map<number, Switch>([
  [GL.CULL_FACE, "cullsFaces"],
  [GL.DEPTH_TEST, "testsDepth"],
  [GL.DITHER, "dithers"],
  [GL.POLYGON_OFFSET_FILL, "offsetsPolygons"],
  [GL.SAMPLE_ALPHA_TO_COVERAGE, "usesAlphaToCoverage"],
  [GL.SAMPLE_COVERAGE, "usesSampleCoverage"],
  [GL.SCISSOR_TEST, "testsScissor"],
  [GL.STENCIL_TEST, "testsStencil"],
  [GL.RASTERIZER_DISCARD, "discardsPrimitives"],
]);

export const COMPARISONS = [GL.NEVER, GL.LESS, GL.EQUAL, GL.LEQUAL, GL.GREATER, GL.NOTEQUAL, GL.GEQUAL, GL.ALWAYS];
const FACES = [GL.FRONT, GL.BACK, GL.FRONT_AND_BACK];
const WINDINGS = [GL.CW, GL.CCW];
const STENCIL_OPERATIONS = [GL.KEEP, GL.ZERO, GL.REPLACE, GL.INCR, GL.DECR, GL.INVERT, GL.INCR_WRAP, GL.DECR_WRAP];
const EQUATIONS = [GL.FUNC_ADD, GL.FUNC_SUBTRACT, GL.FUNC_REVERSE_SUBTRACT];
const CONSTANT_COLORS = [GL.CONSTANT_COLOR, GL.ONE_MINUS_CONSTANT_COLOR];
const CONSTANT_ALPHAS = [GL.CONSTANT_ALPHA, GL.ONE_MINUS_CONSTANT_ALPHA];
const FACTORS = [
  ...[GL.ZERO, GL.ONE, GL.SRC_COLOR, GL.ONE_MINUS_SRC_COLOR, GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA],
  ...[GL.DST_ALPHA, GL.ONE_MINUS_DST_ALPHA, GL.DST_COLOR, GL.ONE_MINUS_DST_COLOR],
  ...CONSTANT_COLORS,
  ...CONSTANT_ALPHAS,
];

/** From 0 to 1, as a float. */
export function clampf(value: number): number {
  return Math.fround(Math.min(Math.max(value, 0), 1)) || 0;
}

function switchOf(gl: Context, capability: number): Switch {
  const name = CAPABILITIES.get(capability);
  if (!name || (capability === GL.RASTERIZER_DISCARD && gl.version === 1)) throw invalidEnum("capability", capability);
  return name;
}

function setEnabled(gl: Context, capability: number, isEnabled: boolean): void {
  if (capability === GL.BLEND) gl.raster.blend.isEnabled = isEnabled;
  else gl.raster[switchOf(gl, capability)] = isEnabled;
}

export function isEnabled(gl: Context, capability: number): boolean {
  return capability === GL.BLEND ? gl.raster.blend.isEnabled : gl.raster[switchOf(gl, capability)];
}

function setRectangle(rectangle: Rectangle, x: number, y: number, width: number, height: number): void {
  checkRange("width", width, 0);
  checkRange("height", height, 0);
  rectangle.x = x;
  rectangle.y = y;
  rectangle.width = width;
  rectangle.height = height;
}

function checkEquation(gl: Context, mode: number): void {
  if ((mode !== GL.MIN && mode !== GL.MAX) || !gl.supports("EXT_blend_minmax")) checkEnum("mode", mode, EQUATIONS);
}

function setEquations(gl: Context, rgb: number, alpha: number): void {
  checkEquation(gl, rgb);
  checkEquation(gl, alpha);
  gl.raster.blend.equationRgb = rgb;
  gl.raster.blend.equationAlpha = alpha;
}

function checkFactors(gl: Context, source: number, destination: number): void {
  if (source !== GL.SRC_ALPHA_SATURATE) checkEnum("factor", source, FACTORS);
  if (destination !== GL.SRC_ALPHA_SATURATE || gl.version === 1) checkEnum("factor", destination, FACTORS);
}

function setFactors(
  gl: Context,
  source: number,
  destination: number,
  sourceAlpha: number,
  destinationAlpha: number,
): void {
  checkFactors(gl, source, destination);
  checkFactors(gl, sourceAlpha, destinationAlpha);
  const usesColor = CONSTANT_COLORS.includes(source) || CONSTANT_COLORS.includes(destination);
  if (usesColor && (CONSTANT_ALPHAS.includes(source) || CONSTANT_ALPHAS.includes(destination))) {
    throw invalidOperation("constant colour and constant alpha cannot be used together");
  }
  const { blend } = gl.raster;
  blend.sourceRgb = source;
  blend.destinationRgb = destination;
  blend.sourceAlpha = sourceAlpha;
  blend.destinationAlpha = destinationAlpha;
}

type StencilSetter = (side: StencilSide, first: number, second: number, third: number) => void;

const setStencilFunc: StencilSetter = (side, func, reference, mask) => {
  side.func = checkEnum("function", func, COMPARISONS);
  side.givenReference = reference;
  side.reference = Math.min(Math.max(reference, 0), 0xff);
  side.valueMask = mask | 0;
};

const setStencilMask: StencilSetter = (side, mask) => {
  side.writeMask = mask | 0;
};

const setStencilOp: StencilSetter = (side, fail, depthFail, pass) => {
  checkEnum("operation", fail, STENCIL_OPERATIONS);
  checkEnum("operation", depthFail, STENCIL_OPERATIONS);
  side.pass = checkEnum("operation", pass, STENCIL_OPERATIONS);
  side.fail = fail;
  side.depthFail = depthFail;
};

function setStencil(gl: Context, set: StencilSetter, face: number, first: number, second = 0, third = 0): void {
  checkEnum("face", face, FACES);
  if (face !== GL.BACK) set(gl.raster.stencilFront, first, second, third);
  if (face !== GL.FRONT) set(gl.raster.stencilBack, first, second, third);
}

export const rasterCalls = {
  webgl1: {
    enable: command([GLenum], (gl, capability) => setEnabled(gl, capability, true)),
    disable: command([GLenum], (gl, capability) => setEnabled(gl, capability, false)),
    isEnabled: getter([GLenum], isEnabled, false),

    viewport: command([GLint, GLint, GLsizei, GLsizei], (gl, x, y, width, height) =>
      setRectangle(gl.raster.viewport, x, y, Math.min(width, MAX_SIZE), Math.min(height, MAX_SIZE)),
    ),
    scissor: command([GLint, GLint, GLsizei, GLsizei], (gl, x, y, width, height) =>
      setRectangle(gl.raster.scissor, x, y, width, height),
    ),
    cullFace: command([GLenum], (gl, face) => {
      gl.raster.cullFace = checkEnum("face", face, FACES);
    }),
    frontFace: command([GLenum], (gl, winding) => {
      gl.raster.frontFace = checkEnum("mode", winding, WINDINGS);
    }),
    lineWidth: command([GLfloat], (gl, width) => {
      if (!(width > 0)) throw invalidValue("width must be above 0");
      gl.raster.lineWidth = Math.fround(width);
    }),
    polygonOffset: command([GLfloat, GLfloat], (gl, factor, units) => {
      gl.raster.polygonOffsetFactor = Math.fround(factor) || 0;
      gl.raster.polygonOffsetUnits = Math.fround(units) || 0;
    }),
    sampleCoverage: command([GLfloat, GLboolean], (gl, value, inverts) => {
      gl.raster.sampleCoverage = clampf(value);
      gl.raster.invertsSampleCoverage = inverts;
    }),

    depthFunc: command([GLenum], (gl, func) => {
      gl.raster.depthFunc = checkEnum("function", func, COMPARISONS);
    }),
    depthMask: command([GLboolean], (gl, writes) => {
      gl.raster.writesDepth = writes;
    }),
    depthRange: command([GLfloat, GLfloat], (gl, near, far) => {
      if (near > far) throw invalidOperation("zNear is greater than zFar");
      gl.raster.depthNear = clampf(near);
      gl.raster.depthFar = clampf(far);
    }),

    stencilFunc: command([GLenum, GLint, GLuint], (gl, func, reference, mask) =>
      setStencil(gl, setStencilFunc, GL.FRONT_AND_BACK, func, reference, mask),
    ),
    stencilFuncSeparate: command([GLenum, GLenum, GLint, GLuint], (gl, face, func, reference, mask) =>
      setStencil(gl, setStencilFunc, face, func, reference, mask),
    ),
    stencilMask: command([GLuint], (gl, mask) => setStencil(gl, setStencilMask, GL.FRONT_AND_BACK, mask)),
    stencilMaskSeparate: command([GLenum, GLuint], (gl, face, mask) => setStencil(gl, setStencilMask, face, mask)),
    stencilOp: command([GLenum, GLenum, GLenum], (gl, fail, depthFail, pass) =>
      setStencil(gl, setStencilOp, GL.FRONT_AND_BACK, fail, depthFail, pass),
    ),
    stencilOpSeparate: command([GLenum, GLenum, GLenum, GLenum], (gl, face, fail, depthFail, pass) =>
      setStencil(gl, setStencilOp, face, fail, depthFail, pass),
    ),

    blendEquation: command([GLenum], (gl, mode) => setEquations(gl, mode, mode)),
    blendEquationSeparate: command([GLenum, GLenum], setEquations),
    blendFunc: command([GLenum, GLenum], (gl, source, destination) =>
      setFactors(gl, source, destination, source, destination),
    ),
    blendFuncSeparate: command([GLenum, GLenum, GLenum, GLenum], setFactors),
    blendColor: command([GLfloat, GLfloat, GLfloat, GLfloat], (gl, red, green, blue, alpha) => {
      const hasFloatTargets = gl.supports("WEBGL_color_buffer_float") || gl.supports("EXT_color_buffer_half_float");
      gl.raster.blend.color.set(
        [red, green, blue, alpha].map((value) => (hasFloatTargets ? value || 0 : clampf(value))),
      );
    }),
    colorMask: command([GLboolean, GLboolean, GLboolean, GLboolean], (gl, red, green, blue, alpha) => {
      gl.raster.colorMask = +red | (+green << 1) | (+blue << 2) | (+alpha << 3);
    }),

    hint: command([GLenum, GLenum], (gl, target, mode) => {
      const isDerivatives = target === GL.FRAGMENT_SHADER_DERIVATIVE_HINT && gl.supports("OES_standard_derivatives");
      if (target !== GL.GENERATE_MIPMAP_HINT && !isDerivatives) throw invalidEnum("target", target);
      gl.hints.set(target, checkEnum("mode", mode, [GL.DONT_CARE, GL.FASTEST, GL.NICEST]));
    }),
  },
} satisfies Calls;
