// Reads a scene through the public API into lights and primitives, all in view space: x right, y up, z backward.

import {
  AmbientLight,
  DirectionalLight,
  InstancedMesh,
  InstancedSprite,
  Lines,
  Mat4,
  Mesh,
  PointLight,
  Points,
} from "rastile";
import { times } from "../support/random.js";
import { keptPieces, readPlanes } from "./clipping.js";
import { linearOf } from "./color.js";
import { add, combine, cross, dot, multiply, normalize, scale, subtract } from "./vectors.js";

/** Notes each instance's colour as it was given, so that the oracle converts it by itself. */
export class ColoredInstances extends InstancedMesh {
  notedColors = [];

  setColorAt(index, color) {
    this.notedColors[index] = color;
    return super.setColorAt(index, color);
  }
}

/** A vertex is one flat list, so that clipping and interpolation treat every attribute alike. */
export const positionOf = (vertex) => vertex.slice(0, 3);
export const depthOf = (vertex) => -vertex[2];
export const normalOf = (vertex) => vertex.slice(3, 6);
export const uvAt = (triangle, x, y) => triangle.vertexAt(x, y, 6, 8);
export const positionAt = (triangle, x, y) => triangle.vertexAt(x, y, 0, 3);
export const colorOf = (vertex) => vertex.slice(8, 12);
export const sizeOf = (vertex) => vertex[12];

const columnOf = ({ elements }, column) => elements.slice(column * 4, column * 4 + 3);
const axesOf = (node) => [[...node.right], [...node.up], scale([...node.forward], -1)];

function visibleNodes(node) {
  return node.visible ? [node, ...node.children.flatMap(visibleNodes)] : [];
}

function viewOf(camera) {
  const [axes, eye] = [axesOf(camera), columnOf(camera.worldMatrix, 3)];
  const direction = (inWorld) => axes.map((axis) => dot(axis, inWorld));
  return { direction, point: (inWorld) => direction(subtract(inWorld, eye)) };
}

function readLight(node, view) {
  if (!("intensity" in node)) return [];
  const radiance = scale(linearOf(node.color), node.intensity);
  if (node instanceof AmbientLight) return { radiance };
  if (node instanceof DirectionalLight) {
    return { radiance, direction: normalize(view.direction(combine(axesOf(node), [...node.direction]))) };
  }
  if (!(node instanceof PointLight)) throw new Error(`The oracle does not know a ${node.constructor.name}`);
  return { radiance, position: view.point(columnOf(node.worldMatrix, 3)), range: node.range, falloff: node.falloff };
}

function matrixOf(node, index) {
  if (node instanceof InstancedMesh) return node.getMatrixAt(index);
  const size = node.getSizeAt(index);
  return new Mat4().compose(node.getPositionAt(index), undefined, [size, size, size]);
}

function instancesOf(node) {
  const { worldMatrix } = node;
  if (!(node instanceof InstancedMesh || node instanceof InstancedSprite))
    return [{ matrix: worldMatrix, color: 0xffffff, opacity: 1 }];
  return times(node.count, Number)
    .filter((index) => node.getVisibleAt(index))
    .map((index) => ({
      matrix: worldMatrix.clone().multiply(matrixOf(node, index)),
      color: node.notedColors?.[index] ?? node.getColorAt(index),
      opacity: node.getOpacityAt(index),
      rotation: node.getRotationAt?.(index),
    }));
}

/** A sprite has the camera's axes, turned about the line of sight, at the lengths of its own. */
function facingAxes(axes, rotation) {
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  const turned = [
    [cosine, sine, 0],
    [-sine, cosine, 0],
    [0, 0, 1],
  ];
  return turned.map((axis, index) => scale(axis, Math.hypot(...axes[index])));
}

const groupsOf = (size, list) => times(list.length / size, (group) => list.slice(group * size, (group + 1) * size));

function uniqueEdges(triangles) {
  const edges = triangles.flatMap((corners) => corners.map((from, side) => [from, corners[(side + 1) % 3]]));
  return [...new Map(edges.map((ends) => [`${Math.min(...ends)} ${Math.max(...ends)}`, ends])).values()];
}

