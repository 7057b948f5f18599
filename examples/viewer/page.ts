import "rastile/viewer";
import "./style.css";
import type { DemoContext } from "../gallery/demo.ts";
import { element } from "../gallery/dom.ts";
import { CREDIT, SAMPLES, type Sample } from "./samples.ts";

export async function openViewer({ root, signal, attempt }: DemoContext): Promise<void> {
  const viewer = element("rastile-viewer");
  for (const name of ["controls", "droppable", "autoplay"]) viewer.toggleAttribute(name, true);
  const credit = element("a", { href: CREDIT.href, target: "_blank", rel: "noreferrer" }, CREDIT.text);
  const buttons = SAMPLES.map((sample) =>
    element("button", { onclick: () => attempt(() => show(sample)) }, sample.name),
  );
  root.classList.add("viewer");
  root.append(
    element("aside", {}, element("div", { role: "group", ariaLabel: "Samples" }, ...buttons), credit),
    viewer,
  );

  function mark(shown?: Sample): void {
    viewer.alt = shown?.name ?? "Your model";
    for (const [index, button] of buttons.entries()) button.ariaPressed = String(SAMPLES[index] === shown);
  }

  async function show(sample: Sample): Promise<void> {
    const bytes = await (await fetch(await sample.url())).blob();
    if (signal.aborted) return;
    // The viewer shows its own errors.
    await viewer.open(new File([bytes], `${sample.name.toLowerCase()}.glb`)).then(
      () => mark(sample),
      () => {},
    );
  }

  viewer.addEventListener("load", () => mark());
  await show(SAMPLES[0]);
}
