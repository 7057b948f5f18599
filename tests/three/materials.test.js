import * as THREE from "three";
import { expect, onTestFinished, test, vi } from "vitest";
import { Context } from "../../src/main/three/context.ts";
import { MAP_NAMES } from "../../src/main/three/material-limits.ts";
import { MaterialMirror } from "../../src/main/three/materials.ts";

const texture = new THREE.DataTexture(new Uint8Array(4), 1, 1);
texture.needsUpdate = true;

/** For each plain value of a material, where it lies and another value for it. */
function editsOf(material) {
  return Object.entries(material).flatMap(([name, value]) => {
    if (Object.values(MAP_NAMES).includes(name)) return [[material, name, texture]];
    if (value?.isColor) return [..."rgb"].map((channel) => [value, channel, 0.25]);
    if (value?.isVector2) return [..."xy"].map((axis) => [value, axis, 0.25]);
    if (typeof value === "boolean") return name.startsWith("is") ? [] : [[material, name, !value]];
    if (name === "side" || name === "blending") return [[material, name, value + 1]];
    return typeof value === "number" && name !== "version" ? [[material, name, 0.25]] : [];
  });
}

const MATERIALS = [
  THREE.MeshBasicMaterial,
  THREE.MeshLambertMaterial,
  THREE.MeshPhongMaterial,
  THREE.MeshPhysicalMaterial,
  THREE.MeshNormalMaterial,
  THREE.PointsMaterial,
  THREE.SpriteMaterial,
].map((Kind) => new Kind({ transparent: true }));

test.each(MATERIALS)("a $type is followed in each of its values, with no needsUpdate", (source) => {
  const spy = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  const context = Object.assign(new Context(), { camera: new THREE.PerspectiveCamera() });
  const owner = new THREE.Mesh();
  const kept = new MaterialMirror(source, "whole", 0);
  const settingsOf = (mirror) => {
    mirror.follow(owner, context);
    const { options } = mirror.material;
    return { ...options, uvTransforms: Object.entries(options.uvTransforms).filter(([name]) => options[name]) };
  };
  settingsOf(kept);
  for (const [holder, name, other] of editsOf(source)) {
    for (const value of [other, holder[name]]) {
      holder[name] = value;
      expect(settingsOf(kept), name).toEqual(settingsOf(new MaterialMirror(source, "whole", 0)));
    }
  }
});
