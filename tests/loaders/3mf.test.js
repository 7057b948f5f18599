import { Vec3 } from "rastile";
import { loadModel, loadTexture } from "rastile/loaders";
import { expect, test } from "vitest";
import { packageOf, partXml, RICH_PART, squareXml, zipOf } from "./archive-files.js";
import { QUARTERS_PNG } from "./gltf-files.js";
import { about, areasOf, cornersOf, drawablesOf, expectError, summaryOf } from "./helpers.js";

const SQUARE = `<object id="1" name="square">${squareXml()}</object>`;
const BASE = `<basematerials id="2"><base name="red" displaycolor="#FF0000"/><base name="blue" displaycolor="#0000FF33"/></basematerials>`;
const COLORS = `<m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#FF000033"/></m:colorgroup>`;
const texture = (attributes = "") => `<m:texture2d id="4" path="/3D/A%20b.png" ${attributes}/>
  <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.5"/></m:texture2dgroup>`;
const IMAGE = { "3D/a b.png": QUARTERS_PNG };

const loadBytes = (bytes, options) => loadModel(new File([bytes], "a.3mf"), options);
const load = (model, others, options) => loadBytes(packageOf(model, others), options);
const meshesOf = async (...parts) => drawablesOf(await load(...parts));
const worldCorners = (mesh) =>
  cornersOf(mesh).map((corner) => new Vec3(...corner).transform(mesh.worldMatrix).toArray());
const areaOf = (mesh) => areasOf(mesh).reduce((sum, { z }) => sum + z, 0);
const areasByColor = (meshes) =>
  Object.fromEntries(meshes.map((mesh) => [mesh.material.color.toString(16), areaOf(mesh)]));

test.each([
  ["", 1],
  ['unit="inch"', 25.4],
  ['unit="micron"', 0.001],
  ['unit="meter"', 1000],
])("lengths with %j become millimetres", async (unit, scale) => {
  const model = await load(partXml(SQUARE, '<item objectid="1" transform="2 0 0 0 1 0 0 0 1 0 0 3"/>', unit));
  expect([model.format, model.warnings]).toEqual(["3mf", []]);
  expect(worldCorners(model.find("square"))[2]).toEqual(about([2 * scale, scale, 3 * scale]));
});

test.each([
  ["a turn", [0, 1, 0, -1, 0, 0, 0, 0, 1]],
  ["a mirror", [1, 0, 0, 0, -2, 0, 0, 0, 1]],
  ["shear", [1, 0.5, -0.25, 2, 1, 0.3, 0.1, -3, 1]],
  ["shear with a mirror", [1, 2, 0, 3, 1, 0, 1, 1, 1]],
])("a transform with %s is kept", async (_, axes) => {
  const [mesh] = await meshesOf(partXml(SQUARE, `<item objectid="1" transform="${axes.join(" ")} 4 5 6"/>`));
  const columns = [0, 3, 6].flatMap((start) => [...axes.slice(start, start + 3), 0]);
  expect(mesh.worldMatrix.toArray()).toEqual(about([...columns, 4, 5, 6, 1], 4));
});

test("components nest, come from other parts with their own ids and units, and share geometry", async () => {
  const component = (x) =>
    `<component p:path="/3D/Objects/b.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 ${x} 0 0"/>`;
  const root = partXml(
    `${BASE}<object id="1" name="pair" pid="2" pindex="0"><components>${component(0)}${component(20)}</components></object>
    <object id="3">${squareXml()}</object>`,
    '<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 0"/>',
    'requiredextensions="p m"',
  );
  const model = await load(root, { "3D/Objects/B.model": partXml(SQUARE, "", 'unit="centimeter"') });
  const meshes = drawablesOf(model);
  expect(model.find("pair").children).toEqual(meshes);
  expect(meshes.map((mesh) => worldCorners(mesh)[1])).toEqual(
    about([
      [0, 10, 0],
      [0, 30, 0],
    ]),
  );
  expect(meshes[0].geometry).toBe(meshes[1].geometry);
  expect(meshes[0].material.name).toBe("red");
});

