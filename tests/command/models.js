// Small model files, made on the spot. Runs in Node.
import { Document, NodeIO } from "@gltf-transform/core";
import { boxGeometry, sphereGeometry } from "rastile";
import { gltfOf } from "../loaders/gltf-files.js";

export const BOX = boxGeometry({ width: 2, height: 1, depth: 0.5 });
export const BALL = sphereGeometry({ widthSegments: 24, heightSegments: 12 });

const triples = (values) => Array.from({ length: values.length / 3 }, (_, at) => [...values.slice(3 * at, 3 * at + 3)]);

/** The positions of points spread evenly over a ball. */
export function fibonacciSphere(count) {
  return Array.from({ length: count }, (_, index) => {
    const y = 1 - (2 * index + 1) / count;
    const [radius, angle] = [Math.sqrt(1 - y * y), index * Math.PI * (3 - Math.sqrt(5))];
    return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
  }).flat();
}

/** Positions and faces alone. `move` takes each vertex to its place. */
export function objOf({ positions, indices }, move = (point) => point) {
  const vertices = triples(positions).map((point) => `v ${move(point).join(" ")}\n`);
  const faces = triples(indices ?? []).map((face) => `f ${face.map((vertex) => vertex + 1).join(" ")}\n`);
  return Buffer.from([...vertices, ...faces].join(""));
}

export function stlOf({ positions, indices }, move = (point) => point) {
  const points = triples(positions).map((point) => `vertex ${move(point).join(" ")}\n`);
  const facet = (face) => `facet normal 0 0 0\nouter loop\n${face.map((at) => points[at]).join("")}endloop\nendfacet\n`;
  return Buffer.from(`solid part\n${triples(indices).map(facet).join("")}endsolid part\n`);
}

/** One mesh, with a JPEG or a PNG as its texture if `image` is given. `extend` may add to the document. */
export function glbOf({ positions, normals, uvs, indices }, { color = [1, 1, 1], image, extend } = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document
    .createMaterial()
    .setBaseColorFactor([...color, 1])
    .setMetallicFactor(0);
  if (image) material.setBaseColorTexture(document.createTexture().setImage(image.bytes).setMimeType(image.type));
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor("VEC3", new Float32Array(positions)))
    .setAttribute("NORMAL", accessor("VEC3", new Float32Array(normals)))
    .setAttribute("TEXCOORD_0", accessor("VEC2", new Float32Array(uvs)))
    .setIndices(accessor("SCALAR", new Uint32Array(indices)))
    .setMaterial(material);
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  const scene = document.createScene().addChild(node);
  document.getRoot().setDefaultScene(scene);
  extend?.({ document, scene, node, accessor });
  return new NodeIO().writeBinary(document);
}

/** A red box with two clips, "slide" and "spin", and a camera, "front", that has it in its right half. */
export function animatedGlb(seconds = 1) {
  function extend({ document, scene, node, accessor }) {
    const clips = [
      ["slide", "translation", "VEC3", [0, 0, 0, 4, 0, 0]],
      ["spin", "rotation", "VEC4", [0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2]],
    ];
    for (const [name, path, type, values] of clips) {
      const sampler = document.createAnimationSampler().setInput(accessor("SCALAR", Float32Array.of(0, seconds)));
      sampler.setOutput(accessor(type, new Float32Array(values)));
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
      document.createAnimation(name).addSampler(sampler).addChannel(channel);
    }
    const camera = document.createCamera("front").setType("orthographic").setXMag(2).setYMag(2).setZNear(1).setZFar(9);
    scene.addChild(document.createNode("front").setCamera(camera).setTranslation([-1, 0, 5]));
  }
  return glbOf(BOX, { color: [1, 0, 0], extend });
}

/** A box that is red, and has the variants "Green" and "Blue". */
export function variantsGlb() {
  const file = gltfOf((gltf) => {
    gltf.json.extensions = { KHR_materials_variants: { variants: [{ name: "Green" }, { name: "Blue" }] } };
    for (const channel of [0, 1, 2]) {
      gltf.add("materials", {
        pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1].with(channel, 1), metallicFactor: 0 },
      });
    }
    const mappings = [0, 1].map((variant) => ({ material: variant + 1, variants: [variant] }));
    const attributes = {
      POSITION: gltf.accessor(
        "VEC3",
        [...BOX.indices].flatMap((at) => [...BOX.positions.subarray(3 * at, 3 * at + 3)]),
      ),
    };
    gltf.shape({ material: 0, attributes, extensions: { KHR_materials_variants: { mappings } } });
  });
  return file.glb();
}
