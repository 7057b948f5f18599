// GL's enumerations. Import them as `import * as GL`: a bundler then puts each number in place.
export * from "./extensions.ts";
export * from "./webgl1.ts";
export * from "./webgl2.ts";
