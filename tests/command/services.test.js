// What a service asks of renderFile and the command: other file types, views, variants, margins and other sources.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { loadModel, loadTexture } from "rastile/loaders";
import { renderFile } from "rastile/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { planRender } from "../../src/main/node/render-options.ts";
import { renderPictures } from "../../src/main/node/render-pictures.ts";
import { Scheduler } from "../../src/main/node/scheduler.ts";
import { packageOf, partXml, squareXml, zipOf } from "../loaders/archive-files.js";
import { hdrFile } from "../loaders/float-files.js";
import { QUARTERS_PNG } from "../loaders/gltf-files.js";
import { drawablesOf, expectError, folderOf } from "../loaders/helpers.js";
import { expectSameBytes, pixelAt } from "../support/pictures.js";
import { run } from "./command.js";
import { animatedGlb, BOX, objOf, variantsGlb } from "./models.js";
import { decode, meanDifference, silhouette } from "./pictures.js";

const SMALL = { size: 48, workers: 0 };
const CUT_OUT = { ...SMALL, background: "transparent", shadow: false };
const box = objOf(BOX);
const draw = async (source, options) => decode(await renderFile(source, { ...SMALL, ...options }));

/** Top row first, as `decode` gives a PNG. */
async function decodeAny(file) {
  const { width, height, data } = await loadTexture(file);
  const rows = Array.from({ length: height }, (_, y) => data.subarray(4 * width * y, 4 * width * (y + 1)));
  return { width, height, data: Buffer.concat(rows.reverse()) };
}

describe("file types", () => {
  test.each([
    ["jpeg", /^\xff\xd8\xff\xe0..JFIF/s],
    ["webp", /^RIFF....WEBPVP8X/s],
  ])("a %s shows the PNG's picture, the better the higher its quality", async (format, signature) => {
    const options = { ...SMALL, size: "47x33", format };
    const [usual, poor, again] = await Promise.all(
      [undefined, 10, 90].map((quality) => renderFile(box, { ...options, quality })),
    );
    const png = await draw(box, { size: "47x33" });
    const [usualError, poorError] = await Promise.all(
      [usual, poor].map(async (file) => meanDifference(await decodeAny(file), png)),
    );
    expect(Buffer.from(usual).toString("latin1")).toMatch(signature);
    expect(usualError).toBeLessThan(Math.min(2, poorError));
    expect(again).toEqual(usual);
  });

  test("a WebP keeps alpha exactly, and at 100 its colours too", async () => {
    const png = await draw(box, CUT_OUT);
    const [lossy, lossless] = await Promise.all(
      [90, 100].map(async (quality) => decodeAny(await renderFile(box, { ...CUT_OUT, format: "webp", quality }))),
    );
    const alphas = ({ data }) => data.filter((_, at) => at % 4 === 3);
    const visible = ({ data }) => data.filter((_, at) => data[at | 3] > 0);
    expect(alphas(lossy)).toEqual(alphas(png));
    expect(visible(lossless)).toEqual(visible(png));
  });

  test("a turntable is an animated WebP whose durations add up", async () => {
    const options = { ...SMALL, turntable: 3, fps: 30 };
    const file = Buffer.from(await renderFile(box, { ...options, format: "webp", quality: 100 }));
    const durations = [...file.toString("latin1").matchAll(/ANMF/g)].map(({ index }) => file.readUIntLE(index + 20, 3));
    expect([durations, file.readUInt32LE(4)]).toEqual([[33, 34, 33], file.length - 8]);
    expectSameBytes(await decodeAny(file), await draw(box, options));
  });

  test("an abort ends the thread that is encoding", async () => {
    const stopping = new AbortController();
    const { postMessage } = Worker.prototype;
    onTestFinished(() => Object.assign(Worker.prototype, { postMessage }));
    const ended = new Promise((resolve) => {
      Worker.prototype.postMessage = function (message) {
        this.once("exit", resolve);
        postMessage.call(this, message);
        queueMicrotask(() => stopping.abort());
      };
    });
    await expectError(renderFile(box, { ...SMALL, format: "jpeg", signal: stopping.signal }), "aborted", "render of");
    await ended;
  });

  test.each([
    [{ format: "gif" }, /format must be one of "png", "jpeg", "webp"/],
    [{ format: "jpeg", background: "transparent" }, /background must be opaque for a JPEG/],
    [{ format: "jpeg", turntable: 2 }, /format must be png or webp for an animation/],
    [{ quality: 50 }, /quality must be left out for a PNG/],
    [{ views: [] }, /views must be a list/],
    [{ views: ["side"] }, /views\[0\] must be one of "front"/],
    [{ views: ["top"], camera: 0 }, /camera must be left out beside views/],
    [{ margin: 0.5 }, /margin must be/],
    [{ variant: "Teal" }, /it has no variant "Teal"; it has none/],
  ])("%j is refused", (options, message) => expect(renderFile(box, options)).rejects.toThrow(message));
});

