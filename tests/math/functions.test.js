// The functions that stand in for `Math`'s, whose last bit differs between engines.
import { describe, expect, test } from "vitest";
import { packColor } from "../../src/core/math/color.ts";
import { fillEncodingTable, LINEAR_FROM_BYTE } from "../../src/core/math/srgb.ts";
import { atan2, cos, sin, tan } from "../../src/core/math/trig.ts";
import { byteFromLinear, linearFromByte } from "../oracle/color.js";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { between, forAll } from "../support/property.js";
import { times } from "../support/random.js";

describe("trigonometry", () => {
  test.each([7, 100_000])("sin and cos are Math's to the last bits, within ±%i", (reach) =>
    forAll({ angle: between(-reach, reach) }, ({ angle }) => {
      expectClose([sin(angle), cos(angle)], [Math.sin(angle), Math.cos(angle)], 2 * Number.EPSILON);
    }),
  );

  test("tan is Math's for every field of view", () => {
    const angles = times(179, (degrees) => ((degrees + 1) * Math.PI) / 360);
    expectClose(
      angles.map((angle) => tan(angle) / Math.tan(angle)),
      angles.map(() => 1),
      1e-14,
    );
  });

  test("atan2 is Math's in every octant and on the axes", () => {
    const values = [-3, -1, -0.2, 0, 1e-9, 0.7, 1, 40];
    for (const y of values)
      expectClose(
        values.map((x) => atan2(y, x)),
        values.map((x) => Math.atan2(y, x)),
        1e-15,
      );
  });

  test("gives NaN for an angle that is not finite", () => {
    expect([sin(NaN), cos(Infinity), atan2(NaN, 1)]).toEqual([NaN, NaN, NaN]);
  });
});

describe("sRGB", () => {
  test("decodes each byte as the standard's formula does", () => {
    expectClose(LINEAR_FROM_BYTE, times(256, linearFromByte), 1e-15);
  });

  test("encodes each step of the table to the nearest byte, so that every byte survives the round trip", () => {
    const table = new Uint8Array(8192);
    const lastStep = table.length - 1;
    fillEncodingTable(table);
    expect([...table]).toEqual(times(table.length, (step) => byteFromLinear(step / lastStep)));
    expect([...LINEAR_FROM_BYTE].map((linear) => table[Math.round(linear * lastStep)])).toEqual(times(256, Number));
  });
});

describe("colours", () => {
  test.each([0xff6347, "tomato", "Tomato", "#ff6347", "rgb(255, 99, 71)", "rgb(255 99 71)", "hsl(9.13 100% 63.92%)"])(
    "%s is packed red first",
    (color) => expect(packColor("color", color)).toBe(0xff4763ff),
  );

  test("three numbers are linear light", () => expect(packColor("color", [1, 0.5, 0])).toBe(0xff00bcff));

  test("CSS colours keep their alpha", () => {
    expect(packColor("color", "#10203040")).toBe(0x40302010);
    expect(packColor("color", "transparent")).toBe(0);
  });

  test("every alpha byte of a hex colour is kept", () => {
    const alphaOf = (byte) => packColor("color", `#000000${byte.toString(16).padStart(2, "0")}`) >>> 24;
    expect(times(256, alphaOf)).toEqual(times(256, Number));
  });

  test.each([-1, 0x1000000, 0.5, NaN, "tomatoe", "", null, [1, 0]].map((color) => [color]))(
    "%j is refused",
    (color) => {
      expectRefusal(() => packColor("tint", color), "invalid-argument", "tint must be", "0xrrggbb, a CSS string");
    },
  );
});
