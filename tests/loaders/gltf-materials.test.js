import { loadModel } from "rastile/loaders";
import { describe, expect, test } from "vitest";
import { gltfOf, QUARTERS_PNG } from "./gltf-files.js";
import { drawablesOf } from "./helpers.js";
import { BLUE, GREEN, IMAGE_CASES, jpegFile, RED, rgbaPng, WHITE, worstError } from "./image-files.js";

/** `describeMaterial` is the material's JSON, or gives it. */
async function meshWith(describeMaterial, attributesOf) {
  const file = gltfOf((gltf) => {
    const json = typeof describeMaterial === "function" ? describeMaterial(gltf) : describeMaterial;
    gltf.shape({ material: json && gltf.add("materials", json), attributes: attributesOf?.(gltf) });
  });
  const model = await loadModel(file.glb());
  const [{ material, geometry }] = drawablesOf(model);
  return { material, geometry, warnings: model.warnings };
}

const materialOf = async (json) => (await meshWith(json)).material;
const mapped = (baseColorTexture) => ({ pbrMetallicRoughness: { baseColorTexture } });

test("no material is white, rough metal", async () => {
  expect(await materialOf(undefined)).toMatchObject({
    shading: "pbr",
    color: [1, 1, 1],
    metalness: 1,
    roughness: 1,
    side: "front",
  });
});

test("factors and maps go where they belong, each in its colour space", async () => {
  const material = await materialOf((gltf) => {
    const use = { index: gltf.texture(QUARTERS_PNG) };
    return {
      name: "<b>paint</b>",
      pbrMetallicRoughness: {
        baseColorFactor: [0.1, 0.2, 0.3, 1],
        metallicFactor: 0.4,
        roughnessFactor: 1.01,
        baseColorTexture: use,
        metallicRoughnessTexture: use,
      },
      normalTexture: { ...use, scale: 2 },
      occlusionTexture: { ...use, strength: 0.5 },
      emissiveTexture: use,
      emissiveFactor: [1, 0, 0.5],
      doubleSided: true,
      extensions: { KHR_materials_emissive_strength: { emissiveStrength: 6 } },
    };
  });
  expect(material).toMatchObject({
    name: "<b>paint</b>",
    color: [0.1, 0.2, 0.3],
    metalness: 0.4,
    roughness: 1,
    side: "double",
  });
  expect(material).toMatchObject({
    normalScale: [2, -2],
    occlusionStrength: 0.5,
    emissive: [1, 0, 0.5],
    emissiveIntensity: 6,
  });
  expect([...material.map.data]).toEqual([RED, GREEN, BLUE, WHITE].flat());
  expect([material.map.colorSpace, material.normalMap.colorSpace]).toEqual(["srgb", "linear"]);
  expect(material.emissiveMap).toBe(material.map);
  for (const name of ["metalnessMap", "roughnessMap", "occlusionMap"]) expect(material[name]).toBe(material.normalMap);
});

test.each([
  [{}, { opacity: 1, alphaTest: 0, blending: "opaque" }],
  [{ alphaMode: "BLEND" }, { opacity: 0.5, blending: "alpha" }],
  [
    { alphaMode: "MASK", alphaCutoff: 0.25 },
    { opacity: 1, alphaTest: 0.5, blending: "opaque" },
  ],
  [
    { alphaMode: "MASK", alphaCutoff: 0.75 },
    { opacity: 0, alphaTest: 1 },
  ],
])("an alpha of a half with %o", async (mode, expected) => {
  expect(await materialOf({ ...mode, pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 0.5] } })).toMatchObject(
    expected,
  );
});

