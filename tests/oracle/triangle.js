/** Twice the signed area of a, b and the point; positive if they run clockwise on a screen whose y points down. */
const edgeFunction = (a, b, x, y) => (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);

/** A triangle on the screen: what it covers, and what its vertices' attributes are in between. */
export class Triangle {
  constructor([a, b, c]) {
    const signedArea = edgeFunction(a, b, c.x, c.y);
    this.isFront = signedArea < 0;
    this.area = Math.abs(signedArea);
    this.corners = this.isFront ? [a, c, b] : [a, b, c];
    /** Clockwise, each opposite the corner of the same index. */
    this.edges = [1, 2, 0].map((start) => {
      const [from, to] = [this.corners[start], this.corners[(start + 1) % 3]];
      const isTopLeft = to.y < from.y || (to.y === from.y && to.x > from.x);
      return { from, to, isTopLeft, length: Math.hypot(to.x - from.x, to.y - from.y) };
    });
    /** Its least height, in pixels. */
    this.thickness = this.area / Math.max(...this.edges.map(({ length }) => length)) || 0;
  }

  /** The first and last pixel along `"x"` or `"y"` whose centre is within `margin` of the bounding box. */
  span(axis, size, margin) {
    const places = this.corners.map((corner) => corner[axis] - 0.5);
    return [
      Math.max(Math.ceil(Math.min(...places) - margin), 0),
      Math.min(Math.floor(Math.max(...places) + margin), size - 1),
    ];
  }

  /**
   * Whether it covers the point once its edges are moved out by `margin` pixels. Top and left edges count as inside.
   */
  covers(x, y, margin) {
    for (const { from, to, isTopLeft, length } of this.edges) {
      const inside = edgeFunction(from, to, x, y) + margin * length;
      if (!(inside > 0 || (inside === 0 && (isTopLeft || margin > 0)))) return false;
    }
    return true;
  }

  /**
   * A vertex's numbers from `start` up to `end`. Weights are divided by w and normalized, which corrects for
   * perspective.
   */
  vertexAt(x, y, start = 0, end = this.corners[0].vertex.length) {
    const [a, b, c] = this.corners;
    const ofB = edgeFunction(c, a, x, y) / b.w;
    const ofC = edgeFunction(a, b, x, y) / c.w;
    const total = edgeFunction(b, c, x, y) / a.w + ofB + ofC;
    // As offsets from one corner, so that an attribute that is the same at all three comes out exact.
    const values = a.vertex.slice(start, end);
    for (let index = start; index < end; index++) {
      const value = a.vertex[index];
      values[index - start] += ((b.vertex[index] - value) * ofB + (c.vertex[index] - value) * ofC) / total;
    }
    return values;
  }
}
