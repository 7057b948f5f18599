import { Material } from "rastile";
import * as THREE from "three";
import { onceEach, withTextures } from "./once-each.js";
import { times } from "./random.js";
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

const CHUNK_SIZE = 32;
/** Each side of a block but its bottom: its normal, and its corners, whose bits are x, y and z. */
const BLOCK_SIDES = [
  { normal: [0, 1, 0], corners: [2, 6, 7, 3] },
  { normal: [1, 0, 0], corners: [1, 3, 7, 5] },
  { normal: [-1, 0, 0], corners: [0, 4, 6, 2] },
  { normal: [0, 0, 1], corners: [4, 5, 7, 6] },
  { normal: [0, 0, -1], corners: [0, 2, 3, 1] },
];

/** The usual way to draw voxels in three.js: an object for each chunk, with a square for each side that meets air. */
function chunksOf({ size, heights, layers }) {
  const heightAt = (x, z) => (Math.min(x, z) >= 0 && Math.max(x, z) < size ? heights[x + size * z] : 0);
  const colors = layers.map((color) => new THREE.Color(color).toArray());
  const [material, across] = [{}, size / CHUNK_SIZE];
  const shapes = times(across * across, () => ({ positions: [], normals: [], colors: [], indices: [] }));
  heights.forEach((height, column) => {
    const [x, z] = [column % size, Math.floor(column / size)];
    const shape = shapes[Math.floor(x / CHUNK_SIZE) + across * Math.floor(z / CHUNK_SIZE)];
    for (const { normal, corners } of BLOCK_SIDES) {
      for (let y = normal[1] ? height - 1 : heightAt(x + normal[0], z + normal[2]); y < height; y++) {
        shape.indices.push(...[0, 1, 2, 0, 2, 3].map((corner) => shape.positions.length / 3 + corner));
        for (const bits of corners) {
          shape.positions.push(x + (bits & 1), y + ((bits >> 1) & 1), z + (bits >> 2));
          shape.normals.push(...normal);
          shape.colors.push(...colors[y]);
        }
      }
    }
  });
  return shapes.map((shape) => ({ shape, material }));
}

/** Sampled as rastile does by default: repeating, and bilinear in the nearest mip. */
function buildTexture({ width, height, data, filter, colorSpace }) {
  const texture = new THREE.DataTexture(data, width, height);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = filter === "trilinear" ? THREE.LinearMipmapLinearFilter : THREE.LinearMipmapNearestFilter;
  texture.colorSpace = colorSpace === "linear" ? THREE.NoColorSpace : THREE.SRGBColorSpace;
  texture.generateMipmaps = texture.needsUpdate = true;
  return texture;
}

/** In half floats, as three.js's loaders give one. */
function buildPanorama({ width, height, data }) {
  const halves = Uint16Array.from(data, THREE.DataUtils.toHalfFloat);
  const texture = new THREE.DataTexture(halves, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
  texture.mapping = THREE.EquirectangularReflectionMapping;
  texture.magFilter = texture.minFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

function buildMaterial({ color = 0xffffff, opacity = 1, blending, isUnlit, isPbr, pointSize, ...rest }) {
  if (rest.clearcoat || rest.transmission) return new THREE.MeshPhysicalMaterial({ color, ...rest });
  if (isPbr) return new THREE.MeshStandardMaterial({ color, ...rest });
  if (pointSize) return new THREE.PointsMaterial({ color, size: pointSize, sizeAttenuation: false });
  const Kind = isUnlit ? THREE.MeshBasicMaterial : THREE.MeshLambertMaterial;
  const material = new Kind({ color, ...rest, opacity, transparent: Boolean(blending), depthWrite: !blending });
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
  const toMaterial = onceEach((material) => buildMaterial(withTextures(material, toTexture)));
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

/** A stage: a scene, its camera, `pose(index)`, which moves them, and the renderer's `toneMapping`. */
export function toThree(description, aspect) {
  const { background, fog, lens, views, objects, cells, columns } = description;
  const meshes = toMeshes([...objects, ...(cells ? wallsOf(cells) : []), ...(columns ? chunksOf(columns) : [])]);
  const scene = new THREE.Scene().add(...meshes, ...toLights(description));
  if (description.environment) scene.environment = buildPanorama(description.environment);
  scene.background = scene.environment ?? new THREE.Color(background);
  if (fog) scene.fog = new THREE.Fog(background, fog.near, fog.far);
  const camera = new THREE.PerspectiveCamera(lens.fov, aspect, lens.near, lens.far);
  const pose = (index) => {
    camera.position.fromArray(views[index].eye);
    camera.lookAt(...views[index].target);
    for (const [place, { instances }] of objects.entries()) {
      if (instances?.matricesByPose) setMatrices(meshes[place], instances.matricesByPose[index]);
    }
  };
  return {
    scene,
    camera,
    pose,
    toneMapping: description.toneMapping ? THREE.ACESFilmicToneMapping : THREE.NoToneMapping,
  };
}