test.each([
  [{}, { filter: "trilinear", mipmaps: true, wrap: ["repeat", "repeat"] }],
  [
    { magFilter: 9728, minFilter: 9728, wrapS: 33071, wrapT: 33648 },
    { filter: "nearest", mipmaps: false, wrap: ["clamp", "mirror"] },
  ],
  [{ minFilter: 9985 }, { filter: "bilinear", mipmaps: true }],
  [
    { magFilter: 9729, minFilter: 9728 },
    { magFilter: "linear", minFilter: "nearest", mipmaps: false },
  ],
  [
    { magFilter: 9728, minFilter: 9987 },
    { magFilter: "nearest", minFilter: "linear", mipmapFilter: "linear" },
  ],
  [{ minFilter: 9986 }, { magFilter: "linear", minFilter: "nearest", mipmapFilter: "linear", mipmaps: true }],
  [{ magFilter: 9728 }, { minFilter: "nearest", mipmapFilter: "nearest", mipmaps: true }],
])("the sampler %o", async (sampler, expected) => {
  const { map } = await materialOf((gltf) =>
    mapped({ index: gltf.texture(QUARTERS_PNG, { sampler: gltf.add("samplers", sampler) }) }),
  );
  expect(map).toMatchObject(expected);
});

test("JPEG, and WebP ahead of its fallback", async () => {
  const jpeg = await materialOf((gltf) => mapped({ index: gltf.texture(jpegFile([[RED]])) }));
  expect(worstError(jpeg.map.data.subarray(0, 4), RED)).toBeLessThan(4);
  const { bytes, width, height } = IMAGE_CASES.find(({ name }) => /lossy WebP/.test(name));
  const webp = await materialOf((gltf) => {
    const source = gltf.add("images", { uri: `data:image/webp;base64,${Buffer.from(bytes).toString("base64")}` });
    return mapped({ index: gltf.texture(rgbaPng([[RED]]), { extensions: { EXT_texture_webp: { source } } }) });
  });
  expect(webp.map).toMatchObject({ width, height });
});

test.each([1, 3])("a transform may move a map to UV set %d", async (texCoord) => {
  const transform = { offset: [1, 2], rotation: 3, scale: [4, 5] };
  const { material, geometry } = await meshWith(
    (gltf) => {
      const index = gltf.texture(QUARTERS_PNG);
      return {
        ...mapped({ index }),
        occlusionTexture: { index, extensions: { KHR_texture_transform: { ...transform, texCoord } } },
      };
    },
    (gltf) =>
      Object.fromEntries([0, 1, 2, 3].map((set) => [`TEXCOORD_${set}`, gltf.accessor("VEC2", Array(6).fill(set))])),
  );
  expect(material.uvTransforms).toEqual({ occlusionMap: { uvSet: 1, ...transform } });
  expect([geometry.uvs[0], geometry.uvs2[0]]).toEqual([0, texCoord]);
});

test("a missing image is one warning, and leaves no glow or metal all over", async () => {
  const { material, warnings } = await meshWith((gltf) => {
    const use = { index: gltf.add("textures", { source: gltf.add("images", { uri: "gone.png" }) }) };
    return { pbrMetallicRoughness: { metallicRoughnessTexture: use }, emissiveTexture: use, emissiveFactor: [1, 1, 1] };
  });
  expect(warnings).toEqual([expect.stringMatching(/gone\.png/)]);
  expect(material).toMatchObject({ metalness: 0, emissive: 0 });
});

test("unlit", async () => {
  const json = { emissiveFactor: [1, 1, 1], extensions: { KHR_materials_unlit: {} } };
  expect(await materialOf(json)).toMatchObject({ shading: "unlit", emissive: 0 });
});