test("base materials go by object and by triangle", async () => {
  const meshes = await meshesOf(
    partXml(`${BASE}<object id="1" pid="2" pindex="0">${squareXml("", 'p1="1"')}</object>`),
  );
  expect(meshes.map(({ material: { name, color, opacity } }) => [name, color, opacity])).toEqual([
    ["red", 0xff0000, 1],
    ["blue", 0x0000ff, 0.2],
  ]);
  expect(meshes.map(areaOf)).toEqual([0.5, 0.5]);
});

test("a colour group colours each corner, and is opaque", async () => {
  const square = squareXml('pid="3" p1="0" p2="1" p3="0"', 'pid="3" p1="1"');
  const [mesh] = await meshesOf(partXml(`${COLORS}<object id="1">${square}</object>`));
  const [green, red] = [
    [0, 1, 0, 1],
    [1, 0, 0, 1],
  ];
  expect(cornersOf(mesh, "colors")).toEqual([green, red, green, red, red, red]);
  expect(mesh.material.blending).toBe("opaque");
});

test("a texture has v up, its tile styles and its filter, and a missing one is a warning", async () => {
  const square = `<object id="1" pid="5" pindex="1">${squareXml('p1="0" p2="1" p3="0"')}</object>`;
  const part = partXml(texture('tilestyleu="mirror" filter="nearest"') + square);
  const [mesh] = await meshesOf(part, IMAGE);
  expect(cornersOf(mesh, "uvs").join(" ")).toBe("0,0 1,0.5 0,0 1,0.5 1,0.5 1,0.5");
  expect(mesh.material.map).toMatchObject({ wrap: ["mirror", "repeat"], filter: "nearest" });
  expect(mesh.material.map.data).toEqual((await loadTexture(QUARTERS_PNG)).data);
  expect((await load(part)).warnings).toEqual(["A texture is left out. a.3mf lacks its part /3D/A%20b.png"]);
});

test("layers are mixed over each other, or multiplied", async () => {
  const layered = (methods) => {
    const multi = `<m:multiproperties id="6" pids="2 3 5" blendmethods="${methods}"><m:multi pindices="0 1 1"/></m:multiproperties>`;
    return meshesOf(
      partXml(`${BASE + COLORS + texture() + multi}<object id="1" pid="6">${squareXml()}</object>`),
      IMAGE,
    );
  };
  const look = ({ material, geometry }) => [material.blending, geometry.colors?.[3], Boolean(material.map)];
  const [base, alpha] = [["opaque", undefined, false], about(0.2)];
  expect((await layered("mix mix")).map(look)).toEqual([base, ["alpha", alpha, false], ["alpha", undefined, true]]);
  expect((await layered("mix multiply")).map(look)).toEqual([base, ["alpha", alpha, true]]);
});

test("composites mix linearly, and a base material has its display properties", async () => {
  const materials = (await meshesOf(RICH_PART, { "3D/a.png": QUARTERS_PNG })).map(({ material }) => material);
  expect(materials[0]).toMatchObject({ name: "red", shading: "pbr", metalness: 1, roughness: 0.25 });
  expect(materials.at(-1).color).toEqual([0.5, 0, 0.5]);
});

test("a translucent base material is glass", async () => {
  const display = `<m:translucentdisplayproperties id="8">
    <m:translucent attenuation="1 1 1" refractiveindex="1.3 1.4 1.5" roughness="0.5"/></m:translucentdisplayproperties>`;
  const base = BASE.replace('id="2"', 'id="2" displaypropertiesid="8"');
  const [{ material }] = await meshesOf(partXml(`${base}<object id="1" pid="2">${squareXml()}</object>${display}`));
  expect([material.color, material.transmission, material.ior, material.roughness]).toEqual([0xff0000, 1, 1.4, 0.5]);
});

const setting = (key, value) => `<metadata key="${key}" value="${value}"/>`;
const BAMBU_FILAMENTS = {
  "Metadata/project_settings.config": JSON.stringify(
    { filament_colour: ["#110000", "#220000", "#330000FF", "#440000"] },
    null,
    2,
  ),
};

