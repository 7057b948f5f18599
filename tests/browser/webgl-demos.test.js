// The demos that draw with rastile's WebGL, in a browser that has none of its own.
import { readdir, readFile } from "node:fs/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { choose, eventually, readNumber, readout, toggle } from "./demo-page.js";
import { answering, galleryForFile, saveWith, takeError } from "./gallery-page.js";
import { countColors, demoPicture, difference, findPixels, stillPicture } from "./screenshots.js";

const { page, newTab } = await galleryForFile({ cores: 2, frameMs: 200 });

/** Starts a demo anew in a small window, and waits for its frames. */
async function open(id) {
  await page.setViewportSize({ width: 640, height: 360 });
  await page.evaluate(async (id) => {
    for (const hash of ["#-", `#${id}`]) {
      location.hash = hash;
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    }
  }, id);
  await eventually(() => readNumber(page, "Pixels")).toBeGreaterThan(0);
}

const differenceFrom = (picture) => async () => difference(await demoPicture(page), picture);
const brightness = ({ data }) =>
  data.reduce((sum, byte, at) => sum + (at % 4 < 3 ? byte : 0), 0) / (0.75 * data.length);

describe("Orrery", () => {
  test("the app imports only three.js and its own files", async () => {
    const folder = new URL("../../examples/orrery/", import.meta.url);
    const files = (await readdir(folder)).filter((name) => name !== "page.ts");
    const sources = await Promise.all(files.map((name) => readFile(new URL(name, folder), "utf8")));
    const imports = sources.join().match(/(?<=from ")[^"]+/g);
    expect(imports).toContain("three");
    expect(imports.filter((name) => !/^three(\/addons\/|$)/.test(name) && !files.includes(name.slice(2)))).toEqual([]);
  });

  test("draws on rastile even where there is WebGL, blooms, orbits, and leaves nothing behind", async () => {
    await page.evaluate(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "webgl2" ? { isNative: true } : getContext.call(this, kind, ...rest);
      };
    });
    await open("orrery");
    expect(await readout(page, "WebGL")).toBe("rastile");
    await toggle(page, "Animate");
    const glowing = await stillPicture(page);
    expect(countColors(glowing)).toBeGreaterThan(3000);
    await toggle(page, "Bloom");
    await eventually(differenceFrom(glowing)).toBeGreaterThan(0.3);
    const plain = await stillPicture(page);
    expect(brightness(plain)).toBeLessThan(brightness(glowing) - 2);

    await page.mouse.move(100, 150);
    await page.mouse.down();
    await page.mouse.move(200, 170);
    await page.mouse.up();
    await eventually(differenceFrom(plain)).toBeGreaterThan(0.3);

    const gl = await page.locator("canvas.picture").evaluateHandle((canvas) => canvas.getContext("webgl2"));
    await page.keyboard.press("Escape");
    await eventually(() => gl.evaluate((gl) => gl.isContextLost())).toBe(true);
    await eventually(() => page.workers().length).toBe(0);
    expect(await page.evaluate(() => document.createElement("canvas").getContext("webgl2").isNative)).toBe(true);
    expect(page.warnings).toEqual([]);
  }, 120_000);
});

