import type { BufferGeometry } from "three";
import type { Geometry } from "../../core/geometry/geometry.ts";
import { checkGeometry } from "./allowed/geometries.ts";
import { type Attribute, bufferOf } from "./attributes.ts";
import { Vertices } from "./vertices.ts";
import { Watch } from "./watch.ts";
import { weakly } from "./weakly.ts";

/** The vertices of each primitive. Strips and loops take any number, as points do. */
export type Corners = 1 | 2 | 3;

/** Stands for a group where an object has one material. */
export const NO_GROUP = -1;

interface Part {
  start: number;
  end: number;
  geometry: Geometry;
}

/** A `BufferGeometry` as the engine has it: the vertices once, and a part for each range that is drawn. */
export class GeometryMirror {
  readonly #source: BufferGeometry;
  readonly #parts = new Map<number, Part>();
  readonly #watch = new Watch();
  vertices: Vertices;
  /** The frame in which it was last brought up to date. */
  frame = -1;

  constructor(source: BufferGeometry, vertices: Vertices) {
    this.#source = source;
    this.vertices = vertices;
  }

  follow(): void {
    const { index } = this.#source;
    if (this.#watch.restart().anyDiffers(this.vertices, index, index?.version)) this.disposeParts();
  }

  /** The whole primitives that lie in both the group and the draw range, if there are any. */
  part(groupIndex: number, corners: Corners): Geometry | undefined {
    const { index, drawRange, groups } = this.#source;
    const group = groupIndex === NO_GROUP ? drawRange : groups[groupIndex];
    const total = index ? index.count : this.vertices.geometry.vertexCount;
    const start = Math.floor(Math.max(drawRange.start, group.start, 0));
    const limit = Math.floor(Math.min(drawRange.start + drawRange.count, group.start + group.count, total));
    const end = limit - ((limit - start) % corners);
    if (!(end > start)) return undefined;

    const key = 4 * groupIndex + corners;
    const known = this.#parts.get(key);
    if (known?.start === start && known.end === end) return known.geometry;
    known?.geometry.dispose();
    if (index) bufferOf(index).clearUpdateRanges();
    const indices = new Uint32Array(end - start);
    for (let place = start; place < end; place++) indices[place - start] = index ? index.getX(place) : place;
    const geometry = this.vertices.geometry.part(indices);
    this.#parts.set(key, { start, end, geometry });
    return geometry;
  }

  disposeParts(): void {
    for (const { geometry } of this.#parts.values()) geometry.dispose();
    this.#parts.clear();
  }
}

/** The mirrors of all the geometries that a renderer has drawn and that were not disposed of. */
export class Geometries {
  readonly #counts: { geometries: number };
  readonly #mirrors = new WeakMap<BufferGeometry, GeometryMirror>();
  /** The sets of attributes that have these positions, and how many geometries use each. */
  readonly #sets = new WeakMap<Attribute, Map<Vertices, number>>();
  readonly #positions = new WeakMap<Vertices, Attribute>();

  constructor(counts: { geometries: number }) {
    this.#counts = counts;
  }

  /** Gives nothing for a geometry without positions. */
  get(source: BufferGeometry, frame: number): GeometryMirror | undefined {
    let mirror = this.#mirrors.get(source);
    if (mirror?.frame === frame) return mirror;
    if (!source.attributes.position) return undefined;
    if (!mirror) {
      checkGeometry(source);
      mirror = new GeometryMirror(source, this.#acquire(source));
      this.#mirrors.set(source, mirror);
      source.addEventListener("dispose", this.#listener);
      this.#counts.geometries++;
    } else if (!mirror.vertices.follow(source)) {
      const former = mirror.vertices;
      mirror.vertices = this.#acquire(source);
      this.#release(former);
    }
    mirror.follow();
    mirror.frame = frame;
    return mirror;
  }

  #acquire(source: BufferGeometry): Vertices {
    const { position } = source.attributes;
    const sets = this.#sets.get(position) ?? new Map<Vertices, number>();
    const vertices = [...sets.keys()].find((set) => set.follow(source)) ?? new Vertices(source);
    this.#sets.set(position, sets.set(vertices, (sets.get(vertices) ?? 0) + 1));
    this.#positions.set(vertices, position);
    return vertices;
  }

  #release(vertices: Vertices): void {
    const sets = this.#sets.get(this.#positions.get(vertices) as Attribute) as Map<Vertices, number>;
    const users = (sets.get(vertices) as number) - 1;
    sets.set(vertices, users);
    if (users > 0) return;
    sets.delete(vertices);
    vertices.geometry.dispose();
  }

  readonly #onDispose = ({ target }: { target: BufferGeometry }): void => {
    const mirror = this.#mirrors.get(target) as GeometryMirror;
    target.removeEventListener("dispose", this.#listener);
    this.#mirrors.delete(target);
    this.#counts.geometries--;
    mirror.disposeParts();
    this.#release(mirror.vertices);
  };

  readonly #listener = weakly(this.#onDispose);
}
