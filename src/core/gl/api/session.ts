// A canvas's WebGL from `getContext` on: the context of the moment, and its loss and restoring.
import { Context, type ContextSetup } from "../context/context.ts";
import type { ColorSpace, ContextAttributes, Host } from "../context/host.ts";
import type { Device } from "../device/device.ts";

/** An app that draws a shader that never ends would else lose and regain its context for ever. */
const MAX_AUTOMATIC_RESTORES = 2;

/** The pool keeps this function, so it must not keep the context. */
function lossHandler(context: WeakRef<Context>): (reason: Error) => void {
  return ({ message }) => {
    const gl = context.deref();
    if (gl && !gl.isLost) (gl.setup as Session).fail(message);
  };
}

export class Session implements ContextSetup {
  readonly version: 1 | 2;
  readonly attributes: ContextAttributes;
  readonly host: Host;
  context: Context;
  colorSpace: ColorSpace = "srgb";
  unpackColorSpace: ColorSpace = "srgb";
  /** An app asks for this by preventing the default of `webglcontextlost`. */
  #mayRestore = false;
  #automaticRestores = 0;

  constructor(version: 1 | 2, attributes: ContextAttributes, host: Host) {
    this.version = version;
    this.attributes = attributes;
    this.host = host;
    this.context = new Context(this);
  }

  openDevice(): Device {
    return this.host.openDevice(lossHandler(new WeakRef(this.context)));
  }

  lose(statusMessage = "", restoresItself = false): boolean {
    if (this.context.isLost) return false;
    this.context.lose();
    this.#mayRestore = false;
    this.host.onChange();
    this.host.later(() => {
      this.#mayRestore = this.host.dispatch("webglcontextlost", statusMessage);
      if (restoresItself) this.restore();
    });
    return true;
  }

  /** For a loss that the app did not ask for. */
  fail(reason: string): void {
    this.host.warn(`The context was lost: ${reason}`);
    this.lose(reason, this.#automaticRestores++ < MAX_AUTOMATIC_RESTORES);
  }

  restore(): boolean {
    const lost = this.context;
    if (!lost.isLost || !this.#mayRestore) return false;
    this.host.later(() => {
      if (this.context !== lost) return;
      this.context = new Context(this);
      this.host.dispatch("webglcontextrestored", "");
    });
    return true;
  }
}
