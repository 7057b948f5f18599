// The user's files, in and out.
import { droppedFiles, modelFiles } from "rastile/loaders";
import type { DemoContext } from "./demo.ts";
import { element } from "./dom.ts";

/** Hands a file to the browser's downloads. */
export function download(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  element("a", { download: name, href }).click();
  URL.revokeObjectURL(href);
}

/** The name of the file that `loadModel` reads as the model. */
export function modelName(files: File[]): string {
  return (modelFiles(files)[0] ?? files[0]).name;
}

/**
 * Calls `open` with the files or folders that are dropped on the page or picked, and reports its errors.
 * Its signal is aborted when the user leaves or opens something else. Returns a function that shows the file picker.
 */
export function acceptFiles(
  context: DemoContext,
  picker: { accept?: string; multiple?: boolean },
  open: (files: File[], signal: AbortSignal) => Promise<void>,
): () => void {
  let opening: AbortController | undefined;
  function receive(list: File[] | Promise<File[]>): void {
    opening?.abort();
    opening = new AbortController();
    const signal = AbortSignal.any([context.signal, opening.signal]);
    void context.attempt(async () => {
      const files = await list;
      if (files.length === 0) throw new Error("The folder is empty");
      await open(files, signal).catch((error) => signal.aborted || Promise.reject(error));
    });
  }

  const input = context.root.appendChild(element("input", { type: "file", hidden: true, ...picker }));
  input.addEventListener("change", () => {
    if (input.files?.length) receive([...input.files]);
    // Otherwise picking the same file again would fire no event.
    input.value = "";
  });
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") receive(droppedFiles(event.dataTransfer));
  };
  for (const type of ["dragover", "drop"] as const) addEventListener(type, onDrag, { signal: context.signal });
  return () => input.click();
}
