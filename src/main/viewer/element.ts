import { checkNumber, checkOptions } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { createRenderer, type Renderer } from "../index.ts";
import { type LoadProgress, loadModel, type Model, type ModelSource } from "../loaders/index.ts";
import type { StudioOptions } from "../studio/options.ts";
import { cannotDraw, Studio } from "../studio/studio.ts";
import { fromAttributes, STUDIO_ATTRIBUTES } from "./attributes.ts";
import { Chrome } from "./chrome.ts";
import { droppedFiles } from "./drop.ts";
import { CAMERA_KEYS } from "./keyboard.ts";
import { LiveView } from "./live-view.ts";

const DEGREES_PER_SECOND = 24;
const POSE_ATTRIBUTES = ["up", "clip", "time"];
const CAMERA_ATTRIBUTES = ["azimuth", "elevation", "fov", "orthographic", "camera"];
/** These name parts of one model, and would be wrong for a file that the user opens in its place. */
const MODEL_ATTRIBUTES = [...POSE_ATTRIBUTES, "camera"];
const PROPERTIES = ["src", "alt", "autoRotate"];

/** A server has no elements, and only needs the import to succeed. */
const Base = globalThis.HTMLElement ?? (Object as never);

const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * `<rastile-viewer src="chair.glb" alt="An oak chair">`: a model that the user can turn. docs/viewer.md lists its
 * attributes and events.
 */
export class RastileViewer extends Base {
  static readonly observedAttributes = [
    "src",
    "alt",
    "auto-rotate",
    "autoplay",
    "controls",
    "droppable",
    ...STUDIO_ATTRIBUTES,
  ];

  readonly #chrome = new Chrome(this, (error) => this.#report(error));
  /** The attributes that changed in this task. They are applied together. */
  readonly #changed = new Set<string>();
  #source: ModelSource | undefined;
  #loading: AbortController | undefined;
  #renderer: Promise<Renderer> | undefined;
  #view: LiveView | undefined;

