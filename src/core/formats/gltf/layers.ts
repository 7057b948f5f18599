// The material extensions that add to metallic-roughness.

import type { MapName } from "../../scene/uv-transform.ts";
import type { Entry } from "./entry.ts";
import { type MaterialBuilder, toColor } from "./material-builder.ts";

interface LayerExtension {
  /** The extension's key for each map. */
  maps?: { [Name in MapName]?: string };
  /** Its maps have been set. */
  read(extension: Entry, options: MaterialBuilder["options"]): void;
}

/** An index of 0 stands for infinity, at which a dielectric reflects everything. */
const MIRROR_IOR = 1e6;

const atLeast = (least: number, owner: Entry, key: string, fallback: number): number =>
  Math.max(owner.number(key, fallback), least);

const LAYERS: Record<string, LayerExtension> = {
  KHR_materials_ior: {
    read(extension, options) {
      options.ior = extension.number("ior", 1.5) === 0 ? MIRROR_IOR : atLeast(1, extension, "ior", 1.5);
    },
  },
  KHR_materials_specular: {
    maps: { specularIntensityMap: "specularTexture", specularColorMap: "specularColorTexture" },
    read(specular, options) {
      options.specularIntensity = specular.fraction("specularFactor", 1);
      options.specularColor = toColor(specular.numbers("specularColorFactor", [1, 1, 1]));
    },
  },
  KHR_materials_transmission: {
    maps: { transmissionMap: "transmissionTexture" },
    read(transmission, options) {
      options.transmission = transmission.fraction("transmissionFactor", 0);
    },
  },
  KHR_materials_volume: {
    maps: { thicknessMap: "thicknessTexture" },
    read(volume, options) {
      options.thickness = atLeast(0, volume, "thicknessFactor", 0);
      options.attenuationColor = toColor(volume.numbers("attenuationColor", [1, 1, 1]));
      // Exporters write 0 for the infinity that JSON lacks.
      options.attenuationDistance = atLeast(0, volume, "attenuationDistance", 0) || Infinity;
    },
  },
  KHR_materials_dispersion: {
    read(extension, options) {
      options.dispersion = atLeast(0, extension, "dispersion", 0);
    },
  },
  KHR_materials_clearcoat: {
    maps: {
      clearcoatMap: "clearcoatTexture",
      clearcoatRoughnessMap: "clearcoatRoughnessTexture",
      clearcoatNormalMap: "clearcoatNormalTexture",
    },
    read(coat, options) {
      options.clearcoat = coat.fraction("clearcoatFactor", 0);
      options.clearcoatRoughness = coat.fraction("clearcoatRoughnessFactor", 0);
      if (!options.clearcoatNormalMap) return;
      const scale = coat.child("clearcoatNormalTexture").number("scale", 1);
      options.clearcoatNormalScale = [scale, -scale];
    },
  },
  KHR_materials_sheen: {
    maps: { sheenColorMap: "sheenColorTexture", sheenRoughnessMap: "sheenRoughnessTexture" },
    read(sheen, options) {
      const color = toColor(sheen.numbers("sheenColorFactor", [0, 0, 0]));
      options.sheen = color.some(Boolean) ? 1 : 0;
      options.sheenColor = color;
      options.sheenRoughness = sheen.fraction("sheenRoughnessFactor", 0);
    },
  },
  KHR_materials_iridescence: {
    maps: { iridescenceMap: "iridescenceTexture", iridescenceThicknessMap: "iridescenceThicknessTexture" },
    read(film, options) {
      options.iridescence = film.fraction("iridescenceFactor", 0);
      options.iridescenceIOR = atLeast(1, film, "iridescenceIor", 1.3);
      options.iridescenceThicknessRange = [
        atLeast(0, film, "iridescenceThicknessMinimum", 100),
        atLeast(0, film, "iridescenceThicknessMaximum", 400),
      ];
    },
  },
  KHR_materials_anisotropy: {
    maps: { anisotropyMap: "anisotropyTexture" },
    read(anisotropy, options) {
      options.anisotropy = anisotropy.fraction("anisotropyStrength", 0);
      options.anisotropyRotation = anisotropy.number("anisotropyRotation", 0);
      // Its direction turns toward the normal map's +y, which is up the image even if there is no such map.
      options.normalScale ??= [1, -1];
    },
  },
};

export function layerTextureUsesOf(material: Entry): Entry[] {
  return Object.entries(LAYERS).flatMap(([name, { maps = {} }]) => {
    const extension = material.extension(name);
    return Object.values(maps).flatMap((key) => (extension?.has(key) ? extension.child(key) : []));
  });
}

export function readLayers(builder: MaterialBuilder): void {
  for (const [name, { maps = {}, read }] of Object.entries(LAYERS)) {
    const extension = builder.material.extension(name);
    if (!extension) continue;
    for (const [map, key] of Object.entries(maps)) builder.setMap(map as MapName, extension, key);
    read(extension, builder.options);
  }
}
