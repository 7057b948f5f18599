import "rastile/viewer";

export default () =>
  new Promise((resolve, reject) => {
    const viewer = document.createElement("rastile-viewer");
    viewer.addEventListener("load", () => resolve(viewer.model.clips.length));
    viewer.addEventListener("error", (event) => reject(event.error ?? event.detail));
    if (location.hash) viewer.setAttribute("worker-url", location.hash.slice(1));
    viewer.setAttribute("src", "draco.glb");
    document.body.append(viewer);
  });
