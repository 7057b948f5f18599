import { expect, test } from "vitest";
import { BenchError } from "./errors.js";
import { HELP, parseFlags, select } from "./flags.js";

test("by default, one thread and every core at 1920x1080", () => {
  const size = { width: 1920, height: 1080 };
  expect(parseFlags([], 8)).toMatchObject({
    threads: [1, 8],
    size,
    raster: "shared",
    seed: 1,
    filter: [],
    save: false,
  });
  expect(parseFlags([], 1).threads).toEqual([1]);
});

test("flags are read", () => {
  const args = "--threads 4,1,2,2 --size=640X480 --raster main --filter Knot,math --filter city --json --peers";
  expect(parseFlags(args.split(" "))).toMatchObject({
    threads: [1, 2, 4],
    size: { width: 640, height: 480 },
    raster: "main",
    filter: ["knot", "math", "city"],
    json: true,
    peers: true,
  });
});

test.each([
  ...["0", "1,,2", "1.5", "two", "65", ""].map((text) => [`--threads=${text}`, /--threads must be whole numbers/]),
  ...["1920", "0x0", "9000x100", "100x100x100"].map((text) => [`--size=${text}`, /--size must be WxH/]),
  ["--raster=gpu", /one of main, shared, workers, not "gpu"/],
  ["--seed=-1", /--seed must be/],
  ["--filter=", /--filter must be/],
  ["--baseline=", /--baseline must be a path/],
  ["--threads", /--threads.*missing/],
  ["--fast", /Unknown option '--fast'/],
  ["knot", /Unexpected argument 'knot'/],
])("%s is refused", (flag, message) => {
  expect(() => parseFlags([flag])).toThrow(BenchError);
  expect(() => parseFlags([flag])).toThrow(message);
});

test("the help names every flag", () => {
  for (const flag of Object.keys(parseFlags([]))) expect(HELP).toContain(`  --${flag} `);
});

test("a filter picks by parts of names, and each part must find something", () => {
  const all = [{ name: "render/knot" }, { name: "render/city" }, { name: "math/quat-slerp" }];
  expect(select(all, [])).toEqual(all);
  const target = { name: "targets/rays", onRequest: true };
  expect(select([...all, target], [])).toEqual(all);
  expect(select([...all, target], ["rays"])).toEqual([target]);
  expect(select(all, ["math", "knot"])).toEqual([all[0], all[2]]);
  expect(() => select(all, ["math", "knit"])).toThrow(/"knit" is in no benchmark's name/);
  expect(() => select(all, ["peers/knot"])).toThrow(/only with --peers/);
});
