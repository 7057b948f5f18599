// Errors and warnings as the users of the command, `renderFile` and the viewer read them.
import { RastileError } from "../../core/errors.ts";

/** The studio's errors and the renderer's speak of "it". This one says which file that is. */
export function cannotDraw(fileName: string, error: unknown): unknown {
  if (!(error instanceof RastileError)) return error;
  return new RastileError(error.code, `${fileName} cannot be drawn: ${error.message}`, { cause: error });
}

/** A warning about a place in the file, or a file in an archive, starts with its name already. */
export function withFileName(fileName: string, warning: string): string {
  return [",", "/"].some((mark) => warning.startsWith(fileName + mark)) ? warning : `${fileName}: ${warning}`;
}

/** The loader's advice to use `resolve` is for programs. `forFolders` replaces it where a file is in another folder. */
export function withoutResolveAdvice(message: string, forFolders = ""): string {
  return message.replace(/(folder)?; the resolve option can supply it$/, (_, folder) =>
    folder ? folder + forFolders : "",
  );
}