describe("framing", () => {
  test.each([0, 0.25])("a margin of %d is what is left beside the model", async (margin) => {
    const { left, right } = silhouette(await draw(box, { ...CUT_OUT, margin }));
    expect([left, 1 - right]).toEqual([expect.closeTo(margin, 1), expect.closeTo(margin, 1)]);
  });

  test("views are at one scale", async () => {
    const views = ["front", "right", "top", { azimuth: 180 }];
    const files = await renderFile(box, { ...CUT_OUT, orthographic: true, elevation: 0, margin: 0, views });
    const sides = files
      .map(decode)
      .map(silhouette)
      .map(({ left, right, top, bottom }) => [right - left, bottom - top]);
    expect(sides.map((pair) => pair.map((side) => Math.round(48 * side)).join("x"))).toEqual([
      "48x24",
      "12x24",
      "48x12",
      "48x24",
    ]);
  });

  test("in perspective, the view that needs most room is as it would be alone, and the rest are as far away", async () => {
    const [front, right] = (await renderFile(box, { ...CUT_OUT, views: ["front", "right"] })).map(decode);
    expectSameBytes(front, await draw(box, { ...CUT_OUT, azimuth: 0, elevation: 0 }));
    // The box is 1 high, and its front is 0.25 from its middle, and its end is 1.
    const distance = 1 / (0.86 * Math.tan((14 * Math.PI) / 180)) + 0.25;
    const [frontHeight, rightHeight] = [front, right].map(silhouette).map(({ top, bottom }) => bottom - top);
    expect(rightHeight / frontHeight).toBeCloseTo((distance - 0.25) / (distance - 1), 1);
  });

  test("each view plays the clip from its start", async () => {
    const [first, second] = await renderFile(await animatedGlb(), {
      ...CUT_OUT,
      animate: true,
      fps: 2,
      views: ["top", "top"],
    });
    expect(second).toEqual(first);
  });
});

describe("sources", () => {
  test("a variant is chosen by name or number, or is the one that a given model has", async () => {
    const glb = variantsGlb();
    const model = Object.assign(await loadModel(glb), { variant: "Blue" });
    const pictures = [
      draw(glb),
      draw(glb, { variant: "Blue" }),
      draw(glb, { variant: 0 }),
      draw(model),
      draw(model, { variant: 0 }),
    ];
    const strongest = (pixel) => "rgb"[pixel.indexOf(Math.max(...pixel.slice(0, 3)))];
    expect((await Promise.all(pictures)).map((each) => strongest(pixelAt(each, 24, 24))).join("")).toBe("rbgbg");
    expect(model.variant).toBe("Blue");
  });

  test("a model gives its file's picture, again and again, and is left as it was", async () => {
    const files = [new File([`mtllib a.mtl\nusemtl a\n${box}`], "a.obj"), new File(["newmtl a\nKd 1 0 0"], "a.mtl")];
    const model = await loadModel(files);
    const [{ geometry, material }] = drawablesOf(model);
    const expected = await draw(files);
    for (const picture of [...(await Promise.all([draw(model), draw(model)])), await draw(model)])
      expectSameBytes(picture, expected);
    const [mesh] = drawablesOf(model);
    expect([mesh.geometry === geometry, mesh.material === material, model.parent]).toEqual([true, true, null]);
    expect([material.shading, material.side]).toEqual(["lambert", "front"]);
    await expectError(renderFile(model, { limits: { triangles: 11 } }), "limit-exceeded", "limits.triangles");
  });

  test("a 3MF has Z up, and a layer shows over the one below it", async () => {
    const layers = `<basematerials id="2"><base displaycolor="#FF0000"/></basematerials>
      <m:colorgroup id="3"><m:color color="#0000FF"/><m:color color="#0000FF00"/></m:colorgroup>
      <m:multiproperties id="4" pids="2 3"><m:multi pindices="0 0"/><m:multi pindices="0 1"/></m:multiproperties>`;
    const file = packageOf(partXml(`${layers}<object id="1" pid="4">${squareXml("", 'p1="1"')}</object>`));
    const picture = await draw(file, { azimuth: 0, elevation: 90 });
    const isRed = ([red, , blue]) => red > blue;
    expect([isRed(pixelAt(picture, 12, 12)), isRed(pixelAt(picture, 36, 36))]).toEqual([true, false]);
  });
});

