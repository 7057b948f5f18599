// Only compiled. The expected errors show that the types are not `any`.
import { boxGeometry, createRenderer, Material, Mesh, PerspectiveCamera, Scene } from "rastile";
import { Bloom } from "rastile/effects";
import createGL from "rastile/gl";
import { loadModel } from "rastile/loaders";
import { generateLevels } from "rastile/lod";
import { encodePNG } from "rastile/node";
import { ShaderMaterial } from "rastile/shaders";
import { createThreeRenderer } from "rastile/three";
import "rastile/viewer";
import { createCanvas } from "rastile/webgl";
import "rastile/webgl/polyfill";
import * as THREE from "three";

const renderer = await createRenderer({ width: 64, height: 64, effects: [new Bloom()] });
const scene = new Scene().add(new Mesh(boxGeometry(), new Material({ color: "tomato" })), await loadModel("a.glb"));
await generateLevels(scene);
await renderer.render(scene, new PerspectiveCamera());
export const png: Uint8Array = await encodePNG(renderer.readPixels());

const { uniforms } = new ShaderMaterial({ uniforms: { stripe: "crimson", wind: { value: 0.1 } } });
uniforms.stripe.value = 0xff0000;
uniforms.wind.value += 1;
// @ts-expect-error A number stays one.
uniforms.wind.value = "strong";

const adapter = await createThreeRenderer({ width: 64, height: 64 });
adapter.render(new THREE.Scene(), new THREE.PerspectiveCamera());

new THREE.WebGLRenderer({ canvas: createCanvas(64, 64) });
export const gl: WebGL2RenderingContext = createGL(64, 64, { createWebGL2Context: true });
createGL(64, 64).getExtension("STACKGL_destroy_context").destroy();

export const isPaused: boolean = document.createElement("rastile-viewer").paused;

// @ts-expect-error There is no such shading.
new Material({ shading: "glossy" });
// @ts-expect-error A number is no source.
loadModel(1);
// @ts-expect-error It takes three's scenes.
adapter.render(scene, new THREE.PerspectiveCamera());

// Every option may be given as `undefined`, which under exactOptionalPropertyTypes its type must say.

/** The optional fields of `Options` that refuse it. */
type Refusing<Options> = Options extends ArrayLike<unknown> | Node | string | number | boolean
  ? never
  : {
      [Name in keyof Options]-?: object extends Pick<Options, Name>
        ? { [Same in Name]: undefined } extends Pick<Options, Name>
          ? never
          : Name
        : never;
    }[keyof Options];
type InParameters<Member> = Member extends ((...all: infer List) => unknown) | (new (...all: infer List) => unknown)
  ? Refusing<NonNullable<List[number]>>
  : never;
type InMembers<Owner> = { [Name in keyof Owner]: InParameters<Owner[Name]> }[keyof Owner];
type InMethods<Kind> = Kind extends new (
  ...all: never[]
) => infer Instance
  ? InMembers<Instance> | InMembers<Kind>
  : never;
type InModule<Module> = InMembers<Module> | InMethods<Module[keyof Module]>;

declare const refusing:
  | InModule<typeof import("rastile")>
  | InModule<typeof import("rastile/effects")>
  | InModule<typeof import("rastile/loaders")>
  | InModule<typeof import("rastile/node")>
  | InModule<typeof import("rastile/vite")>
  | InMembers<typeof renderer>
  | Exclude<InModule<typeof import("rastile/three")>, keyof THREE.WebGLRendererParameters>
  | Refusing<NonNullable<NonNullable<Parameters<typeof loadModel>[1]>["limits"]>>;
// These two are members of `Object` and `Error`, and no options.
export const noneRefuses: "toString" | "stack" | undefined = refusing;
// @ts-expect-error What a material gives back is never undefined.
export const side: undefined = new Material({ side: undefined, uvTransforms: { map: undefined } }).side;
export const shading: string = new Material().shading;
renderer.lodError = undefined;
