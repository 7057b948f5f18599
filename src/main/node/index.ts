// What `rastile/node` exports.
export { encodePNG } from "./encode-png.ts";
