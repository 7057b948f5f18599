// Scenes that combine what the engine's list allows, since each feature can be right alone and wrong along with another.
import { bumps, chart, disc, kit, stripes } from "./kit.js";

const { THREE, at, turned } = kit;

/** `next` gives numbers from 0 to 1. It returns a view, and `notes` on what is in it. */
export function randomScene(next) {
  const notes = [];
  const between = (least, most) => least + (most - least) * next();
  const pick = (...choices) => choices[Math.floor(next() * choices.length)];
  const color = () => new THREE.Color(between(0.1, 1), between(0.1, 1), between(0.1, 1));
  const sometimes = (share, note, change) => {
    if (next() >= share) return;
    notes.push(note);
    change();
  };

  const texture = (colorAt, make = kit.dataTexture) => {
    const wrap = pick(THREE.RepeatWrapping, THREE.MirroredRepeatWrapping);
    const map = make(colorAt, { channel: pick(0, 0, 1), wrapS: wrap, wrapT: wrap, flipY: pick(true, false) });
    map.repeat.set(between(0.4, 1), between(0.4, 1));
    return map;
  };
  const VALUES = {
    map: () => texture(pick(chart, disc), kit.colorTexture),
    alphaMap: () => texture(stripes),
    normalMap: () => texture(bumps),
    aoMap: () => texture(stripes),
    lightMap: () => texture(chart, kit.colorTexture),
    emissiveMap: () => texture(chart, kit.colorTexture),
    specularMap: () => texture(stripes),
    metalnessMap: () => texture(stripes),
    emissive: () => color().multiplyScalar(0.3),
    specular: color,
    shininess: () => between(0, 30),
    metalness: next,
    roughness: () => between(0.4, 1.1),
    opacity: () => between(0.4, 1),
    alphaTest: () => 0.3,
    transparent: () => true,
    blending: () => THREE.AdditiveBlending,
    side: () => pick(THREE.BackSide, THREE.DoubleSide),
    forceSinglePass: () => true,
    depthTest: () => false,
    depthWrite: () => false,
    vertexColors: () => true,
    flatShading: () => true,
    toneMapped: () => false,
    fog: () => false,
  };

  function material(kind) {
    const made = new THREE[`${kind}Material`]();
    notes.push(`\n${kind}`);
    made.color?.copy(color());
    for (const [name, value] of Object.entries(VALUES)) {
      if (name in made) sometimes(0.17, name, () => Object.assign(made, { [name]: value() }));
    }
    if (made.blending === THREE.AdditiveBlending) made.transparent = true;
    return made;
  }

  function geometry(shape = pick(kit.ball, kit.box, kit.square)) {
    const made = shape();
    const { uv, position } = made.attributes;
    const size = pick(3, 4);
    const colors = Array.from(
      { length: size * uv.count },
      (_, at) => 0.7 + 0.3 * position.array[3 * ((at / size) | 0) + ((at % size) % 3)],
    );
    const swapped = uv.array.map((_, index) => uv.array[index ^ 1]);
    notes.push(made.type);
    made.setAttribute("uv1", new THREE.BufferAttribute(swapped, 2));
    return made.setAttribute("color", new THREE.Float32BufferAttribute(colors, size));
  }

  function mesh() {
    const kind = pick("Basic", "Lambert", "Phong", "Standard", "Physical", "Normal");
    const surface = material(`Mesh${kind}`);
    let made = new THREE.Mesh(geometry(), surface);
    sometimes(surface.transparent || !surface.depthWrite || !surface.depthTest ? 0 : 0.3, "instanced", () => {
      made = new THREE.InstancedMesh(made.geometry, surface, 2);
      made.setMatrixAt(1, new THREE.Matrix4().makeScale(0.5, 0.8, 0.6).setPosition(0.5, 1, 0.5));
      for (const index of [0, 1]) made.setColorAt(index, color());
    });
    sometimes(0.2, "mirrored", () => made.scale.set(-1, 0.7, 1.2));
    sometimes(0.2, "renderOrder", () => Object.assign(made, { renderOrder: pick(-1, 1) }));
    return Object.assign(turned(made, between(-1, 1), between(-1, 1)), { castShadow: true, receiveShadow: true });
  }

  function other() {
    const kind = pick("Sprite", "Points", "LineBasic");
    if (kind === "Sprite") return new THREE.Sprite(Object.assign(material(kind), { vertexColors: false }));
    if (kind === "LineBasic") return turned(new THREE.LineLoop(geometry(kit.square), material(kind)));
    const made = new THREE.Points(geometry(kit.square).deleteAttribute("uv"), material(kind));
    return turned(made);
  }

  const view = kit.lit(at(mesh(), -0.9, 0, 0), at(mesh(), 0.8, 0, -0.7), at(other(), 0, -0.5, 1));
  const { scene } = view;
  const settings = { toneMapping: THREE.NoToneMapping, outputColorSpace: THREE.SRGBColorSpace, sortObjects: true };
  let hasShadows = false;
  notes.push("\n");
  sometimes(0.3, "point light", () => scene.add(at(new THREE.PointLight(color(), 9), -1, 2, 2)));
  sometimes(0.3, "hemisphere", () => scene.add(new THREE.HemisphereLight(color(), color())));
  sometimes(0.3, "fog", () => Object.assign(scene, { fog: new THREE.Fog(color(), 3, 8) }));
  sometimes(0.3, "tone", () =>
    Object.assign(settings, { toneMapping: THREE[`${pick("ACESFilmic", "AgX", "Neutral")}ToneMapping`] }),
  );
  sometimes(0.15, "linear", () => Object.assign(settings, { outputColorSpace: THREE.LinearSRGBColorSpace }));
  sometimes(0.15, "unsorted", () => Object.assign(settings, { sortObjects: false }));
  sometimes(0.2, "orthographic", () => {
    view.camera = at(new THREE.OrthographicCamera(-2.4, 2.4, 1.8, -1.8, 0.1, 20), 0, 0, 5);
  });
  sometimes(0.25, "shadows", () => {
    const sun = scene.children.find((child) => child.isDirectionalLight);
    hasShadows = sun.castShadow = true;
    sun.shadow.mapSize.setScalar(256);
    Object.assign(sun.shadow, { normalBias: 0.04 });
    Object.assign(sun.shadow.camera, { left: -2.5, right: 2.5, top: 2.5, bottom: -2.5 });
    scene.add(at(kit.mesh(kit.square(9), "Lambert"), 0, 0, -2.2, { receiveShadow: true }));
  });
  const configure = (renderer) => {
    Object.assign(renderer, settings).shadowMap.enabled = hasShadows;
  };
  return { ...view, configure, notes: notes.join(" ") };
}
