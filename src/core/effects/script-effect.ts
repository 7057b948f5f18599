// Users' effects, on the calling thread.
import { RastileError } from "../errors.ts";
import { ScriptSettings } from "../generated/pass-records.ts";
import type { LoadableModule } from "../jobs/loadable-module.ts";
import { MESSAGE_BYTES } from "../kernels/effects/constants.ts";
import { readRows } from "../pipeline/view.ts";
import type { EffectSnapshot, Image, PassList } from "./pass-list.ts";
import type { Unprojection } from "./pixel.ts";
import { loadScript } from "./script.ts";

/** A script takes about this many times as long for a pixel as a kernel. */
const SCRIPT_COST = 8;

const modules = new Map<string, LoadableModule>();

/** A bundler may have made the whole module into its URL. */
function nameOf(url: string): string {
  return `The effect ${url.startsWith("data:") ? "from a data: URL" : url}`;
}

function moduleAt(url: string): LoadableModule {
  const load: LoadableModule = (host) =>
    host.addScript({ url, load: () => loadScript(url) }).catch((cause) => {
      if (cause instanceof RastileError) throw cause;
      throw new RastileError("effect-failed", `${nameOf(url)} could not be loaded: ${cause}`, { cause });
    });
  const module = modules.get(url) ?? load;
  modules.set(url, module);
  return module;
}

export function unprojectionOf(list: PassList): Unprojection {
  const { view } = list.snapshot;
  const worldFromScreen = readRows(list.heap, view.screenFromWorld, 4).invert();
  const { elements } = readRows(list.heap, view.viewFromWorld, 3).multiply(worldFromScreen);
  // The camera looks down -z.
  return { worldFromScreen: worldFromScreen.toArray(), depthFromScreen: [2, 6, 10, 14].map((z) => -elements[z]) };
}

/** `url` is absolute, and `parameters` is JSON. */
export function scriptEffect(url: string, parameters: string): EffectSnapshot {
  function plan(list: PassList, source: Image, target: Image): void {
    const { heap, canvas } = list;
    const input = new TextEncoder().encode(
      JSON.stringify({ ...unprojectionOf(list), parameters: JSON.parse(parameters) }),
    );
    const settings = list.record(ScriptSettings, {
      input: list.upload(input),
      inputLength: input.length,
      depths: canvas.fields.depths,
      objects: canvas.fields.objects,
      samples: canvas.width / target.width,
      messageLength: list.upload(new Int32Array(1)),
      message: list.allocate(MESSAGE_BYTES),
    });
    list.add({ routine: 0, source, target, settings: settings.address, cost: SCRIPT_COST });
    list.checks.push(() => {
      const message = heap.bytes.slice(
        settings.message,
        settings.message + heap.view.getInt32(settings.messageLength, true),
      );
      if (message.length > 0)
        throw new RastileError("effect-failed", `${nameOf(url)} threw ${new TextDecoder().decode(message)}`);
    });
  }
  return { module: moduleAt(url), readsDepth: true, readsObjects: true, plan };
}
