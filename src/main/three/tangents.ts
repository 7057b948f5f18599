import { type BufferAttribute, type BufferGeometry, Vector2, Vector3 } from "three";

/** Whether a geometry stores tangents and, if so, whether its bitangents point along +v or against it. */
export type TangentSense = 0 | 1 | -1;

const SAMPLED_TRIANGLES = 64;

/**
 * The engine takes a normal map's +y along +v, as three.js does where a geometry has no tangents. Stored tangents may
 * have it the other way, and those of glTF files do. A sample of the triangles votes on it.
 */
export function tangentSenseOf({ attributes, index }: BufferGeometry): TangentSense {
  const { position, normal, tangent, uv } = attributes as Record<string, BufferAttribute | undefined>;
  if (!position || !normal || !tangent || !uv) return 0;
  const triangleCount = Math.floor((index ?? position).count / 3);
  const vectorAt = (attribute: BufferAttribute, vertex: number) => new Vector3().fromBufferAttribute(attribute, vertex);
  let votes = 0;
  for (let triangle = 0; triangle < triangleCount; triangle += Math.ceil(triangleCount / SAMPLED_TRIANGLES)) {
    const [first, ...others] = [0, 1, 2].map((corner) => index?.getX(3 * triangle + corner) ?? 3 * triangle + corner);
    const [edgeB, edgeC] = others.map((vertex) => vectorAt(position, vertex).sub(vectorAt(position, first)));
    const origin = new Vector2().fromBufferAttribute(uv, first);
    const [stepB, stepC] = others.map((vertex) => new Vector2().fromBufferAttribute(uv, vertex).sub(origin));
    const alongV = edgeC.multiplyScalar(stepB.x).addScaledVector(edgeB, -stepC.x).multiplyScalar(stepB.cross(stepC));
    const bitangent = vectorAt(normal, first).cross(vectorAt(tangent, first)).multiplyScalar(tangent.getW(first));
    votes += Math.sign(bitangent.dot(alongV)) || 0;
  }
  return votes < 0 ? -1 : 1;
}
