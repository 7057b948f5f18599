import { type Mesh, OrbitControls, type RaycastHit, raycast, screenToRay } from "rastile";
import { loadModel } from "rastile/loaders";
import { colorToLinear, toHex } from "../content/colors.ts";
import type { DemoContext } from "../gallery/demo.ts";
import { acceptFiles, download, modelName } from "../gallery/files.ts";
import { fittedFov } from "../gallery/framing.ts";
import { Hotbar } from "../gallery/hud.ts";
import { isTyping } from "../gallery/keyboard.ts";
import { createStage, type Stage } from "../gallery/stage.ts";
import { addSwitch, choices } from "../gallery/switches.ts";
import { brushRing, RayTrail } from "./marks.ts";
import { paintingWarnings, toPaintable } from "./paintable.ts";
import { Painter } from "./painter.ts";
import { writePly } from "./ply.ts";
import { emptyView, FOCUS, FOV, PALETTE, standOnFloor, stillLife } from "./scene.ts";

/** A fast drag is followed in steps of this many CSS pixels, so that it leaves no gaps. */
const DAB_SPACING = 4;

class PaintPage {
  readonly #context: DemoContext;
  readonly #canvas: HTMLCanvasElement;
  readonly #view = emptyView();
  readonly #ring = brushRing();
  readonly #trail = new RayTrail();
  readonly #brush = { tool: "Brush", radius: 0.14, color: toHex(PALETTE.Red) };
  #painter: Painter;
  /** The pointer that paints, and where it last was. */
  #stroke: { pointerId: number; x: number; y: number } | undefined;

