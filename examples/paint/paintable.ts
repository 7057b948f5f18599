import {
  Geometry,
  Group,
  InstancedMesh,
  Mat4,
  Material,
  Mesh,
  type SceneNode,
  type Skin,
  Vec3,
  VoxelWorld,
} from "rastile";
import type { Model } from "rastile/loaders";
import { colorToLinear, toLinear } from "../content/colors.ts";
import { bakeMap, partsPerEdge } from "./bake.ts";
import { voxelSurface } from "./voxel-surface.ts";

/** For surfaces that have no colour of their own. */
const CLAY = toLinear([232, 226, 216]);
const WHITE = [1, 1, 1];

/** One place where a geometry is drawn, and the linear colour that multiplies it there. */
interface Placement {
  matrix: Mat4;
  color: number[];
}

/** A matrix without its translation, for points and for normals. */
interface LinearPart {
  forPoints: Mat4;
  forNormals: Mat4;
}

function linearPart(matrix: Mat4): LinearPart {
  const forPoints = matrix.clone();
  forPoints.elements.fill(0, 12, 15);
  return { forPoints, forNormals: forPoints.determinant() ? forPoints.clone().invert().transpose() : forPoints };
}

const vectorAt = (values: Readonly<Float32Array>, at: number): Vec3 =>
  new Vec3(values[at], values[at + 1], values[at + 2]);

/** A skinned mesh's geometry where its joints put it, in the world. */
function skinned(geometry: Geometry, skin: Skin): Geometry {
  const { positions, normals, colors, uvs, uvs2, indices, joints = [], weights = [], vertexCount } = geometry;
  const worldFromBind = skin.joints.map((joint, index) =>
    joint.worldMatrix.multiply(new Mat4(skin.inverseBindMatrices.subarray(16 * index, 16 * index + 16))),
  );
  const blend = (values: Readonly<Float32Array>, matrices: Mat4[]): Float32Array => {
    const blended = new Float32Array(values.length);
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      const sum = new Vec3();
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (weights[at]) sum.addScaled(vectorAt(values, 3 * vertex).transform(matrices[joints[at]]), weights[at]);
      }
      blended.set(sum.toArray(), 3 * vertex);
    }
    return blended;
  };
  const forNormals = worldFromBind.map((matrix) => linearPart(matrix).forNormals);
  return new Geometry({
    positions: blend(positions, worldFromBind),
    normals: normals && blend(normals, forNormals),
    colors,
    uvs,
    uvs2,
    indices,
  });
}

/**
 * A copy in which no two triangles share a vertex, so that each can have a colour of its own. The translation stays
 * in the mesh's `position`, where a model far from the origin keeps the detail that 32-bit vertices would lose.
 */
function unweld(geometry: Geometry, worldFromMesh: Mat4, colorOf: (vertex: number) => number[]): Geometry {
  const { positions, normals, indices, vertexCount } = geometry;
  const order = indices ? indices.slice() : Uint32Array.from({ length: vertexCount }, (_, vertex) => vertex);
  if (worldFromMesh.determinant() < 0) order.reverse();
  const { forPoints, forNormals } = linearPart(worldFromMesh);
  const gather = (read: (vertex: number) => number[]): Float32Array => {
    const gathered = new Float32Array(order.length * 3);
    for (let place = 0; place < order.length; place++) gathered.set(read(order[place]), 3 * place);
    return gathered;
  };
  return new Geometry({
    positions: gather((vertex) =>
      vectorAt(positions, 3 * vertex)
        .transform(forPoints)
        .toArray(),
    ),
    normals:
      normals &&
      gather((vertex) =>
        vectorAt(normals, 3 * vertex)
          .transform(forNormals)
          .normalize()
          .toArray(),
      ),
    colors: gather(colorOf),
  });
}

/** Gives each vertex's colour, into which any map has been baked, times the material's and the instance's. */
function colorsOf(
  { colors, vertexCount }: Geometry,
  material: Material,
  instanceColor: number[],
): (vertex: number) => number[] {
  const tint = colorToLinear(material.color).map((channel, at) => channel * instanceColor[at]);
  if (!colors || !(material.vertexColors || material.map))
    return tint.every((channel) => channel === 1) ? () => CLAY : () => tint;
  const stride = colors.length / vertexCount;
  return (vertex) => tint.map((channel, at) => channel * colors[vertex * stride + at]);
}

