import { createRenderer, type Renderer } from "../index.node.ts";

/** How long a renderer that nobody uses is kept, with its warm workers and its memory. */
const LINGER_MS = 10_000;

interface Shared {
  renderer: Promise<Renderer>;
  users: number;
  expiry?: NodeJS.Timeout;
}

/** By the number of workers that was asked for. */
const renderers = new Map<number | undefined, Shared>();

/** A renderer for `capture`, shared with other calls. Neither it nor its timer keeps Node alive. */
export async function borrowRenderer(workers: number | undefined): Promise<{ renderer: Renderer; giveBack(): void }> {
  // A file's picture shows every voxel, however large the model.
  const options = { width: 1, height: 1, workers, lodError: 0 };
  const shared = renderers.get(workers) ?? { renderer: createRenderer(options), users: 0 };
  renderers.set(workers, shared);
  clearTimeout(shared.expiry);
  shared.users++;
  const renderer = await shared.renderer.catch((error) => {
    renderers.delete(workers);
    throw error;
  });
  function expire(): void {
    renderers.delete(workers);
    void renderer.dispose();
  }
  return {
    renderer,
    giveBack() {
      if (--shared.users === 0) shared.expiry = setTimeout(expire, LINGER_MS).unref();
    },
  };
}
