// WebGL contexts under dead workers, slow shaders and long use, and beside the memory of others.
import { once } from "node:events";
import { describe, expect, test, vi } from "vitest";
import { TaskQueue } from "../../src/core/jobs/task-queue.ts";
import { times } from "../support/random.js";
import * as kit from "../webgl/contexts.js";
import { BLACK, CLEAR, clearTo, drawQuad, GREEN, openContext, pixelAt, pixelsOf, RED } from "../webgl/contexts.js";
import { sabotage } from "./sabotage.js";
import { liveBytes, watchBlocks, watchMemories } from "./watch-memory.js";
import { watchWorkers } from "./watch-workers.js";

const MEBIBYTE = 2 ** 20;
const LONG_MS = 600_000;

const shortenStallTimeout = () => vi.spyOn(TaskQueue.prototype, "stallTimeout", "get").mockReturnValue(600);

test.each(["throws", "exits", "sleeps"])(
  "a worker %s: the context is lost and restored, and others live",
  async (fault) => {
    if (fault !== "throws") shortenStallTimeout();
    const living = watchWorkers();
    const [gl, other] = times(2, () => openContext({ workers: 1, size: 128 }));
    clearTo(other, RED);
    other.finish();
    const [lost, restored] = ["lost", "restored"].map((type) => once(gl.canvas, `webglcontext${type}`));
    gl.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    const paint = kit.painter(gl);
    const hasHappened = sabotage(fault);
    while (!hasHappened()) {
      paint(RED);
      gl.flush();
      await kit.nextTask();
    }
    gl.finish();
    expect((await lost)[0].statusMessage).toMatch(/^A rendering thread failed: /);
    await restored;
    kit.painter(gl)(GREEN);
    expect([pixelAt(gl, 99, 99), pixelAt(other, 99, 99)]).toEqual([GREEN, RED]);
    await vi.waitUntil(() => living.size === 1, { timeout: 30_000 });
  },
);

test.each(["waits", "goes on"])(
  "a worker in a slow shader is not taken for dead while the caller %s",
  async (caller) => {
    shortenStallTimeout();
    const gl = openContext({ workers: 1, size: 16 });
    const program = kit.quadProgram(
      gl,
      `uniform int trips; out vec4 color;
    void main() { float x = uv.x; for (int i = 0; i < trips; i++) x = sqrt(x + 2.0); color = vec4(0, x / 2.0, 0, 1); }`,
    );
    // The work is doubled until one job, which the worker takes, outlasts the timeout.
    for (let [trips, took] = [1 << 16, 0]; took < 900; trips *= 2) {
      const start = performance.now();
      gl.uniform1i(gl.getUniformLocation(program, "trips"), trips);
      drawQuad(gl);
      const sync = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      gl.flush();
      if (caller === "waits") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
      else await vi.waitUntil(() => gl.clientWaitSync(sync, 0, 0) !== gl.TIMEOUT_EXPIRED, { timeout: 50_000 });
      expect(pixelAt(gl)).toEqual(GREEN);
      took = performance.now() - start;
    }
    expect(console.warn).not.toHaveBeenCalled();
  },
);

