// Without tone mapping, three.js mixes fog into light of any brightness. The engine's shortcuts, for unlit surfaces and
// for Lambert's in distant light, clamp it first.
import * as THREE from "three";
import { needsWebGL } from "./list.ts";
import type { AnyMaterial } from "./materials.ts";

/** The bound below takes every light to fall head on, and this much light is a tenth over white once it is encoded. */
const BRIGHTEST = 1.25;

/** Gathers a frame's lights and fogged materials, to bound the diffuse and emitted light that fog may cover. */
export class FoggedLight {
  readonly #irradiance = [0, 0, 0];
  readonly #materials: AnyMaterial[] = [];

  addLight(light: THREE.Light): void {
    if ("isPointLight" in light || "isSpotLight" in light) return;
    const { color, intensity, groundColor = color } = light as THREE.HemisphereLight;
    (["r", "g", "b"] as const).forEach((channel, index) => {
      this.#irradiance[index] += (Math.max(color[channel], groundColor[channel]) * intensity) / Math.PI;
    });
  }

  addMaterial(material: THREE.Material, renderer: THREE.WebGLRenderer): void {
    const isClamped = material.toneMapped && renderer.toneMapping !== THREE.NoToneMapping;
    const hasHighlights = "isMeshPhongMaterial" in material || "isMeshStandardMaterial" in material;
    if ((material as AnyMaterial).fog && !isClamped && !hasHighlights) this.#materials.push(material as AnyMaterial);
  }

  check(): void {
    const [red, green, blue] = this.#irradiance;
    for (const { color, emissive, emissiveIntensity, lightMap, lightMapIntensity } of this.#materials) {
      const baked = lightMap ? lightMapIntensity / Math.PI : 0;
      const peak = emissive
        ? Math.max(
            color.r * (red + baked) + emissive.r * emissiveIntensity,
            color.g * (green + baked) + emissive.g * emissiveIntensity,
            color.b * (blue + baked) + emissive.b * emissiveIntensity,
          )
        : Math.max(color.r, color.g, color.b) * (lightMap ? baked : 1);
      if (peak > BRIGHTEST) needsWebGL("Fog over light that may be brighter than white, without toneMapping");
    }
  }
}
