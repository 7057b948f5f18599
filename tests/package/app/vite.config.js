import isolate from "rastile/vite";

export default { plugins: [isolate()] };
