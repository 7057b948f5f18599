import { checkNumber, checkOptions } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { createRenderer, type Renderer } from "../index.ts";
import type { Model, ModelSource } from "../loaders/index.ts";
import type { Pixels } from "../pixels.ts";
import { withFileName } from "../studio/messages.ts";
import type { StudioOptions } from "../studio/options.ts";
import { STUDIO_ATTRIBUTES } from "./attributes.ts";
import { acceptDrops } from "./drop-target.ts";
import { ViewerEnvironment } from "./environment.ts";
import { handleKey } from "./keyboard.ts";
import { LiveView } from "./live-view.ts";
import { abortedLoad, type Loaded, loadStudio } from "./load-studio.ts";
import { ModelAttributes } from "./model-attributes.ts";
import { download, pictureName, toPng } from "./save.ts";
import { ShadowTree } from "./shadow-tree.ts";

const DEGREES_PER_SECOND = 24;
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

  readonly #attributes = new ModelAttributes(this);
  readonly #tree = new ShadowTree(this, {
    choose: (name, value) => this.#attributes.choose(name, value),
    save: () => this.#save().catch((error) => this.#report(error)),
  });
  readonly #environment = new ViewerEnvironment(() => {
    this.#hasNewOptions = true;
    this.#configure();
  });
  /** The attributes that changed in this task. They are applied together. */
  readonly #changed = new Set<string>();
  #source: ModelSource | undefined;
  /** The URL or the file's name of the model on show. */
  #path = "";
  #loading: AbortController | undefined;
  #renderer: Promise<Renderer> | undefined;
  #view: LiveView | undefined;
  /** Whether the studio's attributes have changed since they were read. During a load, they wait for its end. */
  #hasNewOptions = false;

  constructor() {
    super();
    this.#tree.canvas.addEventListener("keydown", (event) => this.#view && handleKey(event, this.#view, this));
    acceptDrops(this, (error) => this.#report(error));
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
    this.#tree.showTime();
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
    await this.#load(source, { isOpened: true });
  }

  /** The present view as a PNG; by default, of the canvas's size. One side alone keeps its shape. */
  async toBlob(size: { width?: number; height?: number } = {}): Promise<Blob> {
    checkOptions("toBlob", size, ["width", "height"]);
    return toPng(await this.#capture(size));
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

  adoptedCallback(): void {
    this.#tree.adoptStyles();
    this.#view?.watchWindow();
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
    this.#changed.clear();
    this.#attributes.onChange(changed, changed.has("src") && this.#source !== undefined);
    if (changed.has("src")) this.#source = this.src || undefined;
    this.#hasNewOptions ||= STUDIO_ATTRIBUTES.some((name) => changed.has(name));
    this.#environment.follow((this.isConnected && this.getAttribute("environment")) || "");
    const isIdle = !this.#view && !this.#loading;
    if (!this.isConnected || (changed.has("src") && !this.src)) this.#release();
    else if (changed.has("src") || (isIdle && changed.has("connection"))) {
      // An event tells of a failure. The former model goes, so that a page never shows the wrong one.
      if (this.#source) this.#load(this.#source).catch((error) => error.code === "aborted" || this.#clear());
    } else this.#configure();
    if (changed.has("autoplay") && this.#autoplays()) this.play();
    this.#refresh();
  }

  #configure(): void {
    if (!this.#view || this.#loading || !this.#hasNewOptions) return;
    // What is still wrong is reported anew.
    this.#tree.messages.clearErrors();
    this.#view.configure(this.#optionsFor(this.#view.studio.model, this.#path));
  }

  #optionsFor(model: Model, path: string): StudioOptions {
    this.#hasNewOptions = false;
    const report = (error: unknown): void => this.#report(error);
    return this.#environment.addTo(this.#attributes.optionsFor(model, path, report), report);
  }

  #autoplays(): boolean {
    return this.hasAttribute("autoplay") && !prefersStillness();
  }

  async #load(source: ModelSource, { isOpened = false } = {}): Promise<void> {
    this.#loading?.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    this.#tree.messages.clearErrors();
    this.#tree.showProgress();
    const loaded = await loadStudio(source, {
      signal,
      renderer: this.#startRenderer(),
      lighting: () => this.#environment.ready,
      plays: this.#autoplays(),
      onRead: (loaded, total) => {
        this.#tree.showProgress(total && loaded / total);
        this.dispatchEvent(new ProgressEvent("progress", { lengthComputable: total !== undefined, loaded, total }));
      },
      optionsFor: (model, path) => {
        if (isOpened && this.#view) this.#attributes.removeAll();
        return this.#optionsFor(model, path);
      },
    }).catch((error) => {
      if (signal.aborted) throw error;
      // Attributes that came with a `src` are not meant for the former model.
      this.#hasNewOptions &&= isOpened;
      this.#endLoad();
      this.#report(error);
      throw error;
    });
    if (signal.aborted) {
      loaded.studio.dispose();
      throw abortedLoad(loaded.path);
    }
    this.#source = source;
    this.#show(loaded);
    this.#endLoad();
    if (this.#autoplays()) this.play();
    this.dispatchEvent(new Event("load"));
  }

  #endLoad(): void {
    this.#loading = undefined;
    this.#tree.hideProgress();
    this.#configure();
    this.#refresh();
  }

  /** All viewers ask for the same settings, and so share one pool. */
  #startRenderer(): Promise<Renderer> {
    const workerUrl = this.getAttribute("worker-url") || undefined;
    this.#renderer ??= createRenderer({ canvas: this.#tree.canvas, workerUrl }).catch((error) => {
      this.#renderer = undefined;
      throw error;
    });
    return this.#renderer;
  }

  #show({ studio, renderer, path }: Loaded): void {
    const warnings = [...studio.model.warnings, ...studio.warnings];
    for (const warning of warnings) console.warn(`rastile: ${withFileName(path, warning)}`);
    // On screen, warnings are for whoever works with the file, and not for the visitors of a shop.
    this.#tree.messages.setWarnings(this.hasAttribute("controls") ? warnings : []);
    this.#path = path;
    this.#view?.dispose();
    this.#view = new LiveView(studio, renderer, this.#tree.canvas, {
      onDrawn: () => this.#tree.reveal(true),
      onTime: () => this.#tree.showTime(),
      onError: (error) => this.#report(error),
    });
  }

  #capture(size: { width?: number; height?: number }): Promise<Pixels> {
    if (!this.#view) throw new RastileError("invalid-argument", "There is no model to save: wait for the load event");
    return this.#view.capture(size);
  }

  /** Downloads the picture as the screen shows it, unless the page has asked for transparency by name. */
  async #save(): Promise<void> {
    const shownIn = this.getAttribute("background") === "transparent" ? undefined : this.#tree.canvas;
    download(await toPng(await this.#capture({}), shownIn), pictureName(this.#path));
    this.#tree.messages.clearErrors();
  }

  #refresh(): void {
    if (this.#view) {
      const given = Number.parseFloat(this.getAttribute("auto-rotate") ?? "");
      const speed = Number.isFinite(given) ? given : DEGREES_PER_SECOND;
      this.#view.spin = this.autoRotate && !prefersStillness() ? (speed * Math.PI) / 180 : 0;
      this.#view.wake();
    }
    this.#tree.refresh(this.#view?.studio);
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
    this.#tree.hideProgress();
    this.#tree.messages.setWarnings([]);
    this.#tree.reveal(false);
    this.#refresh();
  }

  #report(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    this.#tree.messages.addError(message);
    this.dispatchEvent(new ErrorEvent("error", { error, message }));
  }
}
