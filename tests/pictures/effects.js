// Pictures of each antialiasing mode and built-in effect.
import { Bloom, ChromaticAberration, ColorGrading, Retro, Scanlines, Vignette } from "rastile/effects";
import { pictureForEach, samples, sunlight, tabletop, vividTexture } from "./stage.js";

const EFFECTS = {
  bloom: () => [new Bloom({ threshold: 0.4, intensity: 2 })],
  vignette: () => [new Vignette({ intensity: 0.9, color: "maroon" })],
  grading: () => [
    new ColorGrading({
      exposure: 1.2,
      temperature: 0.4,
      tint: "ivory",
      contrast: 1.2,
      lift: 0x101020,
      saturation: 0.6,
    }),
  ],
  aberration: () => [new ChromaticAberration({ amount: 0.04 })],
  scanlines: () => [new Scanlines()],
  retro: () => [new Retro()],
  palette: () => [new Retro({ pixelSize: 2, palette: ["black", "white", "red", "teal", "gold", "navy"] })],
  chain: () => [Bloom, ChromaticAberration, ColorGrading, Scanlines, Vignette].map((Effect) => new Effect()),
};

function processed(random, settings, background = 0x406080) {
  const materials = [{ map: vividTexture(random) }, { emissive: "gold" }, { wireframe: true }, { opacity: 0.5 }];
  return { ...tabletop([...samples(random, materials), ...sunlight()], { background }), settings };
}

export const effects = {
  ...pictureForEach("antialias", ["none", "fxaa", "msaa", "ssaa"], (random, antialias) =>
    processed(random, { antialias }),
  ),
  ...pictureForEach("transparent", ["fxaa", "msaa", "ssaa"], (random, antialias) =>
    processed(random, { antialias, effects: EFFECTS.bloom() }, null),
  ),
  ...pictureForEach("effect", Object.keys(EFFECTS), (random, name) => processed(random, { effects: EFFECTS[name]() })),
};
