// The recipes of docs/embedding.md, on real nginx. 127.0.0.1 and localhost stand for two sites.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { QUARTERS_PNG } from "../loaders/gltf-files.js";
import { OPTIONS } from "./app/src/cube.js";
import { folderForTest } from "./installed.js";
import {
  expectOnScreen,
  expectThreads,
  expectViewer,
  ISOLATED,
  openerForFile,
  outcomeOf,
  plainSite,
  recipe,
  serve,
  serveElsewhere,
} from "./pages.js";

const open = await openerForFile();

/** vitest would rewrite an `import()` that was not in a string. */
const threadSupportIn = (frame, options = {}) =>
  frame.evaluate(
    `import("/rastile/dist/browser/rastile.js").then((it) => it.threadSupport(${JSON.stringify(options)}))`,
  );

async function expectOneThread(page, frame, code, advice) {
  expect(await outcomeOf(frame)).toBe(0);
  await expectOnScreen(frame);
  const support = await threadSupportIn(frame);
  expect(support).toMatchObject({ available: false, code, fix: expect.stringContaining(advice) });
  expect(page.warnings).toEqual([expect.stringContaining(support.fix)]);
}

describe("nginx", () => {
  test("with the recipe gives threads, also when the browser revalidates its copy", async () => {
    const page = await open(`${await serve(await plainSite(), `${ISOLATED} expires -1;`)}?mesh`);
    expect(await threadSupportIn(page)).toEqual({ available: true });
    await page.reload();
    await expectThreads(page);
  });

  test("without it gives the same picture on one thread, and says how to fix that", async () => {
    const page = await open(`${await serve(await plainSite())}?mesh`);
    await expectOneThread(page, page, "not-isolated", "Cross-Origin-Embedder-Policy");
  });
});

describe("a frame", () => {
  const EMBEDDABLE = `${ISOLATED} add_header Cross-Origin-Resource-Policy cross-origin;`;
  const ALLOW = 'allow="cross-origin-isolated"';

  /** Without `inner` rules, the frame is on the page's own origin. */
  async function openFramed({ outer, inner, attribute = "" }) {
    const site = await plainSite();
    const origin = inner === undefined ? "/" : await serveElsewhere(site, inner);
    await writeFile(join(site, "outer.html"), `<iframe src="${origin}?mesh" style="border: 0" ${attribute}></iframe>`);
    const page = await open(`${await serve(site, outer)}outer.html`);
    return { page, frame: page.frames()[1] };
  }

  test.each([
    ["on the same origin", { outer: ISOLATED }],
    ["on another site, if the page allows it", { outer: ISOLATED, inner: EMBEDDABLE, attribute: ALLOW }],
    [
      "with a policy of its own, in any page",
      { inner: "add_header Document-Isolation-Policy isolate-and-require-corp;" },
    ],
  ])("has threads %s", async (_name, setUp) => {
    const { page, frame } = await openFramed(setUp);
    expect(await outcomeOf(frame)).toBe(OPTIONS.workers);
    await expectOnScreen(frame);
    expect([...page.errors, ...page.warnings]).toEqual([]);
  });

  test.each([
    ["does not allow it", { outer: ISOLATED, inner: EMBEDDABLE }],
    ["is not isolated", { inner: EMBEDDABLE, attribute: ALLOW }],
  ])("draws on one thread if the page %s", async (_name, setUp) => {
    const { page, frame } = await openFramed(setUp);
    await expectOneThread(page, frame, "frame-not-isolated", ALLOW);
  });
});

describe("assets from another site", () => {
  const [CORS, CORP] = ["Access-Control-Allow-Origin *", "Cross-Origin-Resource-Policy cross-origin"];
  const CREDENTIALLESS = ISOLATED.replace("require-corp", "credentialless");

  test.each([
    [CORS, ISOLATED, { texture: true, image: false, crossOriginImage: true }],
    [CORP, ISOLATED, { texture: false, image: true, crossOriginImage: false }],
    ["Neither header", CREDENTIALLESS, { texture: false, image: true, crossOriginImage: false }],
  ])("that sends %s load as the guide says", async (header, rules, expected) => {
    const assets = await folderForTest();
    await writeFile(join(assets, "map.png"), QUARTERS_PNG);
    const url = `${await serveElsewhere(assets, `add_header ${header};`)}map.png`;
    const page = await open(`${await serve(await plainSite(), rules)}?mesh`);
    await expectThreads(page);
    const loaders = await page.evaluateHandle('import("/rastile/dist/browser/loaders.js")');
    const found = await loaders.evaluate(async ({ loadTexture }, src) => {
      const loads = (loading) =>
        loading.then(
          () => true,
          () => false,
        );
      const image = (crossOrigin) => loads(Object.assign(new Image(), { crossOrigin, src }).decode());
      return { texture: await loads(loadTexture(src)), image: await image(null), crossOriginImage: await image("") };
    }, url);
    expect(found).toEqual(expected);
  });
});

describe("under a strict Content Security Policy", () => {
  const STRICT = recipe("csp");

  const serveUnder = async (policy) =>
    serve(await plainSite(), `${ISOLATED} add_header Content-Security-Policy "${policy}";`);
  const openUnder = async (policy, name) => open(`${await serveUnder(policy)}?${name}`);

  test("workerUrl gives threads, and breaks no rule", async () => {
    const page = await openUnder(STRICT, "worker-url");
    await expectThreads(page);
    expect(page.workers().map((worker) => new URL(worker.url()).protocol)).toEqual(["http:", "http:"]);
    expect(await threadSupportIn(page, { workerUrl: "/rastile/dist/worker.js" })).toEqual({ available: true });
  });

  test("so does the viewer's worker-url, for a Draco model", async () => {
    await expectViewer(open, `${await serveUnder(`${STRICT}; connect-src 'self'`)}?viewer#/rastile/dist/worker.js`);
  });

  test("without workerUrl it draws on one thread, and names that option", async () => {
    const page = await openUnder(STRICT, "mesh");
    await expectOneThread(page, page, "workers-refused", "workerUrl");
  });

  test("allowing blobs does as well, for a user's effect too", async () => {
    const page = await openUnder(`${STRICT} blob:`, "effects");
    expect([await outcomeOf(page), ...page.errors, ...page.warnings]).toEqual([OPTIONS.workers]);
  });

  test("one that forbids WebAssembly gets an error that names the keyword", async () => {
    const page = await openUnder(STRICT.replace("'wasm-unsafe-eval'", ""), "mesh");
    await expect(outcomeOf(page)).rejects.toThrow(/rastile needs WebAssembly.*wasm-unsafe-eval/s);
  });
});
