import "rastile/viewer";

export default () =>
  new Promise((resolve, reject) => {
    const viewer = document.createElement("rastile-viewer");
    viewer.addEventListener("load", () => resolve(viewer.model.clips.length));
    viewer.addEventListener("error", (event) => reject(event.error ?? event.detail));
    viewer.setAttribute("src", "draco.glb");
    document.body.append(viewer);
  });
