import { afterEach, describe, expect, test } from "vitest";
import { browserForFile, eventually } from "./demo-page.js";

/** A quarter turn for each 100 pixels. */
const SENSITIVITY = Math.PI / 200;
const HALF_ROOT = Math.SQRT1_2;
const page = await (await browserForFile()).newPage({ hasTouch: true, deviceScaleFactor: 2 });

afterEach(async () => {
  await page.evaluate(() => controls.dispose());
  expect(page.errors).toEqual([]);
});

/** Controls at one unit a second, on a camera at the origin that is turned by `pitch` and `yaw`. */
function create(kind, options = {}, [pitch, yaw] = [0, 0]) {
  return page.evaluate(
    async ([kind, options, pitch, yaw]) => {
      const rastile = await load("rastile");
      document.body.innerHTML = `<canvas style="display: block; width: 400px; height: 400px"></canvas>
        <input><textarea></textarea><p contenteditable>text</p><input type="checkbox"><input type="range"><input type="radio">
        <span></span><p style="height: 3000px">`;
      document.querySelector("span").attachShadow({ mode: "open" }).innerHTML = "<input id='inner'>";
      scrollTo(0, 0);
      const [camera, element] = [new rastile.PerspectiveCamera(), document.querySelector("canvas")];
      camera.quaternion.setEuler(pitch, yaw, 0, "YXZ");
      Object.assign(globalThis, { rastile, camera, element, controls: new rastile[kind](camera, element, options) });
    },
    [kind, { speed: 1, sensitivity: SENSITIVITY, ...options }, pitch, yaw],
  );
}

const near = (numbers, digits = 6) => numbers.map((number) => expect.closeTo(number, digits));
const isCaptured = () => page.evaluate(() => controls.isCaptured);

/** Waits for the events under way, and then updates for a second. `step` is how far that moved the camera. */
function update(frames = 1) {
  return page.evaluate(async (frames) => {
    await new Promise(requestAnimationFrame);
    const eye = () => new rastile.Vec3().transform(camera.worldMatrix);
    const before = eye();
    const [moved] = Array.from({ length: frames }, () => controls.update(1 / frames));
    const { movement = [], jump, sneak } = controls;
    return {
      moved,
      step: [...eye().subtract(before)],
      forward: [...camera.forward],
      movement: [...movement],
      jump,
      sneak,
    };
  }, frames);
}

async function holding(keys, action = update) {
  for (const key of keys) await page.keyboard.down(key);
  const result = await action();
  for (const key of keys) await page.keyboard.up(key);
  return result;
}

async function drag(right, down, button = "right") {
  await page.mouse.move(200, 200);
  await page.mouse.down({ button });
  await page.mouse.move(200 + right, 200 + down, { steps: 2 });
  await page.mouse.up({ button });
}

