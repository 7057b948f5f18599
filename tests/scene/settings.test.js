// Materials, textures, lights, instances and the scene itself: defaults, writable properties and refusals.
import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  InstancedMesh,
  Lines,
  Mat4,
  Material,
  Mesh,
  PointLight,
  Quat,
  Scene,
  Texture,
} from "rastile";
import { describe, expect, onTestFinished, test } from "vitest";
import { disposalListeners } from "../../src/core/memory/disposal.ts";
import { expectRefusal } from "../support/expectations.js";
import { times } from "../support/random.js";

const blankTexture = (options) => new Texture({ width: 3, height: 2, data: new Uint8Array(24), ...options });

describe("Material", () => {
  test("is white, Lambert, opaque and one-sided by default, as it is for options that are undefined", () => {
    const defaults = { color: 0xffffff, shading: "lambert", blending: "opaque", side: "front", map: null };
    expect(new Material()).toMatchObject(defaults);
    expect(new Material({ color: undefined, shading: undefined, map: undefined })).toMatchObject(defaults);
  });

  test("blends, and stops writing depth, while its opacity is under 1", () => {
    const material = new Material({ opacity: 0.5 });
    expect(material).toMatchObject({ blending: "alpha", depthWrite: false });
    expect(Object.assign(material.clone(), { opacity: 1 })).toMatchObject({ blending: "opaque", depthWrite: true });
    expect(new Material({ opacity: 0.5, blending: "additive", depthWrite: true })).toMatchObject({
      blending: "additive",
      depthWrite: true,
    });
  });

  test("is cloned with its settings and the same map", () => {
    const settings = { name: "leaf", color: "green", alphaTest: 0.5, side: "double", lineWidth: 3, fog: false };
    const material = new Material({ ...settings, map: blankTexture() });
    const copy = material.clone();
    material.color = "red";
    expect(copy).toMatchObject(settings);
    expect(copy.map).toBe(material.map);
  });

  test.each([
    ["color", "blurple", "invalid-argument", ['"blurple"', "CSS"]],
    ["emissive", -1, "invalid-argument", ["-1", "0xrrggbb"]],
    ["shading", "toon", "invalid-argument", ['"toon"', '"unlit", "flat", "lambert"']],
    ["blending", "multiply", "invalid-argument", ['"multiply"', '"additive"']],
    ["side", 2, "invalid-argument", ["not 2", '"double"']],
    ["sort", true, "invalid-argument", ["not true", '"submitted"']],
    ["opacity", 1.5, "out-of-range", ["1.5", "from 0 to 1"]],
    ["alphaTest", "0.5", "invalid-argument", ['"0.5"', "number"]],
    ["lineWidth", -1, "out-of-range", ["-1", "from 0"]],
    ["pointSize", NaN, "invalid-argument", ["NaN", "finite"]],
    ["wireframe", 1, "invalid-argument", ["not 1", "true or false"]],
    ["map", "wood.png", "invalid-argument", ['"wood.png"', "a Texture"]],
  ])("refuses %s: %j as an option and as a property", (name, value, code, words) => {
    const material = new Material();
    expectRefusal(() => new Material({ [name]: value }), code, name, ...words);
    expectRefusal(() => Object.assign(material, { [name]: value }), code, name, ...words);
    expect(material[name]).toBe(new Material()[name]);
  });

  test("refuses an unknown option, and lists the known ones", () => {
    expectRefusal(() => new Material({ colour: "red" }), "unknown-option", '"colour"', "color, map");
  });
});