test("Bambu Studio's parts have their names and filaments, and modifiers do not show", async () => {
  const components = [1, 1, 1, 1].map((id) => `<component objectid="${id}"/>`).join("");
  const config = `<config><object id="2">${setting("name", "Tom &amp; Jerry")}${setting("extruder", 2)}
    <part id="1" subtype="normal_part">${setting("name", "body")}${setting("extruder", 0)}</part>
    <part id="1" subtype="modifier_part"/><part id="1" subtype="negative_part"/>
    <part id="1" subtype="normal_part">${setting("name", "hat")}${setting("extruder", 3)}</part></object></config>`;
  const part = partXml(
    `${SQUARE}<object id="2"><components>${components}</components></object>`,
    '<item objectid="2"/>',
  );
  const model = await load(part, { "Metadata/model_settings.config": config, ...BAMBU_FILAMENTS });
  const parts = model.find("Tom & Jerry").children.map(({ name, material }) => [name, material.color]);
  expect(parts).toEqual([
    ["body", 0x220000],
    ["hat", 0x330000],
  ]);
  expect(model.warnings).toEqual(["The slicer's negative volumes are not cut out of the model"]);
});

test("Bambu Studio's plates are gathered", async () => {
  const plates = [0, 1].map(
    (instance) =>
      `<plate><model_instance>${setting("object_id", 1)}${setting("instance_id", instance)}</model_instance></plate>`,
  );
  const part = partXml(SQUARE, '<item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 300 0 0"/>');
  const model = await load(part, { "Metadata/model_settings.config": `<config>${plates.join("")}</config>` });
  expect(model.children.map(({ name }) => name)).toEqual(["plate 1", "plate 2"]);
  expect(model.getBounds().size.toArray()).toEqual(about([2.15, 1, 0]));
});

test.each([
  ["a whole triangle", "8", { 220000: 0.5 }],
  ["a later filament", "1C", { 440000: 0.5 }],
  ["halves", "80C1", { 330000: 0.25, 220000: 0.25 }],
  ["two halved sides", "1C0C82", { 220000: 0.25, 330000: 0.125, 440000: 0.125 }],
  ["quarters of a quarter", "8888880C33", { 330000: 1 / 32, 220000: 15 / 32 }],
])("paint on %s", async (_, code, areas) => {
  const part = partXml(`<object id="1">${squareXml(`paint_color="${code}"`)}</object>`);
  expect(areasByColor(await meshesOf(part, BAMBU_FILAMENTS))).toEqual({ ...areas, 110000: 0.5 });
});

test("paint is laid out from the corner that its code names", async () => {
  const [last] = await meshesOf(partXml(`<object id="1">${squareXml('paint_color="485"')}</object>`), BAMBU_FILAMENTS);
  expect([last.material.color, cornersOf(last).join(" ")]).toEqual([0x220000, "0.5,0.5,0 0,0,0 1,0,0"]);
});

test("PrusaSlicer's volumes, extruders and paint", async () => {
  const volume = (triangle, ...settings) =>
    `<volume firstid="${triangle}" lastid="${triangle}">${settings.join("")}</volume>`;
  const project = (square, ...volumes) =>
    meshesOf(partXml(`<object id="1">${square}</object>`), {
      "Metadata/Slic3r_PE_model.config": `<config><object id="1">${volumes.join("")}</object></config>`,
      "Metadata/Slic3r_PE.config": '; extruder_colour = #110000;""\r\n; filament_colour = #990000;#220000\r\n',
    });
  const blocker = volume(1, setting("volume_type", "SupportBlocker"));
  expect(areasByColor(await project(squareXml(), volume(0, setting("extruder", 2)), blocker))).toEqual({ 220000: 0.5 });
  const painted = squareXml('slic3rpe:mmu_segmentation="8"');
  expect(areasByColor(await project(painted))).toEqual({ 110000: 0.5, 220000: 0.5 });
});

test("Cura's support blockers do not show", async () => {
  const blocker =
    '<metadatagroup><metadata name="cura:anti_overhang_mesh" type="xs:string">True</metadata></metadatagroup>';
  const part = partXml(
    `${SQUARE}<object id="2">${blocker}${squareXml()}</object>`,
    '<item objectid="2"/><item objectid="1"/>',
  );
  expect((await meshesOf(part)).map(({ name }) => name)).toEqual(["square"]);
});

