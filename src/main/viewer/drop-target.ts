import { droppedFiles } from "../loaders/index.ts";

interface DropTarget extends HTMLElement {
  open(files: File[]): Promise<void>;
}

/** Opens the files that are dropped on a viewer, while it has the `droppable` attribute. */
export function acceptDrops(viewer: DropTarget, report: (error: unknown) => void): void {
  const accepts = ({ dataTransfer }: DragEvent): boolean =>
    viewer.hasAttribute("droppable") && Boolean(dataTransfer?.types.includes("Files"));
  viewer.addEventListener("dragover", (event) => accepts(event) && event.preventDefault());
  viewer.addEventListener("drop", (event) => {
    if (!accepts(event)) return;
    event.preventDefault();
    // The viewer tells of a failed load itself.
    droppedFiles(event.dataTransfer as DataTransfer).then((files) => viewer.open(files).catch(() => {}), report);
  });
}
