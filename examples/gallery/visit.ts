import type { Demo, DemoContext } from "./demo.ts";
import { element } from "./dom.ts";

function titleBar({ title, hint = "" }: Demo): HTMLElement {
  const back = element("a", { href: "#", className: "back" }, element("kbd", {}, "Esc"), "Gallery");
  return element("header", {}, back, element("h1", {}, title), element("p", {}, hint));
}

function returnOnEscape(event: KeyboardEvent): void {
  if (event.key === "Escape" && !event.defaultPrevented) location.hash = "";
}

/** Shows a demo. Returns the function that leaves it and frees what it owns. */
export function visit(demo: Demo): () => void {
  const leaving = new AbortController();
  const { signal } = leaving;
  const owned: { dispose(): unknown }[] = [];
  const root = element("main");
  const notice = element("button", { className: "notice", role: "alert", title: "Dismiss", hidden: true });
  notice.addEventListener("click", () => notice.toggleAttribute("hidden", true));
  const page = element("div", { className: "demo" }, titleBar(demo), root, notice);
  document.body.append(page);
  addEventListener("keydown", returnOnEscape, { signal });

  const context: DemoContext = {
    root,
    signal,
    own(resource) {
      owned.push(resource);
      return resource;
    },
    report(error) {
      if (signal.aborted) return;
      console.error(error);
      notice.textContent = error instanceof Error ? error.message : String(error);
      notice.hidden = false;
    },
  };
  const started = demo.start(context).catch(context.report);

  return async () => {
    leaving.abort();
    page.remove();
    // A demo that is still starting may yet make things, and must not find the others gone.
    await started;
    for (const resource of owned.reverse()) await Promise.resolve(resource.dispose()).catch(reportError);
  };
}
