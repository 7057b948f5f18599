import * as THREE from "three";

const vertexShader = /* glsl */ `
  varying vec3 direction;

  void main() {
    direction = position;
    // It turns with the camera but never comes nearer, and lies on the far plane.
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }`;

const fragmentShader = /* glsl */ `
  varying vec3 direction;

  void main() {
    vec3 view = normalize(direction);
    float sunward = 0.5 + 0.5 * dot(view, vec3(-0.8, 0.0, -0.6));
    vec3 horizon = mix(vec3(0.05, 0.06, 0.16), vec3(0.6, 0.17, 0.09), sunward * sunward * sunward);
    vec3 color = mix(vec3(0.006, 0.014, 0.05), horizon, exp2(-14.0 * abs(view.y)));

    // Three ranges of hills, each lower and darker than the one behind it.
    float azimuth = atan(view.x, view.z);
    for (float range = 1.0; range <= 3.0; range++) {
      float crest = 0.018 * sin(azimuth * (3.0 + 2.0 * range) + 2.0 * range) + 0.006 * sin(azimuth * 23.0 + 5.0 * range);
      float depth = crest - 0.012 * range * range - view.y;
      color = mix(color, vec3(0.004, 0.006, 0.018), 0.55 * smoothstep(0.0, 0.002, depth));
    }
    gl_FragColor = vec4(color, 1.0);
  }`;

/** Hills at dusk. */
export function createSky(): THREE.Mesh {
  const material = new THREE.ShaderMaterial({ vertexShader, fragmentShader, side: THREE.BackSide });
  return Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), material), { frustumCulled: false, renderOrder: 1 });
}

function createSoftbox(color: number, intensity: number, ...position: THREE.Vector3Tuple): THREE.Mesh {
  const material = new THREE.MeshBasicMaterial({ color: new THREE.Color(color).multiplyScalar(intensity) });
  const softbox = new THREE.Mesh(new THREE.PlaneGeometry(7, 4), material);
  softbox.position.set(...position);
  softbox.lookAt(0, 0, 0);
  return softbox;
}

/** What the metal reflects: the sky, and lights that stand out of view. */
export function createEnvironment(renderer: THREE.WebGLRenderer): THREE.Texture {
  const studio = new THREE.Scene().add(
    createSky(),
    createSoftbox(0xbcd4ff, 2.5, 1, 6, 1),
    createSoftbox(0xffd2a8, 2, -5, 1, 4),
    createSoftbox(0x6c8cff, 2, 6, 0, 2),
    createSoftbox(0x8090c0, 0.8, 0, 2, -6),
  );
  const generator = new THREE.PMREMGenerator(renderer);
  const { texture } = generator.fromScene(studio, 0.03, 0.1, 100, { size: 64 });
  generator.dispose();
  return texture;
}