describe("extensions", () => {
  const specularGlossiness = (json) => ({ extensions: { KHR_materials_pbrSpecularGlossiness: json } });

  test.each([
    ["gold", [0, 0, 0], [1, 0.8, 0.4], [25, 20, 10]],
    ["plastic", [0.5, 0, 0], [0.03, 0.03, 0.03], [0.75, 0.75, 0.75]],
  ])("specular-glossiness %s", async (_, color, specularFactor, specularColor) => {
    const material = await materialOf(
      specularGlossiness({ diffuseFactor: [...color, 1], specularFactor, glossinessFactor: 0.75 }),
    );
    expect(material).toMatchObject({ color, specularColor, metalness: 0, roughness: 0.25 });
  });

  test("a specular factor counts beside a diffuse map, unless it would hide that", async () => {
    const withFactor = (specularFactor) =>
      materialOf((gltf) =>
        specularGlossiness({ diffuseTexture: { index: gltf.texture(QUARTERS_PNG) }, specularFactor }),
      );
    expect((await withFactor([0.2, 0, 0.4])).specularColor).toEqual([5, 0, 10]);
    expect((await withFactor(undefined)).specularColor).toBe(0xffffff);
  });

  test("a specular-glossiness map gives F0 and the roughness", async () => {
    const texels = [
      [0, 0, 0, 110],
      [255, 200, 100, 250],
    ];
    const { specularColor, specularColorMap, roughness, roughnessMap } = await materialOf((gltf) =>
      specularGlossiness({
        specularGlossinessTexture: { index: gltf.texture(rgbaPng([texels])) },
        glossinessFactor: 0.5,
      }),
    );
    expect([specularColor, [...specularColorMap.data]]).toEqual([[25, 25, 25], texels.flat()]);
    expect([roughness, roughnessMap.data[1], roughnessMap.data[5]]).toEqual([1, 200, 130]);
  });

  test.each([
    ["ior", { ior: 1.33 }, { ior: 1.33 }],
    ["ior", { ior: 0 }, { ior: 1e6 }],
    [
      "specular",
      { specularFactor: 0.5, specularColorFactor: [2, 1, 0] },
      { specularIntensity: 0.5, specularColor: [2, 1, 0] },
    ],
    ["transmission", { transmissionFactor: 1 }, { transmission: 1, blending: "opaque" }],
    [
      "volume",
      { thicknessFactor: 2, attenuationDistance: 3, attenuationColor: [1, 1, 0.5] },
      { thickness: 2, attenuationDistance: 3, attenuationColor: [1, 1, 0.5] },
    ],
    ["volume", { attenuationDistance: 0 }, { attenuationDistance: Infinity }],
    ["dispersion", { dispersion: 2 }, { dispersion: 2 }],
    [
      "clearcoat",
      { clearcoatFactor: 1.01, clearcoatRoughnessFactor: 0.25 },
      { clearcoat: 1, clearcoatRoughness: 0.25 },
    ],
    ["sheen", { sheenColorFactor: [1, 0, 0] }, { sheen: 1, sheenColor: [1, 0, 0], sheenRoughness: 0 }],
    [
      "iridescence",
      { iridescenceFactor: 1, iridescenceThicknessMaximum: 900 },
      { iridescence: 1, iridescenceIOR: 1.3, iridescenceThicknessRange: [100, 900] },
    ],
    [
      "anisotropy",
      { anisotropyStrength: 0.5, anisotropyRotation: 1 },
      { anisotropy: 0.5, anisotropyRotation: 1, normalScale: [1, -1] },
    ],
  ])("%s: %j", async (name, extension, expected) => {
    expect(await materialOf({ extensions: { [`KHR_materials_${name}`]: extension } })).toMatchObject(expected);
  });

  test.each([
    ["specular", "specularTexture", "specularIntensityMap", "linear"],
    ["specular", "specularColorTexture", "specularColorMap", "srgb"],
    ["transmission", "transmissionTexture", "transmissionMap", "linear"],
    ["volume", "thicknessTexture", "thicknessMap", "linear"],
    ["clearcoat", "clearcoatTexture", "clearcoatMap", "linear"],
    ["clearcoat", "clearcoatRoughnessTexture", "clearcoatRoughnessMap", "linear"],
    ["clearcoat", "clearcoatNormalTexture", "clearcoatNormalMap", "linear"],
    ["sheen", "sheenColorTexture", "sheenColorMap", "srgb"],
    ["sheen", "sheenRoughnessTexture", "sheenRoughnessMap", "linear"],
    ["iridescence", "iridescenceTexture", "iridescenceMap", "linear"],
    ["iridescence", "iridescenceThicknessTexture", "iridescenceThicknessMap", "linear"],
    ["anisotropy", "anisotropyTexture", "anisotropyMap", "linear"],
  ])("%s: %s is the %s", async (name, key, map, colorSpace) => {
    const material = await materialOf((gltf) => ({
      extensions: { [`KHR_materials_${name}`]: { [key]: { index: gltf.texture(QUARTERS_PNG), texCoord: 1 } } },
    }));
    expect(material).toMatchObject({ mapNames: [map], [map]: { colorSpace }, uvTransforms: { [map]: { uvSet: 1 } } });
  });
});

