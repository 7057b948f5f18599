// The built polyfill in a Chromium that has no WebGL, and the canvases that it makes.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { decode, encode } from "fast-png";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openPage } from "../support/browser.js";
import { launchChromium } from "../support/chromium.js";

const packaged = (name) => readFileSync(createRequire(import.meta.url).resolve(name));
const POLYFILL = packaged("rastile/webgl/polyfill");
const [CLEAR, RED, GREEN, WHITE] = [
  [0, 0, 0, 0],
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [255, 255, 255, 255],
];
/** Two of its texels have colours that premultiplying destroys. */
const TRANSLUCENT = [200, 100, 50, 0, 200, 100, 50, 3, 1, 2, 3, 255];

/** Runs in pages and workers. */
function helpers() {
  const frame = () => new Promise(requestAnimationFrame);
  Object.assign(globalThis, {
    async frames(count) {
      while (count--) await frame();
    },
    newContext(attributes, canvas = document.body.appendChild(document.createElement("canvas"))) {
      return Object.assign(canvas, { width: 8, height: 8 }).getContext("webgl2", attributes);
    },
    fill(gl, ...color) {
      gl.clearColor(...color);
      gl.clear(gl.COLOR_BUFFER_BIT);
      return gl.canvas;
    },
    read(gl, width = 1) {
      const bytes = new Uint8Array(4 * width);
      gl.readPixels(0, 0, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return [...bytes];
    },
    colorOf(source) {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(source, 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data];
    },
    upload(gl, source, width) {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      return read(gl, width);
    },
    async imageOf(src) {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return image;
    },
  });
}

const PAGE = `<!doctype html><link rel="icon" href="data:,"><script src="/polyfill.js"></script><script src="/helpers.js"></script><body style="margin: 0">`;
const WORKER = `importScripts("/polyfill.js", "/helpers.js");
  onmessage = async ({ data: canvas }) => {
    fill(newContext({}, canvas), 0, 1, 0, 1);
    const alone = newContext({}, new OffscreenCanvas(1, 1));
    fill(alone, 1, 0, 0, 1);
    await frames(3);
    postMessage(read(alone));
  };`;
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const POLICY = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const STRICT_PAGE = PAGE.replace(' style="margin: 0"', "").replace("data:,", "/translucent.png");
const FILES = {
  "/plain": ["text/html", PAGE],
  "/isolated": ["text/html", PAGE, ISOLATION],
  "/strict": ["text/html", STRICT_PAGE, POLICY],
  "/strict-isolated": ["text/html", STRICT_PAGE, { ...POLICY, ...ISOLATION }],
  "/strict-with-worker": [
    "text/html",
    STRICT_PAGE.replace("<script", '<script data-workers="2" data-worker-url="/rastile-worker.js"'),
    { ...POLICY, ...ISOLATION },
  ],
  "/rastile-worker.js": ["text/javascript", packaged("rastile/worker.js"), { ...POLICY, ...ISOLATION }],
  "/polyfill.js": ["text/javascript", POLYFILL],
  "/helpers.js": ["text/javascript", `(${helpers})()`],
  "/worker.js": ["text/javascript", WORKER, ISOLATION],
  "/deep.png": ["image/png", encode({ width: 1, height: 1, depth: 16, channels: 1, data: Uint16Array.of(12345) })],
  "/translucent.png": ["image/png", encode({ width: 3, height: 1, data: Uint8Array.from(TRANSLUCENT) })],
};

const server = createServer(({ url }, response) => {
  const [type, body, headers] = FILES[url];
  response.writeHead(200, { "Content-Type": type, ...headers }).end(body);
});
let browser;

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  server.close();
});

async function open(path, inBrowser = browser) {
  const page = await openPage(inBrowser, `http://127.0.0.1:${server.address().port}${path}`, {
    viewport: { width: 64, height: 64 },
  });
  onTestFinished(async () => {
    await page.close();
    expect(page.errors).toEqual([]);
  });
  return page;
}

/** What the user sees at the page's top left. */
async function shownOn(page) {
  await page.evaluate(() => frames(3));
  const { data } = decode(await page.screenshot({ clip: { x: 2, y: 10, width: 1, height: 1 } }));
  return [...data.subarray(0, 3), 255];
}

test("it is under 200 kB gzipped", () => {
  expect(gzipSync(POLYFILL).length).toBeLessThan(200_000);
});

