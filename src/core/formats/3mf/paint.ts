// Filaments painted on a triangle in PrusaSlicer or Bambu Studio. The code is a tree in hex digits, read from the last.
// A digit's low two bits count the sides that are halved. If any are, its high two name the corner that the pieces are
// laid out from, and the pieces follow, last first. If none is, they are the filament, where 3 means "add what follows".

/** With the corners as 0, 1 and 2, and the middles of the sides that start at those as 3, 4 and 5. */
const PIECES = [
  [],
  [
    [0, 1, 4],
    [4, 2, 0],
  ],
  [
    [0, 3, 5],
    [3, 1, 5],
    [1, 2, 5],
  ],
  [
    [0, 3, 5],
    [3, 1, 4],
    [4, 2, 5],
    [3, 4, 5],
  ],
];
/** Enough for pieces 40 times halved, which is finer than any brush. */
const MAX_PENDING = 3 * 40;
const [CONTINUED, LONGEST_DIGIT] = [3, 15];

export interface Painter {
  /** Gives a vertex halfway between two. */
  middle(from: number, to: number): number;
  /** Filament 0 is the object's own. */
  triangle(corners: number[], filament: number): void;
}

/** Gives the painter each piece of a triangle. What a code that ends early leaves out is not painted. */
export function paintTriangle(code: string, corners: number[], painter: Painter): void {
  let place = code.length;
  const nextDigit = (): number => Number.parseInt(code.charAt(--place), 16) || 0;
  const pending = [corners];
  for (let piece = pending.pop(); piece; piece = pending.pop()) {
    const digit = pending.length > MAX_PENDING ? 0 : nextDigit();
    const [halved, high] = [digit & 3, digit >> 2];
    if (halved === 0) {
      let filament = high;
      for (let more = high === CONTINUED ? LONGEST_DIGIT : 0; more === LONGEST_DIGIT; filament += more)
        more = nextDigit();
      painter.triangle(piece, filament);
      continue;
    }
    const points = [piece[high % 3], piece[(high + 1) % 3], piece[(high + 2) % 3]];
    const pointAt = (index: number) => (points[index] ??= painter.middle(points[index - 3], points[(index - 2) % 3]));
    for (const indices of PIECES[halved]) pending.push(indices.map(pointAt));
  }
}
