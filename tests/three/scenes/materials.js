import { bumps, chart, disc, stripes, texels } from "./kit.js";

const pairOf =
  (kind, settingsOf = () => ({})) =>
  (kit) =>
    kit.lit(...kit.pair(new kit.THREE[`Mesh${kind}Material`](settingsOf(kit))));

export const basic = pairOf("Basic", (kit) => ({ color: 0xffd0a0, map: kit.colorTexture(chart) }));
export const lambert = pairOf("Lambert", () => ({ color: 0x60a0ff, emissive: 0x401000, emissiveIntensity: 2 }));
export const phong = pairOf("Phong", () => ({ color: 0xc03020, specular: 0x999999, shininess: 40 }));
export const physical = pairOf("Physical", () => ({ color: 0x40c080, roughness: 0.45, metalness: 0.2 }));
export const normal = pairOf("Normal");
export const normalMap = pairOf("Standard", (kit) => ({
  roughness: 0.6,
  normalMap: kit.dataTexture(bumps),
  normalScale: new kit.THREE.Vector2(1, -0.7),
}));
export const specularMap = pairOf("Phong", (kit) => ({
  color: 0x303080,
  specular: 0xffffff,
  shininess: 5,
  specularMap: kit.dataTexture(stripes),
}));
export const emissiveMap = pairOf("Standard", (kit) => ({
  color: 0x404040,
  emissive: 0xffc0ff,
  emissiveMap: kit.colorTexture(chart),
}));
export const alphaMap = pairOf("Lambert", (kit) => ({ transparent: true, alphaMap: kit.dataTexture(stripes) }));

export const metalnessAndRoughnessMaps = pairOf("Standard", (kit) => {
  const map = kit.dataTexture((u, v) => stripes(u, v).map((value) => 90 + 0.6 * value));
  return { color: 0xffc060, metalness: 1, metalnessMap: map, roughnessMap: map };
});

export function standard({ ball, mesh, at, lit }) {
  const balls = [0, 0.5, 1].flatMap((metalness) =>
    [0.25, 0.5, 0.75, 1].map((roughness) =>
      at(
        mesh(ball(0.55), "Standard", { color: 0xe0a050, metalness, roughness }),
        4.8 * roughness - 3,
        2.4 * metalness - 1.2,
      ),
    ),
  );
  return lit(...balls);
}

export function flatShading({ THREE, mesh, at, lit }) {
  const geometry = new THREE.SphereGeometry(0.8, 7, 5);
  const kinds = ["Lambert", "Phong", "Standard", "Normal"];
  return lit(
    ...kinds.map((kind, index) =>
      at(mesh(geometry, kind, { flatShading: true }), (index % 2) * 2 - 1, index < 2 ? 0.9 : -0.9),
    ),
  );
}

export function wireframe({ THREE, mesh, turned, unlit }) {
  return unlit(turned(mesh(new THREE.TetrahedronGeometry(1.8), "Basic", { wireframe: true, color: "yellow" })));
}

export function vertexAlphaAndIgnoredColors({ THREE, square, mesh, at, unlit }) {
  const geometry = square().setAttribute(
    "color",
    new THREE.Float32BufferAttribute([1, 0, 0, 1, 0, 1, 0, 0.6, 0, 0, 1, 0, 1, 1, 1, 1], 4),
  );
  return unlit(
    at(mesh(geometry, "Basic", { vertexColors: true, transparent: true }), -1.1),
    at(mesh(geometry, "Basic", { color: "tan" }), 1.1),
  );
}

export function occlusionOnSecondUvs({ THREE, square, mesh, dataTexture, colorTexture, at, unlit }) {
  const geometry = square(1.7);
  geometry.setAttribute("uv1", new THREE.Float32BufferAttribute([0, 0, 0, 1, 0.6, 0, 0.6, 1], 2));
  const maps = { map: colorTexture(chart), aoMap: dataTexture(stripes, { channel: 1 }), aoMapIntensity: 0.8 };
  const cards = ["Standard", "Lambert", "Basic"].map((kind, index) =>
    at(mesh(geometry, kind, maps), 1.8 * index - 1.8),
  );
  return unlit(...cards, new THREE.AmbientLight(0xffffff, 3));
}