describe.each(["/isolated", "/plain"])("on the page %s", (path) => {
  test("a canvas presents by itself, is then cleared, and blanks when it is resized", async () => {
    const page = await open(path);
    await page.evaluate(() => {
      globalThis.gl = newContext();
      fill(gl, 1, 0, 0, 1);
    });
    expect(await shownOn(page)).toEqual(RED);
    expect(await page.evaluate(() => [read(gl), colorOf(gl.canvas)])).toEqual([CLEAR, CLEAR]);
    await page.evaluate(() => fill(gl, 0, 0.5, 0, 0.5));
    expect((await shownOn(page)).map((byte) => Math.round(byte / 16))).toEqual([8, 16, 8, 16]);
    await page.evaluate(() => gl.canvas.setAttribute("width", "9"));
    expect(await shownOn(page)).toEqual(WHITE);
  });

  test("a worker draws on a canvas that it was given, and its own canvas keeps its picture", async () => {
    const page = await open(path);
    const kept = await page.evaluate(() => {
      const canvas = document.body.appendChild(document.createElement("canvas")).transferControlToOffscreen();
      const worker = new Worker("/worker.js");
      worker.postMessage(canvas, [canvas]);
      return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
    });
    expect([kept, await shownOn(page)]).toEqual([RED, GREEN]);
  });
});

test("a colour that is brighter than its alpha is added to the page", async () => {
  const page = await open("/plain");
  await page.evaluate(() => {
    document.body.style.background = "rgb(0 0 100)";
    fill(newContext(), 0.8, 0, 0, 0);
  });
  expect(await shownOn(page)).toEqual([204, 0, 100, 255]);
});

test("a translucent picture is shown with the very colours that were drawn", async () => {
  const page = await open("/plain");
  const { drawn, shown } = await page.evaluate(() => {
    const gl = newContext({ antialias: false });
    const drawn = [];
    gl.enable(gl.SCISSOR_TEST);
    for (let pixel = 0; pixel < 64; pixel++) {
      const color = [4 * pixel + 3, pixel, 1];
      gl.scissor(pixel % 8, 7 - (pixel >> 3), 1, 1);
      fill(gl, ...[...color, color[0]].map((byte) => byte / 255));
      drawn.push(...color, 255);
    }
    const black = new OffscreenCanvas(8, 8).getContext("2d");
    black.fillRect(0, 0, 8, 8);
    black.drawImage(gl.canvas, 0, 0);
    return { drawn, shown: [...black.getImageData(0, 0, 8, 8).data] };
  });
  expect(shown).toEqual(drawn);
});

describe("under a strict Content Security Policy", () => {
  const draw = () => colorOf(fill(newContext(), 0, 1, 0, 1));

  test("it draws", async () => {
    expect(await (await open("/strict")).evaluate(draw)).toEqual(GREEN);
  });

  test("it draws alone where workers are refused, and says what to do", async () => {
    const page = await open("/strict-isolated");
    expect(await page.evaluate(draw)).toEqual(GREEN);
    await expect.poll(() => page.warnings.join(), { timeout: 30_000 }).toContain("rastile/worker.js");
    expect(await page.evaluate(draw)).toEqual(GREEN);
    for (const error of page.errors.splice(0)) expect(error).toContain("Content Security Policy");
  });

  test("it has the workers that the page serves", async () => {
    const page = await open("/strict-with-worker");
    expect(await page.evaluate(draw)).toEqual(GREEN);
    await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(2);
    expect(await page.evaluate(draw)).toEqual(GREEN);
    expect(page.warnings).toEqual([]);
  });
});

test("its objects are the browser's classes, and a canvas has one kind of context", async () => {
  const page = await open("/plain");
  const facts = await page.evaluate(() => {
    const [canvas, flat] = [document.createElement("canvas"), document.createElement("canvas")];
    let complaints = 0;
    canvas.addEventListener("webglcontextcreationerror", () => complaints++);
    const gl = canvas.getContext("webgl2");
    flat.getContext("2d");
    return [
      gl instanceof WebGL2RenderingContext && !(gl instanceof WebGLRenderingContext),
      gl.createTexture() instanceof WebGLTexture,
      canvas.getContext("webgl2") === gl && gl.canvas === canvas,
      [canvas.getContext("2d"), canvas.getContext("webgl"), flat.getContext("webgl")].every((other) => other === null),
      complaints === 0,
    ];
  });
  expect(facts).toEqual([true, true, true, true, true]);
});

