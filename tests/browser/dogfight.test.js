import { expect, test } from "vitest";
import { eventually, readNumber } from "./demo-page.js";
import { galleryForFile } from "./gallery-page.js";
import { countColors, demoPicture } from "./screenshots.js";
import { holding } from "./walking.js";

const { page } = await galleryForFile();

const gauge = (label) => async () => Number(await page.getByLabel(label, { exact: true }).textContent());
const card = () => page.locator(".card h2").allTextContents();

test("one takes off, climbs by key, pauses, drags the aircraft into the ground, and flies again", async () => {
  await page.setViewportSize({ width: 560, height: 440 });
  await page.evaluate(() => (location.hash = "dogfight"));
  await eventually(card).toEqual(["Dogfight"]);
  await eventually(() => readNumber(page, "Triangles")).toBeGreaterThan(50_000);
  expect(countColors(await demoPicture(page))).toBeGreaterThan(5000);

  await page.keyboard.press("Enter");
  await holding(page, "ArrowUp", () => eventually(gauge("Altitude")).toBeGreaterThan(280));
  await eventually(gauge("Enemies")).toBe(2);
  expect(await page.locator(".sights :is(.bracket, .arrow)").count()).toBe(2);

  await page.keyboard.press("Escape");
  expect(await card()).toEqual(["Paused"]);
  const altitude = await gauge("Altitude")();
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  expect(await gauge("Altitude")()).toBe(altitude);
  await page.getByRole("button", { name: "Restart" }).click();

  await page.mouse.move(280, 200);
  await page.mouse.down();
  await page.mouse.move(280, 300);
  await eventually(card).toEqual(["Crashed"]);
  await page.mouse.up();
  await page.getByRole("button", { name: "Fly again" }).click();
  await eventually(gauge("Altitude")).toBe(260);
  expect(await card()).toEqual([]);
});