/** Lists of one, two or three vertex numbers: points, lines or triangles. */
function topologyOf(node) {
  const { geometry, material } = node;
  const list = [...(geometry.indices ?? times(geometry.vertexCount, Number))];
  if (node instanceof Points) return groupsOf(1, list);
  if (node instanceof Lines) {
    if (node.mode === "pairs") return groupsOf(2, list);
    const loop = list.map((from, place) => [from, list[(place + 1) % list.length]]);
    return node.mode === "loop" && list.length > 2 ? loop : loop.slice(0, -1);
  }
  const triangles = groupsOf(3, list);
  if (!material.wireframe) return triangles;
  return [...(material.hiddenLines ? [] : triangles), ...uniqueEdges(triangles)];
}

function attributeAt(array, vertex, { vertexCount }, fallback) {
  const size = array ? array.length / vertexCount : 0;
  return fallback.map((value, index) => (index < size ? array[vertex * size + index] : value));
}

/** A plain copy of what is read for each pixel, since a material's accessors are slow to call so often. */
function readMaterial(material) {
  const names =
    "shading side map alphaTest fog blending depthTest depthWrite wireframe pointSize sizeAttenuation lineWidth".split(
      " ",
    );
  return { ...Object.fromEntries(names.map((name) => [name, material[name]])), emission: linearOf(material.emissive) };
}

function readInstance(node, { matrix, color, opacity, rotation }, view, planes) {
  const { geometry, material } = node;
  const ownAxes = times(3, (column) => view.direction(columnOf(matrix, column)));
  const axes = rotation === undefined ? ownAxes : facingAxes(ownAxes, rotation);
  const origin = view.point(columnOf(matrix, 3));
  const determinant = dot(axes[0], cross(axes[1], axes[2]));
  if (determinant === 0 || !Number.isFinite(determinant + dot(origin, origin))) return [];

  const inverseTranspose = times(3, (axis) =>
    scale(cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]), 1 / determinant),
  );
  const tint = [...[material.color, node.tint, color].map(linearOf).reduce(multiply), material.opacity * opacity];
  const vertices = times(geometry.vertexCount, (vertex) => [
    ...add(origin, combine(axes, attributeAt(geometry.positions, vertex, geometry, [0, 0, 0]))),
    ...normalize(combine(inverseTranspose, attributeAt(geometry.normals, vertex, geometry, [0, 0, 0]))),
    ...attributeAt(geometry.uvs, vertex, geometry, [0, 0]),
    ...multiply(tint, attributeAt(geometry.colors, vertex, geometry, [1, 1, 1, 1])),
    ...attributeAt(geometry.sizes, vertex, geometry, [1]),
  ]);
  const settings = readMaterial(material);
  if (opacity < 1 && material.blending === "opaque") Object.assign(settings, { blending: "alpha", depthWrite: false });
  return topologyOf(node).flatMap((numbers) => {
    // A mirror turns the winding around, so reversing the corners makes counter-clockwise mean "front" again.
    const corners = (determinant < 0 ? numbers.toReversed() : numbers).map((vertex) => vertices[vertex]);
    const centroidDepth = corners.reduce((sum, corner) => sum + depthOf(corner), 0) / corners.length;
    const sortDepth = material.sort === "triangle" ? centroidDepth : depthOf(origin);
    const common = { node, material: settings, sortDepth, planes: corners.length === 3 ? planes : undefined };
    return keptPieces(corners, planes).map((piece) => ({ ...common, corners: piece }));
  });
}

/** The sort is stable, so ties stay in the order of submission. */
function inDrawingOrder(primitives) {
  const keysOf = ({ node, material, sortDepth }) =>
    material.blending === "opaque"
      ? [0, node.renderOrder, material.depthTest && material.depthWrite ? 0 : 1]
      : [1, node.renderOrder, -sortDepth];
  return primitives.toSorted((a, b) => subtract(keysOf(a), keysOf(b)).find((gap) => gap !== 0) ?? 0);
}

export function readScene(scene, camera) {
  const [nodes, view] = [visibleNodes(scene).filter(({ layers }) => layers.mask & camera.layers.mask), viewOf(camera)];
  const primitives = nodes
    .filter((node) => node instanceof Mesh || node instanceof Lines || node instanceof Points)
    .flatMap((node) =>
      instancesOf(node).flatMap((instance) =>
        readInstance(node, instance, view, readPlanes(scene, node.material, view)),
      ),
    );
  return { lights: nodes.flatMap((node) => readLight(node, view)), primitives: inDrawingOrder(primitives) };
}
