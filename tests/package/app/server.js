// Imports the modules that its arguments name, renders a component to HTML, and reports what that left behind.
import { createElement } from "react";
import { renderToString } from "react-dom/server";

const known = new Set(Object.getOwnPropertyNames(globalThis));
// three marks the global scope by itself.
known.add("__THREE__");
let workers = 0;
process.on("worker", () => workers++);

for (const name of process.argv.slice(2)) await import(name);
const { Cube } = await import("./src/pages/react.js");
const html = renderToString(createElement(Cube));

process.once("beforeExit", () => {
  const globals = Object.getOwnPropertyNames(globalThis).filter((name) => !known.has(name));
  console.log(JSON.stringify({ workers, globals, html }));
});
