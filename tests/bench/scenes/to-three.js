import { Material } from "rastile";
import * as THREE from "three";
import { onceEach } from "./once-each.js";
import { toCellGrid } from "./to-rastile.js";

/** three.js needs this many times rastile's intensity for the same brightness. */
const INTENSITY_SCALE = Math.PI;

function buildGeometry({ positions, normals, uvs, colors, indices }) {
  const geometry = new THREE.BufferGeometry().setIndex(indices ? [...indices] : null);
  for (const [name, values] of Object.entries({ position: positions, normal: normals, uv: uvs, color: colors })) {
    if (values) geometry.setAttribute(name, new THREE.Float32BufferAttribute(values, name === "uv" ? 2 : 3));
  }
  if (indices && !normals) geometry.computeVertexNormals();
  return geometry;
}

/** The very walls that rastile draws, as an object for each chunk and material, which three.js culls and sorts. */
function wallsOf(cells) {
  const descriptions = new Map();
  const standIn = onceEach((description) => {
    const material = new Material();
    descriptions.set(material, description);
    return material;
  });
  const { parts } = toCellGrid(cells, standIn).produce({ culls: false });
  return parts.map(({ geometry, material }) => ({ shape: geometry, material: descriptions.get(material) }));
}

/** Sampled as rastile does by default: repeating, and bilinear in the nearest mip. */
function buildTexture({ width, height, data }) {
  const texture = new THREE.DataTexture(data, width, height);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapNearestFilter;
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.generateMipmaps = texture.needsUpdate = true;
  return texture;
}

function buildMaterial({ color = 0xffffff, opacity = 1, blending, isUnlit, pointSize }, map) {
  if (pointSize) return new THREE.PointsMaterial({ color, size: pointSize, sizeAttenuation: false });
  const Kind = isUnlit ? THREE.MeshBasicMaterial : THREE.MeshLambertMaterial;
  const material = new Kind({ color, map, opacity, transparent: Boolean(blending), depthWrite: !blending });
  if (blending === "additive") material.blending = THREE.AdditiveBlending;
  return material;
}

function setMatrices({ instanceMatrix }, matrices) {
  for (let index = 0; index < matrices.length; index++) instanceMatrix.set(matrices[index], 16 * index);
  instanceMatrix.needsUpdate = true;
}

function toInstancedMesh(geometry, material, { matricesByPose, matrices = matricesByPose[0], colors = [] }) {
  const mesh = new THREE.InstancedMesh(geometry, material, matrices.length);
  setMatrices(mesh, matrices);
  for (const [index, color] of colors.entries()) mesh.setColorAt(index, new THREE.Color(color));
  // three.js computes the bounds of instances once, and they would go stale.
  mesh.frustumCulled = !matricesByPose;
  return mesh;
}

function toMeshes(objects) {
  const toGeometry = onceEach(buildGeometry);
  const toTexture = onceEach(buildTexture);
  const toMaterial = onceEach((material) => buildMaterial(material, material.map ? toTexture(material.map) : null));
  return objects.map(({ shape, material, position, instances }) => {
    const parts = [toGeometry(shape), toMaterial(material)];
    const Kind = material.pointSize ? THREE.Points : THREE.Mesh;
    const mesh = instances ? toInstancedMesh(...parts, instances) : new Kind(...parts);
    if (shape.colors) mesh.material.vertexColors = true;
    if (position) mesh.position.fromArray(position);
    return mesh;
  });
}

function* toLights({ ambient, sun, lamps = [] }) {
  const at = (position, light) => {
    light.position.fromArray(position);
    return light;
  };
  yield new THREE.AmbientLight(0xffffff, ambient * INTENSITY_SCALE);
  if (sun) yield at(sun.direction, new THREE.DirectionalLight(0xffffff, sun.intensity * INTENSITY_SCALE));
  for (const { position, color, intensity, range } of lamps) {
    yield at(position, new THREE.PointLight(color, intensity * INTENSITY_SCALE, range));
  }
}

/** A stage: a scene, its camera, and `pose(index)`, which moves them. */
export function toThree(description, aspect) {
  const { background, fog, lens, views, objects, cells } = description;
  const meshes = toMeshes([...objects, ...(cells ? wallsOf(cells) : [])]);
  const scene = new THREE.Scene().add(...meshes, ...toLights(description));
  scene.background = new THREE.Color(background);
  if (fog) scene.fog = new THREE.Fog(background, fog.near, fog.far);
  const camera = new THREE.PerspectiveCamera(lens.fov, aspect, lens.near, lens.far);
  const pose = (index) => {
    camera.position.fromArray(views[index].eye);
    camera.lookAt(...views[index].target);
    for (const [place, { instances }] of objects.entries()) {
      if (instances?.matricesByPose) setMatrices(meshes[place], instances.matricesByPose[index]);
    }
  };
  return { scene, camera, pose };
}
