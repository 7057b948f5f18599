import { chart, disc } from "./kit.js";

const COLORS = [0xff4040, 0x40ff40, 0x4060ff, 0xffff40, 0xff40ff, 0x40ffff];

/** Points along a spiral, with colours. */
function spiral({ THREE }, count, turns = 2) {
  const points = Array.from({ length: count }, (_, index) => {
    const [share, angle] = [index / count, (turns * 2 * Math.PI * index) / count];
    return new THREE.Vector3((0.5 + 1.2 * share) * Math.cos(angle), (0.5 + share) * Math.sin(angle), 2 * share - 1);
  });
  const colors = points.flatMap((_, index) => new THREE.Color().setHSL(index / count, 1, 0.6).toArray());
  return new THREE.BufferGeometry()
    .setFromPoints(points)
    .setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
}

function linesOf(kind) {
  return (kit) =>
    kit.unlit(new kit.THREE[kind](spiral(kit, 9, 1), new kit.THREE.LineBasicMaterial({ vertexColors: true })));
}

function skinnedColumn({ THREE, at }) {
  const geometry = new THREE.CylinderGeometry(0.4, 0.4, 3, 16, 12);
  const { position } = geometry.attributes;
  const shares = Array.from({ length: position.count }, (_, vertex) => position.getY(vertex) / 3 + 0.5);
  geometry.setAttribute(
    "skinIndex",
    new THREE.Uint16BufferAttribute(
      shares.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    "skinWeight",
    new THREE.Float32BufferAttribute(
      shares.flatMap((share) => [1 - share, share, 0, 0]),
      4,
    ),
  );
  const bones = [at(new THREE.Bone(), 0, -1.5), at(new THREE.Bone(), 0, 1.5)];
  const mesh = new THREE.SkinnedMesh(geometry, new THREE.MeshLambertMaterial({ color: 0xffa060 }));
  at(mesh, 0.3).add(bones[0].add(bones[1])).updateMatrixWorld();
  mesh.bind(new THREE.Skeleton(bones));
  return { mesh, bones };
}

export function groups({ THREE, box, turned, lit }) {
  const materials = COLORS.map((color) => new THREE.MeshLambertMaterial({ color }));
  materials[2].visible = false;
  return lit(turned(new THREE.Mesh(box(2), materials)));
}

export function drawRange({ knot, ball, mesh, at, lit }) {
  const [indexed, plain] = [knot(), ball().toNonIndexed()];
  indexed.setDrawRange(600, 2401);
  plain.setDrawRange(300, 1500);
  return lit(at(mesh(indexed, "Lambert"), 1.2), at(mesh(plain, "Lambert", { color: "gold" }), -1.2));
}

export function interleavedAndNormalized({ THREE, ball, mesh, lit }) {
  const source = ball(1.7);
  const { position, normal } = source.attributes;
  const vertices = Array.from({ length: position.count }, (_, vertex) => vertex);
  const normalAt = (vertex) => [normal.getX(vertex), normal.getY(vertex), normal.getZ(vertex)];
  const rows = vertices.flatMap((vertex) => [
    9,
    position.getX(vertex),
    position.getY(vertex),
    position.getZ(vertex),
    9,
  ]);
  const normals = Int16Array.from(vertices.flatMap(normalAt), (value) => 32767 * value);
  const colors = Uint8Array.from(vertices.flatMap(normalAt), (value) => 127 + 127 * value);
  const geometry = new THREE.BufferGeometry()
    .setIndex(source.index)
    .setAttribute(
      "position",
      new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Float32Array(rows), 5), 3, 1),
    )
    .setAttribute("normal", new THREE.BufferAttribute(normals, 3, true))
    .setAttribute("color", new THREE.BufferAttribute(colors, 3, true));
  return lit(mesh(geometry, "Lambert", { vertexColors: true }));
}

