// `rastile/viewer`. Importing it defines <rastile-viewer>, except on a server.
import { RastileViewer } from "./element.ts";

export { RastileViewer };

declare global {
  interface HTMLElementTagNameMap {
    "rastile-viewer": RastileViewer;
  }
}

// A page may load two copies of the package.
if (globalThis.customElements && !customElements.get("rastile-viewer")) {
  customElements.define("rastile-viewer", RastileViewer);
}