describe("Texture", () => {
  test("copies its texels, and repeats bilinearly by default", () => {
    const data = new Uint8Array(24);
    const texture = blankTexture({ data });
    data.fill(9);
    expect(Math.max(...texture.data)).toBe(0);
    expect(texture).toMatchObject({ filter: "bilinear", wrap: "repeat", colorSpace: "srgb", mipmaps: true });
  });

  test("update replaces a rectangle and nothing else", () => {
    const texture = blankTexture().update([1, 1, 1, 1, 2, 2, 2, 2], { x: 1, y: 0, width: 1, height: 2 });
    expect(times(6, (texel) => texture.data[texel * 4])).toEqual([0, 1, 0, 0, 2, 0]);
  });

  test("names what it refuses", () => {
    const texture = blankTexture();
    expectRefusal(() => blankTexture({ data: new Uint8Array(18) }), "invalid-argument", "24 bytes", "length 18");
    expectRefusal(() => blankTexture({ data: new Array(24).fill(0.5) }), "invalid-argument", "0 to 255", "0.5");
    expectRefusal(() => blankTexture({ width: 0 }), "out-of-range", "width", "from 1", "not 0");
    expectRefusal(() => blankTexture({ filter: "linear" }), "invalid-argument", '"linear"', '"bilinear"');
    expectRefusal(() => blankTexture({ wrap: ["clamp", "edge"] }), "invalid-argument", "wrap[1]", '"edge"', '"mirror"');
    const overhang = { x: 2, y: 0, width: 2, height: 1 };
    expectRefusal(() => texture.update(new Uint8Array(8), overhang), "out-of-range", "rect.width", "0 to 1", "not 2");
  });

  test("refuses numbers that would wrap around in a byte", () => {
    const data = times(24, () => 255);
    expectRefusal(() => blankTexture({ data: data.with(5, 256) }), "out-of-range", "data[5]", "0 to 255", "256");
    expectRefusal(() => blankTexture().update(data.with(7, NaN)), "invalid-argument", "data[7]", "NaN");
  });
});

describe("InstancedMesh", () => {
  const instances = (count) => new InstancedMesh(boxGeometry(), new Material(), count);

  test("starts with identities, and keeps matrices as doubles", () => {
    const matrix = new Mat4().compose([1e9 + 0.1, 2, 3], new Quat().setEuler(1, 2, 3), [1, -2, 3]);
    const mesh = instances(2).setMatrixAt(1, matrix.toArray());
    expect([mesh.getMatrixAt(0), mesh.getMatrixAt(1)]).toEqual([new Mat4(), matrix]);
  });

  test("gives back linear colours, which start white", () => {
    const mesh = instances(2);
    expect(mesh.getColorAt(1)).toEqual([1, 1, 1]);
    mesh.setColorAt(1, [0.25, 0.5, 2]);
    expect([...mesh.getColorAt(0), ...mesh.getColorAt(1)]).toEqual([1, 1, 1, 0.25, 0.5, 2]);
  });

  test("is cloned with instances of its own", () => {
    const mesh = Object.assign(instances(3).setMatrixAt(0, new Mat4().compose([1, 2, 3])), { count: 2 });
    const copy = mesh.clone();
    mesh.setMatrixAt(0, new Mat4());
    expect([copy.count, copy.capacity, copy.getMatrixAt(0).elements[13]]).toEqual([2, 3, 2]);
  });

  test("names what it refuses", () => {
    expectRefusal(() => instances(3).setMatrixAt(3, new Mat4()), "out-of-range", "index", "0 to 2", "not 3");
    expectRefusal(() => instances(3).setColorAt(-1, "red"), "out-of-range", "index", "not -1");
    expectRefusal(() => instances(3).getMatrixAt(0.5), "invalid-argument", "an integer", "0.5");
    expectRefusal(() => instances(0).setColorAt(0, "red"), "out-of-range", "has instances");
    expectRefusal(() => instances(3).setMatrixAt(0, [1, 2, 3]), "invalid-argument", "16 numbers", "[1, 2, 3]");
    expectRefusal(() => Object.assign(instances(3), { count: 4 }), "out-of-range", "count", "0 to 3", "not 4");
    expectRefusal(() => instances(undefined), "invalid-argument", "count", "undefined");
  });
});

