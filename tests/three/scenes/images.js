// Textures from what only a browser has.
import { encode } from "fast-png";
import { chart, disc, texels } from "./kit.js";

const SIDE = 64;

/** Its clear texels have a colour, which a canvas would lose. */
const png = (colorAt) =>
  new Blob([encode({ width: SIDE, height: SIDE, data: texels(SIDE, colorAt) })], { type: "image/png" });

/** The image with and without `flipY`, and above that opaque, and below it blended. */
function cardsOf({ THREE, square, mesh, at, unlit }, image) {
  const cards = [true, false].flatMap((flipY) => {
    const map = Object.assign(new THREE.Texture(image), { flipY, colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
    return [true, false].map((transparent) =>
      at(mesh(square(1.7), "Basic", { map, transparent }), flipY ? -1 : 1, transparent ? -0.9 : 0.9),
    );
  });
  return unlit(...cards);
}

export async function imageElement(kit) {
  const image = await new kit.THREE.ImageLoader().loadAsync(URL.createObjectURL(png(disc)));
  return cardsOf(kit, image);
}

export async function imageBitmap(kit) {
  return cardsOf(kit, await createImageBitmap(png(disc), { premultiplyAlpha: "none" }));
}

export function imageData(kit) {
  return cardsOf(kit, new ImageData(new Uint8ClampedArray(texels(SIDE, disc)), SIDE));
}

export function repaintedCanvas(kit) {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const context = canvas.getContext("2d");
  const view = cardsOf(kit, canvas);
  const change = () => {
    context.putImageData(new ImageData(new Uint8ClampedArray(texels(SIDE, chart)), SIDE), 0, 0);
    context.clearRect(40, 8, 16, 16);
    for (const card of view.scene.children) card.material.map.needsUpdate = true;
  };
  return { ...view, change };
}
