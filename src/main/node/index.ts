// What `rastile/node` exports.
export { encodePNG } from "./encode-png.ts";
export { renderFile } from "./render-file.ts";
export type { RenderFileOptions } from "./render-options.ts";
export type { View } from "./views.ts";
