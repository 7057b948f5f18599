import { afterEach, beforeEach, expect, test } from "vitest";
import { browserForFile } from "./demo-page.js";

/** The side of the element, which stands at the page's top left. A drag this long is one turn. */
const SIZE = 400;
const page = await (await browserForFile()).newPage({ hasTouch: true });

beforeEach(() =>
  page.evaluate(async (size) => {
    const rastile = await load("rastile");
    document.body.innerHTML = `<div style="width: ${size}px; height: ${size}px"></div><p style="height: 3000px">`;
    scrollTo(0, 0);
    const camera = new rastile.PerspectiveCamera({ fov: 90 });
    camera.position.set(0, 0, 10);
    const element = document.querySelector("div");
    const controls = new rastile.OrbitControls(camera, element, { damping: 0 });
    Object.assign(globalThis, { rastile, element, controls });
  }, SIZE),
);

afterEach(async () => {
  await page.evaluate(() => controls.dispose());
  expect(page.errors).toEqual([]);
});

const near = (numbers) => numbers.map((number) => expect.closeTo(number, 2));
const configure = (options) => page.evaluate((options) => void Object.assign(controls, options), options);

/** Waits for the events under way, which come before a frame, and then updates. */
function update(dt = 0) {
  return page.evaluate(async (dt) => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    const moved = controls.update(dt);
    const { camera, target } = controls;
    const eye = [...new rastile.Vec3().transform(camera.worldMatrix)];
    return { moved, eye, forward: [...camera.forward], target: [...target], height: camera.height };
  }, dt);
}

async function drag(right, down, button = "left") {
  await page.mouse.move(200, 200);
  await page.mouse.down({ button });
  await page.mouse.move(200 + right, 200 + down, { steps: 2 });
  await page.mouse.up({ button });
}

async function scroll(pixels) {
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, pixels);
}

/** Each argument lists every finger's `[x, y]`. */
async function touch(start, end) {
  const session = await page.context().newCDPSession(page);
  for (const [type, fingers] of Object.entries({ touchStart: start, touchMove: end, touchEnd: [] })) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
  }
  await session.detach();
}

test("a drag circles the target, and the scene follows the pointer", async () => {
  await drag(SIZE / 4, 0);
  expect(await update()).toMatchObject({ moved: true, eye: near([-10, 0, 0]), forward: near([1, 0, 0]) });
  await drag(0, SIZE / 8);
  expect((await update()).eye).toEqual(near([-Math.sqrt(50), Math.sqrt(50), 0]));
  expect((await update()).moved).toBe(false);
});

test("a drag goes on outside the element, and ends there", async () => {
  await drag((SIZE * 3) / 4, 0);
  await page.mouse.move(100, 100);
  expect((await update()).eye).toEqual(near([10, 0, 0]));
});

test("the camera stops at the pole and keeps its heading", async () => {
  await drag(SIZE / 4, SIZE / 2);
  expect(await update()).toMatchObject({ eye: near([0, 10, 0]), forward: near([0, -1, 0]) });
  await drag(0, -SIZE / 4);
  expect((await update()).eye).toEqual(near([-10, 0, 0]));
});

test("a pan keeps the target's plane under the pointer", async () => {
  // At 90 degrees and a distance of 10, the view is 20 high.
  await drag(SIZE / 4, SIZE / 8, "right");
  expect(await update()).toMatchObject({ target: near([-5, 2.5, 0]), eye: near([-5, 2.5, 10]) });
  await page.keyboard.down("Shift");
  await drag(-SIZE / 4, 0);
  await page.keyboard.up("Shift");
  expect((await update()).target).toEqual(near([0, 2.5, 0]));
});

test("the wheel zooms within the limits, and does not scroll the page", async () => {
  await configure({ minDistance: 8, maxDistance: 20, maxPitch: Math.PI / 6 });
  await scroll(100);
  expect((await update()).eye).toEqual(near([0, 0, 10 * Math.exp(0.1)]));
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await scroll(-1000);
  expect((await update()).eye).toEqual(near([0, 0, 8]));
  await scroll(2000);
  await drag(0, SIZE / 4);
  expect((await update()).eye).toEqual(near([0, 10, Math.sqrt(300)]));
});

