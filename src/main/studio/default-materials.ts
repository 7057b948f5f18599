import { type Model, placeholders } from "../../core/formats/model.ts";
import type { Geometry } from "../../core/geometry/geometry.ts";
import { cornerCount } from "../../core/geometry/triangles.ts";
import type { Box3 } from "../../core/math/box3.ts";
import { type Color, packColor } from "../../core/math/color.ts";
import { type Drawable, Lines, Mesh, Points } from "../../core/scene/drawables.ts";
import { Material } from "../../core/scene/material.ts";
import type { Work } from "../slices.ts";
import type { StudioOptions } from "./options.ts";
import { placementsOf, placesDrawable } from "./placements.ts";
import { PointMaterials } from "./point-materials.ts";
import { withSmoothNormals } from "./smooth-normals.ts";
import { twinnedMaterials } from "./twin-faces.ts";

/** Each shows its shading on a white page and on a black one. glTF says that a mesh with no material has no hue. */
const BLUE_GREY = 0x8fa6c4;
const GREY = 0xc8c8c8;
const DEFAULT_ROUGHNESS = 0.5;
const WIRE_COLORS = { onLight: 0x27324a, onDark: 0xdde6f5 };
/** The facets of a denser mesh are too small to see. */
const MAX_SMOOTHED_CORNERS = 1_500_000;
/** Lines get a pixel wider for each so many pixels of the picture. */
const PIXELS_PER_LINE_PIXEL = 700;

/** A geometry that came without normals, and its smoothed copy once that is needed. */
interface Faceted {
  meshes: Mesh[];
  smooth?: Geometry;
}

function isDark(background: Color | null): boolean {
  if (background === null) return false;
  const pixel = packColor("background", background);
  return (pixel & 0xff) + 2 * ((pixel >> 8) & 0xff) + ((pixel >> 16) & 0xff) < 4 * 128;
}

function swapGeometry(node: Drawable, geometry: Geometry): void {
  const former = node.geometry;
  node.geometry = geometry;
  if (former.users === 0) former.dispose();
}

/** Supplies the colours, shading and normals that a file leaves out, and applies the studio's options for them. */
export class DefaultMaterials {
  /** Whether the format says exactly how its surfaces are shaded. */
  readonly #isExact: boolean;
  /** The file's own. Other models may share them, so they are never changed. */
  readonly #originals = new Map<Drawable, Material>();
  readonly #meshes = new Map<Mesh, Material>();
  readonly #lineMaterials = new Set<Material>();
  /** Those that take the `color` option. */
  readonly #uncolored = new Set<Material>();
  readonly #faceted = new Map<Geometry, Faceted>();
  readonly #wireframe = new Material({
    shading: "unlit",
    wireframe: true,
    hiddenLines: false,
    side: "double",
    vertexColors: false,
    toneMapped: false,
  });

  constructor({ format }: Model) {
    this.#isExact = format === "gltf" || format === "vox";
  }

  /** The model must be in its pivot, whose scale sets the size of points. `inliers` is a box in the world. */
  *assign(model: Model, inliers: Box3 | undefined): Work {
    const placements = (yield* placementsOf(model)).filter(placesDrawable);
    const pointCount = placements.reduce(
      (sum, { node }) => sum + (node instanceof Points ? node.geometry.vertexCount : 0),
      0,
    );
    const points = new PointMaterials(inliers, pointCount);
    // A material may be on nodes that need different changes, so those of each sort share a copy of it.
    const copiesBySort = new Map<string, Map<Material, Material>>();
    for (const placement of placements) {
      const { node } = placement;
      if (!this.#originals.has(node)) this.#originals.set(node, node.material);
      const lacksColor = this.#lacksColor(node);
      let { material } = node;
      if (lacksColor || (node instanceof Mesh ? !this.#isExact : node instanceof Lines)) {
        const sort = `${node instanceof Mesh} ${lacksColor}`;
        const copies = copiesBySort.get(sort) ?? new Map<Material, Material>();
        material = copies.get(material) ?? material.clone();
        copiesBySort.set(sort, copies.set(node.material, material));
      }
      if (node instanceof Points) {
        const styled = yield* points.restyle(placement, material);
        material = styled.material;
        swapGeometry(node, styled.geometry);
        // A point's shadow would fall on its neighbours as noise.
        node.castsShadows = node.receivesShadows = false;
      }
      node.material = material;
      if (lacksColor) this.#uncolored.add(material);
      if (node instanceof Lines) this.#lineMaterials.add(material);
      if (node instanceof Mesh) this.#addMesh(node);
      yield;
    }
    if (model.format !== "obj" || new Set(this.#meshes.values()).size < 2) return;
    for (const material of yield* twinnedMaterials([...this.#meshes.keys()])) material.side = "front";
  }

  *apply({ color, smooth = true, wireframe = false }: StudioOptions, background: Color | null): Work {
    for (const material of this.#uncolored) material.color = color ?? (this.#isExact ? GREY : BLUE_GREY);
    this.#wireframe.color = color ?? (isDark(background) ? WIRE_COLORS.onDark : WIRE_COLORS.onLight);
    for (const [mesh, material] of this.#meshes) {
      mesh.material = wireframe ? this.#wireframe : material;
      yield;
    }
    const isSmooth = smooth && !wireframe;
    for (const [flat, faceted] of this.#faceted) {
      if (isSmooth) faceted.smooth ??= yield* withSmoothNormals(flat);
      for (const mesh of faceted.meshes) swapGeometry(mesh, (isSmooth && faceted.smooth) || flat);
      yield;
    }
  }

  /** Keeps lines as bold in a large picture as in a small one. */
  fitLines(pixels: number): void {
    const width = Math.max(pixels / PIXELS_PER_LINE_PIXEL, 1);
    this.#wireframe.lineWidth = Math.max(width / 1.5, 1);
    // Among meshes, lines are mostly the edges that a CAD program adds, which should not bury the surfaces.
    const lineWidth = this.#meshes.size > 0 ? this.#wireframe.lineWidth : 1.5 * width;
    for (const material of this.#lineMaterials) material.lineWidth = lineWidth;
  }

  /** Undoes `assign`'s choice of materials. */
  restore(): void {
    for (const [node, material] of this.#originals) node.material = material;
  }

  /** Gives each mesh its material back, so that disposing of the model frees their textures. */
  dispose(): void {
    for (const [mesh, material] of this.#meshes) mesh.material = material;
  }

  /** Whether it is white only by default. White lines and points have no shading, and so would not show on white. */
  #lacksColor(node: Drawable): boolean {
    const { material, geometry } = node;
    if (material.map || geometry.colors || packColor("color", material.color) !== 0xffffffff) return false;
    return !(node instanceof Mesh) || placeholders.has(material) || !(this.#isExact || material.name);
  }

  #addMesh(mesh: Mesh): void {
    const { material, geometry } = mesh;
    this.#meshes.set(mesh, material);
    if (this.#isExact) return;
    // Scans have holes, and many exporters wind their faces either way.
    material.side = "double";
    if (material.shading === "lambert") Object.assign(material, { shading: "pbr", roughness: DEFAULT_ROUGHNESS });
    const corners = cornerCount(geometry);
    if (geometry.normals || corners === 0 || corners > MAX_SMOOTHED_CORNERS) return;
    if (!this.#faceted.get(geometry)?.meshes.push(mesh)) this.#faceted.set(geometry, { meshes: [mesh] });
  }
}
