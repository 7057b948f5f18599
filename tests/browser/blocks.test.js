import { expect, test } from "vitest";
import { VERSION_1 } from "../gallery/stored-blocks.js";
import { eventually } from "./demo-page.js";
import { answering, galleryForFile, openDemo, takeError } from "./gallery-page.js";
import { countColors, demoPicture, difference, findPixels, stillPicture } from "./screenshots.js";
import { captionOf, captureMouse, holding, placeOf, recordCaptions } from "./walking.js";

const { page, newTab } = await galleryForFile();
const differenceFrom = (picture) => async () => difference(await demoPicture(page), picture);
const expectCaption = (tab, text) => eventually(() => captionOf(tab)).toMatch(text);

/** Opens the demo on a storage that holds only that record, if any. */
async function openBlocks(record) {
  // The demo that is open saves as it is left, so the storage is set after that.
  await page.evaluate((record) => {
    const reset = () => {
      localStorage.clear();
      if (record) localStorage.setItem("rastile-blocks", record);
    };
    addEventListener("hashchange", reset, { once: true });
  }, record);
  await openDemo(page, "blocks");
}

/** A click that does not move the mouse, which would turn the view. */
async function click(tab, button) {
  await tab.mouse.down({ button });
  await tab.mouse.up({ button });
}

test("a block is broken and another placed, a jump lands, and all is there on coming back", async () => {
  await openBlocks();
  await expectCaption(page, "On the ground at 0.5, 15.0, 34.5");
  await captureMouse(page);
  await page.mouse.move(300, 201);
  await page.mouse.move(300, 420);
  await expectCaption(page, /Facing grass at 0, 14, 3\d/);
  const [target] = (await captionOf(page)).match(/0, 14, 3\d/);
  const whole = await stillPicture(page);
  expect(countColors(whole)).toBeGreaterThan(100);

  const isBrick = (red, green, blue) => red > 90 && red > 1.7 * green && red > 2 * blue;
  await page.keyboard.press("8");
  await click(page, "right");
  await expectCaption(page, `Facing brick at ${target.replace("14", "15")}`);
  await eventually(async () => findPixels(await demoPicture(page), isBrick).length).toBeGreaterThan(2000);
  await click(page, "left");
  await eventually(differenceFrom(whole)).toBe(0);
  await click(page, "left");
  await eventually(() => captionOf(page)).not.toContain(target);
  const dug = await stillPicture(page);
  expect(difference(dug, whole)).toBeGreaterThan(0.02);

  const captions = await recordCaptions(page);
  await page.keyboard.press("Space");
  await eventually(async () => (await captions()).join()).toMatch(
    /In the air at 0.5, 16\.[23].*On the ground at 0.5, 15.0/s,
  );
  await openDemo(page, "blocks");
  await eventually(differenceFrom(dug)).toBe(0);

  // Sneaking stops at the hole; walking falls into it.
  const edge = Number(target.split(", ")[2]) + 0.7;
  await holding(page, "Shift", () =>
    holding(page, "w", () => eventually(() => placeOf(page)).toEqual([0.5, 15, edge])),
  );
  await holding(page, "w", () => eventually(async () => (await placeOf(page))[1]).toBe(14));
});

test("a world of version 1 opens in two tabs, which share their edits, even one made as a tab closes", async () => {
  await openBlocks(VERSION_1);
  await expectCaption(page, "On the ground at 1.0, 15.0, 34.5\nFacing brick at 2, 15, 32");
  expect(await page.getByLabel("Ambient occlusion").isChecked()).toBe(false);
  const other = await newTab("/#blocks");
  await expectCaption(other, "Facing brick at 2, 15, 32");

  await captureMouse(page);
  await page.keyboard.press("7");
  await click(page, "right");
  await expectCaption(other, "Facing planks");
  const planks = (await captionOf(other)).match(/Facing.*/)[0];
  await page.keyboard.press("Escape");
  await other.reload();
  await expectCaption(other, planks);

  await captureMouse(other);
  await other.keyboard.press("3");
  await click(other, "right");
  await other.close();
  expect(other.errors).toEqual([]);
  await openDemo(page, "blocks");
  await expectCaption(page, "Facing stone");
  await captureMouse(page);
  await click(page, "left");
  await expectCaption(page, planks);
  await page.keyboard.press("Escape");

  const startAgain = () => page.getByRole("button", { name: "New world" }).click();
  await answering(page, false, startAgain);
  expect(await captionOf(page)).toContain(planks);
  await answering(page, true, startAgain);
  await expectCaption(page, "On the ground at 0.5, 15.0, 34.5");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
}, 120_000);

test("an edit that a full storage refuses is reported, guarded, and saved once there is room", async () => {
  await openBlocks(VERSION_1);
  await captureMouse(page);
  await page.evaluate(() => {
    for (let size = 2 ** 22, count = 0; size >= 1; ) {
      try {
        localStorage.setItem(`${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await click(page, "right");
  expect(await takeError(page)).toContain("could not be saved");
  expect(await answering(page, false, () => page.evaluate(() => (location.hash = "")))).toContain("could not be saved");
  await page.evaluate(() => {
    localStorage.removeItem("0");
    document.dispatchEvent(new Event("visibilitychange"));
  });
  expect(await page.getByRole("alert").count()).toBe(0);
  await openDemo(page, "blocks");
  await expectCaption(page, /Facing grass at \d, 1[56]/);
});

test("a saved world that cannot be read is reported and kept", async () => {
  await openBlocks('{"version":2}');
  expect(await takeError(page)).toContain("format version 2");
  await expectCaption(page, "On the ground");
  expect(await page.evaluate(() => localStorage.getItem("rastile-blocks-unreadable"))).toBe('{"version":2}');
});
