// The lifetime of GL's objects. One that is deleted while another holds it lives on until that lets go.
import type { Executable } from "../../shader/ir/environment.ts";
import type { Device } from "../device/device.ts";
import type { Resource } from "../device/resources.ts";
import { type Handle, type HandleName, wrap } from "./handles.ts";

/** The context that made an object. A restored context is a new owner. */
export interface Owner {
  readonly version: 1 | 2;
  readonly extensions: ReadonlySet<string>;
  readonly device: Device;
  /** Releases the resources of objects that the app dropped without deleting them. */
  readonly collector: FinalizationRegistry<Set<Resource>>;
  /** Frees the code that was compiled for a program. */
  forget(executable: Executable): void;
}

export abstract class GLObject {
  readonly owner: Owner;
  /** Null for a default object, such as the canvas's framebuffer. */
  readonly handle: Handle | null;
  isDeleted = false;
  /** For most kinds, `isTexture` and its like are false until then. */
  wasBound = false;
  #holders = 0;

  constructor(owner: Owner, handleName: HandleName | undefined) {
    this.owner = owner;
    this.handle = handleName ? wrap(handleName, this) : null;
  }

  get isDestroyed(): boolean {
    return this.isDeleted && this.#holders === 0;
  }

  delete(): void {
    this.isDeleted = true;
    if (this.isDestroyed) this.destroy();
  }

  /** For a holder that puts `next` where `former` was. It returns `next`. */
  static exchange<Held extends GLObject | null>(former: GLObject | null | undefined, next: Held): Held {
    if (next) next.#holders++;
    if (former && --former.#holders === 0 && former.isDeleted) former.destroy();
    return next;
  }

  /** Lets go of all that it holds. */
  protected destroy(): void {}
}

/** An object with memory on the device. */
export abstract class StorageObject extends GLObject {
  /** Counts the changes that can alter whether it, or a framebuffer that it is attached to, is complete. */
  revision = 0;
  #resources: Set<Resource> | undefined;

  adopt<Kind extends Resource>(resource: Kind): Kind {
    if (!this.#resources) {
      this.#resources = new Set();
      this.owner.collector.register(this, this.#resources);
    }
    this.#resources.add(resource);
    return resource;
  }

  release(resource: Resource | undefined): void {
    if (resource && this.#resources?.delete(resource)) this.owner.device.release(resource);
  }

  protected override destroy(): void {
    for (const resource of this.#resources ?? []) this.release(resource);
  }
}
