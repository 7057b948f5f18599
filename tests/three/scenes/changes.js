// Each of these is drawn, changed, and drawn again.
import { chart, stripes, texels } from "./kit.js";

export function editedAttributes({ THREE, ball, mesh, at, lit }) {
  const [announced, silent, replaced] = [ball(0.8), ball(0.8), ball(0.8)];
  const stretch = ({ attributes: { position } }) => {
    for (let vertex = 0; vertex < 200; vertex++) position.setY(vertex, 2 * position.getY(vertex));
    return position;
  };
  const change = () => {
    stretch(announced).needsUpdate = true;
    stretch(silent);
    replaced.setAttribute("position", new THREE.BufferAttribute(stretch(replaced).array, 3));
    replaced.index.array.fill(0, 1200, 1800);
    replaced.index.needsUpdate = true;
  };
  return {
    ...lit(...[announced, silent, replaced].map((geometry, index) => at(mesh(geometry, "Lambert"), 1.7 * index - 1.7))),
    change,
  };
}

export function editedTextures({ THREE, square, mesh, colorTexture, at, unlit }) {
  const maps = [colorTexture(chart), colorTexture(chart), colorTexture(chart), colorTexture(chart)];
  const change = () => {
    for (const map of maps.slice(0, 3)) map.image.data.set(texels(64, stripes));
    maps[0].needsUpdate = true;
    maps[2].dispose();
    Object.assign(maps[3], { wrapS: THREE.MirroredRepeatWrapping, needsUpdate: true }).offset.x = 0.5;
  };
  const cards = maps.map((map, index) =>
    at(mesh(square(1.7), "Basic", { map }), (index % 2) * 2 - 1, index < 2 ? 0.9 : -0.9),
  );
  return { ...unlit(...cards), change };
}

export function editedMaterials({ THREE, pair, colorTexture, lit }) {
  const [first, second] = pair(new THREE.MeshLambertMaterial());
  const change = () => {
    Object.assign(first.material, {
      map: colorTexture(chart),
      transparent: true,
      opacity: 0.7,
      needsUpdate: true,
    }).color.set("yellow");
    second.material = new THREE.MeshPhongMaterial({ color: "red" });
  };
  return { ...lit(first, second), change };
}

export function addedMovedAndRemoved({ THREE, pair, box, knot, mesh, at, turned, lit }) {
  const [first, second] = pair(new THREE.MeshLambertMaterial());
  const view = lit(first, second);
  const change = () => {
    first.removeFromParent().geometry.dispose();
    second.geometry = box();
    view.scene.add(turned(new THREE.Group().add(second)), at(mesh(knot(), "Lambert", { color: "lime" }), -1.2));
    view.scene.add(at(new THREE.PointLight(0xff0000, 20), 0, 0, 2));
  };
  return { ...view, change };
}

export function editedInstances({ THREE, ball, lit }) {
  const mesh = new THREE.InstancedMesh(ball(0.7), new THREE.MeshLambertMaterial(), 3);
  Object.assign(mesh, { count: 1, frustumCulled: false });
  const change = () => {
    for (let index = 0; index < 3; index++) {
      mesh.setMatrixAt(index, new THREE.Matrix4().makeTranslation(1.5 * index - 1.5, 0, 0));
      mesh.setColorAt(index, new THREE.Color().setHSL(index / 3, 1, 0.5));
    }
    mesh.count = 3;
    mesh.instanceMatrix.needsUpdate = true;
  };
  return { ...lit(mesh), change };
}
