import isolate from "rastile/vite";

// The page with three.js is over the usual limit. apps.test.js holds every other chunk to it.
export default { plugins: [isolate()], build: { chunkSizeWarningLimit: Infinity } };