describe.each(["FirstPersonControls", "FlyControls"])("%s", (kind) => {
  test("move by time and not by frames, no faster on a diagonal, and without scrolling the page", async () => {
    await create(kind, { speed: 2 }, [0, Math.PI / 2]);
    // biome-ignore format: keys, and the step that they give
    const cases = [
      ["w", [-2, 0, 0]], ["ArrowUp", [-2, 0, 0]], ["s", [2, 0, 0]], ["ArrowDown", [2, 0, 0]],
      ["a", [0, 0, 2]], ["ArrowLeft", [0, 0, 2]], ["d", [0, 0, -2]], ["ArrowRight", [0, 0, -2]],
      ["Space", [0, 2, 0]], ["Shift", [0, -2, 0]], ["w s", [0, 0, 0]], ["w d", [-Math.SQRT2, 0, -Math.SQRT2]],
    ];
    for (const [index, [keys, step]] of cases.entries()) {
      expect((await holding(keys.split(" "), () => update(1 + 5 * index))).step, keys).toEqual(near(step));
    }
    expect(await update()).toMatchObject({ moved: false, step: [0, 0, 0] });
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  test("count a tap between two updates, and let go of the keys when the window loses focus", async () => {
    await create(kind);
    await page.keyboard.press("d");
    expect([(await update()).step, (await update()).step]).toEqual([near([1, 0, 0]), [0, 0, 0]]);
    await holding(["w"], async () => {
      expect((await update()).moved).toBe(true);
      // A headless page never loses focus by itself.
      await page.evaluate(() => dispatchEvent(new Event("blur")));
      expect((await update()).moved).toBe(false);
    });
  });

  test("leave typing, shortcuts and Space on a checkbox to the page", async () => {
    await create(kind);
    for (const selector of ["input >> nth=0", "textarea", "#inner", "[contenteditable]"]) {
      await page.locator(selector).focus();
      await page.keyboard.type("w a");
      expect(await page.locator(selector).evaluate((field) => field.value ?? field.textContent)).toContain("w a");
    }
    await page.locator("[type=checkbox]").press("Space");
    await page.keyboard.press("Control+a");
    expect([await page.isChecked("[type=checkbox]"), (await update()).moved]).toEqual([true, false]);
    await holding(["w"], () => page.locator("textarea").focus());
    expect([(await update()).moved, (await update()).moved]).toEqual([true, false]);
  });

  test("look with the right button or a finger, and keep their heading straight up", async () => {
    await create(kind);
    await drag(100, 0);
    expect(await update()).toMatchObject({ moved: true, forward: near([1, 0, 0]) });
    await drag(0, -190);
    expect((await update()).forward).toEqual(near([0, 1, 0]));
    const session = await page.context().newCDPSession(page);
    for (const [type, touchPoints] of Object.entries({
      touchStart: [{ x: 99, y: 99 }],
      touchMove: [{ x: 99, y: 149 }],
      touchEnd: [],
    })) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await session.detach();
    await eventually(async () => (await update()).forward).toEqual(near([HALF_ROOT, HALF_ROOT, 0]));
  });

  test("work in the world, under a turned and scaled parent", async () => {
    await create(kind);
    await page.evaluate(() => {
      Object.assign(new rastile.Group().add(camera), { position: [5, 6, 7], rotation: [1, 0, 2], scale: [3, 3, 3] });
      camera.lookAt([5, 6, 0]);
    });
    await drag(100, 0);
    expect(await holding(["w"])).toMatchObject({ forward: near([1, 0, 0]), step: near([1, 0, 0]) });
  });

  test("leave the page alone when disabled or disposed, and refuse bad options", async () => {
    await create(kind, { enabled: false });
    await drag(100, 0, "middle");
    await page.keyboard.press("w");
    await page.evaluate(() => (controls.enabled = true));
    expect((await update()).moved).toBe(false);
    await page.evaluate(() => controls.dispose());
    await expect(update()).rejects.toThrow(`These ${kind} were disposed`);
    const build = (options) =>
      page.evaluate(([kind, options]) => new rastile[kind](camera, element, options), [kind, options]);
    await expect(build({ speed: -1 })).rejects.toThrow(/speed.*-1/);
    await expect(build({ damping: 1 })).rejects.toThrow('no option "damping"');
    const wasPrevented = () =>
      page.evaluate(
        () =>
          !document.body.dispatchEvent(
            new KeyboardEvent("keydown", { code: "Space", bubbles: true, cancelable: true }),
          ),
      );
    expect([await page.evaluate(() => element.style.touchAction), await wasPrevented()]).toEqual(["", false]);
  });
});

test("FlyControls go along the view, rise straight up, and leave the left button free", async () => {
  await create("FlyControls", {}, [-Math.PI / 4, 0]);
  expect((await holding(["w"])).step).toEqual(near([0, -HALF_ROOT, -HALF_ROOT]));
  expect((await holding(["Space"])).step).toEqual(near([0, 1, 0]));
  await drag(50, 50, "left");
  expect([(await update()).moved, await page.evaluate(() => document.pointerLockElement)]).toEqual([false, null]);
});

test("FirstPersonControls walk on the level, even looking straight down, or hand the keys to a body", async () => {
  await create("FirstPersonControls", {}, [-Math.PI / 2, Math.PI / 2]);
  expect((await holding(["w"])).step).toEqual(near([-1, 0, 0]));
  await page.evaluate(() => (controls.lookOnly = true));
  const movement = near([-HALF_ROOT, 0, -HALF_ROOT]);
  expect(await holding(["w", "d", "Space"])).toMatchObject({ step: [0, 0, 0], movement, jump: true, sneak: false });
  expect(await holding(["Shift"])).toMatchObject({ movement: near([0, 0, 0]), jump: false, sneak: true });
  await page.evaluate(() => (controls.enabled = false));
  expect((await update()).sneak).toBe(false);
});

test("FirstPersonControls capture the mouse on a click, and release it on Esc or when disposed", async () => {
  await create("FirstPersonControls");
  await page.mouse.move(100, 100);
  await page.mouse.move(200, 200);
  expect((await update()).moved).toBe(false);
  for (const release of [() => page.keyboard.press("Escape"), () => page.evaluate(() => controls.dispose())]) {
    await page.mouse.click(200, 200);
    await eventually(isCaptured).toBe(true);
    await page.mouse.move(201, 200);
    await update();
    await page.evaluate(() => camera.rotation.set(0, 0, 0));
    await page.mouse.move(301, 250);
    expect((await update()).forward).toEqual(near([HALF_ROOT, -HALF_ROOT, 0]));
    await release();
    await eventually(isCaptured).toBe(false);
  }
});

test("FlightControls move and turn about all six axes, alike at any frame rate", async () => {
  await create("FlightControls", { enabled: false });
  const flights = await page.evaluate(async () => {
    const { FlightControls, PerspectiveCamera } = await load("rastile");
    const fly = (codes, steps, options) => {
      const camera = new PerspectiveCamera();
      const controls = new FlightControls(camera, document.body, { speed: 2, turnRate: Math.PI / 2, ...options });
      for (const code of codes) document.body.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true }));
      for (let step = 0; step < steps; step++) controls.update(1 / steps);
      controls.dispose();
      const rounded = (vector) => vector.toArray().map((value) => Math.round(value * 1e6) / 1e6 + 0);
      return `at ${rounded(camera.position)} facing ${rounded(camera.forward)} up ${rounded(camera.up)}`;
    };
    const codes = ["KeyW", "KeyD", "Space", "ArrowUp", "ArrowLeft", "KeyE"];
    return {
      single: codes.map((code) => fly([code], 10, { inertia: 0 })),
      thrusts: [3, 100].map((steps) => fly(codes.slice(0, 3), steps)),
      turns: [3, 100].map((steps) => fly(codes.slice(3), steps)),
    };
  });
  expect(flights.single).toEqual([
    "at 0,0,-2 facing 0,0,-1 up 0,1,0",
    "at 2,0,0 facing 0,0,-1 up 0,1,0",
    "at 0,2,0 facing 0,0,-1 up 0,1,0",
    "at 0,0,0 facing 0,1,0 up 0,0,1",
    "at 0,0,0 facing -1,0,0 up 0,1,0",
    "at 0,0,0 facing 0,0,-1 up 1,0,0",
  ]);
  expect(flights.thrusts[0]).toBe(flights.thrusts[1]);
  expect(flights.turns[0]).toBe(flights.turns[1]);
});

