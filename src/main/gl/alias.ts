// What Node gets for the package's root. Where a project installs it under the name `gl`, that is also what
// `require("gl")` gets, so it can be called as headless-gl is. WebGL is loaded only then.
import nodeModule from "node:module";
import * as engine from "../index.node.ts";

// webpack follows `createRequire` only where it is imported by name. It would then put all of WebGL in every server.
const load = () => nodeModule.createRequire(import.meta.url)("rastile/gl");

const createGL = Object.defineProperties((...values: unknown[]): unknown => load()(...values), {
  WebGLRenderingContext: { get: () => load().WebGLRenderingContext },
  WebGL2RenderingContext: { get: () => load().WebGL2RenderingContext },
});

const required = Object.assign(createGL, engine);

export * from "../index.node.ts";
export { required as default, required as "module.exports" };