export function instances({ THREE, box, turned, at, lit }) {
  const mesh = new THREE.InstancedMesh(box(0.6), new THREE.MeshLambertMaterial(), 14);
  for (let index = 0; index < mesh.count; index++) {
    const place = turned(at(new THREE.Object3D(), (index % 4) - 1.5, Math.floor(index / 4) - 1), index, 2 * index);
    place.updateMatrix();
    mesh.setMatrixAt(index, place.matrix);
    mesh.setColorAt(index, new THREE.Color(COLORS[index % 6]));
  }
  mesh.count = 12;
  return lit(turned(mesh, 0, 0.3, 0.1));
}

export function skinning(kit) {
  const { mesh, bones } = skinnedColumn(kit);
  bones[1].rotation.z = 0.9;
  bones[0].scale.set(1.5, 1, 1);
  return kit.lit(kit.turned(mesh, 0, 0.4, -0.2));
}

export function detachedSkinning(kit) {
  const { mesh, bones } = skinnedColumn(kit);
  mesh.bindMode = "detached";
  bones[1].rotation.z = -0.8;
  return kit.lit(kit.at(mesh, -0.6));
}

export function morphedColors({ THREE, ball, mesh, at, unlit }) {
  const morphed = (x, isRelative) => {
    const geometry = ball();
    const { array } = geometry.attributes.normal;
    const colors = (scale, offset) =>
      new THREE.BufferAttribute(
        array.map((value) => scale * value + offset),
        3,
      );
    geometry.setAttribute("color", colors(0.2, 0.3));
    // three.js morphs colours only where it morphs positions too.
    geometry.morphAttributes.position = [isRelative ? colors(0.1, 0) : geometry.attributes.position];
    geometry.morphAttributes.color = [colors(-0.3, 0.5)];
    geometry.morphTargetsRelative = isRelative;
    return at(mesh(geometry, "Basic", { vertexColors: true }), x, 0, 0, { morphTargetInfluences: [0.8] });
  };
  return unlit(morphed(-1.2, true), morphed(1, false));
}

export function morphTargets({ THREE, ball, mesh, at, lit }) {
  const morphed = (x, isRelative) => {
    const geometry = ball(0.7);
    const targets = [ball(0.7).scale(1, 2.5, 1), ball(0.7).rotateZ(1).translate(0.4, 0, 0)];
    for (const name of ["position", "normal"]) {
      const base = geometry.attributes[name].array;
      const arrays = targets.map(({ attributes }) =>
        attributes[name].array.map((value, at) => value - (isRelative ? base[at] : 0)),
      );
      geometry.morphAttributes[name] = arrays.map((array) => new THREE.BufferAttribute(array, 3));
    }
    geometry.morphTargetsRelative = isRelative;
    return at(mesh(geometry, "Lambert"), x, 0, 0, { morphTargetInfluences: isRelative ? [0.7, 0.3] : [0.2, 0.9] });
  };
  return lit(morphed(-1.2, true), morphed(1, false));
}

export const line = linesOf("Line");
export const lineLoop = linesOf("LineLoop");
export const lineSegments = linesOf("LineSegments");

export function points(kit) {
  const material = new kit.THREE.PointsMaterial({ size: 6, sizeAttenuation: false, vertexColors: true });
  return kit.unlit(new kit.THREE.Points(spiral(kit, 60), material));
}

export function doubleSidedPoints(kit) {
  const material = new kit.THREE.PointsMaterial({
    size: 0.8,
    transparent: true,
    opacity: 0.4,
    side: kit.THREE.DoubleSide,
  });
  return kit.unlit(new kit.THREE.Points(spiral(kit, 20), material));
}

export function attenuatedPoints(kit) {
  const material = new kit.THREE.PointsMaterial({
    size: 1.2,
    map: kit.colorTexture(disc),
    transparent: true,
    depthWrite: false,
  });
  return kit.unlit(new kit.THREE.Points(spiral(kit, 30), material));
}

