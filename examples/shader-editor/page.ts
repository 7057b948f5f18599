import type { DemoContext } from "../gallery/demo.ts";
import { element } from "../gallery/dom.ts";
import { download } from "../gallery/files.ts";
import { StageLayout } from "../gallery/layout.ts";
import { RESOLUTIONS, type Resolution } from "../gallery/resolution.ts";
import { CodeField } from "./code-field.ts";
import { Drafts } from "./drafts.ts";
import { EXAMPLES } from "./examples.ts";
import { Preview } from "./preview.ts";
import "./style.css";

/** A pause in typing, after which the text is compiled. */
const PAUSE_MS = 200;
const NOT_SAVED = "The browser's storage is full or blocked, so your text is not kept. Click Save to download it.";

function list(
  ariaLabel: string,
  names: Iterable<string>,
  value: string,
  onChange: (name: string) => void,
): HTMLElement {
  const select = element("select", { ariaLabel }, ...Array.from(names, (name) => new Option(name)));
  return Object.assign(select, { value, onchange: () => onChange(select.value) });
}

const button = (label: string, onclick: () => void): HTMLElement => element("button", { onclick }, label);

export function openEditor(context: DemoContext): void {
  const { root, signal } = context;
  const drafts = new Drafts();
  let name = drafts.lastOpened;
  const original = (): string => EXAMPLES.get(name) as string;
  const preview = new Preview(original());

  let typing: ReturnType<typeof setTimeout> | undefined;
  let withdrawMessage: (() => void) | undefined;
  function save(text: string): void {
    drafts.save(name, text);
    if (drafts.hasUnsavedText) {
      withdrawMessage ??= context.report(new Error(NOT_SAVED));
    } else {
      withdrawMessage?.();
      withdrawMessage = undefined;
    }
  }
  const field = new CodeField((text) => {
    save(text);
    clearTimeout(typing);
    typing = setTimeout(() => preview.try(field.text), PAUSE_MS);
  });
  function showDraft(): void {
    field.text = drafts.textOf(name);
    preview.try(field.text);
  }
  function open(chosen: string): void {
    drafts.lastOpened = name = chosen;
    showDraft();
  }
  function reset(): void {
    if (field.text === original() || !confirm(`Discard your changes to ${name}?`)) return;
    save(original());
    showDraft();
  }
  context.guard(() => (drafts.hasUnsavedText ? "your shader" : undefined));
  // Another tab's edits show at once, so that the next key here does not overwrite them.
  addEventListener("storage", ({ key }) => key && drafts.textOf(name) !== field.text && showDraft(), { signal });

  const pause = button("Pause", () => {
    preview.isPaused = !preview.isPaused;
    pause.textContent = preview.isPaused ? "Play" : "Pause";
  });
  const toolbar = element(
    "div",
    { className: "actions" },
    list("Example", EXAMPLES.keys(), name, open),
    button("Reset", reset),
    button("Save", () => download(`${name}.frag`, new Blob([field.text]))),
    pause,
    list("Resolution", RESOLUTIONS, preview.resolution, (chosen) => (preview.resolution = chosen as Resolution)),
  );
  const stage = element("div");
  new StageLayout(stage, preview.canvas, preview.readouts.element);
  root.classList.add("shader-editor");
  root.append(element("section", {}, toolbar, ...field.elements), stage);

  showDraft();
  // The lines of a log are of no use once the text has changed.
  preview.run(context, (source, log) => source === field.text && field.showLog(log)).catch(context.report);
}
