import { Geometry, Group, InstancedMesh, type Mat4, Material, Mesh, type SceneNode, Vec3 } from "rastile";
import { toLinear } from "../content/colors.ts";

export const CLAY = toLinear([232, 226, 216]);

/** A copy in the world in which no two triangles share a vertex, so that each can have a colour of its own. */
function unweld(geometry: Geometry, worldFromMesh: Mat4, keepsColors: boolean): Geometry {
  const { positions, normals, colors, indices, vertexCount } = geometry;
  const order = Array.from(indices ?? { length: vertexCount }, (vertex: number | undefined, place) => vertex ?? place);
  if (worldFromMesh.determinant() < 0) order.reverse();
  const forNormals = worldFromMesh.clone();
  forNormals.elements.fill(0, 12, 15);
  forNormals.invert().transpose();

  const gather = (values: Readonly<Float32Array>, change = (vector: Vec3): Vec3 => vector): Float32Array => {
    const [gathered, stride] = [new Float32Array(order.length * 3), values.length / vertexCount];
    order.forEach((vertex, place) => {
      const at = vertex * stride;
      gathered.set(change(new Vec3(values[at], values[at + 1], values[at + 2])).toArray(), place * 3);
    });
    return gathered;
  };
  return new Geometry({
    positions: gather(positions, (point) => point.transform(worldFromMesh)),
    normals: normals && gather(normals, (normal) => normal.transform(forNormals).normalize()),
    colors: colors && keepsColors ? gather(colors) : new Float32Array(order.length * 3).map((_, at) => CLAY[at % 3]),
  });
}

/** Turns the meshes under a node into meshes that can be painted, and disposes of it. */
export function toPaintable(model: SceneNode, { keepsColors }: { keepsColors: boolean }): Group {
  const [paintable, material] = [new Group(), new Material({ side: "double" })];
  model.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const matrices =
      node instanceof InstancedMesh
        ? Array.from({ length: node.count }, (_, index) => node.worldMatrix.multiply(node.getMatrixAt(index)))
        : [node.worldMatrix];
    for (const matrix of matrices) {
      if (matrix.determinant()) paintable.add(new Mesh(unweld(node.geometry, matrix, keepsColors), material));
    }
  });
  model.dispose();
  return paintable;
}
