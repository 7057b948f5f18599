// What apps hold in place of GL's objects. A handle has no property of its own, since apps add theirs freely.

const CONSTRUCTION_KEY = Symbol();

/** What a handle stands for, or undefined if the value is no handle. */
export let unwrap: (value: unknown) => unknown;

export class Handle {
  readonly #target: unknown;

  constructor(key?: symbol, target?: unknown) {
    if (key !== CONSTRUCTION_KEY) throw new TypeError("Illegal constructor");
    this.#target = target;
  }

  static {
    unwrap = (value) => (typeof value === "object" && value !== null && #target in value ? value.#target : undefined);
  }
}

/** Names a class as a browser would, whatever a minifier does. */
export function nameInterface<Class extends { prototype: object }>(name: string, base: Class): Class {
  Object.defineProperty(base.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Object.defineProperty(base, "name", { value: name });
}

function handleClass(name: string, base: typeof Handle, attributes: string[] = []): typeof Handle {
  const Class = nameInterface(name, class extends base {});
  for (const attribute of attributes) {
    Object.defineProperty(Class.prototype, attribute, {
      enumerable: true,
      configurable: true,
      get() {
        return (unwrap(this) as Record<string, unknown>)[attribute];
      },
    });
  }
  return Class;
}

const WebGLObject = handleClass("WebGLObject", Handle);

export const HANDLE_CLASSES = {
  WebGLObject,
  WebGLBuffer: handleClass("WebGLBuffer", WebGLObject),
  WebGLFramebuffer: handleClass("WebGLFramebuffer", WebGLObject),
  WebGLProgram: handleClass("WebGLProgram", WebGLObject),
  WebGLQuery: handleClass("WebGLQuery", WebGLObject),
  WebGLRenderbuffer: handleClass("WebGLRenderbuffer", WebGLObject),
  WebGLSampler: handleClass("WebGLSampler", WebGLObject),
  WebGLShader: handleClass("WebGLShader", WebGLObject),
  WebGLSync: handleClass("WebGLSync", WebGLObject),
  WebGLTexture: handleClass("WebGLTexture", WebGLObject),
  WebGLTransformFeedback: handleClass("WebGLTransformFeedback", WebGLObject),
  WebGLVertexArrayObject: handleClass("WebGLVertexArrayObject", WebGLObject),
  WebGLVertexArrayObjectOES: handleClass("WebGLVertexArrayObjectOES", WebGLObject),
  WebGLUniformLocation: handleClass("WebGLUniformLocation", Handle),
  WebGLActiveInfo: handleClass("WebGLActiveInfo", Handle, ["size", "type", "name"]),
  WebGLShaderPrecisionFormat: handleClass("WebGLShaderPrecisionFormat", Handle, ["rangeMin", "rangeMax", "precision"]),
};

export type HandleName = keyof typeof HANDLE_CLASSES;

export function wrap(name: HandleName, target: object): Handle {
  return new HANDLE_CLASSES[name](CONSTRUCTION_KEY, target);
}
