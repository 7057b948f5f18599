import { byFileName } from "../gallery/modules.ts";

/** The source of each file in shaders/, by its name. */
export const EXAMPLES = byFileName(
  import.meta.glob<string>("./shaders/*.frag", { eager: true, query: "?raw", import: "default" }),
);
