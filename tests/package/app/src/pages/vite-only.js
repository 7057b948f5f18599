// What only Vite can resolve: an effect in TypeScript, and the worker's file by its URL.
import workerUrl from "rastile/worker.js?url";
import { addCanvas, draw } from "../cube.js";
import url from "../sky.ts?worker&url";
import { effectsWith } from "./effects.js";

export default async () => (await draw({ canvas: addCanvas(), workerUrl, effects: effectsWith(url) })).workers;
