import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { renderFile } from "rastile/node";
import { describe, expect, test } from "vitest";
import { outputsFor } from "../../src/main/cli/output-names.ts";
import { folderOf, serve } from "../loaders/helpers.js";
import { SAMPLE } from "../loaders/sample.js";
import { expectSameBytes } from "../support/pictures.js";
import { run, start, startView } from "./command.js";
import { BOX, objOf } from "./models.js";
import { decode } from "./pictures.js";

const box = objOf(BOX);
const render = (folder, line) => run(folder, "render", "--size", "48x32", "--workers", "0", ...line.split(" "));
const filesIn = async (...path) => (await readdir(join(...path))).sort();

describe("rastile render", () => {
  test("writes NAME.png in the current folder, with the pixels of renderFile", async () => {
    const folder = await folderOf({ "models/a.box.obj": box });
    const flags = "--azimuth -40 --light sun -b 336699 --color tomato --no-shadow --up -z --orthographic --workers 1";
    expect(await render(folder, `models/a.box.obj ${flags}`)).toMatchObject({
      code: 0,
      stdout: "a.box.png\n",
      stderr: "",
    });
    const options = { azimuth: -40, light: "sun", background: 0x336699, color: "tomato", shadow: false, up: "-z" };
    const expected = await renderFile(box, { ...options, orthographic: true, width: 48, height: 32 });
    expectSameBytes(decode(await readFile(join(folder, "a.box.png"))), decode(expected));
  });

  test("a bad file is named with its line, stops no other, and sets the exit code", async () => {
    const folder = await folderOf({
      "a.obj": box,
      "bad.obj": "v 0 0 0\nf 1 2 3\n",
      "z.obj": `mtllib \x1b[2J.mtl\n${box}`,
    });
    const { code, stderr } = await render(folder, "a.obj bad.obj gone.stl z.obj -o out");
    expect(code).toBe(1);
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/^error: bad\.obj.*\b2\b/),
      "error: gone.stl cannot be read: there is no such file",
      expect.stringMatching(/^warning: z\.obj: .*\[2J\.mtl/),
      "error: 2 of 4 models could not be drawn",
    ]);
    expect(stderr).not.toContain("\x1b");
    expect(await filesIn(folder, "out")).toEqual(["a.png", "z.png"]);
  });

  test("no message or name has a URL's password or query", async () => {
    const { url } = await serve({ "a.obj": `mtllib gone.mtl\n${box}` });
    const withSecrets = (path) => `${url.replace("//", "//me:secret@")}${path}?token=secret`;
    const { stderr } = await render(await folderOf({ "a.png": "mine" }), withSecrets("a.obj"));
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringContaining(`warning: ${url}a.obj: A material library`),
      expect.stringContaining(`error: ${url}a.obj: a.png is there already`),
    ]);
    expect(stderr + outputsFor([withSecrets("")])[0].path).not.toContain("secret");
  });

  test("writes numbered frames, or to standard output", async () => {
    const folder = await folderOf({ "a.obj": box });
    await render(folder, "a.obj --turntable 3 -o frames/f-%02d.png");
    expect(await filesIn(folder, "frames")).toEqual(["f-00.png", "f-01.png", "f-02.png"]);
    expect(decode((await render(folder, "a.obj -o -")).bytes).width).toBe(48);
  });

  test("says so when there is nothing to animate", async () => {
    const folder = await folderOf({ "a.obj": box });
    const { code, stderr } = await render(folder, "a.obj --animate -o f%3d.png");
    expect([code, stderr]).toEqual([0, "warning: a.obj: It has no animation, so it is drawn at rest\n"]);
    expect(await filesIn(folder)).toEqual(["a.obj", "f000.png"]);
  });

  test("reads outside the model's folder only where it is allowed to", async () => {
    const folder = await folderOf({ "models/a.obj": `mtllib ../paints/a.mtl\n${box}`, "paints/a.mtl": "newmtl a\n" });
    expect((await render(folder, "models/a.obj")).stderr).toContain("outside the model's folder; --allow-read can");
    expect((await render(folder, "models/a.obj --allow-read paints")).stderr).toBe("");
  });

  test("leaves nothing behind when it is interrupted", async () => {
    const folder = await folderOf({ "a.obj": box });
    const child = start(folder, "render", "a.obj", "--size", "256", "--turntable", "3600", "-o", "f%d.png");
    await expect.poll(async () => (await filesIn(folder)).length, { timeout: 30_000 }).toBeGreaterThan(2);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(await filesIn(folder)).toEqual(["a.obj"]);
  });

  test.each([
    ["--fov wide", "must be a number"],
    ["--limit triangles=2", "limits.triangles"],
    ["-o a.obj/a.png", "a.obj/a.png cannot be written"],
  ])("%s is an error with no stack, and no file", async (flags, words) => {
    const folder = await folderOf({ "a.obj": box });
    const { code, stderr } = await render(folder, `a.obj ${flags}`);
    expect([code, stderr]).toEqual([1, expect.stringContaining(words)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(await filesIn(folder)).toEqual(["a.obj"]);
  });

  test("--help has examples, and docs/command.md has each of its flags", async () => {
    const { stdout } = await run(".", "render", "--help");
    expect(stdout).toContain("rastile render chair.glb");
    const manual = await readFile(new URL("../../docs/command.md", import.meta.url), "utf8");
    expect(stdout.match(/--[a-z-]+/g).filter((flag) => !manual.includes(flag))).toEqual([]);
  });

  test("models of one name get files of their own, and a PNG keeps its extension", () => {
    const paths = outputsFor(["a/part.stl", "b/Part.obj", "part-2.ply"]).map(({ path }) => path);
    expect(paths).toEqual(["part.png", "Part-3.png", "part-2.png"]);
    expect(() => outputsFor(["a.obj", "b.obj"], "one.png")).toThrow("give --output a folder");
    expect(() => outputsFor(["a.obj"], "a.gif")).toThrow("end it in .png, .jpg or .webp");
    expect(() => outputsFor(["a.obj"], "a.png", { format: "jpeg" })).toThrow("end it in .jpg");
  });
});

