// Users' shaders, outlines and several views, held to three.js or to the oracle.
import {
  AmbientLight,
  ArrayCamera,
  boxGeometry,
  DirectionalLight,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
  sphereGeometry,
  Texture,
} from "rastile";
import { Outline } from "rastile/effects";
import { ShaderEffect, ShaderMaterial } from "rastile/shaders";
import * as THREE from "three";
import { expect, test } from "vitest";
import { byteFromLinear, linearFromByte } from "../oracle/color.js";
import { drawReference } from "../oracle/oracle.js";
import { expectDetail, pixelAt } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, unlit } from "../support/scenes.js";
import { expectAgreement, referenceForTest } from "../three/support.js";

const SIZE = { width: 80, height: 60 };
const renderer = await rendererForFile({ ...SIZE, workers: 0 });
const [EYE, SUN] = [
  [0.5, 0.8, 2.5],
  [1, 2, 3],
];

function aimed(camera, position) {
  camera.position.set(...position);
  camera.lookAt(camera.isCamera ? new THREE.Vector3() : [0, 0, 0]);
  return camera;
}

const camera = aimed(new PerspectiveCamera({ fov: 40 }), EYE);
const litScene = (...nodes) =>
  new Scene().add(
    new AmbientLight({ intensity: 0.2 }),
    new DirectionalLight({ direction: SUN, intensity: 0.8 }),
    ...nodes,
  );

function litThreeScene(...objects) {
  const sun = new THREE.DirectionalLight(0xffffff, 0.8 * Math.PI);
  sun.position.set(...SUN);
  return new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.2 * Math.PI), sun, ...objects);
}

function threeMesh({ positions, normals, uvs, indices }, material) {
  const geometry = new THREE.BufferGeometry().setIndex([...indices]);
  for (const [name, values, size] of [
    ["position", positions, 3],
    ["normal", normals, 3],
    ["uv", uvs, 2],
  ])
    geometry.setAttribute(name, new THREE.Float32BufferAttribute(values, size));
  return new THREE.Mesh(geometry, material);
}

test("a ShaderMaterial draws what the same GLSL does in three.js's Lambert material", async () => {
  const head = "uniform float time; uniform vec3 stripe; uniform sampler2D grain;";
  const moved = (position, normal) => `${position} += 0.1 * sin(9.0 * ${position}.y + time) * ${normal};`;
  const painted = (color, glow, uv) => `
    if (fract(${uv}.x * 5.0) < 0.2) discard;
    ${color} *= mix(stripe, texture(grain, ${uv}).rgb, smoothstep(0.3, 0.7, ${uv}.y));
    ${glow} = vec3(0, 0, 0.2 * ${uv}.x);`;
  const data = Uint8Array.from(new Random(1).numbers(4 * 4, 0, 255));
  const geometry = sphereGeometry({ radius: 0.7 });

  const material = new ShaderMaterial({
    side: "double",
    color: "wheat",
    uniforms: {
      stripe: "crimson",
      grain: new Texture({ width: 4, height: 1, data, colorSpace: "linear", filter: "bilinear" }),
    },
    vertex: `${head} void vertex(inout Vertex v) { ${moved("v.position", "v.normal")} }`,
    surface: `${head} void surface(inout Surface s) { ${painted("s.color", "s.emissive", "s.uv")} }`,
  });
  const ball = configured(new Mesh(geometry, material), { scale: [1.4, 1, 1] });
  const picture = await configured(renderer, { time: 2 }).capture(litScene(ball), camera);

  const grain = new THREE.DataTexture(data, 4, 1);
  Object.assign(grain, {
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearFilter,
    wrapS: THREE.RepeatWrapping,
    needsUpdate: true,
  });
  const twin = threeMesh(geometry, new THREE.MeshLambertMaterial({ color: "wheat", side: THREE.DoubleSide }));
  twin.scale.set(1.4, 1, 1);
  twin.material.defines = { USE_UV: "" };
  twin.material.onBeforeCompile = (shader) => {
    const appended = (source, chunk, code) => [head, source.replace(`#include <${chunk}>`, `$&\n${code}`)].join("\n");
    Object.assign(shader.uniforms, {
      time: { value: 2 },
      stripe: { value: new THREE.Color("crimson") },
      grain: { value: grain },
    });
    shader.vertexShader = appended(shader.vertexShader, "begin_vertex", moved("transformed", "normal"));
    shader.fragmentShader = appended(
      shader.fragmentShader,
      "color_fragment",
      painted("diffuseColor.rgb", "totalEmissiveRadiance", "vUv"),
    );
  };
  const reference = referenceForTest();
  reference.render(litThreeScene(twin), aimed(new THREE.PerspectiveCamera(40, 4 / 3), EYE));
  expectDetail(picture, 500);
  expectAgreement(picture, reference.readPixels());
});

