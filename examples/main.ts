import type { Demo } from "./gallery/demo.ts";
import { byFileName } from "./gallery/files.ts";
import { Menu } from "./gallery/menu.ts";
import { visit } from "./gallery/visit.ts";

// Each file in demos/ is a demo. Its name gives its place and its address: 2-benchmark.ts is second, at #benchmark.
const demos = byFileName(import.meta.glob<Demo>("./demos/*.ts", { eager: true, import: "default" }));

const menu = new Menu(demos);
let leave: (() => void) | undefined;

function followAddress(): void {
  leave?.();
  const id = location.hash.slice(1);
  const demo = demos.get(id);
  document.title = demo ? `${demo.title} · rastile` : "rastile";
  menu.select(id);
  leave = demo ? visit(demo) : menu.show();
}

addEventListener("hashchange", followAddress);
followAddress();