test("a slider or a radio button that has the focus keeps only the keys that it uses", async () => {
  await create("FlyControls");
  for (const [selector, ownKey] of [
    ["[type=range]", "ArrowRight"],
    ["[type=radio]", "Space"],
  ]) {
    await page.locator(selector).press(ownKey);
    expect((await update()).moved).toBe(false);
    expect((await holding(["w"])).step).toEqual(near([0, 0, -1]));
  }
  expect([await page.inputValue("[type=range]"), await page.isChecked("[type=radio]")]).toEqual(["51", true]);
});

test("screen points follow a canvas's place, border, padding and CSS scale, not its pixels", async () => {
  await create("FlyControls");
  await page.evaluate(() => {
    element.style.cssText +=
      "margin: 20px; border: 10px solid; padding: 30px 0 0 50px; height: 200px; scale: 0.5; transform-origin: 0 0";
    camera.fov = 90;
    element.onclick = ({ clientX, clientY }) =>
      (globalThis.ray = rastile.screenToRay(camera, clientX, clientY, element));
  });
  // The picture spans 50 to 250 and 40 to 140.
  await page.mouse.click(200, 65);
  expect(await page.evaluate(() => [...ray.at(1.5)])).toEqual(near([1, 0.5, -1]));
  expect(await page.evaluate(() => Object.values(rastile.worldToScreen(camera, [-4, -2, -2], element)))).toEqual(
    near([50, 140, 2]),
  );
});

test.each([
  ["rotate: 90deg", ""],
  ["scale: -1 1", "zoom: 0.8"],
  ["rotate: y 180deg; transform: skewX(20deg)", "transform: rotate(-25deg) scale(0.7, 0.5)"],
])("screen points follow a canvas with the style %j in a parent with %j", async (ownStyle, parentStyle) => {
  await create("FlyControls");
  const { marked, projected, onRay } = await page.evaluate(
    ([own, outer]) => {
      const parent = document.body.appendChild(document.createElement("div"));
      parent.style.cssText = `position: fixed; left: 100px; top: 100px; ${outer}`;
      // The browser itself places a mark at three quarters of the picture's width, and a quarter of its height.
      parent.attachShadow({ mode: "open" }).innerHTML = `
        <div style="position: relative; width: 200px; height: 100px; border: 5px solid; padding-left: 30px; ${own}">
          <div style="position: absolute; left: 180px; top: 25px"></div>
        </div>`;
      const [picture, mark] = parent.shadowRoot.querySelectorAll("div");
      const { x, y } = mark.getBoundingClientRect();
      camera.fov = 90;
      const projected = Object.values(rastile.worldToScreen(camera, [1, 0.5, -1], picture));
      const onRay = [...rastile.screenToRay(camera, x, y, picture).at(1.5)];
      parent.remove();
      return { marked: [x, y, 1], projected, onRay };
    },
    [ownStyle, parentStyle],
  );
  // The browser's rectangles are single-precision floats.
  expect(onRay).toEqual(near([1, 0.5, -1], 4));
  expect(projected).toEqual(near(marked, 2));
});
