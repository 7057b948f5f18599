// What Node gets for the package's root. With `"gl": "npm:rastile"` among a project's dependencies, that is also what
// `require("gl")` gets, so it can be called as headless-gl is. WebGL is loaded only then.
import { createRequire } from "node:module";
import * as engine from "../index.node.ts";

// Not "rastile/gl": in a linked checkout, webpack would follow tsconfig.json's paths from that name to the TypeScript.
const load = () => createRequire(import.meta.url)("#gl");

const createGL = Object.defineProperties((...values: unknown[]): unknown => load()(...values), {
  WebGLRenderingContext: { get: () => load().WebGLRenderingContext },
  WebGL2RenderingContext: { get: () => load().WebGL2RenderingContext },
});

const required = Object.assign(createGL, engine);

export * from "../index.node.ts";
export { required as default, required as "module.exports" };
