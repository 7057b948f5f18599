import * as THREE from "three";
import { onceEach } from "./once-each.js";

/** three.js needs this many times rastile's intensity for the same brightness. */
const INTENSITY_SCALE = Math.PI;

function buildGeometry({ positions, normals, uvs, indices }) {
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.Float32BufferAttribute(normals, 3))
    .setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2))
    .setIndex(indices);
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

function buildMaterial({ color = 0xffffff, opacity = 1, blending, isUnlit }, map) {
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
    const mesh = instances ? toInstancedMesh(...parts, instances) : new THREE.Mesh(...parts);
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
  const { background, fog, lens, views, objects } = description;
  const meshes = toMeshes(objects);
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