  constructor(context: DemoContext, stage: Stage, painter: Painter) {
    const { scene, camera } = this.#view;
    this.#context = context;
    this.#canvas = stage.canvas;
    this.#painter = painter;
    context.own(scene).add(painter.models, this.#ring, this.#trail.node);
    const controls = context.own(
      new OrbitControls(camera, stage.canvas, { target: FOCUS, minDistance: 1, maxDistance: 14 }),
    );
    const showHistory = this.#addPanel(stage);
    this.#listen();
    context.guard(() => (this.#painter.hasUnsavedStrokes ? "the strokes that you have not saved" : undefined));
    stage.play(this.#view, (dt) => {
      camera.fov = fittedFov(FOV, stage.renderer);
      controls.update(dt);
      showHistory();
    });
  }

  /** Returns a function that greys out the buttons which have nothing to do. */
  #addPanel({ layout, pane }: Stage): () => void {
    const { signal } = this.#context;
    const [brush, colors] = [this.#brush, Object.values(PALETTE).map(toHex)];
    addSwitch(pane, "Tool", brush.tool, (tool) => (brush.tool = tool), choices(["Brush", "Triangle"]));
    addSwitch(pane, "Radius", brush.radius, (radius) => (brush.radius = radius), { min: 0.03, max: 0.5, step: 0.01 });
    const picker = addSwitch(pane, "Colour", brush.color, (color) => (brush.color = color), { view: "color" });
    const swatches = Object.entries(PALETTE).map(([name, color]) => ({ name, background: `rgb(${color})` }));
    new Hotbar(layout, swatches, signal, (index) => {
      brush.color = colors[index];
      picker.show(brush.color);
    });
    addSwitch(pane, "Debug rays", false, (isOn: boolean) => (this.#trail.node.visible = isOn));

    const chooseFiles = acceptFiles(this.#context, { multiple: true }, (files, signal) => this.#open(files, signal));
    const undo = pane.addButton({ title: "Undo" }).on("click", () => this.#painter.undo());
    const redo = pane.addButton({ title: "Redo" }).on("click", () => this.#painter.redo());
    pane.addButton({ title: "Save PLY" }).on("click", () => this.#save());
    pane.addButton({ title: "Open a model…" }).on("click", chooseFiles);
    return () => {
      undo.disabled = !this.#painter.canUndo;
      redo.disabled = !this.#painter.canRedo;
    };
  }

  #listen(): void {
    const { signal } = this.#context;
    const lift = ({ pointerId }: PointerEvent): void => {
      if (pointerId !== this.#stroke?.pointerId) return;
      this.#stroke = undefined;
      this.#painter.endStroke();
    };
    // In the capture phase, ahead of the orbit controls.
    this.#canvas.addEventListener("pointerdown", (event) => this.#press(event), { capture: true });
    this.#canvas.addEventListener("pointermove", (event) => this.#move(event));
    this.#canvas.addEventListener("pointerleave", () => this.#showBrush(null));
    addEventListener("pointerup", lift, { signal });
    addEventListener("pointercancel", lift, { signal });
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  #press(event: PointerEvent): void {
    const { pointerId, clientX: x, clientY: y } = event;
    if (this.#stroke || event.button !== 0 || event.altKey || event.shiftKey || !this.#dab(x, y)) return;
    event.stopImmediatePropagation();
    this.#canvas.setPointerCapture(pointerId);
    this.#stroke = { pointerId, x, y };
  }

  #move({ pointerId, clientX, clientY, buttons }: PointerEvent): void {
    const stroke = this.#stroke;
    if (stroke?.pointerId === pointerId) {
      const steps = Math.ceil(Math.hypot(clientX - stroke.x, clientY - stroke.y) / DAB_SPACING);
      for (let step = 1; step <= steps; step++) {
        this.#dab(stroke.x + ((clientX - stroke.x) * step) / steps, stroke.y + ((clientY - stroke.y) * step) / steps);
      }
      this.#stroke = { pointerId, x: clientX, y: clientY };
    }
    this.#showBrush(stroke || buttons === 0 ? this.#hitAt(clientX, clientY) : null);
  }

  #onKey(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    if (isTyping(event) || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.#painter.redo();
    else this.#painter.undo();
  }

  #hitAt(x: number, y: number): RaycastHit | null {
    const { origin, direction } = screenToRay(this.#view.camera, x, y, this.#canvas);
    return raycast(this.#painter.models, origin, direction);
  }

  /** Returns whether there was anything to paint at that point of the page. */
  #dab(x: number, y: number): boolean {
    const hit = this.#hitAt(x, y);
    if (!hit) return false;
    const { tool, radius, color } = this.#brush;
    const eye = this.#view.camera.position;
    this.#painter.dab(hit, eye, tool === "Brush" ? radius : 0, colorToLinear(color));
    if (this.#trail.node.visible) this.#trail.add(eye, hit);
    return true;
  }

  #showBrush(hit: RaycastHit | null): void {
    const { tool, radius, color } = this.#brush;
    const ring = this.#ring;
    this.#canvas.style.cursor = hit ? "crosshair" : "";
    ring.visible = hit !== null && tool === "Brush";
    if (!hit) return;
    Object.assign(ring, { position: hit.point, scale: [radius, radius, radius], tint: color });
    ring.quaternion.setLookDirection(hit.normal);
  }

  #save(): void {
    download("painting.ply", writePly(this.#painter.models.children as Mesh[]));
    this.#painter.markSaved();
  }

  /** A file that cannot be painted leaves the painting as it is. */
  async #open(files: File[], signal: AbortSignal): Promise<void> {
    const model = await loadModel(files, { signal });
    const meshes = toPaintable(model, { keepsColors: true });
    const warnings = [...model.warnings, ...paintingWarnings(model)];
    model.dispose();
    if (meshes.children.length === 0) throw new Error(`${modelName(files)} has no triangles or voxels to paint`);
    if (!this.#context.mayDiscard()) return meshes.dispose();
    this.#painter.models.dispose();
    this.#painter = new Painter(standOnFloor(meshes));
    this.#view.scene.add(meshes);
    this.#context.warn(warnings);
  }
}

export async function openPaint(context: DemoContext): Promise<void> {
  new PaintPage(context, await createStage(context), new Painter(await stillLife()));
}
