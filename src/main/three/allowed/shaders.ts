// Apps change three's materials by patching its shaders, before or after they import rastile.
import { Material, REVISION, ShaderChunk, ShaderLib } from "three";
import { isIdle, needsWebGL } from "./list.ts";
import { MATERIAL_KINDS } from "./materials.ts";

/** Those of the materials that the engine draws, and that of their shadows. */
const SHADERS = ["basic", "lambert", "phong", "standard", "physical", "normal", "shadow", "points", "sprite", "depth"];

/** What `WebGLProgram` adds to every shader. */
const PREFIX_CHUNKS = ["tonemapping_pars_fragment", "colorspace_pars_fragment"];

/** For each revision, the digests of its releases' shaders. A test prints the one that is missing. */
// biome-ignore format: a table
export const SHADER_DIGESTS: Record<string, number[]> = {
  163: [0x6856f6c8], 164: [0xf61a6837], 165: [0x9a87a9c1], 166: [0x9102d821], 167: [0xa572e650],
  168: [0x11681cfb], 169: [0x67f14d17], 170: [0x518cc519], 171: [0x518cc519], 172: [0x518cc519],
  173: [0x518cc519], 174: [0x518cc519], 175: [0x518cc519], 176: [0x518cc519], 177: [0x518cc519],
  178: [0x518cc519], 179: [0x4b8e25f4], 180: [0xdbc2c0bf], 181: [0x50264723], 182: [0x00c4891e],
  183: [0x5f830acc], 184: [0x180feda0], 185: [0xba738d91], 186: [0xe44e8df8], 187: [0xcac3d972],
  188: [0x7bce2fff],
};

type Slot = [holder: object, name: string, label: string];

/** Where the GLSL of those shaders lies, with all that it includes. */
function findSources(): Slot[] {
  const slots = SHADERS.flatMap((shader) =>
    ["vertexShader", "fragmentShader"].map((stage): Slot => [ShaderLib[shader], stage, `ShaderLib.${shader}`]),
  );
  const chunks = new Set<string>();
  const addChunk = (name: string): void => {
    if (!chunks.has(name)) slots.push([ShaderChunk, name, `ShaderChunk.${name}`]);
    chunks.add(name);
  };
  PREFIX_CHUNKS.forEach(addChunk);
  for (const [holder, name] of slots) {
    for (const [, chunk] of `${Reflect.get(holder, name)}`.matchAll(/#include +<(\w+)>/g)) addChunk(chunk);
  }
  return slots;
}

/** FNV-1a, without the comments and white space, which three's builds strip and its sources have. */
export function digestOfShaders(): number {
  const sources = findSources().map(([holder, name]) => Reflect.get(holder, name));
  const text = sources.join("\n").replace(/\/\*[\s\S]*?\*\/|\/\/.*|\s+/g, "");
  let digest = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) digest = Math.imul(digest ^ text.charCodeAt(index), 0x01000193);
  return digest >>> 0;
}

const CALLBACKS = [Material, ...MATERIAL_KINDS.keys()].flatMap(({ prototype }) =>
  ["onBeforeCompile", "onBeforeRender"].map((name): Slot => [prototype, name, `Material.prototype.${name}`]),
);

/** As they were when this module was loaded. */
const WATCHED = [...findSources(), ...CALLBACKS].map((slot) => [...slot, Reflect.get(slot[0], slot[1])] as const);

let werePristine = false;

export function checkShaders(): void {
  for (const [holder, name, label, value] of WATCHED) {
    if (Reflect.get(holder, name) !== value) needsWebGL(`A patched ${label}`);
  }
  if (werePristine) return;
  for (const [holder, name, label] of CALLBACKS)
    if (!isIdle(Reflect.get(holder, name))) needsWebGL(`A patched ${label}`);
  if (SHADER_DIGESTS[REVISION]?.includes(digestOfShaders()) === false) needsWebGL("A patched ShaderChunk or ShaderLib");
  werePristine = true;
}
