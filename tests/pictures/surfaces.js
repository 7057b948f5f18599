// Pictures of materials, textures and light.
import { AmbientLight, Box3, EnvironmentLight, HemisphereLight, PointLight, SpotLight, Texture } from "rastile";
import { times } from "../support/random.js";
import { at, ground, pictureForEach, samples, sunlight, tabletop, vividTexture } from "./stage.js";

const MAPS = "map alphaMap emissiveMap roughnessMap metalnessMap specularMap occlusionMap lightMap normalMap bumpMap";

/** Cells of colour, and one that is a sun. */
function sky(random) {
  const data = times(16 * 8, (cell) => (cell === 92 ? [60, 50, 40, 1] : [...random.numbers(3, 0, cell / 160), 1]));
  return new Texture({ width: 16, height: 8, type: "float", data: data.flat() });
}

const LIGHTS = {
  directional: () => [...sunlight(), sunlight({ color: "coral", direction: [3, 0, 1] })[0]],
  hemisphere: () => [new HemisphereLight({ color: "skyblue", groundColor: "brown", direction: [1, 3, 0] })],
  environment: () => [new EnvironmentLight({ color: "wheat" }).rotate([0, 1, 0], 0.7)],
  picture: (random) => [new EnvironmentLight({ map: sky(random) })],
  point: () => [
    at([-2, 1, 1], new PointLight({ color: "red", range: 4, falloff: "linear" })),
    at([0, 1.5, 1.5], new PointLight({ color: "lime", intensity: 2, falloff: "inverse-square" })),
    at([2, 1, 1], new PointLight({ color: "blue", intensity: 3, range: 5, falloff: 1.4 })),
  ],
  spot: () => [
    at([-2, 3, 2], new SpotLight({ angle: 0.4, range: 12 })).lookAt([-1, 0, 0]),
    at([2, 3, 2], new SpotLight({ color: "gold", angle: 0.5, penumbra: 0.6, range: 12 })).lookAt([1, 0, 0]),
  ],
  many: (random) => [
    new AmbientLight({ intensity: 0.05 }),
    ...times(40, () => at(random.vector(2.5), new PointLight({ color: random.color(), range: 1.5 }))),
  ],
};

const everyLight = () => [...sunlight({ intensity: 0.5 }), ...LIGHTS.point(), ...LIGHTS.environment()];

const litModels = (random, options) =>
  samples(random, [
    { color: "tomato", ...options },
    { shading: "phong", color: "teal", specular: "white", shininess: 20, ...options },
    { shading: "pbr", color: "khaki", roughness: 0.4, ...options },
    { shading: "pbr", color: "gold", metalness: 1, roughness: 0.25, ...options },
  ]);

function shadingModel(random, shading) {
  const variants = [
    { color: "tomato", vertexColors: false },
    { map: vividTexture(random) },
    { flatShading: true, emissive: "navy", emissiveIntensity: 2 },
    { side: "back", opacity: 0.7, map: vividTexture(random, { hasAlpha: true }) },
  ];
  const materials = variants.map((options) => ({ shading, color: "darkgray", ...options }));
  return tabletop([...samples(random, materials), ground({ shading }), ...sunlight(), ...LIGHTS.point()]);
}

function oneMap(random, name) {
  const map = vividTexture(random, { width: 16, height: 16, colorSpace: name === "map" ? "srgb" : "linear" });
  const needs = {
    alphaMap: { blending: "alpha" },
    emissiveMap: { emissive: "gray" },
    lightMap: { lightMapIntensity: 0.7 },
    occlusionMap: { occlusionStrength: 0.8 },
    bumpMap: { bumpScale: 3 },
  };
  const options = { [name]: map, ...needs[name] };
  return tabletop([...litModels(random, options), ground({ shading: "unlit", ...options }), ...everyLight()]);
}

function everyMap(random) {
  const map = () => vividTexture(random, { filter: random.pick(["nearest", "bilinear", "trilinear"]) });
  const transform = () => ({ uvSet: random.integer(0, 1), rotation: random.next(), offset: random.numbers(2, 0, 1) });
  const each = (make) => Object.fromEntries(MAPS.split(" ").map((name) => [name, make()]));
  const options = { ...each(map), uvTransforms: each(transform), emissive: 0x303030, alphaTest: 0.02 };
  return tabletop([...litModels(random, options), ground({ shading: "pbr", ...options }), ...everyLight()]);
}

function tangents(random) {
  const options = {
    shading: "pbr",
    color: "gray",
    roughness: 0.4,
    normalMap: vividTexture(random, { colorSpace: "linear" }),
  };
  const variants = [{ unitTangents: true }, { normalScale: [2, -1] }, { flatShading: true }, { side: "back" }];
  const materials = variants.map((variant) => ({ ...options, ...variant }));
  return tabletop([...samples(random, materials), ...everyLight()]);
}

/** Magnified and minified, at a size that is a power of two and at one that is not. */
function sampler(random, sampling) {
  const mapped = (width, height, scale, more) => ({
    map: vividTexture(random, { width, height, ...sampling, ...more }),
    uvTransforms: { map: { scale: [scale, scale], offset: [-scale / 3, -scale / 3] } },
  });
  const materials = [mapped(4, 4, 3), mapped(5, 3, 3), mapped(64, 64, 3), mapped(37, 50, 2, { mipmaps: false })];
  const plain = { map: vividTexture(random, { width: 128, height: 128, ...sampling }) };
  return tabletop([...samples(random, materials), ground(plain), ...sunlight()]);
}

