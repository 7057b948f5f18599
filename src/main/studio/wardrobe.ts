import { type Model, placeholders } from "../../core/formats/model.ts";
import { Geometry } from "../../core/geometry/geometry.ts";
import { type Color, packColor } from "../../core/math/color.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { Drawable, Lines, Mesh, Points } from "../../core/scene/drawables.ts";
import { Material } from "../../core/scene/material.ts";
import { Texture } from "../../core/scene/texture.ts";
import type { StudioOptions } from "./options.ts";
import { LEAST_SURFACE_POINTS, PointCloud } from "./point-cloud.ts";
import { withSmoothNormals } from "./smooth-normals.ts";

/** Each shows its shading on a white page and on a black one. glTF says that a mesh with no material has no hue. */
const CLAY = 0x8fa6c4;
const PEWTER = 0xc8c8c8;
const SATIN_ROUGHNESS = 0.5;
const INKS = { onLight: 0x27324a, onDark: 0xdde6f5 };
/** The facets of a denser mesh are too small to see. */
const MAX_SMOOTHED_CORNERS = 1_500_000;
/** Points that lie at random need to be this much wider than their spacing to leave few holes. */
const POINT_OVERLAP = 2;
/** More points are so small that squares will do, which are quicker. */
const MAX_ROUND_POINTS = 300_000;
const DISC_SIDE = 32;
/** In radii of the model. */
const LARGEST_POINT = 0.035;
/** Lines get a pixel wider for each so many pixels of the picture. */
const PIXELS_PER_LINE_PIXEL = 700;

/** Whether it is white for want of a colour. White lines and points have no shading, and so would not show on white. */
function isBare(node: Drawable, isExact: boolean): boolean {
  const { material, geometry } = node;
  if (material.map || geometry.colors || packColor("color", material.color) !== 0xffffffff) return false;
  return !(node instanceof Mesh) || placeholders.has(material) || !(isExact || material.name);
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

function disc(): Texture {
  const data = new Uint8Array(4 * DISC_SIDE * DISC_SIDE).fill(255);
  const radius = DISC_SIDE / 2;
  for (let texel = 0; texel < DISC_SIDE * DISC_SIDE; texel++) {
    const [x, y] = [texel % DISC_SIDE, Math.floor(texel / DISC_SIDE)].map((place) => place + 0.5 - radius);
    data[4 * texel + 3] = 255 * Math.min(Math.max(radius - Math.sqrt(x * x + y * y), 0), 1);
  }
  return new Texture({ width: DISC_SIDE, height: DISC_SIDE, data, wrap: "clamp", mipmaps: false });
}

function dressPoints(points: Points): void {
  const { geometry } = points;
  const material = Object.assign(points.material.clone(), { sizeAttenuation: true, pointSize: LARGEST_POINT });
  points.material = material;
  if (!material.map && geometry.vertexCount <= MAX_ROUND_POINTS)
    Object.assign(material, { map: disc(), alphaTest: material.alphaTest || material.opacity / 2 });
  // A point's shadow would fall on its neighbours as noise.
  points.castsShadows = points.receivesShadows = false;
  if (geometry.vertexCount < LEAST_SURFACE_POINTS) return;
  const cloud = new PointCloud(geometry);
  const scale = new Vec3(1, 0, 0).transform(points.worldMatrix).distance(points.worldPosition);
  material.pointSize = Math.min(material.pointSize, POINT_OVERLAP * cloud.spacing * scale);
  material.side = "double";
  // A scan's colours have its light in them already.
  if (geometry.normals || geometry.colors || points.skin || points.morphWeights.length > 0) return;
  const { positions, indices, uvs } = geometry;
  swapGeometry(points, new Geometry({ positions, indices, uvs, normals: cloud.estimateNormals() }));
}

/** Makes up for what a file leaves unsaid about its looks, and changes them for the studio's options. */
export class Wardrobe {
  readonly #materials = new Map<Drawable, Material>();
  readonly #bare = new Set<Material>();
  readonly #bareColor: Color;
  readonly #hasMeshes: boolean;
  /** The meshes that came without normals, with their geometry as it came and, once it is needed, smoothed. */
  readonly #faceted = new Map<Mesh, { flat: Geometry; smooth?: Geometry }>();
  readonly #wire = new Material({
    shading: "unlit",
    wireframe: true,
    hiddenLines: false,
    side: "double",
    vertexColors: false,
    toneMapped: false,
  });

  /** The model must be on its stand, which sets the size of its points. */
  constructor(model: Model) {
    const drawables: Drawable[] = [];
    model.traverse((node) => node instanceof Drawable && drawables.push(node));
    // These formats say exactly how a surface looks.
    const isExact = model.format === "gltf" || model.format === "vox";
    this.#bareColor = isExact ? PEWTER : CLAY;
    this.#hasMeshes = drawables.some((node) => node instanceof Mesh);
    for (const node of drawables) {
      const needsColor = isBare(node, isExact);
      if (needsColor) node.material = node.material.clone();
      if (node instanceof Points) dressPoints(node);
      if (node instanceof Mesh && !isExact) this.#dressMesh(node);
      if (needsColor) this.#bare.add(node.material);
      this.#materials.set(node, node.material);
    }
  }

  apply({ color, smooth = true, wireframe = false }: StudioOptions, background: Color | null): void {
    for (const material of this.#bare) material.color = color ?? this.#bareColor;
    this.#wire.color = color ?? (isDark(background) ? INKS.onDark : INKS.onLight);
    for (const [node, material] of this.#materials)
      node.material = wireframe && node instanceof Mesh ? this.#wire : material;
    for (const [mesh, shapes] of this.#faceted) {
      const isSmooth = smooth && !wireframe;
      if (isSmooth) shapes.smooth ??= withSmoothNormals(shapes.flat);
      swapGeometry(mesh, (isSmooth && shapes.smooth) || shapes.flat);
    }
  }

  /** Keeps lines as bold in a large picture as in a small one. */
  fitLines(pixels: number): void {
    const width = Math.max(pixels / PIXELS_PER_LINE_PIXEL, 1);
    this.#wire.lineWidth = Math.max(width / 1.5, 1);
    // Among meshes, lines are mostly the edges that a CAD program adds, which should not bury the surfaces.
    const lineWidth = this.#hasMeshes ? this.#wire.lineWidth : 1.5 * width;
    for (const [node, material] of this.#materials) if (node instanceof Lines) material.lineWidth = lineWidth;
  }

  /** Gives each node its material back, so that disposing of the model frees their textures. */
  dispose(): void {
    for (const [node, material] of this.#materials) node.material = material;
  }

  #dressMesh(mesh: Mesh): void {
    const { material, geometry } = mesh;
    // Scans have holes, and many exporters wind their faces either way.
    material.side = "double";
    if (material.shading === "lambert") Object.assign(material, { shading: "pbr", roughness: SATIN_ROUGHNESS });
    const corners = geometry.indices?.length ?? geometry.vertexCount;
    if (!geometry.normals && corners > 0 && corners <= MAX_SMOOTHED_CORNERS)
      this.#faceted.set(mesh, { flat: geometry });
  }
}
