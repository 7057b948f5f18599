// Arrays of a few numbers for each vertex, on their way from a file to a geometry.

/** The numbers of the listed vertices, in that order. */
export function gather(values: ArrayLike<number>, width: number, vertices: ArrayLike<number>): Float32Array {
  const gathered = new Float32Array(vertices.length * width);
  for (let vertex = 0, to = 0; vertex < vertices.length; vertex++) {
    for (let part = 0; part < width; part++) gathered[to++] = values[vertices[vertex] * width + part];
  }
  return gathered;
}

/** Exporters write NaN for the normals and UVs of faces that have no area. */
export function withoutNaN(values: Float32Array): Float32Array {
  for (let place = 0; place < values.length; place++) {
    if (!Number.isFinite(values[place])) return values.map((value) => (Number.isFinite(value) ? value : 0));
  }
  return values;
}

/** Zeros throughout are what some programs write for no normals. Without any, shading is flat. */
export function usableNormals(normals: Float32Array | undefined): Float32Array | undefined {
  const finite = normals && withoutNaN(normals);
  return finite?.some((value) => value !== 0) ? finite : undefined;
}
