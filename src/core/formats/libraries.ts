// C libraries, as scripts/decoders.js embeds them. The WebAssembly is inside a script, so a bundler needs to copy no file.

export interface Library {
  WASM_BASE64: string;
  /** For WebAssembly that the build has deflated. */
  inflate?(bytes: Uint8Array): Uint8Array<ArrayBuffer>;
}

export interface EmscriptenLibrary extends Library {
  createModule(options: object): Promise<unknown>;
}

const compiled = new Map<Library, Promise<WebAssembly.Module>>();

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

function binaryOf({ WASM_BASE64, inflate }: Library): Uint8Array<ArrayBuffer> {
  const bytes = fromBase64(WASM_BASE64);
  return inflate?.(bytes) ?? bytes;
}

export function compile(library: Library): Promise<WebAssembly.Module> {
  const module = compiled.get(library) ?? WebAssembly.compile(binaryOf(library));
  compiled.set(library, module);
  return module;
}

/** A new instance, with a memory of its own. It prints nothing, unless `options` say where. */
export async function instantiate<Exports>(library: EmscriptenLibrary, options: object = {}): Promise<Exports> {
  const module = await compile(library);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) =>
      WebAssembly.instantiate(module, imports).then(receive).catch(reject);
    const created = library.createModule({ print() {}, printErr() {}, instantiateWasm, ...options });
    (created as Promise<Exports>).then(resolve, reject);
  });
}
