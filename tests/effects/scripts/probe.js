// Paints what `parameters.show` names, or fails as it says.
export default function probe(pixel, { show, color, offset = [0, 0], scale = 1 }) {
  if (show === "error" && pixel.y === 40 && pixel.x === 7) throw new RangeError("No good");
  let shown = color;
  if (show === "color") shown = pixel.colorAt(...offset);
  if (show === "depth") shown = Array(3).fill(pixel.depthAt(...offset) * scale);
  if (show === "position")
    shown = pixel.positionAt(...offset)?.map((along, axis) => (along - color[axis]) * scale + 0.5) ?? [0, 0, 0];
  if (show === "normal") shown = pixel.normalAt(...offset)?.map((along) => along / 2 + 0.5) ?? [0, 0, 0];
  if (show === "object") shown = [Number(pixel.idAt(...offset) === color[0]), pixel.instanceAt(...offset) % 2, 0];
  if (shown) [pixel.red, pixel.green, pixel.blue, pixel.alpha = pixel.alpha] = shown;
}
