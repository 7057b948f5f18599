import { Geometry, Group, Mesh, type Texture } from "rastile";
import { generateLevels } from "rastile/lod";
import { ShaderMaterial } from "rastile/shaders";
import { CELLS, type Land, MESH_STRIDE, placeOf } from "../rules/land.ts";

/** Quads along each side of a patch. Each patch takes its own level of detail. */
const QUADS = 32;
const PATCH_CELLS = QUADS * MESH_STRIDE;

/** The map has a texel for every five metres, so a small texture roughens it: as turf where it is green, else as rock. */
const ROUGHEN = `
  uniform sampler2D grain;
  void surface(inout Surface s) {
    vec2 detail = texture(grain, s.position.xz / 150.0).rg;
    float rockiness = smoothstep(0.45, 0.8, s.color.b / (s.color.g + 0.001)) * step(9.0, s.position.y);
    s.color *= mix(0.5 + detail.g, 2.0 * detail.r, rockiness);
  }`;

/** Leaves out what is under water, which may be all. */
function patchGeometry(land: Land, firstColumn: number, firstRow: number): Geometry | undefined {
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  for (let row = firstRow; row <= firstRow + PATCH_CELLS; row += MESH_STRIDE) {
    for (let column = firstColumn; column <= firstColumn + PATCH_CELLS; column += MESH_STRIDE) {
      positions.push(placeOf(column), land.sample(column, row), placeOf(row));
      // The map has the light of the slopes in it already.
      normals.push(0, 1, 0);
      uvs.push((column + 0.5) / CELLS, (row + 0.5) / CELLS);
    }
  }
  for (let quad = 0; quad < QUADS * QUADS; quad++) {
    const a = quad + Math.floor(quad / QUADS);
    const [b, c, d] = [a + QUADS + 1, a + QUADS + 2, a + 1];
    if ([a, b, c, d].some((vertex) => positions[3 * vertex + 1] > 0)) indices.push(a, b, c, a, c, d);
  }
  return indices.length > 0 ? new Geometry({ positions, normals, uvs, indices }) : undefined;
}

export async function createGround(land: Land, map: Texture, grain: Texture): Promise<Group> {
  const material = new ShaderMaterial({ map, uniforms: { grain }, surface: ROUGHEN });
  const ground = new Group();
  for (let row = 0; row < CELLS; row += PATCH_CELLS) {
    for (let column = 0; column < CELLS; column += PATCH_CELLS) {
      const geometry = patchGeometry(land, column, row);
      if (geometry) ground.add(Object.assign(new Mesh(geometry, material), { castsShadows: false }));
    }
  }
  await generateLevels(ground);
  return ground;
}
