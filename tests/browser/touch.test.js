// The demos that walk or fly, on a phone.
import { expect, test } from "vitest";
import { eventually, readNumber } from "./demo-page.js";
import { galleryForFile } from "./gallery-page.js";
import { demoPicture, difference, stillPicture } from "./screenshots.js";
import { captionOf, placeOf } from "./walking.js";

const { page } = await galleryForFile({ hasTouch: true, isMobile: true });
await page.setViewportSize({ width: 360, height: 560 });
const session = await page.context().newCDPSession(page);
const fingers = new Map();

async function open(id) {
  await page.evaluate((id) => (location.hash = id), id);
  await page.locator(`.demo h1:text("${id.replace("-", " ")}")`).waitFor();
  await eventually(() => readNumber(page, "fps")).toBeGreaterThan(0);
}

/** Puts one more finger on the middle of something, moves it, and keeps it there until `wait` is done. */
async function touching(target, [right, down], wait) {
  const [id, { x, y, width, height }] = [fingers.size, await target.boundingBox()];
  for (const [type, share] of Object.entries({ touchStart: 0, touchMove: 1 })) {
    fingers.set(id, { id, x: x + width / 2 + share * right, y: y + height / 2 + share * down });
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: [...fingers.values()] });
  }
  await wait?.();
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [fingers.get(id)] });
  fingers.delete(id);
}

const pushing = (offset, wait) => touching(page.locator(".pad"), offset, wait);
const pressing = (name, wait) => touching(page.getByRole("button", { name, exact: true }), [0, 0], wait);
const [FORWARD, BACK] = [-50, 50].map((down) => [0, down]);

test("Wireframe is flown by the stick and the buttons, and stands still once they are let go", async () => {
  await open("wireframe");
  expect(await page.locator(".demo > header").innerText()).toSatisfy(
    (hint) => /stick/.test(hint) && !/WASD/.test(hint),
  );
  await page.getByLabel("Animate").evaluate((box) => box.click());
  for (const move of [(wait) => pushing(FORWARD, wait), (wait) => pressing("Rise", wait)]) {
    const before = await stillPicture(page);
    await move(() => eventually(async () => difference(await demoPicture(page), before)).toBeGreaterThan(0.02));
  }
});

test("in Blocks one finger walks while another looks, and buttons place and break", async () => {
  await open("blocks");
  await pushing(BACK, async () => {
    await touching(page.locator("canvas.picture"), [0, 110]);
    await eventually(async () => (await placeOf(page))[2]).toBeGreaterThan(35);
  });
  const facing = async () => (await captionOf(page)).split("\n")[1];
  await page.getByRole("radio", { name: "brick" }).tap();
  await eventually(facing).toContain("Facing");
  await pressing("Place");
  await eventually(facing).toContain("brick");
  await pressing("Break");
  await eventually(facing).not.toContain("brick");
});

test("in the Mine one shoots the door open and flies through, and the buttons follow the mode", async () => {
  await open("mine");
  const depth = async () => Number((await page.getByLabel("Sector").textContent()).split(",")[2]);
  await pressing("Fire", async () => {
    // Lifting another finger must not end the fire.
    await pushing(BACK);
    await pushing(FORWARD, () => eventually(depth).toBeLessThan(50));
  });
  await pressing("Map");
  await pressing("Back");
  expect(await page.locator(".mine-hud").getAttribute("data-mode")).toBe("fly");
});
