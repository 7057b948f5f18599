// Which files the command's pictures may replace. A process is slow to start, so most tests are one batch of many cases.
import { link, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { encodePNG, renderFile } from "rastile/node";
import { expect, test } from "vitest";
import { folderOf } from "../loaders/helpers.js";
import { run } from "./command.js";
import { BOX, objOf } from "./models.js";
import { decode } from "./pictures.js";

const box = objOf(BOX);
const texture = await encodePNG({ width: 1, height: 1, data: [255, 0, 0, 255] });
const using = (library) => `mtllib ${library}\nusemtl a\n${box}`;
const render = (folder, line) => run(folder, "render", "--size", "8", "--workers", "0", ...line.split(" "));
const widthOf = async (...path) => decode(await readFile(join(...path))).width;
const errorsIn = (stderr) => stderr.split("\n").filter((line) => /^error: .*\.png/.test(line));

test("a name that the command chose replaces only rastile's own pictures, unless it is forced", async () => {
  const names = ["photo", "notes", "link", "still", "turning"];
  const folder = await folderOf({
    ...Object.fromEntries(names.map((name) => [`${name}.obj`, box])),
    "photo.png": texture,
    "notes.png": "",
    "still.png": await renderFile(box, { size: 4, workers: 0 }),
    "turning.png": await renderFile(box, { size: 4, workers: 0, turntable: 2 }),
  });
  await symlink("unmounted/link.png", join(folder, "link.png"));
  const before = await readdir(folder);
  const models = names.map((name) => `${name}.obj`).join(" ");
  const { code, stdout, stderr } = await render(folder, models);
  expect([code, stdout]).toEqual([1, "still.png\nturning.png\n"]);
  expect(errorsIn(stderr)).toEqual(new Array(3).fill(expect.stringMatching(/rastile did not write it.*--force/)));
  expect([await widthOf(folder, "photo.png"), await widthOf(folder, "turning.png")]).toEqual([1, 8]);
  expect(await readdir(folder)).toEqual(before);

  expect(await render(folder, `${models} --force`)).toMatchObject({ code: 0, stderr: "" });
  for (const name of names) expect(await widthOf(folder, `${name}.png`)).toBe(8);
});

test("a name that the user gave replaces any file but a model's", async () => {
  const folder = await folderOf({ "a.obj": using("a.mtl"), "a.mtl": "newmtl a\nmap_Ks f1.png", "f1.png": texture });
  await writeFile(join(folder, "photo.png"), texture);
  expect(await render(folder, "a.obj -o photo.png")).toMatchObject({ code: 0 });
  expect(await widthOf(folder, "photo.png")).toBe(8);
  const { code, stderr } = await render(folder, `${pathToFileURL(join(folder, "a.obj"))} --turntable 2 -o f%d.png`);
  expect([code, stderr]).toEqual([1, expect.stringContaining("f1.png is part of a model")]);
  expect((await readdir(folder)).sort()).toEqual(["a.mtl", "a.obj", "f1.png", "photo.png"]);
});

test("not even --force replaces a file that any model of the batch names, in any way", async () => {
  const names = ["read", "unread", "unused", "above", "case", "symbolic", "hard", "gltf", "thumbnail"];
  const gltf = { asset: { version: "2.0" }, images: [{ uri: "gl%74f.png" }] };
  const folder = await folderOf({
    ...Object.fromEntries(names.map((name) => [`${name}.obj`, box])),
    ...Object.fromEntries(names.map((name) => [`${name}.png`, texture])),
    "thumbnail.png": await renderFile(box, { size: 1, workers: 0 }),
    "last.obj": using("last.mtl"),
    "last.mtl": `newmtl a\nmap_Kd read.png\ndisp -mm 0 1 unread.png\nmap_Ks CASE.PNG\nmap_Ka LINKS/Soft.png
      refl -type sphere links/other.png\nmap_Ke thumbnail.png\nnewmtl b\nmap_Kd unused.png`,
    "empty.gltf": JSON.stringify(gltf),
    "links/deep.obj": using("deep.mtl"),
    "links/deep.mtl": "newmtl a\nmap_Kd ../above.png",
  });
  await symlink("../symbolic.png", join(folder, "links/soft.png"));
  await link(join(folder, "hard.png"), join(folder, "links/other.png"));
  const models = `${names.map((name) => `${name}.obj`).join(" ")} last.obj links/deep.obj empty.gltf`;
  const { code, stdout, stderr } = await render(folder, `${models} --force`);
  expect([code, stdout]).toEqual([1, "last.png\ndeep.png\n"]);
  expect(errorsIn(stderr)).toEqual(names.map((name) => expect.stringContaining(`${name}.png is part of a model`)));
  for (const name of names) expect(await widthOf(folder, `${name}.png`), name).toBe(1);
});

test("--force spares what a model that cannot be read may name", async () => {
  const folder = await folderOf({ "a.obj": box, "bad.obj": "mtllib a.mtl\nv 0 0 0\nf 1 2 3\n", "a.png": texture });
  expect((await render(folder, "a.obj bad.obj --force")).stderr).toContain(
    "a.png is kept, since it may be part of bad",
  );
  expect(await widthOf(folder, "a.png")).toBe(1);
});

test("a picture never passes for a missing texture, and may share a name with one in another folder", async () => {
  const folder = await folderOf({
    "found.obj": using("found.mtl"),
    "found.mtl": "newmtl a\nmap_Kd maps/found.png",
    "maps/found.png": texture,
    "lost.obj": using("lost.mtl"),
    "lost.mtl": "newmtl a\nmap_Kd C:\\art\\lost.png\nmap_Ke found.png",
  });
  const { stdout, stderr } = await render(folder, "found.obj lost.obj");
  expect(stdout).toBe("found.png\n");
  expect(stderr).toContain("lost.png would be taken for a file that a model lacks");
  expect(stderr).toMatch(/^warning: .*found\.png.*no such file/m);
});
