// The same effect in TypeScript, with an import.
import { defineEffect } from "rastile/effects";

export default defineEffect<{ blue: number }>((pixel, { blue }) => {
  if (pixel.depthAt() === Infinity) pixel.blue = blue;
});