describe("memory that another context has filled and freed reads as new", () => {
  const options = { size: 32, memoryLimit: 16 << 20, stencil: true };
  const colorsOf = (gl) => [...new Set(pixelsOf(gl, 32, 32).map(String))];

  function openOnUsedMemory(attributes) {
    const other = openContext(options);
    other.deleteBuffer(kit.fillBuffer(other, other.ARRAY_BUFFER, new Uint8Array(8 << 20).fill(0x3f)));
    kit.expectNoError(other);
    return openContext({ ...options, ...attributes });
  }

  test.each([false, true])("in a canvas's colour, depth and stencil, with antialias %s", (antialias) => {
    const gl = openOnUsedMemory({ antialias });
    expect(colorsOf(gl)).toEqual([`${CLEAR}`]);
    for (const test of [gl.DEPTH_TEST, gl.STENCIL_TEST]) gl.enable(test);
    gl.stencilFunc(gl.EQUAL, 0, 255);
    kit.painter(gl)(GREEN, 0.99);
    expect(colorsOf(gl)).toEqual([`${GREEN}`]);
  });

  test("in buffers, renderbuffers, levels and layers, and in a shader's own arrays", () => {
    const gl = openOnUsedMemory();
    const bytes = new Uint8Array(4096).fill(1);
    kit.fillBuffer(gl, gl.ARRAY_BUFFER, bytes.length);
    gl.getBufferSubData(gl.ARRAY_BUFFER, 0, bytes);
    expect([...new Set(bytes)]).toEqual([0]);
    kit.newTexture(gl, gl.TEXTURE_2D_ARRAY);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 3, gl.RGB8, 13, 7, 3);
    kit.quadProgram(
      gl,
      `uniform highp sampler2DArray map; out vec4 color;
      void main() {
        float words[200];
        words[int(99.0 * uv.x)] = uv.y;
        color = textureLod(map, vec3(3.0 * uv, 3.0 * uv.x), 3.0 * uv.y) + words[100 + int(99.0 * uv.y)];
      }`,
    );
    drawQuad(gl);
    expect(colorsOf(gl)).toEqual([`${BLACK}`]);
    kit.newFramebuffer(gl, { COLOR_ATTACHMENT0: kit.newRenderbuffer(gl, gl.RGBA8, 32) });
    expect(colorsOf(gl)).toEqual([`${CLEAR}`]);
  });
});

test(
  "10,000 frames that make and delete programs, textures and buffers leave threads and memory flat",
  async () => {
    const [living, blocks] = [watchWorkers(), watchBlocks()];
    const gl = openContext({ workers: 1, memoryLimit: 32 << 20 });
    const shaders = gl.getAttachedShaders(
      kit.quadProgram(gl, "uniform sampler2D map; out vec4 color; void main() { color = texture(map, uv); }"),
    );
    let frame = 0;
    async function frames(count) {
      for (const end = frame + count; frame < end; frame++) {
        const [program, texture] = [gl.createProgram(), kit.newTexture(gl)];
        const texels = new Uint8Array(4 * (1 + (frame % 50))).fill(frame);
        const indices = kit.fillBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 2, 255, 1, 2, 3));
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, texels.length / 4, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
        for (const shader of shaders) gl.attachShader(program, shader);
        gl.linkProgram(program);
        // Compiling takes most of the time, and code that is kept would show at once.
        if (frame % 40 === 0) gl.useProgram(program);
        gl.drawElements(gl.TRIANGLE_STRIP, 7, gl.UNSIGNED_BYTE, 0);
        gl.deleteProgram(program);
        gl.deleteTexture(texture);
        gl.deleteBuffer(indices);
        gl.flush();
        if (frame % 100 === 0) await kit.nextTask();
      }
      expect(pixelAt(gl)).toEqual(Array(4).fill((frame - 1) % 256));
      return { live: await liveBytes(), blocks: blocks.size, threads: [...living].map(({ threadId }) => threadId) };
    }
    const { live, ...settled } = await frames(2000);
    const last = await frames(8000);
    expect(last).toMatchObject(settled);
    expect(last.live - live).toBeLessThan(MEBIBYTE);
  },
  LONG_MS,
);

test.each(["destroyed", "dropped"])(
  "200 contexts in turn, each %s, leave no thread and no memory",
  async (fate) => {
    const { default: createGL } = await import("rastile/gl");
    const [living, countMemories] = [watchWorkers(), watchMemories()];
    function use(workers) {
      const gl = createGL(64, 64, { workers, memoryLimit: 256 << 20 });
      clearTo(gl, GREEN);
      expect(pixelAt(gl)).toEqual(GREEN);
      if (fate === "destroyed") gl.destroy();
    }
    async function cycles(count) {
      // Starting a thread takes most of the time, and one that is kept would show at once.
      for (let cycle = 0; cycle < count; cycle++) await use(cycle % 50 === 0 ? 1 : 0);
      await vi.waitUntil(async () => (await liveBytes()) && living.size + countMemories() === 0, { timeout: 30_000 });
      return liveBytes();
    }
    const settled = await cycles(50);
    expect((await cycles(150)) - settled).toBeLessThan(MEBIBYTE);
  },
  LONG_MS,
);
