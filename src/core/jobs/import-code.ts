import { RastileError } from "../errors.ts";

/** Runs the `import()` of a file in `generated`. `subject` says what is in it, should it fail. */
export async function importCode<Code>(subject: string, importFile: () => Code | Promise<Code>): Promise<Code> {
  try {
    return await importFile();
  } catch (cause) {
    const reason = (cause as Error).message;
    const advice = "Serve all of the files that the bundler wrote, or all of dist/browser";
    throw new RastileError("read-failed", `rastile could not load its code for ${subject}. ${advice}. ${reason}`, {
      cause,
    });
  }
}
