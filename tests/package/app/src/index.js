// Runs the page that the query names. Tests wait for what it gives.
const pages = {
  effects: () => import("./pages/effects.js"),
  loaders: () => import("./pages/loaders.js"),
  mesh: () => import("./pages/mesh.js"),
  "own-worker": () => import("./pages/own-worker.js"),
  react: () => import("./pages/react.js"),
  three: () => import("./pages/three.js"),
  viewer: () => import("./pages/viewer.js"),
  "vite-only": () => import(/* webpackIgnore: true */ "./pages/vite-only.js"),
  "worker-url": () => import("./pages/worker-url.js"),
};

globalThis.outcome = pages[location.search.slice(1)]().then((page) => page.default());