describe("Shader editor", () => {
  const shader = (body) => `precision highp float;\nuniform vec2 pointer;\nvoid main() {\n  ${body}\n}`;
  const GREEN = shader("gl_FragColor = vec4(0, 1, 0, 1);");
  const field = () => page.getByLabel("Fragment shader");
  const problems = () => page.locator(".problems").textContent();
  const press = (name) => page.getByRole("button", { name }).click();

  async function expectColor(...color) {
    await eventually(async () => {
      const picture = await demoPicture(page);
      const matching = findPixels(picture, (...found) => found.every((byte, at) => Math.abs(byte - color[at]) < 3));
      return matching.length / (picture.width * picture.height);
    }).toBeGreaterThan(0.95);
  }

  beforeEach(async () => {
    if (!page.url().endsWith("#shader-editor")) await open("shader-editor");
  });

  test("every example draws a picture of its own", async () => {
    await press("Pause");
    let picture = await stillPicture(page);
    const names = await page.getByLabel("Example").locator("option").allTextContents();
    for (const name of names.toReversed()) {
      await choose(page, "Example", name);
      await eventually(differenceFrom(picture)).toBeGreaterThan(0.9);
      picture = await demoPicture(page);
      expect([name, await problems(), countColors(picture) > 200]).toEqual([name, "No errors", true]);
    }
  });

  test("compiles as one types, and shows an error as text at its line, beside the last good picture", async () => {
    await field().fill(shader("gl_FragColor = vec4(pointer, 0, 1);"));
    await expectColor(128, 128, 0);
    await field().fill(shader("\n#error <img src=x>"));
    await eventually(problems).toMatch(/^Line 5: .*< ?img src/);
    expect(await page.locator(".problems img").count()).toBe(0);
    await press(/^Line 5/);
    expect(await field().evaluate(({ value, selectionStart }) => value.slice(selectionStart))).toBe("\n}");
    await page.keyboard.press("Escape");
    expect(page.url()).toContain("#shader-editor");

    await page.locator("canvas.picture").click({ position: { x: 1, y: 1 } });
    await expectColor(0, 255, 0);
    await field().fill(GREEN.replace("vec2 pointer", "float pointer").replace("0, 1, 0", "pointer, 0, 0"));
    await eventually(problems).toContain("The uniforms must be");
    await field().fill(GREEN);
    await eventually(problems).toBe("No errors");
  });

  test.each([
    ["never ends", "x >= 0.0", /a loop in it does not seem to end/],
    ["ends, but only after minutes", "x < 1e7", /a frame took over 10 seconds/],
  ])(
    "survives a shader that %s",
    async (_, condition, message) => {
      await field().fill(GREEN);
      await expectColor(0, 255, 0);
      await field().fill(`#version 300 es
        precision highp float;
        out vec4 color;
        void main() {
          color = gl_FragCoord;
          for (float x = 0.0; ${condition}; x++) color = sqrt(color + x);
        }`);
      await eventually(problems).toMatch(message);
      await expectColor(0, 255, 0);
      await field().fill(shader("gl_FragColor = vec4(0, 0, 1, 1);"));
      await expectColor(0, 0, 255);
    },
    120_000,
  );

  test("keeps the text across examples, visits and tabs, and asks before resetting it", async () => {
    const text = `// größer ✓\n${GREEN} broken`;
    await field().fill(text);
    await choose(page, "Example", "julia");
    await choose(page, "Example", "silk");
    await open("shader-editor");
    expect(await field().inputValue()).toBe(text);
    const { name, buffer } = await saveWith(page, "Save");
    expect([name, buffer.toString()]).toEqual(["silk.frag", text]);

    const other = await newTab("/blank");
    await other.evaluate((text) => localStorage.setItem("rastile-shader/silk", text), GREEN);
    await other.close();
    await eventually(() => field().inputValue()).toBe(GREEN);

    expect(await answering(page, false, () => press("Reset"))).toBe("Discard your changes to silk?");
    expect(await field().inputValue()).toBe(GREEN);
    await answering(page, true, () => press("Reset"));
    await eventually(() => field().inputValue()).toContain("FOLDS");
  });

  test("says so when the storage is full, asks before leaving, and then ends its workers", async () => {
    await page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
    await field().fill(GREEN);
    expect(await takeError(page)).toContain("your text is not kept");
    await choose(page, "Example", "julia");
    await choose(page, "Example", "silk");
    const leave = () => page.getByRole("link", { name: "Gallery" }).click();
    expect(await answering(page, false, leave)).toBe("Discard your shader?");
    expect(await field().inputValue()).toBe(GREEN);
    await answering(page, true, leave);
    await eventually(() => page.workers().length).toBe(0);
  });
});
