// An animated model as a loader would give it: skinned meshes, a morph target and clips.
import * as THREE from "three";

const ARM_COUNT = 8;
const ARM_LENGTH = 2.3;
const BONES_IN_ARM = 9;
const BONE_LENGTH = ARM_LENGTH / BONES_IN_ARM;
const KEY_COUNT = 24;
const SKIN = new THREE.Color(0xe8553e);
const BELLY = new THREE.Color(0xffd2ae);

export interface Octopus {
  model: THREE.Group;
  arms: THREE.SkinnedMesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>[];
  idle: THREE.AnimationClip;
  /** An additive clip for each arm. */
  waves: THREE.AnimationClip[];
}

/** A tapering tube along +Y, whose underside faces +Z. */
function armGeometry(): THREE.BufferGeometry {
  const outline = Array.from({ length: 29 }, (_, ring) => {
    const share = ring / 28;
    return new THREE.Vector2((0.27 - 0.21 * share) * Math.sqrt(1 - share ** 24), ARM_LENGTH * share);
  });
  const geometry = new THREE.LatheGeometry(outline, 14);
  const { position, normal } = geometry.attributes;
  const [joints, weights, colors]: number[][] = [[], [], []];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const along = THREE.MathUtils.clamp(position.getY(vertex) / BONE_LENGTH - 0.5, 0, BONES_IN_ARM - 1);
    const bone = Math.min(Math.floor(along), BONES_IN_ARM - 2);
    joints.push(bone, bone + 1, 0, 0);
    weights.push(bone + 1 - along, along - bone, 0, 0);
    colors.push(...SKIN.clone().lerp(BELLY, THREE.MathUtils.smoothstep(normal.getZ(vertex), 0, 0.7)));
  }
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
}

function createArm(geometry: THREE.BufferGeometry, index: number): Octopus["arms"][number] {
  const arm = new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.45 }));
  const bones = Array.from({ length: BONES_IN_ARM }, () => new THREE.Bone());
  bones.forEach((bone, place) => {
    bone.name = `arm${index}bone${place}`;
    bone.position.y = place === 0 ? 0 : BONE_LENGTH;
    (bones[place - 1] ?? arm).add(bone);
  });
  arm.bind(new THREE.Skeleton(bones));
  // The bounds that a Raycaster tests first must hold every pose.
  arm.boundingSphere = new THREE.Sphere(new THREE.Vector3(), ARM_LENGTH + 0.3);
  const heading = (2 * Math.PI * (index + 0.5)) / ARM_COUNT;
  arm.name = `arm ${index + 1}`;
  arm.position.setFromCylindricalCoords(0.35, heading, 1.05);
  arm.rotation.set(2.3, heading, 0, "YXZ");
  return arm;
}

function createHead(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(0.85, 48, 32).scale(1, 1.12, 1);
  geometry.morphAttributes.position = [geometry.clone().scale(1.05, 1.08, 1.03).attributes.position];
  const head = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: SKIN, roughness: 0.45 }));
  head.name = "head";
  head.position.y = 1.7;
  const eyeball = new THREE.SphereGeometry(0.24);
  for (const side of [-1, 1]) {
    const eye = new THREE.Mesh(eyeball, new THREE.MeshPhongMaterial({ color: 0xfffaf0 }));
    const pupil = new THREE.Mesh(
      eyeball,
      new THREE.MeshPhongMaterial({ color: 0x10141c, specular: 0x777777, shininess: 90 }),
    );
    eye.position.set(0.34 * side, -0.15, 0.68);
    pupil.position.set(0.02 * side, 0.02, 0.14);
    pupil.scale.setScalar(0.55);
    head.add(eye.add(pupil));
  }
  return head;
}

/** A track that samples a function of the phase, from 0 to 2 pi. */
function sample(duration: number, valuesAt: (phase: number) => number[]): [times: number[], values: number[]] {
  const shares = Array.from({ length: KEY_COUNT + 1 }, (_, key) => key / KEY_COUNT);
  return [shares.map((share) => share * duration), shares.flatMap((share) => valuesAt(2 * Math.PI * share))];
}

function armTracks(
  index: number,
  duration: number,
  bend: (phase: number, place: number) => [curl: number, sway: number],
): THREE.KeyframeTrack[] {
  return Array.from({ length: BONES_IN_ARM }, (_, place) => {
    const keys = sample(duration, (phase) => {
      const [curl, sway] = bend(phase, place);
      return new THREE.Quaternion().setFromEuler(new THREE.Euler(-curl, 0, sway)).toArray();
    });
    return new THREE.QuaternionKeyframeTrack(`arm${index}bone${place}.quaternion`, ...keys);
  });
}

export function createOctopus(): Octopus {
  const geometry = armGeometry();
  const arms = Array.from({ length: ARM_COUNT }, (_, index) => createArm(geometry, index));
  const model = new THREE.Group().add(createHead(), ...arms);
  model.traverse((part) => Object.assign(part, { castShadow: true, receiveShadow: true }));

  const ripples = arms.flatMap((_, index) =>
    armTracks(index, 4, (phase, place) => {
      const lag = phase + 2.4 * index - 0.7 * place;
      return [0.08 + 0.05 * place + 0.03 * place * Math.sin(lag), 0.1 * Math.cos(lag)];
    }),
  );
  const idle = new THREE.AnimationClip("idle", 4, [
    ...ripples,
    new THREE.NumberKeyframeTrack(
      "head.morphTargetInfluences[0]",
      ...sample(4, (phase) => [0.5 - 0.5 * Math.cos(2 * phase)]),
    ),
    new THREE.NumberKeyframeTrack(".position[y]", ...sample(4, (phase) => [0.1 + 0.08 * Math.sin(phase)])),
  ]);
  const waves = arms.map((_, index) => {
    const tracks = armTracks(index, 2, (phase, place) => {
      const lift = Math.min(1 - Math.cos(phase), 1);
      return [lift * (place < 3 ? 0.45 : -0.2), 0.25 * lift * Math.sin(3 * phase - 0.5 * place)];
    });
    return new THREE.AnimationClip(`wave ${index}`, 2, tracks, THREE.AdditiveAnimationBlendMode);
  });
  return { model, arms, idle, waves };
}