function shadows(random, options, groundOptions) {
  const cutOut = { map: vividTexture(random, { hasAlpha: true }), alphaTest: 0.5, side: "double" };
  const nodes = samples(random, [{}, cutOut, { shading: "pbr", roughness: 0.4 }, { opacity: 0.5 }]);
  nodes[0].castsShadows = nodes[5].receivesShadows = false;
  const lights = sunlight({ castsShadows: true, direction: [-2, 2, -1], ...options });
  return tabletop([...nodes, ground(groundOptions), ...lights], { background: groundOptions ? null : "navy" });
}

function toned(random, settings) {
  const exempt = ground({ toneMapped: false, color: "gray" });
  return tabletop([...litModels(random), exempt, ...sunlight({ intensity: 2.5 })], { exposure: 1.3, ...settings });
}

function fogged(random, fog) {
  const materials = [{ fog: false }, { shading: "pbr" }, { opacity: 0.6 }, { blending: "additive" }];
  return tabletop([...samples(random, materials), ground({ color: "green" }, 30), ...sunlight()], { fog });
}

function blended(random, background) {
  const map = vividTexture(random, { hasAlpha: true });
  const materials = [
    { map, blending: "alpha", side: "double" },
    { map, blending: "additive", sort: "submitted" },
    { map, alphaTest: 0.5, side: "double" },
    { color: "red", opacity: 0.5, depthTest: false },
  ];
  return tabletop([...samples(random, materials), ground({ depthWrite: false }, 2), ...sunlight()], { background });
}

function layers(random) {
  const map = vividTexture(random, { width: 8, height: 8, colorSpace: "linear" });
  const materials = [
    { color: "darkred", roughness: 0.6, clearcoat: 1, clearcoatNormalMap: map, clearcoatNormalScale: 0.2 },
    { color: "navy", sheen: 1, sheenColor: "pink", sheenRoughness: 0.5, specularColor: "aqua", ior: 2 },
    { color: "gray", metalness: 1, roughness: 0.2, iridescence: 1, iridescenceThicknessMap: map },
    { color: "goldenrod", metalness: 1, roughness: 0.2, anisotropy: 0.8, anisotropyRotation: 0.4 },
  ];
  return tabletop([
    ...samples(
      random,
      materials.map((options) => ({ shading: "pbr", ...options })),
    ),
    ground(),
    ...everyLight(),
  ]);
}

function glass(random, background) {
  const materials = [
    { roughness: 0, color: "skyblue" },
    { roughness: 0, thickness: 0.8, dispersion: 10 },
    { roughness: 0.4, thickness: 0.5, attenuationColor: "orange", attenuationDistance: 0.5 },
    { roughness: 0.1, opacity: 0.6, iridescence: 1 },
  ];
  const nodes = samples(
    random,
    materials.map((options) => ({ shading: "pbr", transmission: 1, ...options })),
  );
  const floor = ground({ color: "white", map: vividTexture(random, { filter: "nearest" }) }, 4);
  const settings = { toneMapping: "neutral", ...(background === "nothing" && { background: null }) };
  return tabletop([...nodes, floor, ...sunlight({ castsShadows: true }), ...LIGHTS.environment()], settings);
}

export const surfaces = {
  ...pictureForEach("background", [0, 0.4], (random, backgroundBlurriness) =>
    tabletop([...litModels(random), ...sunlight()], { background: sky(random), backgroundBlurriness }),
  ),
  ...pictureForEach("shading", ["unlit", "flat", "lambert", "phong", "pbr", "normal"], shadingModel),
  ...pictureForEach("with", MAPS.split(" "), oneMap),
  "every-map": everyMap,
  layers,
  ...pictureForEach("glass-on", ["colour", "nothing"], glass),
  tangents,
  ...pictureForEach("filter", ["nearest", "bilinear", "trilinear"], (random, filter) => sampler(random, { filter })),
  ...pictureForEach("wrap", ["clamp", "mirror"], (random, wrap) => sampler(random, { wrap })),
  "filter-mixed": (random) => sampler(random, { magFilter: "nearest", minFilter: "linear" }),
  "wrap-mixed": (random) => sampler(random, { wrap: ["mirror", "clamp"], filter: "nearest" }),
  ...pictureForEach("light", Object.keys(LIGHTS), (random, kind) =>
    tabletop([...litModels(random), ground(), ...LIGHTS[kind](random)]),
  ),
  "shadows-hard": (random) => shadows(random, { shadowSoftness: 1 }),
  "shadows-soft": (random) => shadows(random, { shadowSoftness: 6 }),
  "shadows-bounded": (random) => shadows(random, { shadowBounds: new Box3([-1.5, -2, -3], [1.5, 2, 3]) }),
  "shadows-alone": (random) => shadows(random, {}, { shading: "shadow", color: "maroon", opacity: 0.6 }),
  ...pictureForEach("tone", ["none", "linear", "reinhard", "aces", "agx", "neutral"], (random, toneMapping) =>
    toned(random, { toneMapping }),
  ),
  "linear-output": (random) => toned(random, { colorSpace: "linear" }),
  "fog-linear": (random) => fogged(random, { color: "wheat", near: 3, far: 9 }),
  "fog-exponential": (random) => fogged(random, { color: "wheat", density: 0.15 }),
  "blending-over-opaque": (random) => blended(random, "teal"),
  "blending-over-transparent": (random) => blended(random, null),
};