export function storedTangents({ ball, mesh, dataTexture, at, lit }) {
  const balls = [1, -1].map((sign) => {
    const geometry = ball();
    geometry.computeTangents();
    const { tangent } = geometry.attributes;
    for (let vertex = 0; vertex < tangent.count; vertex++) tangent.setW(vertex, sign * tangent.getW(vertex));
    return at(mesh(geometry, "Lambert", { normalMap: dataTexture(bumps) }), 1.2 * sign);
  });
  return lit(...balls);
}

export function normalMapsFromBehind({ THREE, square, mesh, dataTexture, at, turned, lit }) {
  const card = (side, x) =>
    turned(at(mesh(square(), "Phong", { side, normalMap: dataTexture(bumps) }), x), 0, Math.PI + 0.23);
  return lit(card(THREE.BackSide, -1.1), card(THREE.DoubleSide, 1.1));
}

export function textureTransforms({ THREE, square, mesh, colorTexture, at, unlit }) {
  const first = colorTexture((u, v) => stripes(u, v).map((value, channel) => (value + chart(u, v)[channel]) / 2));
  const cards = [THREE.RepeatWrapping, THREE.MirroredRepeatWrapping, THREE.ClampToEdgeWrapping].map((wrap, index) => {
    const map = Object.assign(first.clone(), { wrapS: wrap, wrapT: wrap, rotation: 0.4 * index, needsUpdate: true });
    map.repeat.set(1.6, 1.3);
    map.offset.set(0.2, -0.1);
    map.center.set(0.5, 0.3);
    return at(mesh(square(1.7), "Basic", { map }), 1.8 * index - 1.8);
  });
  return unlit(...cards);
}

export function dataTextures({ THREE, square, mesh, colorTexture, at, unlit }) {
  const maps = [colorTexture(chart, { flipY: true }), colorTexture(chart, { colorSpace: THREE.NoColorSpace })];
  return unlit(...maps.map((map, index) => at(mesh(square(), "Basic", { map }), 2.2 * index - 1.1)));
}

export function mipmaps({ THREE, square, mesh, colorTexture, at, turned, unlit }) {
  const map = colorTexture(stripes, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping });
  map.repeat.set(12, 12);
  return unlit(turned(at(mesh(square(60), "Basic", { map }), 0, -1), -Math.PI / 2, 0));
}

export function textureThatHasNotLoaded({ THREE, pair, lit }) {
  return lit(...pair(new THREE.MeshLambertMaterial({ map: new THREE.Texture(), emissive: 0x400000 })));
}

export function sides({ THREE, mesh, at, turned, lit }) {
  const tube = new THREE.CylinderGeometry(0.6, 0.6, 1.6, 24, 1, true);
  return lit(
    ...[THREE.FrontSide, THREE.BackSide, THREE.DoubleSide].map((side, index) =>
      turned(at(mesh(tube, "Lambert", { side }), 1.6 * index - 1.6), 0.9, 0),
    ),
  );
}

export function transparency({ THREE, square, ball, knot, mesh, at, lit }) {
  const glass = (geometry, color, more) =>
    mesh(geometry, "Lambert", { color, transparent: true, opacity: 0.5, ...more });
  // Its origin is behind the others, and its centre, which three.js sorts by, is in front.
  const shifted = at(glass(square().translate(0, 0, 4), "red"), -0.3, -0.4, -3);
  const notTransparent = at(mesh(ball(0.5), "Lambert", { opacity: 0.2 }), 0, 1, -1);
  return lit(
    shifted,
    at(glass(knot(), "cyan", { side: THREE.DoubleSide }), 1.1),
    at(glass(ball(), "yellow"), -1.1, 0.3, -0.5),
    notTransparent,
  );
}