function* visibleNodes(root: SceneNode): Generator<SceneNode> {
  const queue = [root];
  for (const node of queue) {
    if (!node.visible) continue;
    yield node;
    for (const child of node.children) queue.push(child);
  }
}

function placements(mesh: Mesh): Placement[] {
  if (!(mesh instanceof InstancedMesh)) return [{ matrix: mesh.worldMatrix, color: WHITE }];
  return Array.from({ length: mesh.count }, (_, index) => ({
    matrix: mesh.worldMatrix.multiply(mesh.getMatrixAt(index)),
    color: mesh.getColorAt(index),
  }));
}

/** Copies a model's triangles and voxels into meshes that can be painted, in the model's own place and units. */
export function toPaintable(model: SceneNode, { keepsColors }: { keepsColors: boolean }): Group {
  const [paintable, paint] = [new Group(), new Material({ side: "double" })];
  const sources: { geometry: Geometry; material: Material; places: Placement[] }[] = [];
  function add(geometry: Geometry, material: Material, places: Placement[]): void {
    sources.push({ geometry, material, places: places.filter(({ matrix }) => matrix.determinant()) });
  }
  for (const node of visibleNodes(model)) {
    if (node instanceof VoxelWorld && node.blockCount > 0)
      add(voxelSurface(node), paint, [{ matrix: node.worldMatrix, color: WHITE }]);
    if (!(node instanceof Mesh)) continue;
    if (node.skin) add(skinned(node.geometry, node.skin), node.material, [{ matrix: new Mat4(), color: WHITE }]);
    else add(node.geometry, node.material, placements(node));
  }
  const parts = partsPerEdge(sources.map((source) => ({ ...source, copies: source.places.length })));
  for (const { geometry: given, material, places } of sources) {
    const geometry = material.map ? bakeMap(given, material, material.map, parts) : given;
    for (const { matrix, color } of places) {
      const colorOf = keepsColors ? colorsOf(geometry, material, color) : () => CLAY;
      const mesh = new Mesh(unweld(geometry, matrix, colorOf), paint);
      paintable.add(Object.assign(mesh, { position: matrix.elements.slice(12, 15) }));
    }
  }
  return paintable;
}

/** What a mesh may have that a PLY file cannot hold. */
const LOSSES: Record<string, (mesh: Mesh) => unknown> = {
  "textures (their colours go on a finer mesh)": ({ material }) => material.map,
  "relief maps": ({ material }) => material.normalMap || material.bumpMap,
  "baked light": ({ material }) => material.lightMap || material.occlusionMap,
  glow: ({ material }) => colorToLinear(material.emissive).some(Boolean),
  gloss: ({ material: { shading, metalness, roughness, roughnessMap, clearcoat, sheen } }) =>
    shading === "pbr" && (metalness || roughness < 1 || roughnessMap || clearcoat || sheen),
  transparency: ({ material: { blending, opacity, alphaTest, transmission } }) =>
    blending !== "opaque" || opacity < 1 || alphaTest || transmission,
  "morph targets": ({ morphWeights }) => morphWeights.length,
  skeleton: ({ skin }) => skin,
};

/** Names what a painting of the model, and so the saved file, will lack. */
export function paintingWarnings(model: SceneNode & Partial<Pick<Model, "clips" | "variants">>): string[] {
  const lost = new Set<string>();
  for (const node of visibleNodes(model)) {
    if (node instanceof Mesh) {
      for (const [name, isIn] of Object.entries(LOSSES)) if (isIn(node)) lost.add(name);
    } else if ("geometry" in node) lost.add("lines and points");
  }
  if (model.clips?.length) lost.add("animation");
  if (model.variants?.length) lost.add("other variants");
  const list = new Intl.ListFormat("en-GB").format(lost);
  return list
    ? [`A painting holds only triangles and their colours, so it is saved without this model's ${list}.`]
    : [];
}
