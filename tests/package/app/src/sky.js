// A user's effect that needs no build.
export default (pixel, { blue }) => {
  if (pixel.depthAt() === Infinity) pixel.blue = blue;
};
