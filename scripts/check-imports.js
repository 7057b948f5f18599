// Checks that the imports of src/ point one way: no circle among the files and subfolders of any folder, and no import
// against the layers below. Imports of types count. Usage: node scripts/check-imports.js [folder]
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";

const SCENE_ENGINE = [
  ...["scene", "geometry", "pipeline", "effects", "queries", "voxels", "cells", "animation", "helpers", "formats"],
  ...["saving", "kernels/scene", "kernels/voxels", "kernels/effects"],
].map((folder) => `core/${folder}`);
const WEBGL = ["core/gl", "core/gl-enums", "core/shader", "core/texture", "core/kernels/gl", "main/webgl"];
const SHARED = ["core/math", "core/memory", "core/jobs", "core/kernels/support", "core/kernels/raster", "main/pool"];

/** What is in `from` imports nothing that is in `never`, unless it is in `but`. Each names files or folders. */
const LAYERS = [
  { from: ["core"], never: ["main", "workers"] },
  { from: ["workers"], never: ["main"] },
  { from: SHARED, never: [...SCENE_ENGINE, "main/renderer", ...WEBGL] },
  { from: WEBGL, never: [...SCENE_ENGINE, "main/renderer"] },
  { from: [...SCENE_ENGINE, "main/renderer"], never: [...WEBGL, "core/user-shaders"] },
  // The scene's kernels reach voxels through the seam of kernels/procedural.d.ts, which the module's entry links.
  {
    from: ["core"],
    never: ["core/kernels/voxels"],
    but: ["core/kernels/voxels", "core/kernels/index", "core/kernels/multisampled", "core/voxels", "core/formats"],
  },
];

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*"(\.{1,2}\/[^"]*)"/g;
const COMMENT_LINE = /^\s*(\/\/|\/?\*).*/gm;

const withoutExtension = (path) => path.replace(/(\.d)?\.[cm]?[jt]s$/, "");
const isIn = (path, places) => places.some((place) => path === place || path.startsWith(`${place}/`));

/** Every relative import, as the paths from `root` of the two files, without extensions. */
function readImports(root) {
  const files = readdirSync(root, { recursive: true }).map((file) => file.replaceAll("\\", "/"));
  const sources = files.filter((file) => file !== withoutExtension(file) && !file.split("/").includes("generated"));
  return sources.sort().flatMap((file) => {
    const code = readFileSync(join(root, file), "utf8").replace(COMMENT_LINE, "");
    const targets = [...code.matchAll(RELATIVE_IMPORT)].map(([, name]) => posix.join(posix.dirname(file), name));
    return [...new Set(targets)].map((target) => ({ from: withoutExtension(file), to: withoutExtension(target) }));
  });
}

/** An import is an edge between the two entries of the deepest folder that holds both of its files. */
function graphOf(imports) {
  const graph = new Map();
  for (const cause of imports) {
    const [from, to] = [cause.from.split("/"), cause.to.split("/")];
    const depth = from.findIndex(
      (name, index) => name !== to[index] || index === from.length - 1 || index === to.length - 1,
    );
    // The slash tells a folder from a file of the same name.
    const [start, end] = [from, to].map(
      (path) => path.slice(0, depth + 1).join("/") + (depth < path.length - 1 ? "/" : ""),
    );
    if (!graph.has(start)) graph.set(start, new Map());
    graph.get(start).set(end, [...(graph.get(start).get(end) ?? []), cause]);
  }
  return graph;
}

/** The entries of a shortest way from `start` back to it, if there is one. */
function circleThrough(graph, start) {
  const ways = new Map([[start, [start]]]);
  for (const [entry, way] of ways) {
    for (const next of graph.get(entry)?.keys() ?? []) {
      if (next === start) return way;
      if (!ways.has(next)) ways.set(next, [...way, next]);
    }
  }
}

function findCircles(imports) {
  const graph = graphOf(imports);
  const circles = new Map();
  for (const start of graph.keys()) {
    const circle = circleThrough(graph, start);
    const key = circle?.toSorted().join();
    if (circle && !circles.has(key)) circles.set(key, circle);
  }
  return [...circles.values()].map((circle) => {
    const lines = circle.map((entry, index) => {
      const [{ from, to }, ...others] = graph.get(entry).get(circle[(index + 1) % circle.length]);
      return `\n  ${from} imports ${to}${others.length > 0 ? `, and ${others.length} more like it` : ""}`;
    });
    return `A circle: ${circle.join(", ")}${lines.join("")}`;
  });
}

function findLayerBreaches(imports) {
  const breaks = ({ from, to }) =>
    LAYERS.some((rule) => isIn(from, rule.from) && isIn(to, rule.never) && !isIn(from, rule.but ?? []));
  return imports.filter(breaks).map(({ from, to }) => `Against the layers: ${from} imports ${to}`);
}

const imports = readImports(process.argv[2] ?? fileURLToPath(new URL("../src", import.meta.url)));
const problems = [...findLayerBreaches(imports), ...findCircles(imports)];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
