// three.js clips casters at the near plane of a shadow's camera, and gives no shadow beyond its far plane. The engine
// fits its depth range to the casters, so the two agree only while neither plane cuts anything off.
import * as THREE from "three";
import { needsWebGL } from "./list.ts";

const CORNERS = [-1, 1].flatMap((x) => [-1, 1].map((y) => [x, y] as const));

const sphere = new THREE.Sphere();
const localFromClip = new THREE.Matrix4();
const corner = new THREE.Vector3();
const ends = new THREE.Box3();
const outward = new THREE.Vector3();

/** As three.js finds it, for culling and sorting. */
export function boundingSphereOf(object: THREE.Mesh): THREE.Sphere {
  const owner =
    (object as THREE.SkinnedMesh).boundingSphere === undefined ? object.geometry : (object as THREE.SkinnedMesh);
  if (!owner.boundingSphere) owner.computeBoundingSphere();
  return owner.boundingSphere as THREE.Sphere;
}

const boxes = new WeakMap<THREE.Sphere, { radius: number; box: THREE.Box3 }>();

function measureBox(object: THREE.Mesh): THREE.Box3 {
  if ("isSkinnedMesh" in object) return boundingSphereOf(object).getBoundingBox(new THREE.Box3());
  const box = new THREE.Box3().setFromBufferAttribute(object.geometry.attributes.position as THREE.BufferAttribute);
  if (!("isInstancedMesh" in object)) return box;
  const instances = object as THREE.InstancedMesh;
  const [all, one, matrix] = [new THREE.Box3(), new THREE.Box3(), new THREE.Matrix4()];
  for (let index = 0; index < instances.count; index++) {
    instances.getMatrixAt(index, matrix);
    all.union(one.copy(box).applyMatrix4(matrix));
  }
  return all;
}

/** It is as old as the sphere. Setting three's own `boundingBox` would change what a raycaster tests. */
function boundingBoxOf(object: THREE.Mesh): THREE.Box3 {
  const around = boundingSphereOf(object);
  let known = boxes.get(around);
  if (known?.radius !== around.radius) {
    known = { radius: around.radius, box: measureBox(object) };
    boxes.set(around, known);
  }
  return known.box;
}

/** Whether the object may reach into the camera's box, were that drawn out past its near (-1) or far (1) end. */
function mayReachPast(object: THREE.Mesh, camera: THREE.OrthographicCamera, end: -1 | 1): boolean {
  const { center, radius } = sphere.copy(boundingSphereOf(object)).applyMatrix4(object.matrixWorld);
  const { x, y, z } = center.applyMatrix4(camera.matrixWorldInverse).applyMatrix4(camera.projectionMatrix);
  const scales = camera.projectionMatrix.elements;
  const isBeside = Math.abs(x) > 1 + radius * Math.abs(scales[0]) || Math.abs(y) > 1 + radius * Math.abs(scales[5]);
  if (isBeside || !(end * z + radius * Math.abs(scales[10]) > 1)) return false;

  // A floor's sphere is far too large. One face of its box may still part it from all that lies past the end.
  localFromClip.copy(object.matrixWorld).invert().multiply(camera.matrixWorld).multiply(camera.projectionMatrixInverse);
  ends.makeEmpty();
  for (const [across, up] of CORNERS) ends.expandByPoint(corner.set(across, up, end).applyMatrix4(localFromClip));
  outward.setFromMatrixColumn(localFromClip, 2).multiplyScalar(end);
  const { min, max } = boundingBoxOf(object);
  return !(["x", "y", "z"] as const).some(
    (axis) =>
      (outward[axis] >= 0 && ends.min[axis] >= max[axis]) || (outward[axis] <= 0 && ends.max[axis] <= min[axis]),
  );
}

export function checkShadowRange(object: THREE.Mesh, camera: THREE.OrthographicCamera): void {
  if (object.castShadow && mayReachPast(object, camera, -1)) needsWebGL("A caster nearer than shadow.camera.near");
  if (object.receiveShadow && mayReachPast(object, camera, 1)) needsWebGL("A receiver beyond shadow.camera.far");
}
