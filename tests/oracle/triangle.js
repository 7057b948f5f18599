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

  /** Whether it covers the point once its edges are moved out by `margin` pixels. Top and left edges count as inside. */
  covers(x, y, margin) {
    return this.edges.every(({ from, to, isTopLeft, length }) => {
      const inside = edgeFunction(from, to, x, y) + margin * length;
      return inside > 0 || (inside === 0 && (isTopLeft || margin > 0));
    });
  }

  /** Barycentric weights, divided by w and normalized, which corrects for perspective. */
  vertexAt(x, y) {
    const weights = this.edges.map(({ from, to }, corner) => edgeFunction(from, to, x, y) / this.corners[corner].w);
    const total = weights[0] + weights[1] + weights[2];
    const [a, b, c] = this.corners.map(({ vertex }) => vertex);
    // As offsets from one corner, so that an attribute that is the same at all three comes out exact.
    return a.map((value, index) => value + ((b[index] - value) * weights[1] + (c[index] - value) * weights[2]) / total);
  }
}
