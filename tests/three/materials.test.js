import * as THREE from "three";
import { expect, test } from "vitest";
import { MATERIAL_KINDS } from "../../src/main/three/allowed/materials.ts";
import { Context } from "../../src/main/three/context.ts";
import { MaterialMirror } from "../../src/main/three/materials.ts";

const texture = new THREE.DataTexture(new Uint8Array(4), 1, 1);
texture.needsUpdate = true;

/** For each plain value of a material, where it lies and another value for it. */
function editsOf(material) {
  return Object.entries(material).flatMap(([name, value]) => {
    if (/map$/i.test(name)) return [[material, name, texture]];
    if (value?.isColor) return [..."rgb"].map((channel) => [value, channel, 0.25]);
    if (value?.isVector2) return [..."xy"].map((axis) => [value, axis, 0.25]);
    if (typeof value === "boolean") return name.startsWith("is") ? [] : [[material, name, !value]];
    if (name === "side" || name === "blending") return [[material, name, value + 1]];
    return typeof value === "number" ? [[material, name, 0.25]] : [];
  });
}

const MATERIALS = [...MATERIAL_KINDS.keys()].map((Kind) => new Kind({ transparent: true }));

test.each(MATERIALS)("each value of a $type is followed or refused, with no needsUpdate", (source) => {
  const context = Object.assign(new Context({ textures: 0 }), { camera: new THREE.PerspectiveCamera() });
  const outcomeOf = (mirror) => {
    try {
      mirror.follow(context);
    } catch (error) {
      return error.code;
    }
    const { options } = mirror.material;
    return { ...options, uvTransforms: Object.entries(options.uvTransforms).filter(([name]) => options[name]) };
  };
  for (const [holder, name, other] of editsOf(source)) {
    const kept = new MaterialMirror(source, "whole");
    expect(outcomeOf(kept)).toHaveProperty("shading");
    for (const value of [other, holder[name]]) {
      holder[name] = value;
      expect(outcomeOf(kept), name).toEqual(outcomeOf(new MaterialMirror(source, "whole")));
    }
  }
});
