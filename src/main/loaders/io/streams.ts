import { RastileError } from "../../../core/errors.ts";

/** For `for await`, which Safari's streams lack. Leaving the loop early cancels the stream. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Node's fetch gives the real reason as the cause of its own. */
export function readFailure(name: string, error: unknown): RastileError {
  if (error instanceof RastileError) return error;
  const { message = String(error), cause } = Object(error);
  const reason = cause?.message ? `${message} (${cause.message})` : message;
  return new RastileError("read-failed", `${name} cannot be read: ${reason}`, { cause: error });
}