test("several views show what three.js's viewports do, each with its own layers", async () => {
  const shapes = [sphereGeometry({ radius: 0.6 }), boxGeometry()];
  const meshes = shapes.map((shape) => new Mesh(shape, new Material({ color: "tomato" })));
  const twins = shapes.map((shape) => threeMesh(shape, new THREE.MeshLambertMaterial({ color: "tomato" })));
  const cameras = [
    aimed(new PerspectiveCamera({ fov: 40 }), EYE),
    aimed(new OrthographicCamera({ height: 2 }), [2, 3, 1]),
  ];
  const threeCameras = [
    aimed(new THREE.PerspectiveCamera(40, 1), EYE),
    aimed(new THREE.OrthographicCamera(-4 / 3, 4 / 3, 1, -1), [2, 3, 1]),
  ];
  for (const [, box] of [meshes, twins]) box.layers.set(1);
  for (const [, inset] of [cameras, threeCameras]) inset.layers.enable(1);
  cameras[0].viewport = { left: 0, top: 0, width: 0.75, height: 1 };
  cameras[1].viewport = { left: 0.5, top: 0.1, width: 0.5, height: 0.5 };
  const picture = await renderer.capture(litScene(...meshes), new ArrayCamera(cameras));

  const [reference, scene] = [referenceForTest(), litThreeScene(...twins)];
  reference.clear();
  reference.setScissorTest(true);
  // These count from the bottom left.
  for (const [view, box] of [
    [0, 0, 60, 60],
    [40, 24, 40, 30],
  ].entries()) {
    reference.setViewport(...box);
    reference.setScissor(...box);
    reference.render(scene, threeCameras[view]);
  }
  expectDetail(picture, 50);
  expectAgreement(picture, reference.readPixels());
});

const ball = new Mesh(
  sphereGeometry({ radius: 0.6, widthSegments: 12, heightSegments: 8 }),
  new Material({ color: "tomato" }),
);
const post = configured(new Mesh(boxGeometry(), unlit({ color: "teal" })), {
  position: [0.5, 0, 1],
  scale: [0.4, 3, 0.1],
});
const oracleOf = (...nodes) => drawReference(litScene(...nodes), camera, SIZE);
const [ofBall, ofPost, ofBoth] = [oracleOf(ball), oracleOf(post), oracleOf(ball, post)];
const both = litScene(ball, post);

/** All pixels that are at least `margin` from the border, as `[x, y, index]`. */
const pixelsWithin = (margin) =>
  times(SIZE.width * SIZE.height, (index) => [index % SIZE.width, Math.floor(index / SIZE.width), index]).filter(
    ([x, y]) => Math.min(x, y, SIZE.width - 1 - x, SIZE.height - 1 - y) >= margin,
  );

test("a ShaderEffect reads the oracle's colours, depths and objects", async () => {
  const effect = new ShaderEffect({
    uniforms: { chosen: post.id },
    fragment: `uniform int chosen;
      void fragment(inout Pixel p) {
        p.color = vec3(colorAt(2, 1).r * p.uv.y, idAt() == 0 ? 0.0 : depthAt() / 4.0, idAt() == chosen);
      }`,
  });
  const picture = await renderer.capture(both, camera, { effects: [effect] });
  const sure = pixelsWithin(2).filter(
    ([, , index]) => !ofBoth[index].isUnsure && !ofBoth[index + SIZE.width + 2].isUnsure,
  );
  const wrong = sure.filter(([x, y, index]) => {
    const { isDrawn, depth } = ofBoth[index];
    const red = linearFromByte(ofBoth[index + SIZE.width + 2].bytes[0]) * (1 - (y + 0.5) / SIZE.height);
    const expected = [red, isDrawn ? depth.nearest / 4 : 0, +ofPost[index].isDrawn].map(byteFromLinear);
    return expected.some((byte, channel) => Math.abs(byte - pixelAt(picture, x, y)[channel]) > 2);
  });
  expect(sure.length).toBeGreaterThan(3500);
  expect(wrong).toEqual([]);
});

test("an Outline lies around the oracle's silhouette, in another colour where the oracle hides that", async () => {
  const outline = new Outline({
    selectedObjects: [ball],
    visibleEdgeColor: "yellow",
    hiddenEdgeColor: "blue",
    edgeThickness: 3,
  });
  const picture = await renderer.capture(both, camera, { effects: [outline] });
  const steps = times(121, (at) => [(at % 11) - 5, Math.floor(at / 11) - 5]);
  const counts = { plain: 0, visible: 0, hidden: 0 };
  for (const [x, y, index] of pixelsWithin(5)) {
    const ballWithin = (reach) =>
      steps
        .filter((step) => Math.hypot(...step) <= reach)
        .map(([right, down]) => index + down * SIZE.width + right)
        .filter((near) => ofBall[near].isDrawn);
    const [touching, around] = [ballWithin(1.5).length, ballWithin(5)];
    const covered = around.filter((near) => ofPost[near].isDrawn).length;
    // Both rims of the line are smoothed, and so is the change of its colour.
    const isPlain = touching === 9 || around.length === 0;
    const isInLine = touching === 0 && ballWithin(2.5).length > 0 && (covered === 0 || covered === around.length);
    if (ofBoth[index].isUnsure || !(isPlain || isInLine)) continue;
    const kind = isPlain ? "plain" : covered ? "hidden" : "visible";
    const expected = { plain: ofBoth[index].bytes, visible: [255, 255, 0], hidden: [0, 0, 255] }[kind];
    const errors = times(3, (channel) => Math.abs(pixelAt(picture, x, y)[channel] - expected[channel]));
    expect(Math.max(...errors), `${kind} at ${x}, ${y}`).toBeLessThanOrEqual(2);
    counts[kind]++;
  }
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(8);
});