  constructor() {
    super();
    const { canvas } = this.#chrome;
    canvas.addEventListener("keydown", (event) => this.#onKey(event));
    this.addEventListener("dragover", (event) => this.#takesDrop(event) && event.preventDefault());
    this.addEventListener("drop", (event) => this.#onDrop(event));
  }

  get src(): string {
    return this.getAttribute("src") ?? "";
  }
  set src(url: string) {
    this.setAttribute("src", url ?? "");
  }

  get alt(): string {
    return this.getAttribute("alt") ?? "";
  }
  set alt(text: string) {
    this.setAttribute("alt", text ?? "");
  }

  get autoRotate(): boolean {
    return this.hasAttribute("auto-rotate");
  }
  set autoRotate(isOn: boolean) {
    this.toggleAttribute("auto-rotate", Boolean(isOn));
  }

  /** The model on show, with its `clips` and `warnings`. */
  get model(): Model | null {
    return this.#view?.studio.model ?? null;
  }

  get paused(): boolean {
    return !this.#view?.isPlaying;
  }

  /** Seconds into the clip. */
  get currentTime(): number {
    return this.#view?.studio.time ?? 0;
  }
  set currentTime(seconds: number) {
    checkNumber("currentTime", seconds, 0);
    if (!this.#view?.cueClip()) return;
    this.#view.studio.time = seconds;
    this.#view.invalidate();
    this.#chrome.showTime();
  }

  play(): void {
    if (this.#view) this.#view.isPlaying = this.#view.cueClip();
    this.#refresh();
  }

  pause(): void {
    if (this.#view) this.#view.isPlaying = false;
    this.#refresh();
  }

  resetView(): void {
    this.#view?.reframe();
  }

  /** Shows what `loadModel` takes, such as a list of files, in place of `src`. If it fails, the former model stays. */
  async open(source: ModelSource): Promise<void> {
    this.#changed.delete("src");
    await this.#load(source, () => {
      if (this.#view) for (const name of MODEL_ATTRIBUTES) this.removeAttribute(name);
    });
  }

  /** The present view as a PNG; by default, of the canvas's size. */
  async toBlob(size: { width?: number; height?: number } = {}): Promise<Blob> {
    checkOptions("toBlob", size, ["width", "height"]);
    if (!this.#view) throw new RastileError("invalid-argument", "There is no model to save: wait for the load event");
    const { data, width, height } = await this.#view.capture(size);
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.putImageData(new ImageData(data, width), 0, 0);
    return canvas.convertToBlob();
  }

  connectedCallback(): void {
    // What a framework set before the tag was defined hides the accessors.
    for (const name of PROPERTIES.filter((each) => Object.hasOwn(this, each))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#schedule("connection");
  }

  disconnectedCallback(): void {
    this.#schedule("connection");
  }

  attributeChangedCallback(name: string, former: string | null, value: string | null): void {
    // The same URL is loaded again if it failed, or if a file that was opened has taken its place.
    const isLost = name === "src" && value !== null && (value !== this.#source || !(this.#view || this.#loading));
    if (value !== former || isLost) this.#schedule(name);
  }

  /** Waiting for the end of the task also lets an element that is only moved keep its model. */
  #schedule(change: string): void {
    if (this.#changed.size === 0) queueMicrotask(() => this.#applyChanges());
    this.#changed.add(change);
  }

  #applyChanges(): void {
    const changed = new Set(this.#changed);
    const touches = (names: string[]): boolean => names.some((name) => changed.has(name));
    this.#changed.clear();
    if (changed.has("src")) this.#source = this.src || undefined;
    const isIdle = !this.#view && !this.#loading;
    if (!this.isConnected || (changed.has("src") && !this.src)) this.#release();
    else if (changed.has("src") || (isIdle && touches(["connection", ...MODEL_ATTRIBUTES]))) {
      // An event tells of a failure. The former model goes, so that a page never shows the wrong one.
      if (this.#source) this.#load(this.#source).catch((error) => error.code === "aborted" || this.#clear());
    } else if (this.#view && touches(STUDIO_ATTRIBUTES)) {
      // What is still wrong is reported anew.
      this.#chrome.clearError();
      try {
        this.#view.configure(this.#options(), { pose: touches(POSE_ATTRIBUTES), camera: touches(CAMERA_ATTRIBUTES) });
      } catch (error) {
        this.#report(error);
      }
    }
    if (changed.has("autoplay") && this.#autoplays()) this.play();
    this.#refresh();
  }

  #options(): StudioOptions {
    return { background: null, ...fromAttributes(this, (error) => this.#report(error)) };
  }

  #autoplays(): boolean {
    return this.hasAttribute("autoplay") && !prefersStillness();
  }

  async #load(source: ModelSource, beforeShowing?: () => void): Promise<void> {
    this.#loading?.abort();
    const loading = new AbortController();
    const { signal } = loading;
    this.#loading = loading;
    this.#chrome.beginLoad();
    let model: Model | undefined;
    let path: string | undefined;
    const onProgress = ({ stage, file, loaded, total }: LoadProgress): void => {
      path ??= file;
      if (stage !== "read" || file !== path) return;
      this.#chrome.showProgress(total && loaded / total);
      this.dispatchEvent(new ProgressEvent("progress", { lengthComputable: total !== undefined, loaded, total }));
    };
    try {
      // The workers start while the file is on its way.
      const starting = this.#startRenderer();
      starting.catch(() => {});
      model = await loadModel(source, { signal, onProgress });
      const renderer = await starting;
      if (signal.aborted) throw new RastileError("aborted", "its load was aborted");
      beforeShowing?.();
      this.#show(model, renderer);
    } catch (cause) {
      model?.dispose();
      const error = model ? cannotDraw(path ?? "The model", cause) : cause;
      if (!signal.aborted) this.#report(error);
      throw error;
    } finally {
      if (this.#loading === loading) this.#loading = undefined;
    }
    this.#source = source;
    this.#chrome.endLoad(path ?? "", model.warnings);
    if (this.#autoplays()) this.play();
    this.#refresh();
    this.dispatchEvent(new Event("load"));
  }

  /** All viewers ask for the same settings, and so share one pool. */
  #startRenderer(): Promise<Renderer> {
    const workerUrl = this.getAttribute("worker-url") || undefined;
    this.#renderer ??= createRenderer({ canvas: this.#chrome.canvas, workerUrl }).catch((error) => {
      this.#renderer = undefined;
      throw error;
    });
    return this.#renderer;
  }

  #show(model: Model, renderer: Renderer): void {
    const studio = new Studio(model, this.#options(), { turns: true, plays: this.#autoplays() });
    this.#view?.dispose();
    this.#view = new LiveView(studio, renderer, this.#chrome.canvas, {
      onDrawn: () => this.#chrome.reveal(true),
      onTime: () => this.#chrome.showTime(),
      onError: (error) => this.#report(error),
    });
  }

  #refresh(): void {
    if (this.#view) {
      const given = Number.parseFloat(this.getAttribute("auto-rotate") ?? "");
      const speed = Number.isFinite(given) ? given : DEGREES_PER_SECOND;
      this.#view.spin = this.autoRotate && !prefersStillness() ? (speed * Math.PI) / 180 : 0;
      this.#view.wake();
    }
    this.#chrome.refresh(this.#view?.studio);
  }

  #release(): void {
    this.#loading?.abort();
    this.#clear();
    this.#renderer?.then((renderer) => renderer.dispose()).catch(() => {});
    this.#loading = this.#renderer = undefined;
  }

  #clear(): void {
    if (this.#loading && !this.#loading.signal.aborted) return;
    this.#view?.dispose();
    this.#view = undefined;
    this.#chrome.endLoad("", []);
    this.#chrome.reveal(false);
    this.#refresh();
  }

  #report(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    this.#chrome.showError(message);
    this.dispatchEvent(new ErrorEvent("error", { error, message }));
  }

  #onKey(event: KeyboardEvent): void {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (!this.#view || altKey || ctrlKey || metaKey) return;
    const move = CAMERA_KEYS.get(key);
    if (move) this.#view.steer(move);
    else if (key === "Home") this.resetView();
    else if (key === " " && this.model?.clips.length) this[this.paused ? "play" : "pause"]();
    else return;
    event.preventDefault();
  }

  #takesDrop({ dataTransfer }: DragEvent): boolean {
    return this.hasAttribute("droppable") && Boolean(dataTransfer?.types.includes("Files"));
  }

  #onDrop(event: DragEvent): void {
    if (!this.#takesDrop(event)) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer as DataTransfer).then(
      (files) => this.open(files).catch(() => {}),
      (error) => this.#report(error),
    );
  }
}