describe("rastile view", () => {
  /** Sends the path as it is written, which fetch would not. */
  async function statusOf(url, path, headers) {
    const [response] = await once(get(url, { path, headers }), "response");
    return response.resume().statusCode;
  }

  test("serves an isolated page on localhost, with the model's files and no others", async () => {
    const name = `<b>&"#1.obj`;
    const folder = await folderOf({ ...SAMPLE, [name]: SAMPLE["sign.obj"], "notes.txt": "private" });
    const url = await startView(folder, name, "--no-shadow", "--fov", "40");
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const page = await fetch(url);
    expect(page.headers.get("cross-origin-opener-policy")).toBe("same-origin");
    expect(page.headers.get("cross-origin-embedder-policy")).toBe("require-corp");
    const html = await page.text();
    expect(html).toContain('fov="40" no-shadow=""');
    expect(html).not.toContain("<b>");
    for (const path of [encodeURIComponent(name), "sign.mtl", "paint.png"]) {
      expect(await statusOf(url, `/model/${path}`), path).toBe(200);
    }
    for (const path of ["/model/notes.txt", "/model/sign.obj", "/model/", "/rastile/../main/index.js", "/%"]) {
      expect(await statusOf(url, path), path).toBe(404);
    }
    expect(await statusOf(url, "/", { host: "elsewhere.test" })).toBe(403);
    const taken = await run(folder, "view", name, "--port", new URL(url).port);
    expect([taken.code, taken.stderr]).toEqual([1, expect.stringContaining("address already in use")]);
  });

  test("a reload serves a file that the model has begun to use", async () => {
    const folder = await folderOf({ "a.obj": box, "a.mtl": "newmtl a\n" });
    const url = await startView(folder, "a.obj");
    expect([await statusOf(url, "/"), await statusOf(url, "/model/a.mtl")]).toEqual([200, 404]);
    await writeFile(join(folder, "a.obj"), `mtllib a.mtl\n${box}`);
    expect([await statusOf(url, "/"), await statusOf(url, "/model/a.mtl")]).toEqual([200, 200]);
  });

  test("a bad file ends it with an error", async () => {
    const { code, stderr } = await run(await folderOf({ "bad.obj": "v 0 0 0\nf 1 2 3\n" }), "view", "bad.obj");
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: bad\.obj.*\n$/)]);
  });
});