test("an environment is a source or a texture, is held to the limits, and waits for memory before it is decoded", async () => {
  const options = { exposure: 1e-4, background: "environment" };
  const texture = await loadTexture(hdrFile());
  const expected = await draw(box, { ...options, environment: hdrFile() });
  expectSameBytes(await draw(box, { ...options, environment: texture }), expected);
  expect(
    meanDifference(await draw(box, { ...options, environment: texture, environmentRotation: 90 }), expected),
  ).toBeGreaterThan(0);
  await expectError(renderFile(box, { environment: hdrFile(), limits: { texels: 9 } }), "limit-exceeded", "texels");
  await expectError(renderFile(box, { environment: new File(["#?RADIANCE\n"], "a.hdr") }), "invalid-file", "a.hdr");

  const scheduler = new Scheduler({ capacity: 2 ** 22, sharedPool: 2 ** 25, exclusivePool: 2 ** 26 });
  await scheduler.models.reserve().growTo(2 ** 30);
  const stopping = new AbortController();
  // Its pixels are missing, which only decoding would find.
  const large = hdrFile({ size: "-Y 512 +X 1024\n" });
  const plan = planRender({
    ...SMALL,
    environment: Buffer.concat([large, Buffer.alloc(1e5)]),
    signal: stopping.signal,
  });
  const waiting = renderPictures(box, plan, { scheduler }).next();
  await draw(box, { environment: hdrFile() });
  stopping.abort();
  await expectError(waiting, "aborted", "render of");
});

test("what lies behind glass counts in a call's memory", async () => {
  const scheduler = new Scheduler({ capacity: 50 * 2 ** 20, sharedPool: 2 ** 27, exclusivePool: 2 ** 28 });
  const exclusive = vi.spyOn(scheduler.exclusivePool, "reserve");
  const model = await loadModel(variantsGlb());
  const plan = planRender({ size: 300, antialias: "none", shadow: false, workers: 0 });
  for (const transmission of [0, 1]) {
    drawablesOf(model)[0].material.transmission = transmission;
    for await (const _ of renderPictures(model, plan, { scheduler }));
    expect(exclusive).toHaveBeenCalledTimes(transmission);
  }
});

describe("the command", () => {
  const render = (folder, line) => run(folder, "render", "--size", "16", "--workers", "0", ...line.split(" "));

  test.each([
    ["jpeg", "jpg"],
    ["webp", "webp"],
  ])("a name that it chose replaces only a %s that is as rastile wrote it", async (format, ending) => {
    const own = await renderFile(box, { size: 8, workers: 0, format });
    const edited = Buffer.from(own);
    edited[edited.length - 30] ^= 1;
    const files = { [`own.${ending}`]: own, [`edited.${ending}`]: edited, [`empty.${ending}`]: "" };
    const folder = await folderOf({ ...files, "own.obj": box, "edited.obj": box, "empty.obj": box });
    const { stdout, stderr } = await render(folder, `own.obj edited.obj empty.obj --format ${format}`);
    expect([stdout, stderr.match(/rastile did not write it/g).length]).toEqual([`own.${ending}\n`, 2]);
    expect((await loadTexture(join(folder, `own.${ending}`))).width).toBe(16);
    expect(await readFile(join(folder, `edited.${ending}`))).toEqual(edited);
  });

  test("views get names of their own, which replace nobody's files, and the ending chooses the type", async () => {
    const folder = await folderOf({ "a.glb": variantsGlb() });
    const line = "a.glb --views front,-40,90:-20 --variant Blue --margin 0.2 -o b.JPG";
    expect((await render(folder, line)).stdout).toBe("b-front.JPG\nb-320.JPG\nb-90_below20.JPG\n");
    const views = ["front", { azimuth: -40 }, { azimuth: 90, elevation: -20 }];
    const expected = await renderFile(variantsGlb(), {
      size: 16,
      workers: 0,
      format: "jpeg",
      variant: "Blue",
      margin: 0.2,
      views,
    });
    expect(await readFile(join(folder, "b-320.JPG"))).toEqual(expected[1]);
    await writeFile(join(folder, "b-320.JPG"), "mine");
    expect((await render(folder, line)).stderr).toMatch(/b-320\.JPG is there already/);
  });

  test("an environment lights the batch, and no picture replaces it", async () => {
    const folder = await folderOf({ "a.obj": box, "sky.obj": box, "sky.png": QUARTERS_PNG });
    const { stderr } = await render(folder, "a.obj sky.obj --force --environment sky.png --environment-rotation 90");
    expect(stderr).toMatch(/sky\.png is part of a model or of its light/);
    const expected = await renderFile(box, {
      size: 16,
      workers: 0,
      environment: QUARTERS_PNG,
      environmentRotation: 90,
    });
    expect(await readFile(join(folder, "a.png"))).toEqual(expected);
  });

  test("a picture may have the name of a texture inside a zip, and a data URL is a model", async () => {
    const zip = zipOf({
      "a.obj": `mtllib a.mtl\nusemtl a\n${box}`,
      "a.mtl": "newmtl a\nmap_Kd a.png",
      "a.png": QUARTERS_PNG,
    });
    const folder = await folderOf({ "a.obj": box, "b/a.zip": zip });
    const { stderr } = await render(folder, `a.obj b/a.zip data:;base64,${Buffer.from(box).toString("base64")} -o b`);
    expect([stderr, await readdir(join(folder, "b"))]).toEqual(["", ["a-2.png", "a.png", "a.zip", "model.png"]]);
  });
});
