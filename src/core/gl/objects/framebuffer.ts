import * as GL from "../../gl-enums/index.ts";
import { DEPTH_BITS, STENCIL_BITS } from "../../texture/formats.ts";
import { type Attachment, MAX_DRAW_BUFFERS, type RenderTarget } from "../device/state.ts";
import { isColorRenderable } from "./format-support.ts";
import { GLObject, type Owner } from "./object.ts";
import type { Surface, SurfaceObject } from "./surface.ts";
import { Texture } from "./texture.ts";

/** The points of attachment are numbered: first the colours, and then these. */
export const DEPTH_POINT = MAX_DRAW_BUFFERS;
export const STENCIL_POINT = DEPTH_POINT + 1;
/** In WebGL 2 this is no point of its own, but a name for the two others. */
export const DEPTH_STENCIL_POINT = DEPTH_POINT + 2;

export interface Attached {
  readonly object: SurfaceObject;
  readonly level: number;
  readonly face: number;
  readonly layer: number;
}

export function surfaceOf(attached: Attached | undefined): Surface | undefined {
  return attached?.object.surfaceAt(attached.level, attached.face);
}

export function isSameImage(a: Attached | undefined, b: Attached | undefined): boolean {
  return a?.object === b?.object && a?.level === b?.level && a?.face === b?.face && a?.layer === b?.layer;
}

function isLevelUsable(texture: Texture, level: number): boolean {
  if (texture.immutableLevels) return true;
  if (texture.owner.version === 1) return texture.faceCount === 1 || texture.base !== undefined;
  if (level < texture.firstLevel || level > texture.lastLevel) return false;
  return (level === texture.firstLevel ? texture.base : texture.mipmapView) !== undefined;
}

function isAttachmentComplete(owner: Owner, point: number, attached: Attached): boolean {
  const { object, level, layer } = attached;
  const surface = surfaceOf(attached);
  if (!surface || !(surface.image ?? surface.stencil) || layer >= surface.layers) return false;
  if (object instanceof Texture && !isLevelUsable(object, level)) return false;
  if (point < DEPTH_POINT) return isColorRenderable(owner, surface.format);
  const hasDepth = surface.format.bits[DEPTH_BITS] > 0;
  const hasStencil = surface.format.bits[STENCIL_BITS] > 0;
  if (owner.version === 2) return point === DEPTH_POINT ? hasDepth : hasStencil;
  return hasDepth === (point !== STENCIL_POINT) && hasStencil === (point !== DEPTH_POINT);
}

export class Framebuffer extends GLObject {
  readonly points: (Attached | undefined)[] = [];
  /** What `points` holds, without the gaps. */
  attachments: Attached[] = [];
  /** A bit for each colour attachment that is drawn to. */
  drawBuffers = 1;
  /** The colour attachment that is read, or -1. */
  readPoint = 0;
  #status = 0;
  #target: RenderTarget | undefined;
  /** What `#revisions()` gave when the two above were worked out. */
  #checkedAt = -1;

  constructor(owner: Owner, isDefault = false) {
    super(owner, isDefault ? undefined : "WebGLFramebuffer");
  }

  get isDefault(): boolean {
    return this.handle === null;
  }

  get status(): number {
    this.#check();
    return this.#status;
  }

  /** Undefined unless it is complete. */
  get target(): RenderTarget | undefined {
    this.#check();
    return this.#target;
  }

  get depth(): Attached | undefined {
    return this.points[DEPTH_POINT] ?? this.points[DEPTH_STENCIL_POINT];
  }

  get stencil(): Attached | undefined {
    return this.points[STENCIL_POINT] ?? this.points[DEPTH_STENCIL_POINT];
  }

  attach(point: number, attached: Attached | undefined): void {
    if (point === DEPTH_STENCIL_POINT && this.owner.version === 2) {
      this.attach(DEPTH_POINT, attached);
      this.attach(STENCIL_POINT, attached);
    } else if (!isSameImage(this.points[point], attached)) {
      GLObject.exchange(this.points[point]?.object, attached?.object ?? null);
      this.points[point] = attached;
      this.attachments = this.points.filter((one) => one !== undefined);
      this.#checkedAt = -1;
    }
  }

  holds(object: SurfaceObject): boolean {
    for (const attached of this.attachments) if (attached.object === object) return true;
    return false;
  }

  detach(object: SurfaceObject): void {
    for (const [point, attached] of this.points.entries())
      if (attached?.object === object) this.attach(point, undefined);
  }

  setDrawBuffers(mask: number): void {
    if (mask !== this.drawBuffers) this.#checkedAt = -1;
    this.drawBuffers = mask;
  }

  protected override destroy(): void {
    for (const point of this.points.keys()) this.attach(point, undefined);
  }

  /** Each term only ever grows, so the sum changes whenever one does. */
  #revisions(): number {
    let sum = this.owner.extensions.size;
    for (const { object } of this.attachments) sum += object.revision;
    return sum;
  }

  #check(): void {
    const revisions = this.#revisions();
    if (revisions === this.#checkedAt) return;
    this.#checkedAt = revisions;
    this.#status = this.#findStatus();
    this.#target = this.#status === GL.FRAMEBUFFER_COMPLETE ? this.#createTarget() : undefined;
  }

  #findStatus(): number {
    const { owner, points, attachments } = this;
    if (attachments.length === 0) return GL.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    const others = points.slice(DEPTH_POINT).filter((one) => one !== undefined);
    if (others.length > 1 && owner.version === 1) return GL.FRAMEBUFFER_UNSUPPORTED;
    if (points.some((attached, point) => attached && !isAttachmentComplete(owner, point, attached))) {
      return GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    }
    const [first, ...rest] = attachments.map(surfaceOf) as Surface[];
    if (rest.some(({ width, height }) => width !== first.width || height !== first.height)) {
      return GL.FRAMEBUFFER_INCOMPLETE_DIMENSIONS;
    }
    if (rest.some(({ isMultisampled }) => isMultisampled !== first.isMultisampled)) {
      return GL.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
    }
    const colors = attachments.slice(0, attachments.length - others.length);
    const repeatsColor = colors.some((color, index) => colors.findIndex((one) => isSameImage(one, color)) < index);
    const splitsDepthStencil = others.length > 1 && !isSameImage(others[0], others[1]);
    return repeatsColor || splitsDepthStencil ? GL.FRAMEBUFFER_UNSUPPORTED : GL.FRAMEBUFFER_COMPLETE;
  }

  #createTarget(): RenderTarget {
    const { width, height, isMultisampled } = surfaceOf(this.attachments[0]) as Surface;
    const colors = Array.from({ length: 32 - Math.clz32(this.drawBuffers) }, (_, point) =>
      (this.drawBuffers >> point) & 1 ? attachmentOf(this.points[point], "image") : undefined,
    );
    const [depth, stencil] = [attachmentOf(this.depth, "image"), attachmentOf(this.stencil, "stencil")];
    const depthBits = surfaceOf(this.depth)?.format.bits[DEPTH_BITS] ?? 24;
    return { width, height, isMultisampled, colors, depth, stencil, depthBits };
  }
}

/** What the device is told of it. */
export function attachmentOf(attached: Attached | undefined, part: "image" | "stencil"): Attachment | undefined {
  const image = surfaceOf(attached)?.[part];
  return attached && image && { image, layer: attached.layer };
}
