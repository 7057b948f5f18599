import * as THREE from "three";

const vertexShader = /* glsl */ `
  varying vec3 point;
  varying float facing;

  void main() {
    vec4 inView = modelViewMatrix * vec4(position, 1.0);
    point = position;
    facing = dot(normalize(normalMatrix * normal), normalize(-inView.xyz));
    gl_Position = projectionMatrix * inView;
  }`;

const fragmentShader = /* glsl */ `
  uniform float time;
  varying vec3 point;
  varying float facing;

  void main() {
    // Each octave bends the next, which folds plain waves into veins.
    vec3 flow = 4.0 * point;
    for (float octave = 1.0; octave <= 4.0; octave++) {
      flow += 0.75 / octave * sin(1.4 * octave * flow.yzx + 0.35 * time + octave);
    }
    float vein = 1.0 - abs(sin(flow.x + flow.y + flow.z));
    vec3 color = mix(vec3(0.22, 0.012, 0.002), vec3(1.6, 0.25, 0.02), vein);
    // Values over 1 are what the bloom picks up.
    color += vec3(5.0, 2.2, 0.45) * vein * vein * vein * vein;
    float rim = 1.0 - facing;
    gl_FragColor = vec4(color + vec3(5.0, 1.3, 0.15) * rim * rim * rim, 1.0);
  }`;

/** A molten ball that lights what is around it. */
export function createSun(): { model: THREE.Object3D; update(seconds: number): void } {
  const time = { value: 0 };
  const material = new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms: { time } });
  const model = new THREE.Mesh(new THREE.SphereGeometry(0.8, 48, 24), material);
  model.add(new THREE.PointLight(0xff8a3c, 14));
  return {
    model,
    update(seconds) {
      time.value = seconds;
      model.rotation.y = 0.1 * seconds;
    },
  };
}
