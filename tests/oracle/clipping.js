// Clipping planes, in view space. A triangle is tested at each pixel, as on a GPU. Lines and points are cut along
// their axes, which their width does not count for.
import { dot, mix } from "./vectors.js";

/** `view` takes directions and points from the world. */
export function readPlanes(scene, material, view) {
  const read = ({ normal, constant }) => {
    const turned = view.direction([...normal]);
    const shift = constant - dot(turned, view.point([0, 0, 0]));
    return (vertex) => dot(turned, vertex.slice(0, 3)) + shift;
  };
  const [shared, own] = [scene.clippingPlanes.map(read), (material.clippingPlanes ?? []).map(read)];
  const cuts = (vertex) => {
    const isBehind = (distanceOf) => distanceOf(vertex) < 0;
    return shared.some(isBehind) || (own.length > 0 && own[material.clipIntersection ? "every" : "some"](isBehind));
  };
  return shared.length + own.length > 0 ? { distances: [...shared, ...own], cuts } : undefined;
}

/** The lists of corners that are left of a point or a line. A triangle stays whole. */
export function keptPieces(corners, planes) {
  if (!planes || corners.length === 3) return [corners];
  if (corners.length === 1) return planes.cuts(corners[0]) ? [] : [corners];
  const [from, to] = corners;
  const crossings = planes.distances.map((distanceOf) => distanceOf(from) / (distanceOf(from) - distanceOf(to)));
  const stops = [0, ...crossings.filter((share) => share > 0 && share < 1).sort((a, b) => a - b), 1];
  const pieces = stops.slice(1).map((end, index) => [mix(from, to, stops[index]), mix(from, to, end)]);
  return pieces.filter((ends) => !planes.cuts(mix(...ends, 0.5)));
}
