// Libraries that know nothing of rastile draw in Node.
import { decode } from "fast-png";
import { JSDOM } from "jsdom";
import createGL, { WebGL2RenderingContext, WebGLRenderingContext } from "rastile/gl";
import { createCanvas, installWebGL } from "rastile/webgl";
import createREGL from "regl";
import * as THREE from "three";
import { describe, expect, test } from "vitest";
import { BLUE, CLEAR, clearTo, GREEN, pixelAt, RED, WHITE } from "./contexts.js";

function cornersOf({ width, height, data }) {
  return [0, width - 1, width * (height - 1), width * height - 1].map((pixel) => [
    ...data.subarray(4 * pixel, 4 * pixel + 4),
  ]);
}

describe("three.js's WebGLRenderer", () => {
  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -5, 5);

  test("draws a texture from pixels, the right way up", () => {
    const canvas = createCanvas(16, 16, { workers: 0 });
    const map = new THREE.Texture({ width: 2, height: 2, data: Uint8Array.of(...RED, ...GREEN, ...BLUE, ...WHITE) });
    Object.assign(map, { colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map }));
    new THREE.WebGLRenderer({ canvas }).render(new THREE.Scene().add(mesh), camera);
    expect(cornersOf(decode(canvas.toPNG()))).toEqual([RED, GREEN, BLUE, WHITE]);
    expect(console.warn).not.toHaveBeenCalled();
    canvas.dispose();
  });

  test("gives the same lit, shadowed and antialiased bytes on any number of threads", () => {
    const [alone, withWorkers] = [0, 2].map((workers) => {
      const canvas = createCanvas(96, 96, { workers });
      const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
      const material = new THREE.MeshStandardMaterial({ color: "orange" });
      const ball = Object.assign(new THREE.Mesh(new THREE.SphereGeometry(0.3), material), { castShadow: true });
      const wall = Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material), { receiveShadow: true });
      const sun = Object.assign(new THREE.DirectionalLight("white", 3), { castShadow: true });
      ball.position.z = 0.6;
      sun.position.set(2, 0, 2);
      renderer.shadowMap.enabled = true;
      renderer.render(new THREE.Scene().add(ball, wall, sun), camera);
      const { data } = canvas.readPixels();
      canvas.dispose();
      return data;
    });
    const redAt = (x) => alone[4 * (48 * 96 + x)];
    expect(redAt(19)).toBe(0);
    expect(redAt(77)).toBeGreaterThan(180);
    expect(Buffer.from(withWorkers).equals(Buffer.from(alone))).toBe(true);
  });
});

describe("headless-gl's interface", () => {
  test("has its defaults, its classes and its two extensions", () => {
    const gl = createGL(2, 3, { workers: 0 });
    expect(gl).toBeInstanceOf(WebGLRenderingContext);
    expect(createGL(1, 1, { createWebGL2Context: true })).toBeInstanceOf(WebGL2RenderingContext);
    expect(createGL(0, 1)).toBeNull();
    expect(gl.getContextAttributes()).toMatchObject({ alpha: true, depth: true, stencil: false, antialias: false });
    gl.getExtension("STACKGL_resize_drawingbuffer").resize(5, 6);
    clearTo(gl, RED);
    expect([gl.drawingBufferWidth, gl.drawingBufferHeight, pixelAt(gl, 4, 5)]).toEqual([5, 6, RED]);
    gl.getExtension("STACKGL_destroy_context").destroy();
    expect(gl.isContextLost()).toBe(true);
  });

  test("regl draws on it", () => {
    const regl = createREGL({ gl: createGL(4, 4, { workers: 0, preserveDrawingBuffer: true }) });
    regl({
      vert: "attribute vec2 position; void main() { gl_Position = vec4(position, 0, 1); }",
      frag: "precision mediump float; uniform vec4 color; void main() { gl_FragColor = color; }",
      attributes: {
        position: [
          [-1, -1],
          [1, -1],
          [-1, 1],
        ],
      },
      uniforms: { color: [0, 1, 0, 1] },
      count: 3,
    })();
    const corners = cornersOf({ width: 4, height: 4, data: regl.read() });
    expect([corners[0], corners[3]]).toEqual([GREEN, CLEAR]);
  });
});

test("jsdom's canvases get WebGL, their classes and PNG files", () => {
  const { window } = new JSDOM();
  installWebGL({ window, workers: 0 });
  const canvas = Object.assign(window.document.createElement("canvas"), { width: 3, height: 2 });
  const gl = canvas.getContext("webgl2");
  expect([gl instanceof window.WebGL2RenderingContext, gl.createTexture() instanceof window.WebGLTexture]).toEqual([
    true,
    true,
  ]);
  clearTo(gl, GREEN);
  const picture = decode(Buffer.from(canvas.toDataURL().split(",")[1], "base64"));
  expect([picture.width, picture.height, cornersOf(picture)[3]]).toEqual([3, 2, GREEN]);
  canvas.setAttribute("width", "4");
  expect([gl.drawingBufferWidth, pixelAt(gl)]).toEqual([4, CLEAR]);
});
