// Runs the vertex shader in two parts: positions for a whole batch, and then varyings for the vertices of the
// primitives that survive. Where the two parts share most of their work, the first does all of it.
import { allocate, tryAllocate } from "../raster/arena";
import { addressOf, at, bytesOf, setWord, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import { cornerOf, VERTEX_LIST_BYTES, vertices } from "./assemble";
import { VERTEX_ARRAY_BYTES, VertexArray } from "./constants";
import { prepareShader, runShader } from "./pass";
import { DrawCommand, Position } from "./records";

const MOST_VERTICES = VERTEX_ARRAY_BYTES / 4;

const positions = reserve(MOST_VERTICES * bytesOf<Position>());
for (let place = 0; place < MOST_VERTICES; place++) {
  setWord(vertices + VertexArray.Position, place, i32(addressOf(positionAt(place))));
}

/** The vertices that need varyings, and a byte for each place in `vertices` that says whether it is one of them. */
const wanted = reserve(VERTEX_LIST_BYTES);
const isWanted = reserve(MOST_VERTICES);

const SCRATCH_BYTES = 1 << 16;
const scratch = reserve(SCRATCH_BYTES);
let positionInvariants: usize = 0;
let varyingInvariants: usize = 0;
let areVaryingsPrepared = false;

// @inline
export function positionAt(place: i32): Position {
  return at<Position>(positions, place);
}

// @inline
export function vertexAt(place: i32): usize {
  return wordAt(vertices + VertexArray.Vertex, place);
}

/** Returns false if the arena is full. */
export function beginVertices(draw: DrawCommand): bool {
  const bytes = draw.positionInvariantBytes + draw.varyingInvariantBytes;
  positionInvariants = bytes <= SCRATCH_BYTES ? scratch : tryAllocate(bytes);
  varyingInvariants = positionInvariants + draw.positionInvariantBytes;
  areVaryingsPrepared = false;
  if (positionInvariants) prepareShader(draw.positionModule, draw.parameter, positionInvariants);
  return positionInvariants !== 0;
}

/** Eight vertices are in flight, so the last is repeated up to a multiple of that. */
function run(draw: DrawCommand, module: i32, invariants: usize, list: usize, count: i32): void {
  const padded = (count + 7) & ~7;
  for (let place = count; place < padded; place++) {
    setWord(list + VertexArray.Index, place, wordAt(list + VertexArray.Index, count - 1));
    setWord(list + VertexArray.Instance, place, wordAt(list + VertexArray.Instance, count - 1));
    setWord(list + VertexArray.Vertex, place, wordAt(list + VertexArray.Vertex, count - 1));
  }
  runShader(module, draw.parameter, invariants, list, list + 4 * padded);
}

export function shadePositions(draw: DrawCommand, count: i32): void {
  if (draw.storesVaryingsFirst) {
    for (let place = 0; place < count; place++)
      setWord(vertices + VertexArray.Vertex, place, i32(allocate(draw.vertexBytes)));
  }
  run(draw, draw.positionModule, positionInvariants, vertices, count);
}

/** Gives the corners of the primitives in `survivors` their vertices in the arena. */
export function shadeVaryings(draw: DrawCommand, survivors: usize, survivorCount: i32, vertexCount: i32): void {
  const flags = isWanted;
  memory.fill(flags, 0, vertexCount);
  for (let index = 0; index < survivorCount; index++) {
    // @unroll
    for (let corner = 0; corner < 3; corner++) {
      store<u8>(flags + cornerOf(wordAt(survivors, index), corner), 1);
    }
  }
  const list = wanted;
  let count = 0;
  for (let place = 0; place < vertexCount; place++) {
    setWord(list + VertexArray.Position, count, place);
    count += load<u8>(flags + place);
  }
  for (let index = 0; index < count; index++) {
    const place = wordAt(list + VertexArray.Position, index);
    const vertex = allocate(draw.vertexBytes);
    v128.store(vertex, positionAt(place).screen);
    setWord(vertices + VertexArray.Vertex, place, i32(vertex));
    setWord(list + VertexArray.Vertex, index, i32(vertex));
    setWord(list + VertexArray.Index, index, wordAt(vertices + VertexArray.Index, place));
    setWord(list + VertexArray.Instance, index, wordAt(vertices + VertexArray.Instance, place));
  }
  if (!draw.varyingModule) return;
  if (!areVaryingsPrepared) prepareShader(draw.varyingModule, draw.parameter, varyingInvariants);
  areVaryingsPrepared = true;
  run(draw, draw.varyingModule, varyingInvariants, list, count);
}
