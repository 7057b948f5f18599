// For the demos that one moves around in, and whose caption says where one is.

export const captionOf = (page) => page.locator(".caption").textContent();

export const numbersIn = (text) =>
  text
    .match(/-?[\d.]+/g)
    .slice(0, 3)
    .map(Number);

export const placeOf = async (page) => numbersIn(await captionOf(page));

/** Returns a function that gives the caption of every frame from now on, of which polling would miss most. */
export async function recordCaptions(page) {
  await page.locator(".caption").evaluate((line) => {
    globalThis.captions = [];
    new MutationObserver(() => captions.push(line.textContent)).observe(line, { childList: true });
  });
  return () => page.evaluate(() => captions);
}

export async function holding(page, key, wait) {
  await page.keyboard.down(key);
  await wait();
  await page.keyboard.up(key);
}

export async function captureMouse(page) {
  await page.bringToFront();
  await page.mouse.click(300, 200);
  await page.locator(".crosshair").waitFor();
}
