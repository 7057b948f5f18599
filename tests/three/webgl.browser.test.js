// The real WebGLRenderer and the adapter draw the same scenes, in one page.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { comparePictures } from "../bench/pictures.js";
import { countColors } from "../support/pictures.js";
import { SCENES, WEBGL_SCENES } from "./scenes/index.js";
import { drawInPage, startBrowserWithWebGL } from "./webgl.js";

/** Each version has a server of its own, on which `three` is that version for the adapter too. */
function describeVersion(title, options, sceneNames, needingWebGL, more = () => {}) {
  describe(title, () => {
    const session = {};
    beforeAll(async () => {
      session.browser = await startBrowserWithWebGL(options);
      session.page = await session.browser.newPage();
    });
    afterAll(() => session.browser?.close());

    test.each(sceneNames)("%s", async (name) => {
      const { page } = session;
      const [expected, actual, reason] = await drawInPage(page, "drawScene", name);
      const { agrees, ...errors } = comparePictures(expected, actual);
      expect(Math.max(...Object.values(countColors(expected))), "WebGL drew something").toBeLessThan(
        0.999 * expected.width * expected.height,
      );
      expect(reason !== null, reason).toBe(needingWebGL.includes(name));
      expect(agrees, JSON.stringify(errors)).toBe(true);
      expect([...page.errors.splice(0), ...page.warnings.splice(0).filter((text) => text.includes("rastile"))]).toEqual(
        [],
      );
    });
    more(session);
  });
}

describeVersion(
  "the newest three.js",
  {},
  Object.keys(SCENES),
  [...Object.keys(WEBGL_SCENES), "shadowMaterial"],
  (session) => {
    test.each(["groups", "lambert", "lineSegments", "sprites"])("with antialias: true, %s", async (name) => {
      const [expected, actual, reason] = await drawInPage(session.page, "drawScene", name, true);
      const [jagged] = await drawInPage(session.page, "drawScene", name);
      expect(reason).toBe(null);
      expect(comparePictures(expected, actual).meanError).toBeLessThan(comparePictures(expected, jagged).meanError / 4);
    });

    test("react-three-fiber starts on the engine, and goes on with WebGL", async () => {
      const seen = await session.page.evaluate(async () => (await load("tests/three/fiber-page.js")).runFiberApp());
      expect(seen).toEqual([
        ["engine", 255, 0, 0, 255],
        ["webgl", 0, 255, 0, 255],
      ]);
    });

    test("the fallback is not taken where WebGL works", async () => {
      const found = await session.page.evaluate(async () => {
        const { createRendererWithFallback } = await load("rastile/three");
        const { isWebGLRenderer, domElement } = await createRendererWithFallback({ width: 40, height: 30, workers: 0 });
        return [isWebGLRenderer, domElement.width, domElement.style.height];
      });
      expect(found).toEqual([true, 40, "30px"]);
    });
  },
);

// One scene for each part of three.js that the adapter reads.
const FOR_OLDEST = [
  "groups",
  "instances",
  "skinning",
  "morphTargets",
  "sprites",
  "attenuatedPoints",
  "phong",
  "textureTransforms",
  "imageElement",
  "transparency",
  "shadows",
  "offsetCameraOnARig",
  "bloom",
  "editedAttributes",
];

// Its MeshStandardMaterial has changed since, and its cameras keep their scale.
const OLD_FOR_WEBGL = ["shadows", "offsetCameraOnARig", "bloom"];

describeVersion("the oldest three.js", { alias: { three: "three-oldest" } }, FOR_OLDEST, OLD_FOR_WEBGL, (session) => {
  test("is where the package's range of peers starts", async () => {
    const revision = await session.page.evaluate(async () => (await load("tests/three/page.js")).REVISION);
    expect(manifest.peerDependencies.three).toBe(`>=0.${revision}.0`);
  });
});