export function additiveBlending({ THREE, ball, mesh, at, unlit }) {
  const glow = (color, x, y) =>
    at(
      mesh(ball(), "Basic", {
        color,
        blending: THREE.AdditiveBlending,
        transparent: true,
        opacity: 0.8,
        depthWrite: false,
      }),
      x,
      y,
    );
  return unlit(glow("red", -0.5, -0.3), glow("lime", 0.5, -0.3), glow("blue", 0, 0.5));
}

export function alphaTest({ square, mesh, colorTexture, at, unlit }) {
  const card = (x, z, more) =>
    at(mesh(square(3), "Basic", { map: colorTexture(disc), alphaTest: 0.4, ...more }), x, 0, z);
  return unlit(card(-0.7, 0.3), card(0.7, 0, { color: "cyan", opacity: 0.5 }));
}

export function depthFlags({ square, ball, mesh, at, lit }) {
  // Opaque objects are drawn in the order in which their materials were made.
  const backdrop = at(mesh(square(), "Basic", { color: "green", depthTest: false }), -0.8, 0, 2);
  const floor = at(mesh(square(), "Basic", { color: "navy", depthWrite: false }), 1.2, 0, 1.5);
  const solid = mesh(ball(1.2), "Lambert");
  return lit(at(mesh(ball(), "Basic", { color: "red", depthTest: false }), 0, -1, -4), solid, floor, backdrop);
}

export function overrideMaterial({ THREE, pair, lit }) {
  const view = lit(...pair(new THREE.MeshBasicMaterial()));
  view.scene.overrideMaterial = new THREE.MeshLambertMaterial({ color: "orchid" });
  return view;
}

export const bumpMap = pairOf("Phong", (kit) => ({ bumpMap: kit.dataTexture(stripes), bumpScale: 2 }));

export function lightMap({ square, mesh, colorTexture, at, unlit }) {
  const maps = { color: "wheat", lightMap: colorTexture(chart), lightMapIntensity: 2.5 };
  return unlit(
    ...["Standard", "Lambert", "Basic"].map((kind, index) => at(mesh(square(1.7), kind, maps), 1.8 * index - 1.8)),
  );
}

export function mixedFilters({ THREE, square, mesh, colorTexture, at, turned, unlit }) {
  const checks = (u, v) => ((Math.floor(16 * u) + Math.floor(16 * v)) % 2 ? [255, 255, 255] : chart(u, v));
  const card = (x, filters, repeat) => {
    const map = colorTexture(checks, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, ...filters });
    map.repeat.setScalar(repeat);
    return turned(at(mesh(square(1.7), "Basic", { map }), x, repeat > 1 ? 0.9 : -0.9), -0.2, 0.2, 0.1);
  };
  const mixes = [{ magFilter: THREE.NearestFilter }, { minFilter: THREE.NearestMipmapLinearFilter }];
  return unlit(...mixes.flatMap((filters, index) => [0.2, 1.3].map((repeat) => card(2 * index - 1, filters, repeat))));
}

/** Noise and lone texels show how each level was averaged. 125 and 75 halve to odd sizes too, and 100 does later. */
export function oddMipmaps({ THREE, square, mesh, colorTexture, at, unlit }) {
  const noise = (u, v) => [1, 2, 3].map((seed) => ((9731 * u * seed + 7919 * v) ** 2 % 1 < 0.3 ? 255 : 0));
  const cards = [125, 75, 100].flatMap((size, column) =>
    [THREE.SRGBColorSpace, THREE.NoColorSpace].map((colorSpace, row) => {
      const image = { width: size, height: size, data: texels(size, noise) };
      const map = colorTexture(noise, { image, colorSpace, wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping });
      map.repeat.setScalar(1 + row);
      return at(mesh(square(1.7), "Basic", { map }), 1.8 * column - 1.8, 1.8 * row - 0.9);
    }),
  );
  return unlit(...cards);
}
