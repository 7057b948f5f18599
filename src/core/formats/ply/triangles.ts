// From faces and strips to triangles.
import { type LoadContext, visitInSlices } from "../format.ts";
import { NumberList } from "../number-list.ts";
import { MAX_POLYGON_CORNERS, Polygon } from "../polygon.ts";
import { type Column, RESTART } from "./table.ts";

/** Each corner of each triangle, as a place in the column's values, by which its vertex and its UV are found. */
export async function triangulateFaces(
  { values, lengths }: Column,
  positions: Float64Array,
  context: LoadContext,
): Promise<Int32Array> {
  const polygon = new Polygon(positions);
  const places = new Int32Array(MAX_POLYGON_CORNERS);
  const corners = new NumberList<Int32Array>(Int32Array);
  let place = 0;
  await visitInSlices(context, lengths.length, (start, end) => {
    for (let face = start; face < end; face++) {
      polygon.cornerCount = lengths.data[face];
      for (let corner = 0; corner < polygon.cornerCount; corner++, place++) {
        polygon.corners[corner] = values.data[place];
        places[corner] = place;
      }
      if (polygon.cornerCount >= 3) polygon.triangulate(places, corners);
    }
  });
  return corners.view();
}

/** As `triangulateFaces`. Every other triangle of a strip is turned over, so that all face one way. */
export function triangulateStrips({ values, lengths }: Column): Int32Array {
  const corners = new NumberList<Int32Array>(Int32Array);
  for (let row = 0, place = 0; row < lengths.length; row++) {
    for (let start = place, end = place + lengths.data[row]; place < end; place++) {
      const turn = (place - start) % 2;
      if (values.data[place] === RESTART) start = place + 1;
      else if (place - start >= 2) corners.push3(place - 2 + turn, place - 1 - turn, place);
    }
  }
  return corners.view();
}

/** The row that each of a column's values belongs to. */
export function rowsOfItems({ values, lengths }: Column): Int32Array {
  const rows = new Int32Array(values.length);
  for (let row = 0, place = 0; row < lengths.length; place += lengths.data[row++])
    rows.fill(row, place, place + lengths.data[row]);
  return rows;
}
