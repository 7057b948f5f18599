// The oracle is only worth trusting if it gets right what can be worked out on paper.
import { DirectionalLight, Geometry, Lines, Material, Mesh, PerspectiveCamera, Points, Scene, Texture } from "rastile";
import { describe, expect, test } from "vitest";
import { times } from "../support/random.js";
import { configured, inPixels, pixelCamera, rectangle, rectangleCorners, unlit } from "../support/scenes.js";
import { drawReference } from "./oracle.js";

const SIZE = { width: 4, height: 4 };

function draw(nodes, { isExact = true, camera = pixelCamera(SIZE), ...settings } = {}) {
  return drawReference(configured(new Scene(), settings).add(...nodes), camera, { ...SIZE, isExact });
}

/** Rows of `#` for drawn, `?` for unsure and `.` for empty. */
function sketch(pixels) {
  const marks = pixels.map(({ isDrawn, isUnsure }) => (isUnsure ? "?" : isDrawn ? "#" : "."));
  return marks.join("").match(/..../g).join(" ");
}

const geometryOf = (...points) => new Geometry({ positions: inPixels(points) });

describe("coverage", () => {
  test("pixel centres on top and left edges are inside, and those on bottom and right edges are not", () => {
    expect(sketch(draw([rectangle([0.5, 0.5, 2, 2])]))).toBe("##.. ##.. .... ....");
  });

  test("unless it is promised exact vertices, it is unsure of them all", () => {
    expect(sketch(draw([rectangle([0.5, 0.5, 2, 2])], { isExact: false }))).toBe("???. ???. ???. ....");
  });

  test("counter-clockwise is the front", () => {
    const corner = (side) => new Mesh(geometryOf([0, 0], [0, 3.5], [3.5, 0]), unlit({ side }));
    expect(sketch(draw([corner("front")]))).toBe("###. ##.. #... ....");
    expect(sketch(draw([corner("back")]))).toBe(".... .... .... ....");
  });

  test("a thin line has one pixel in each column, and a point is a square", () => {
    expect(sketch(draw([new Lines(geometryOf([0, 0], [4, 2]))]))).toBe("##.. ..## .... ....");
    expect(sketch(draw([new Points(geometryOf([3, 2]), unlit({ pointSize: 2 }))]))).toBe(".... ..## ..## ....");
  });

  test("a floor that passes behind the camera reaches from the bottom of the picture to the horizon", () => {
    const floor = new Mesh(new Geometry({ positions: [-900, -1, 900, 900, -1, 900, 0, -1, -900] }));
    expect(sketch(draw([floor], { camera: new PerspectiveCamera() }))).toBe(".... .... #### ####");
  });

  test("of two surfaces the nearer shows; a tie goes to the later, or is in doubt", () => {
    const pair = (depth) => [rectangle([-1, -9, 9, 19, 2], { color: "red" }), rectangle([-1, -9, 9, 19, depth])];
    expect([3, 2].map((depth) => draw(pair(depth))[0].bytes[1])).toEqual([0, 255]);
    expect(sketch(draw(pair(2), { isExact: false }))).toBe("???? ???? ???? ????");
  });
});

describe("colour", () => {
  const screen = (options) => rectangle([0, 0, 4, 4], options);

  test("a light 60 degrees off the normal gives half the light, which is byte 188", () => {
    const light = new DirectionalLight({ direction: [Math.sqrt(3), 0, 1] });
    expect(draw([screen({ shading: "lambert" }), light])[0].bytes).toEqual([188, 188, 188, 255]);
  });

  test("mipmaps average in linear light", () => {
    const corners = rectangleCorners(0, 0, 4, 4);
    const geometry = new Geometry({
      positions: inPixels(corners),
      uvs: corners.flatMap((corner) => corner.slice(0, 2)),
    });
    const map = new Texture({ width: 2, height: 1, data: [0, 0, 0, 255, 255, 255, 255, 255] });
    expect(draw([new Mesh(geometry, unlit({ map }))])[0].bytes).toEqual([188, 188, 188, 255]);
  });

  test("attributes are interpolated in space, not on the screen", () => {
    // The rays through the first columns meet this wall at depths of 8/7, 8/5 and 8/3; red is a tenth of the depth.
    const wall = new Geometry({ positions: [-2, -99, 0, 8, 0, -10, -2, 99, 0], colors: [0, 0, 0, 1, 0, 0, 0, 0, 0] });
    const camera = new PerspectiveCamera({ fov: 90 });
    const pixels = draw([new Mesh(wall, new Material({ shading: "unlit" }))], { camera });
    expect(times(3, (column) => pixels[4 + column].bytes[0])).toEqual([95, 111, 141]);
  });

  test("a colour that disagrees with a picture is excused only if a slight shift would change it", () => {
    const corners = rectangleCorners(-9, -9, 19, 19);
    // The edges between texels run through the centres of the pixels in even columns.
    const uvs = corners.flatMap(([x]) => [(x - 0.5) / 4, 0]);
    const map = new Texture({ width: 2, height: 1, data: [0, 0, 0, 255, 255, 255, 255, 255], filter: "nearest" });
    const scene = new Scene().add(new Mesh(new Geometry({ positions: inPixels(corners), uvs }), unlit({ map })));
    const against = (agree) => sketch(drawReference(scene, pixelCamera(SIZE), { ...SIZE, isExact: true, agree }));
    expect(against(undefined)).toBe("?#?# ?#?# ?#?# ?#?#");
    expect(against((_, index) => index >= 4)).toBe("?#?# #### #### ####");
  });

  test("fog and blending work on bytes", () => {
    expect(draw([screen()], { fog: { color: 0x000064, near: 0, far: 2 } })[0].bytes).toEqual([128, 128, 178, 255]);
    const veil = (blending) => screen({ color: 0xc86400, opacity: 0.5, blending });
    expect(draw([veil("alpha")], { background: 0xc8c8c8 })[0].bytes).toEqual([200, 150, 100, 255]);
    expect(draw([veil("additive")], { background: 0xc8c8c8 })[0].bytes).toEqual([255, 250, 200, 255]);
    expect(draw([veil("alpha")], { background: null })[0].bytes).toEqual([200, 100, 0, 128]);
  });
});
