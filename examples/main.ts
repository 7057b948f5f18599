import type { Demo } from "./gallery/demo.ts";
import { Menu } from "./gallery/menu.ts";
import { byFileName } from "./gallery/modules.ts";
import { Visit } from "./gallery/visit.ts";

// Each file in demos/ is a demo. Its name gives its place and its address: 2-benchmark.ts is second, at #benchmark.
const demos = byFileName(import.meta.glob<Demo>("./demos/*.ts", { eager: true, import: "default" }));

const menu = new Menu(demos);
let visit: Visit | undefined;

function followAddress(): void {
  void visit?.leave();
  menu.hide();
  const id = location.hash.slice(1);
  const demo = demos.get(id);
  document.title = demo ? `${demo.title} · rastile` : "rastile";
  menu.select(id);
  visit = demo && new Visit(demo);
  if (!demo) menu.show();
}

// Esc, links and the Back button all end up here. The event cannot be cancelled, so staying restores the address.
addEventListener("hashchange", ({ oldURL }) => {
  if (visit?.mayDiscard() === false) history.pushState(null, "", oldURL);
  else followAddress();
});
followAddress();