test("one finger turns, and two pinch and pan", async () => {
  // biome-ignore format: fingers before and after
  await touch([[150, 200], [250, 200]], [[100, 240], [300, 240]]);
  expect(await update()).toMatchObject({ target: near([0, 1, 0]), eye: near([0, 1, 5]) });
  await touch([[100, 200]], [[200, 200]]);
  expect((await update()).eye).toEqual(near([-5, 1, 0]));
});

test("damping and turning go by time, not by frames", async () => {
  await configure({ damping: 0.5, autoRotate: 0.2 });
  const yaw = 0.2 * 0.5 - (Math.PI / 2) * (1 - 1 / Math.E);
  for (const frames of [1, 30]) {
    await page.evaluate(() => {
      controls.enabled = false;
      controls.enabled = true;
      controls.camera.position.set(0, 0, 10);
    });
    await drag(SIZE / 4, 0);
    await page.evaluate((frames) => Array.from({ length: frames }, () => controls.update(0.5 / frames)), frames);
    expect((await update()).eye).toEqual(near([10 * Math.sin(yaw), 0, 10 * Math.cos(yaw)]));
  }
});

test("an orthographic camera under a moved parent zooms by its height", async () => {
  await page.evaluate(() => {
    controls.dispose();
    const camera = new rastile.OrthographicCamera({ height: 4 });
    const parent = new rastile.Group().add(camera);
    parent.position.set(0, 0, 10);
    parent.rotation.x = 1;
    controls = new rastile.OrbitControls(camera, element, { damping: 0 });
  });
  await drag(SIZE / 4, 0, "right");
  expect((await update()).target).toEqual(near([-1, 0, 0]));
  await scroll(100);
  const height = expect.closeTo(4 * Math.exp(0.1));
  expect(await update()).toMatchObject({ height, eye: near([-1, 0, 10]), forward: near([0, 0, -1]) });
});

test("disabled or disposed, it leaves the camera and the page alone", async () => {
  await configure({ enabled: false });
  await drag(SIZE / 4, 0);
  await configure({ enabled: true });
  expect((await update()).eye).toEqual(near([0, 0, 10]));
  await page.evaluate(() => controls.dispose());
  expect(await page.evaluate(() => element.style.touchAction)).toBe("");
  await scroll(100);
  await expect.poll(() => page.evaluate(() => scrollY), { timeout: 10_000 }).toBeGreaterThan(0);
  await expect(update()).rejects.toThrow("disposed");
});

test("controls that share an element give its touches back when the last is gone, in any order", async () => {
  const touchActions = await page.evaluate(() => {
    const second = new rastile.FlyControls(controls.camera, element);
    return [controls, second].map((each) => {
      each.dispose();
      return element.style.touchAction;
    });
  });
  expect(touchActions).toEqual(["none", ""]);
});

test("bad arguments are refused by name, and leave the element as it was", async () => {
  const outcome = await page.evaluate(() => {
    controls.dispose();
    const { camera } = controls;
    const attempts = [
      [element, camera],
      [camera, null],
      [camera, element, { speed: 2 }],
      [camera, element, { damping: -1 }],
      [camera, element, { target: [0, Number.NaN, 0] }],
      [camera, element, { minDistance: 5, maxDistance: 2 }],
    ];
    const messages = attempts.map((parameters) => {
      try {
        return new rastile.OrbitControls(...parameters);
      } catch (error) {
        return error instanceof rastile.RastileError && error.message;
      }
    });
    return { messages, touchAction: element.style.touchAction };
  });
  const expected = [/camera/, /element.*null/, /"speed"/, /damping.*-1/, /target.*NaN/, /minDistance.*2.*5/];
  expect(outcome).toEqual({ messages: expected.map((text) => expect.stringMatching(text)), touchAction: "" });
});