describe("variants", () => {
  const load = (mappings) => {
    const file = gltfOf((gltf) => {
      gltf.json.extensions = { KHR_materials_variants: { variants: [{ name: "navy" }, { name: "pink" }, {}] } };
      gltf.json.extensionsRequired = gltf.json.extensionsUsed = ["KHR_materials_variants"];
      gltf.add("materials", { name: "plain" });
      gltf.add("materials", { name: "blue" });
      gltf.add("materials", { name: "print", ...mapped({ index: gltf.texture(QUARTERS_PNG), texCoord: 2 }) });
      const attributes = { TEXCOORD_2: gltf.accessor("VEC2", Array(6).fill(0.5)) };
      gltf.shape({ material: 0, attributes, extensions: { KHR_materials_variants: { mappings } } });
    });
    return loadModel(file.glb());
  };
  const shown = (model) => drawablesOf(model)[0].material.name;

  test("each gives its materials, and a clone chooses for itself", async () => {
    const model = await load([
      { material: 1, variants: [0] },
      { material: 2, variants: [2] },
    ]);
    expect([model.variants, model.variant, shown(model)]).toEqual([["navy", "pink", "variants[2]"], null, "plain"]);
    model.variant = "navy";
    const copy = model.clone();
    model.variant = "pink";
    expect([shown(model), copy.variant, shown(copy)]).toEqual(["plain", "navy", "blue"]);
    copy.variant = "variants[2]";
    expect([shown(model), shown(copy), drawablesOf(copy)[0].geometry.uvs[0]]).toEqual(["plain", "print", 0.5]);
    expect(() => Object.assign(model, { variant: "teal" })).toThrow(/one of "navy", "pink".*not "teal"/);
    expect(model.variant).toBe("pink");
  });

  test("a mapping to a variant that is not listed is refused", async () => {
    await expect(load([{ material: 1, variants: [3] }])).rejects.toThrow(/mappings\[0\].*one of the 3 variants, not 3/);
  });
});

test("primitives with and without tangents share a material, and tangents of zeros count as none", async () => {
  const file = gltfOf((gltf) => {
    const material = gltf.add("materials", { name: "brick", normalTexture: { index: gltf.texture(QUARTERS_PNG) } });
    const NORMAL = gltf.accessor("VEC3", [0, 0, 1, 0, 0, 1, 0, 0, 1]);
    const stored = (...tangent) => ({ NORMAL, TANGENT: gltf.accessor("VEC4", [...tangent, ...tangent, ...tangent]) });
    for (const attributes of [stored(1, 0, 0, 1), { NORMAL }, stored(0, 0, 0, 1)]) gltf.shape({ material, attributes });
  });
  const meshes = drawablesOf(await loadModel(file.glb()));
  // With green turned against v, the bitangent is that of the file.
  expect(meshes.map(({ geometry }) => geometry.tangents?.slice(0, 4).join())).toEqual([
    "1,0,0,-1",
    undefined,
    undefined,
  ]);
  expect(meshes[0].material).toMatchObject({ name: "brick", normalScale: [1, -1] });
  expect(meshes[1].material).toBe(meshes[0].material);
});

test("morph targets move colours and the UVs that the material reads", async () => {
  const file = gltfOf((gltf) => {
    const baseColorTexture = { index: gltf.texture(QUARTERS_PNG) };
    const material = gltf.add("materials", { pbrMetallicRoughness: { baseColorTexture } });
    const each = (...values) => gltf.accessor(`VEC${values.length}`, [...values, ...values, ...values]);
    const attributes = { COLOR_0: each(1, 0, 0, 0.5), TEXCOORD_0: each(0, 0) };
    const targets = [{ COLOR_0: each(-1, 1, 0, -0.5), TEXCOORD_0: each(0.5, 0.25) }];
    gltf.shape({ material, attributes, targets });
  });
  const [{ geometry }] = drawablesOf(await loadModel(file.glb()));
  expect([...geometry.morphs.colors.data.slice(0, 4), ...geometry.morphs.uvs.data.slice(0, 2)]).toEqual([
    -1, 1, 0, -0.5, 0.5, 0.25,
  ]);
});
