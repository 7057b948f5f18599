// Everything that flies in the mine. Each faces -Z.
import { type Color, Glow, Group, type Mesh, MeshBuilder, PointLight } from "rastile";

export function droneModel(): Mesh {
  const builder = new MeshBuilder()
    .bipyramid([0, 0, 0], [1.8, 1.5, 2], { color: 0xa8b2c4, sides: 6 })
    .box([0, 0, -0.85], [0.7, 0.2, 0.4], { color: 0xff3820, emissive: true });
  for (const side of [-1, 1]) {
    builder
      .box([side * 1.15, -0.1, -0.2], [0.36, 0.36, 1.5], { color: 0x58607a })
      .box([side * 1.15, -0.1, -0.98], [0.2, 0.2, 0.1], { color: 0xffa030, emissive: true })
      .triangle([side * 0.6, 0.1, -0.3], [side * 0.6, 0.1, 0.6], [side * 1.9, 1, 0.8], {
        color: 0xe08828,
        doubleSided: true,
      });
  }
  return builder.build();
}

export function reactorModel(): Mesh {
  const builder = new MeshBuilder().bipyramid([0, 0, 0], [4, 8, 4], { color: 0xff5070, emissive: true, sides: 6 });
  for (const y of [-3, 3]) builder.bipyramid([0, y, 0], [7, 2, 7], { color: 0x8890a4, sides: 8 });
  for (const x of [-2.2, 2.2]) for (const z of [-2.2, 2.2]) builder.box([x, 0, z], [0.4, 6, 0.4], { color: 0x58607a });
  return builder.build().add(glowingLight(0xff5070, 30, 12));
}

export function crystalModel(color: Color, size: number): Mesh {
  return new MeshBuilder().bipyramid([0, 0, 0], [size, 2 * size, size], { color, emissive: true }).build();
}

/** A light, and a glow that shows where it is. */
export function glowingLight(color: Color, range: number, glowSize: number): Group {
  return new Group().add(new PointLight({ color, range, intensity: 1.3 }), new Glow({ color, size: glowSize }));
}