test("an animation is shown once in each frame, within that frame", async () => {
  const page = await open("/plain");
  const shown = await page.evaluate(async () => {
    const { prototype } = CanvasRenderingContext2D;
    const { putImageData } = prototype;
    const [gl, log] = [newContext({ alpha: false }), []];
    let frameTime;
    prototype.putImageData = function (picture, ...place) {
      log.push([picture.data[0], document.timeline.currentTime === frameTime]);
      putImageData.call(this, picture, ...place);
    };
    await new Promise((resolve) => {
      const draw = (index) => {
        requestAnimationFrame(() => (index < 5 ? draw(index + 1) : resolve()));
        frameTime = document.timeline.currentTime;
        for (const red of [1, index / 255]) fill(gl, red, 0, 0, 1);
      };
      requestAnimationFrame(() => draw(0));
    });
    return log;
  });
  expect(shown.map(([red]) => red)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(shown.every(([, isInFrame]) => isInFrame)).toBe(true);
});

test("the callbacks of one frame share a drawing buffer, which is clear in the next", async () => {
  const page = await open("/plain");
  const seen = await page.evaluate(async () => {
    const [gl, seen] = [newContext(), []];
    for (let frame = 0; frame < 3; frame++) {
      requestAnimationFrame(() => seen.push(read(gl)) && fill(gl, 1, 0, 0, 1));
      await frames(1);
      seen.push(read(gl));
    }
    return seen;
  });
  expect(seen).toEqual([CLEAR, RED, CLEAR, RED, CLEAR, RED]);
});

test("whatever reads a canvas gets the pixels that were just drawn", async () => {
  const page = await open("/isolated");
  const colors = await page.evaluate(async () => {
    const drawn = (canvas) => fill(newContext({}, canvas), 0, 1, 0, 1);
    const offscreen = () => drawn(new OffscreenCanvas(1, 1));
    const patterned = new OffscreenCanvas(1, 1).getContext("2d");
    patterned.fillStyle = patterned.createPattern(drawn(), "repeat");
    patterned.fillRect(0, 0, 1, 1);
    const frame = new VideoFrame(drawn(), { timestamp: 0 });
    const framed = colorOf(frame);
    frame.close();
    return [
      framed,
      colorOf(drawn()),
      colorOf(patterned.canvas),
      colorOf(await imageOf(drawn().toDataURL())),
      colorOf(await createImageBitmap(drawn())),
      colorOf(await createImageBitmap(await new Promise((resolve) => drawn().toBlob(resolve)))),
      colorOf(await createImageBitmap(await offscreen().convertToBlob())),
      colorOf(offscreen().transferToImageBitmap()),
      upload(newContext(), drawn()),
    ];
  });
  expect(colors).toEqual(Array(9).fill(GREEN));
});

test("a canvas that gives its picture away starts on a clear one, even if it preserves its drawing buffer", async () => {
  const page = await open("/plain");
  const facts = await page.evaluate(() => {
    const gl = newContext({ preserveDrawingBuffer: true }, new OffscreenCanvas(1, 1));
    return [gl.getParameter(gl.VERSION), colorOf(fill(gl, 1, 0, 0, 1).transferToImageBitmap()), read(gl)];
  });
  expect(facts).toEqual(["WebGL 2.0 (rastile)", RED, CLEAR]);
});

test("it works in a page that replaces Array.from, as Prototype.js does", async () => {
  const page = await open("/plain");
  const color = await page.evaluate(() => {
    const { from } = Array;
    Array.from = (list) => Array.prototype.slice.call(list);
    const color = read(fill(newContext(), 0, 1, 0, 1).getContext("webgl2"));
    Array.from = from;
    return color;
  });
  expect(color).toEqual(GREEN);
});

test("a stream from a canvas has the picture that was just drawn, and those that follow", async () => {
  const page = await open("/plain");
  const colors = await page.evaluate(async () => {
    const gl = newContext();
    const [track] = fill(gl, 1, 0, 0, 1).captureStream().getVideoTracks();
    const reader = new MediaStreamTrackProcessor({ track }).readable.getReader();
    const colors = new Set();
    while (colors.size < 2) {
      const { value: frame } = await reader.read();
      colors.add(
        colorOf(frame)
          .map((byte) => 255 * Math.round(byte / 255))
          .join(),
      );
      frame.close();
      fill(gl, 0, 1, 0, 1);
    }
    return [...colors];
  });
  expect(colors).toEqual([`${RED}`, `${GREEN}`]);
});

test("uploads and exports keep the colour of clear texels", async () => {
  const page = await open("/plain");
  const { straight, premultiplied, exported } = await page.evaluate(async (bytes) => {
    const [gl, image] = [newContext(), await imageOf("/translucent.png")];
    const bitmap = await createImageBitmap(image, { premultiplyAlpha: "none" });
    const straight = [image, bitmap, new ImageData(Uint8ClampedArray.from(bytes), 3)].map((source) =>
      upload(gl, source, 3),
    );
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    const exported = fill(newContext({ premultipliedAlpha: false }), 1, 0.2, 0, 0).toDataURL();
    return { straight, premultiplied: [image, bitmap].map((source) => upload(gl, source, 3)), exported };
  }, TRANSLUCENT);
  expect(straight).toEqual(Array(3).fill(TRANSLUCENT));
  // A bitmap is uploaded as it was made.
  expect(premultiplied).toEqual([[...CLEAR, 2, 1, 1, 3, 1, 2, 3, 255], TRANSLUCENT]);
  expect([...decode(Buffer.from(exported.split(",")[1], "base64")).data.subarray(0, 4)]).toEqual([255, 51, 0, 0]);
});

test("a float texture keeps a PNG's sixteen bits, and a video frame is not stretched", async () => {
  const page = await open("/plain");
  const { height, frame } = await page.evaluate(async () => {
    const gl = newContext();
    const size = { codedWidth: 2, codedHeight: 1, displayWidth: 8, displayHeight: 1 };
    const video = new VideoFrame(Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255), {
      format: "RGBA",
      timestamp: 0,
      ...size,
    });
    const [frame, floats] = [upload(gl, video, 3), new Float32Array(4)];
    video.close();
    gl.getExtension("EXT_color_buffer_float");
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, gl.RED, gl.FLOAT, await imageOf("/deep.png"));
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.FLOAT, floats);
    return { height: Math.round(floats[0] * 65535), frame };
  });
  expect([height, frame]).toEqual([12345, [...RED, ...GREEN, ...CLEAR]]);
});

