// Fills the borders of images, so that filtering finds its four texels side by side. The last column and row of a flat
// image are followed by its first, for a sampler that repeats. A cube's face is ringed by the edges of its neighbours.
import { at } from "../support/arrays";
import { copyTexel } from "./copy";
import { Borders, Surface } from "./records";

// @inline
function texelOf(surface: Surface, x: i32, y: i32): usize {
  return surface.origin + y * surface.rowBytes + (x << surface.texelShift);
}

function wrapLayers(surface: Surface, layers: i32): void {
  const shift = surface.texelShift;
  for (let layer = 0; layer < layers; layer++) {
    const offset = usize(layer) * surface.layerBytes;
    for (let y = 0; y < surface.height; y++)
      copyTexel(texelOf(surface, surface.width, y) + offset, texelOf(surface, 0, y) + offset, shift);
    memory.copy(
      texelOf(surface, 0, surface.height) + offset,
      texelOf(surface, 0, 0) + offset,
      (surface.width + 1) << shift,
    );
  }
}

/** The texel that a direction meets. Coordinates count half texels from the cube's centre, so faces are at ±size. */
function texelToward(faces: usize, x: i32, y: i32, z: i32, size: i32): usize {
  const face = abs(x) > size ? i32(x < 0) : abs(y) > size ? 2 + i32(y < 0) : 4 + i32(z < 0);
  const s = face === 0 ? -z : face === 1 ? z : face === 5 ? -x : x;
  const t = face === 2 ? z : face === 3 ? -z : -y;
  return texelOf(at<Surface>(faces, face), min((s + size) >> 1, size - 1), min((t + size) >> 1, size - 1));
}

/** Copies into a face's texel (column, row) of the border. A corner takes that of the face beside it. */
function ringTexel(faces: usize, face: i32, column: i32, row: i32): void {
  const surface = at<Surface>(faces, face);
  const size = surface.width;
  const isBeside = u32(column) >= u32(size);
  const s = 2 * column + 1 - size;
  const t = 2 * (isBeside ? min(max(row, 0), size - 1) : row) + 1 - size;
  const major = face & 1 ? -size : size;
  const x = face < 2 ? major : face === 5 ? -s : s;
  const y = face >> 1 === 1 ? major : -t;
  const z = face === 0 ? -s : face === 1 ? s : face === 2 ? t : face === 3 ? -t : major;
  copyTexel(texelOf(surface, column, row), texelToward(faces, x, y, z, size), surface.texelShift);
}

function ringFaces(faces: usize): void {
  const size = at<Surface>(faces, 0).width;
  for (let face = 0; face < 6; face++) {
    for (let along = -1; along <= size; along++) {
      ringTexel(faces, face, -1, along);
      ringTexel(faces, face, size, along);
      ringTexel(faces, face, along, -1);
      ringTexel(faces, face, along, size);
    }
  }
}

export function fillBorders(borders: Borders): void {
  for (; borders; borders = borders.previous) {
    if (borders.layers) wrapLayers(at<Surface>(borders.surfaces, 0), borders.layers);
    else ringFaces(borders.surfaces);
  }
}
