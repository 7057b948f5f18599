// Turns a point, a line or a triangle in view space into triangles on the screen: x right, y down, in pixels.
import { PerspectiveCamera } from "rastile";
import { times } from "../support/random.js";
import { depthOf, sizeOf } from "./read-scene.js";
import { mix, normalize, scale } from "./vectors.js";

const SUBPIXELS = 256;

/** Keeps the part of a chain of vertices where `distanceOf` is not negative. Only three or more close into a ring. */
function clipChain(chain, distanceOf) {
  return chain.flatMap((from, index) => {
    const to = chain[index + 1] ?? (chain.length > 2 ? chain[0] : from);
    const [here, there] = [distanceOf(from), distanceOf(to)];
    return [...(here >= 0 ? [from] : []), ...(here * there < 0 ? [mix(from, to, here / (here - there))] : [])];
  });
}

function toScreen(vertex, { camera, width, height }) {
  const isPerspective = camera instanceof PerspectiveCamera;
  const w = isPerspective ? depthOf(vertex) : 1;
  const viewHeight = isPerspective ? 2 * w * Math.tan((camera.fov * Math.PI) / 360) : camera.height;
  const pixelsPerUnit = height / viewHeight;
  return {
    x: width / 2 + vertex[0] * pixelsPerUnit,
    y: height / 2 - vertex[1] * pixelsPerUnit,
    w,
    vertex,
    pixelsPerUnit,
  };
}

/** A stroke has its width in view space too, where point lights see it. */
function shifted(corner, [x, y]) {
  const [viewX, viewY, ...rest] = corner.vertex;
  const vertex = [viewX + x / corner.pixelsPerUnit, viewY - y / corner.pixelsPerUnit, ...rest];
  return { ...corner, x: corner.x + x, y: corner.y + y, vertex };
}

function pointOutline([center], { pointSize, sizeAttenuation }) {
  const size = pointSize * sizeOf(center.vertex);
  const reach = (size > 0 && sizeAttenuation ? Math.max(size * center.pixelsPerUnit, 1) : Math.max(size, 0)) / 2;
  return times(4, (corner) => shifted(center, [corner % 3 === 0 ? -reach : reach, corner < 2 ? -reach : reach]));
}

/**
 * A thin line is thickened along its minor axis, so that it has one pixel in each column or row, and a wide one across.
 * With multisampling, all count as wide.
 */
function lineOutline([from, to], { lineWidth }, { sample }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const minorAxis = Math.abs(dx) >= Math.abs(dy) ? [0, 1] : [1, 0];
  const across = lineWidth <= 1 && !sample ? minorAxis : normalize([-dy, dx]);
  const [left, right] = [scale(across, lineWidth / 2), scale(across, -lineWidth / 2)];
  return [shifted(from, left), shifted(to, left), shifted(to, right), shifted(from, right)];
}

function snapped(corner) {
  return {
    ...corner,
    x: Math.round(corner.x * SUBPIXELS) / SUBPIXELS,
    y: Math.round(corner.y * SUBPIXELS) / SUBPIXELS,
  };
}

/** Doubles need no guard band: only the near and far planes clip. */
export function screenTriangles({ corners, material }, frame) {
  const { near, far } = frame.camera;
  const beyondNear = clipChain(corners, (vertex) => depthOf(vertex) - near);
  const clipped = clipChain(beyondNear, (vertex) => far - depthOf(vertex));
  if (clipped.length < corners.length) return [];
  const projected = clipped.map((vertex) => toScreen(vertex, frame));
  const outlineOf = { 1: pointOutline, 2: lineOutline, 3: (polygon) => polygon }[corners.length];
  const [hub, ...rim] = outlineOf(projected, material, frame).map(snapped);
  return times(rim.length - 1, (index) => [hub, rim[index], rim[index + 1]]);
}
