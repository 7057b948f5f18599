// Loads what a frame with glass needs: the code of its backdrop, and the kernels that go with it.
import { importCode } from "../jobs/import-code.ts";
import type { LoadableModule } from "../jobs/loadable-module.ts";
import type { Backdrop } from "./backdrop.ts";

/** `Backdrop` is set once `module` has loaded. */
export const glass: { module: LoadableModule; Backdrop?: typeof Backdrop } = {
  async module(host) {
    const code = await importCode("glass", () => import("./backdrop.ts"));
    glass.Backdrop = code.Backdrop;
    return code.loadKernels(host);
  },
};
