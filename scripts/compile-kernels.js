// Compiles one module of kernels from AssemblyScript to WebAssembly.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { expandHints } from "./hints.js";
import { applyPeepholes } from "./peephole.js";
import { recordViews } from "./records.js";

const FLAGS = `--textFile kernels.wat -O3 --noAssert --runtime stub --use abort= --disableWarning 112 --disableWarning 201
  --enable simd,threads --importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 65536`;
const FEATURES = "Atomics BulkMemory BulkMemoryOpt MutableGlobals NontrappingFPToInt SIMD128 SignExt";

function readKernel(name, folder) {
  const path = join(folder, name);
  return existsSync(path) ? expandHints(readFileSync(path, "utf8")) : null;
}

async function compileToText(root, entry, records) {
  const output = {};
  const { error } = await asc.main([entry, ...FLAGS.split(/\s+/), "--baseDir", root], {
    stderr: process.stderr,
    readFile: readKernel,
    writeFile: (_name, text) => Object.assign(output, { text }),
    transforms: [
      class {
        afterCompile() {
          if (records.length > 0) output.views = recordViews(this.program, records);
        }
      },
    ],
  });
  if (error) process.exit(1);
  return output;
}

function assemble(text) {
  const module = binaryen.parseText(text);
  module.setFeatures(FEATURES.split(" ").reduce((all, name) => all | binaryen.Features[name], 0));
  if (!module.validate()) throw new Error("The rewritten kernels are not valid WebAssembly");
  binaryen.setDebugInfo(Boolean(process.env.KERNEL_NAMES));
  return Buffer.from(module.emitBinary());
}

/**
 * Returns the module in base64, and the TypeScript views of the classes in the files `records`. Paths start at `root`.
 */
export async function compileKernels(root, { entry, records, ...peepholes }) {
  const { text, views } = await compileToText(root, entry, records);
  return { base64: assemble(applyPeepholes(text, peepholes)).toString("base64"), views };
}