export function sprites({ THREE, colorTexture, at, turned, unlit }) {
  const sprite = (settings) => new THREE.Sprite(new THREE.SpriteMaterial({ map: colorTexture(chart), ...settings }));
  const [plain, rotated, constant] = [
    sprite(),
    sprite({ rotation: 0.6, opacity: 0.7 }),
    sprite({ sizeAttenuation: false }),
  ];
  plain.scale.set(2, 1, 0);
  rotated.center.set(0.1, 0.8);
  constant.scale.setScalar(0.2);
  const view = unlit(
    turned(new THREE.Group().add(at(plain, -1, 1), at(rotated, -1.3, -0.3, 1), at(constant, 2, 0, -3)), 0.2, 0.2),
  );
  at(view.camera, 1, 1, 5).lookAt(0, 0, 0);
  return view;
}

export function levelsOfDetail({ THREE, knot, box, mesh, at, lit }) {
  const levels = () =>
    new THREE.LOD().addLevel(mesh(knot(), "Lambert"), 0).addLevel(mesh(box(2), "Lambert", { color: "red" }), 7);
  return lit(at(levels(), -1.2), at(levels(), 2, 0, -4));
}

export function visibilityAndLayers({ THREE, ball, mesh, at, lit }) {
  const balls = COLORS.map((color, index) =>
    at(mesh(ball(0.6), "Lambert", { color }), (index % 3) * 1.4 - 1.4, index < 3 ? 0.8 : -0.8),
  );
  const hidden = Object.assign(new THREE.Group().add(balls[0]), { visible: false });
  const glare = new THREE.AmbientLight(0xff0000, 9);
  for (const object of [balls[1], glare]) object.layers.set(2);
  balls[2].layers.set(1);
  // A layer hides the object alone, and not its children.
  balls[1].add(at(balls[4], 0, -1.6));
  const view = lit(hidden, glare, balls[1], balls[2], balls[3], balls[5]);
  view.camera.layers.enable(1);
  return view;
}

export function renderOrder({ THREE, square, mesh, at, unlit }) {
  const card = (index, order) =>
    at(
      mesh(square(), "Basic", { color: COLORS[index], depthTest: false }),
      index * 0.6 - 1,
      index * 0.4 - 0.6,
      -index * 0.1,
      { renderOrder: order },
    );
  const first = at(new THREE.Group().add(card(1, 99)), 0, 0, 0, { renderOrder: -1 });
  return unlit(card(0, 0.5), first, card(2, Infinity), card(3, 0.25));
}

export function shearAndMirror({ THREE, box, knot, mesh, at, turned, lit }) {
  const stretched = at(new THREE.Group(), -1.2, 0.6).add(turned(mesh(box(0.8), "Lambert"), 0.4, 0.7, 0.6));
  stretched.scale.set(2, 0.8, 1);
  const mirrored = at(mesh(knot(), "Lambert", { color: "orange" }), 1.4, 0.5);
  mirrored.scale.set(-0.8, 0.8, 0.8);
  const manual = Object.assign(mesh(box(0.8), "Lambert", { color: "lime" }), { matrixAutoUpdate: false });
  manual.matrix.set(-1, 0.7, 0, -1, 0, 1, 0.4, -1.1, 0.3, 0, 1, 0, 0, 0, 0, 1);
  const flat = turned(at(mesh(box(0.8), "Basic", { color: "violet" }), 1, -1.2));
  flat.scale.z = 0;
  return lit(stretched, mirrored, manual, flat);
}

export function orthographicCamera({ THREE, pair, at, lit }) {
  const camera = at(new THREE.OrthographicCamera(-3.5, 2.5, 2, -2.5, -1, 20), 2, 2, 4, { zoom: 1.2 });
  camera.lookAt(0, 0, 0);
  camera.updateProjectionMatrix();
  return { ...lit(...pair(new THREE.MeshPhongMaterial({ color: "teal", specular: 0x888888 }))), camera };
}

export function offsetCameraOnARig({ THREE, pair, turned, lit }) {
  const view = lit(...pair(new THREE.MeshLambertMaterial({ color: "salmon" })));
  view.camera.setViewOffset(300, 200, 70, 10, 200, 150);
  const rig = turned(new THREE.Group().add(view.camera), -0.3, 0.4, 0.2);
  rig.scale.setScalar(1.25);
  view.scene.add(rig);
  return view;
}