describe("meshes and lines", () => {
  test("name what they refuse", () => {
    const mesh = new Mesh(boxGeometry());
    expectRefusal(() => new Mesh(new Material(), boxGeometry()), "invalid-argument", "a Geometry, not a Material");
    expectRefusal(() => new Mesh(boxGeometry(), { color: "red" }), "invalid-argument", "a Material, not an Object");
    expectRefusal(() => Object.assign(mesh, { renderOrder: 0.5 }), "invalid-argument", "renderOrder", "0.5");
    expectRefusal(() => Object.assign(mesh, { visible: 0 }), "invalid-argument", "visible", "true or false");
    expectRefusal(
      () => new Lines(boxGeometry(), mesh.material, { mode: "fan" }),
      "invalid-argument",
      '"fan"',
      '"loop"',
    );
  });

  /** Returns a function that tells which of the resources the renderers have been told to free. */
  function watchDisposal(geometry, map) {
    const freed = new Set();
    const listener = (id) => freed.add(id);
    disposalListeners.add(listener);
    onTestFinished(() => disposalListeners.delete(listener));
    return () => ({ geometry: freed.has(geometry.attributes.positions.id), map: freed.has(map.texels.id) });
  }

  test("free their geometry and map along with the last node that uses them", () => {
    const [geometry, map] = [boxGeometry(), blankTexture()];
    const freed = watchDisposal(geometry, map);
    const first = new Mesh(geometry, new Material({ map }));
    const [second, third] = [first.clone(), new Mesh(boxGeometry(), new Material({ map }))];
    first.dispose();
    first.dispose();
    expect(freed()).toEqual({ geometry: false, map: false });
    second.dispose();
    expect(freed()).toEqual({ geometry: true, map: false });
    third.dispose();
    expect(freed()).toEqual({ geometry: true, map: true });
  });

  test("take no new geometry or material once disposed, which would upset the count of their users", () => {
    const mesh = new Mesh(boxGeometry());
    mesh.dispose();
    expectRefusal(() => Object.assign(mesh, { geometry: boxGeometry() }), "disposed", "Mesh");
    expectRefusal(() => Object.assign(mesh, { material: new Material() }), "disposed", "Mesh");
  });
});

describe("lights", () => {
  test("have their defaults, and are cloned with their settings", () => {
    expect(new PointLight()).toMatchObject({ color: 0xffffff, intensity: 1, range: Infinity, falloff: "linear" });
    const settings = { color: "gold", intensity: 2, range: 5, falloff: "inverse-square" };
    expect(new PointLight(settings).clone()).toMatchObject(settings);
    expect(new AmbientLight({ intensity: 0.3 }).clone().intensity).toBe(0.3);
    expect([...new DirectionalLight({ direction: [1, 2, 3] }).clone().direction]).toEqual([1, 2, 3]);
  });

  test("name what they refuse", () => {
    expectRefusal(() => new AmbientLight(0xffffff), "invalid-argument", "AmbientLight", "an object");
    expectRefusal(() => new AmbientLight({ intensity: -1 }), "out-of-range", "intensity", "at least 0", "-1");
    expectRefusal(() => new DirectionalLight({ direction: [0, 0, 0] }), "invalid-argument", "not zero", "[0, 0, 0]");
    expectRefusal(() => new PointLight({ range: 0 }), "out-of-range", "range", "above 0");
    expectRefusal(() => new PointLight({ falloff: "cubic" }), "invalid-argument", 'not "cubic"', '"inverse-square"');
  });
});

describe("Scene", () => {
  test("starts black and without fog, and is cloned with a fog of its own", () => {
    expect(new Scene()).toMatchObject({ background: 0, fog: null });
    const scene = Object.assign(new Scene(), { background: null, fog: { color: "white", density: 0.1 } });
    const copy = scene.clone();
    scene.fog.density = 1;
    expect(copy).toMatchObject({ background: null, fog: { color: "white", density: 0.1 } });
  });

  test.each([
    [{ background: "skyblu" }, "invalid-argument", ["scene.background", '"skyblu"']],
    [{ fog: { color: 0, near: 5, far: 5 } }, "out-of-range", ["fog.far", "above fog.near (5)"]],
    [{ fog: { color: 0, near: 5 } }, "invalid-argument", ["fog.far", "undefined"]],
    [{ fog: { near: 1, far: 5 } }, "invalid-argument", ["fog.color"]],
    [{ fog: { color: 0, density: -1 } }, "out-of-range", ["fog.density", "-1"]],
    [{ fog: { color: 0, density: 1, far: 9 } }, "invalid-argument", ["density", "without near and far"]],
    [{ fog: { color: 0, start: 1 } }, "unknown-option", ['"start"', "near, far, density"]],
  ])("refuses %j", (settings, code, words) => {
    const scene = new Scene();
    expectRefusal(() => Object.assign(scene, settings), code, ...words);
    expect(scene).toMatchObject({ background: 0, fog: null });
  });
});