test("an image of another origin is refused, and spoils no later upload", async () => {
  const page = await open("/plain");
  const results = await page.evaluate(async () => {
    const gl = newContext();
    const foreign = await imageOf(`http://localhost:${location.port}/translucent.png`);
    const tainted = new OffscreenCanvas(1, 1);
    tainted.getContext("2d").drawImage(foreign, 0, 0);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    return [foreign, await createImageBitmap(foreign), tainted, await imageOf("/translucent.png")].map((source) => {
      try {
        return upload(gl, source, 3);
      } catch (error) {
        return error.name;
      }
    });
  });
  expect(results).toEqual(["SecurityError", "SecurityError", "SecurityError", TRANSLUCENT]);
});

/** Runs in a page. It patches the prototypes as Spector and stats-gl do, and says what that saw of each context. */
function watchThroughPrototypes(forces) {
  const seen = [];
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { clear } = prototype;
    prototype.clear = function (...values) {
      seen.push(prototype.getParameter.call(this, this.VERSION));
      return clear.apply(this, values);
    };
  }
  const contexts = forces.flatMap((force) => {
    // As a second copy of the polyfill does.
    HTMLCanvasElement.prototype[Symbol.for("rastile.configureWebGL")]({ force });
    return ["webgl", "webgl2"].map((kind) => new OffscreenCanvas(3, 1).getContext(kind));
  });
  return contexts.map((gl, index) => {
    const Class = index % 2 ? WebGL2RenderingContext : WebGLRenderingContext;
    fill(gl, 0, 1, 0, 1);
    return {
      seen: seen.splice(0).map((version) => version.match(/^WebGL \d|rastile|Chromium/g).join()),
      color: read(gl),
      width: Object.getOwnPropertyDescriptor(Class.prototype, "drawingBufferWidth").get.call(gl),
      isPlainInstance: Object.getPrototypeOf(gl) === Class.prototype && Object.keys(gl).length === 0,
      hasNativeObjects: gl.createTexture().constructor === WebGLTexture,
    };
  });
}

const watched = (...makers) =>
  makers
    .flatMap((maker) => [`WebGL 1,${maker}`, `WebGL 2,${maker}`])
    .map((version) => ({ seen: [version], color: GREEN, width: 3, isPlainInstance: true, hasNativeObjects: true }));

test("a patch to the browser's prototypes reaches its contexts, and their members can be borrowed", async () => {
  const page = await open("/plain");
  expect(await page.evaluate(watchThroughPrototypes, [false])).toEqual(watched("rastile"));
});

test("where the browser has WebGL, the page gets that as it is, and it works beside what is forced", async () => {
  const capable = await launchChromium({ args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
  onTestFinished(() => capable.close());
  const page = await open("/plain", capable);
  const facts = await page.evaluate(() => {
    const gl = newContext();
    return [gl.getParameter(gl.VERSION), `${gl.drawElements}`];
  });
  expect(facts).toEqual([expect.stringContaining("Chromium"), "function drawElements() { [native code] }"]);
  await page.reload();
  expect(await page.evaluate(watchThroughPrototypes, [false, true, false])).toEqual(
    watched("Chromium", "rastile", "Chromium"),
  );
});