test("PrusaSlicer 3's volumes and filaments", async () => {
  const types = ["ModelPart", "ModelPart", "ParameterModifier", "NegativeVolume", "SupportBlocker", "SupportEnforcer"];
  const volumes = types.map((type, at) => ({ id: 10 + at, type, volume_settings: at === 1 ? { extruder: 1 } : {} }));
  const objectOf = (id, ...ids) =>
    `<object id="${id}"><components>${ids.map((each) => `<component objectid="${each}"/>`).join("")}</components></object>`;
  const resources =
    SQUARE + volumes.map(({ id }) => objectOf(id, 1)).join("") + objectOf(2, ...volumes.map(({ id }) => id));
  const configuration = {
    project_settings: { extruder_colour: ["#110000", ""] },
    filament_settings: { filament_colour: ["#FFFFFF", "#220000"] },
  };
  const project = {
    objects: [{ id: 2, object_settings: { extruder: 2 }, volumes }],
    config_containers: [{ configuration }],
  };
  const model = await load(partXml(resources, '<item objectid="2"/>'), {
    "Metadata/PrusaSlicer3_project.json": JSON.stringify(project),
    "Metadata/Slic3r_facets_annotation.json": '[{"id":10,"mmSegmentationFacets":[{"triangle":0,"dividing":"00EC"}]}]',
  });
  expect(drawablesOf(model).map(({ material }) => material.color)).toEqual([0x220000, 0x110000]);
  expect(model.warnings.toSorted()).toEqual([expect.stringMatching(/painted/), expect.stringMatching(/negative/)]);
  for (const text of ["{", "null", '{"objects":[7,{"volumes":{"type":{}}}],"config_containers":3}']) {
    const { warnings } = await load(partXml(SQUARE), { "Metadata/PrusaSlicer3_project.json": text });
    expect(warnings.length).toBe(text === "{" ? 1 : 0);
  }
});

test("a component of the type other does not show, even if the slicer's settings are lost", async () => {
  const parts = '<components><component objectid="1"/><component objectid="2"/></components>';
  const resources = `${SQUARE}<object id="2" type="other">${squareXml()}</object><object id="3">${parts}</object>`;
  expect((await meshesOf(partXml(resources, '<item objectid="3"/>'))).map(({ name }) => name)).toEqual(["square"]);
});

test.each([
  ["beam lattices", "<mesh><vertices/><b:beamlattice/></mesh>"],
  ["boolean shapes", '<b:booleanshape objectid="1"/>'],
  ["displaced meshes", "<b:displacementmesh/>"],
])("%s are named in a warning, or in an error if there is nothing else", async (shapes, xml) => {
  const resources = `${SQUARE}<object id="2">${xml}</object>`;
  const { warnings } = await load(partXml(resources, '<item objectid="1"/><item objectid="2"/>'));
  expect(warnings).toEqual([expect.stringContaining(shapes)]);
  await expectError(load(partXml(resources, '<item objectid="2"/>')), "unsupported", shapes);
});

const CLEAN = partXml(SQUARE);

test.each([
  ["a BOM and CRLF", packageOf(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", packageOf(Buffer.from(`\ufeff${CLEAN}`, "utf16le"))],
  ["single quotes and spaces", packageOf(CLEAN.replaceAll('"', "'").replaceAll("=", " =\t"))],
  ["end tags", packageOf(CLEAN.replace(/<(vertex|triangle) (.*?)\/>/g, "<$1 $2></$1 >"))],
  ["a prefix on every element", packageOf(CLEAN.replace(/<(\/?)(?=\w)/g, "<$1c:"))],
  ["other spellings of numbers", packageOf(CLEAN.replaceAll('x="1"', 'x=" +.1e+001"').replaceAll('y="1"', 'y="1."'))],
  ["comments and CDATA", packageOf(CLEAN.replace("<build>", '<build><!-- <item objectid="7"/> --><![CDATA[<a>]]>'))],
  [
    "another extension's vertices",
    packageOf(CLEAN.replace("</resources>", '<s:slicestack><s:vertex x="1"/></s:slicestack>$&')),
  ],
  ["no relationships, in a folder, as Zip64", zipOf({ "a/3D/3dmodel.model": CLEAN }, { isZip64: true })],
  [
    "its model elsewhere",
    zipOf({ "_rels/.rels": '<r><Relationship Target="b.model" Type="x/3dmodel"/></r>', "b.model": CLEAN }),
  ],
])("a file with %s is the same", async (_, bytes) => {
  expect(summaryOf(await loadBytes(bytes))).toEqual(summaryOf(await load(CLEAN)));
});

test("a vertex that is not a number costs its triangles, and damaged settings cost only themselves", async () => {
  const model = await load(CLEAN.replace('x="0" y="1"', 'x="-nan(ind)" y="1"'), {
    "Metadata/model_settings.config": "<a>",
  });
  expect(drawablesOf(model).map(areaOf)).toEqual([0.5]);
  expect(model.warnings).toEqual([
    expect.stringMatching(/settings are left out.*cut short/),
    expect.stringMatching(/1 face/),
  ]);
});

const group = (id, ...ids) =>
  `<object id="${id}"><components>${ids.map((each) => `<component objectid="${each}"/>`).join("")}</components></object>`;
const doubling = Array.from({ length: 40 }, (_, level) => group(level + 2, level + 1, level + 1)).join("");

test.each([
  ["invalid-file", ", line 4: the file is cut short", CLEAN.slice(0, CLEAN.indexOf('x="1"') + 4)],
  ["invalid-file", ", line 8: a triangle uses vertex 4, but its mesh has 4", CLEAN.replace('v3="3"', 'v3="4"')],
  ["invalid-file", ', line 7: v1 must be a whole number from 0, not "-1"', CLEAN.replace('v1="0"', 'v1="-1"')],
  ["invalid-file", ', line 4: x must be a number, not "1,5"; decimals take a point', CLEAN.replace('x="1"', 'x="1,5"')],
  ["invalid-file", ", line 3: <vertex> has no z", CLEAN.replace('z="0"', "")],
  ["invalid-file", ', line 2: its unit "cubit"', partXml(SQUARE, "", 'unit="cubit"')],
  ["invalid-file", ", line 2: it has a document type", CLEAN.replace("<model", "<!DOCTYPE a []><model")],
  ["invalid-file", " has no object 9", partXml(SQUARE, '<item objectid="9"/>')],
  ["invalid-file", ": object 1 is a component of itself", partXml(group(1, 2) + group(2, 1))],
  [
    "invalid-file",
    ": property 2 of group 2 is used",
    partXml(`${BASE}<object id="1">${squareXml('pid="2" p1="2"')}</object>`),
  ],
  [
    "unsupported",
    " requires an extension that is not supported: urn:b",
    partXml(SQUARE, "", 'xmlns:b="urn:b" requiredextensions="b"'),
  ],
  ["limit-exceeded", " needs limits.objects", partXml(SQUARE + doubling, '<item objectid="41"/>')],
])("a bad model is refused: %s%s", (code, message, part) =>
  expectError(load(part), code, `a.3mf/3D/3dmodel.model${message}`),
);

test("a package that lacks something says what", async () => {
  await expectError(loadBytes(zipOf({ "a.txt": "" })), "invalid-file", "a.3mf is a zip with no 3MF model in it");
  await expectError(
    load(partXml("", '<item p:path="/b.model" objectid="1"/>')),
    "invalid-file",
    "lacks its part /b.model",
  );
  await expectError(load(partXml("", ""), { "Metadata/plate_1.gcode": "" }), "invalid-file", "holds only G-code");
});

test.each(["bytes", "vertices", "triangles", "files"])("limits.%s holds", (name) => {
  const limit = name === "bytes" ? 5000 : 1;
  return expectError(
    load(CLEAN + " ".repeat(5000), {}, { limits: { [name]: limit } }),
    "limit-exceeded",
    `limits.${name}`,
  );
});
