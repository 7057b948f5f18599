// Compiles one module of kernels from AssemblyScript to WebAssembly.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { expandHints } from "./hints.js";
import { applyPeepholes } from "./peephole.js";
import { recordLayouts } from "./records.js";
import { splitModule } from "./split-module.js";

const FLAGS = `--textFile kernels.wat -O3 --noAssert --runtime stub --use abort= --disableWarning 112 --disableWarning 201
  --enable simd,threads --importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 65536`;
const FEATURES = "Atomics BulkMemory BulkMemoryOpt MutableGlobals NontrappingFPToInt SIMD128 SignExt";

/** The compiler would otherwise melt a function with one caller into that caller. */
function keepWhole(module, functions) {
  for (const name of functions) {
    binaryen.setPassArgument("no-inline", name);
    module.runPasses(["no-inline"]);
  }
}

async function compileToText(root, entry, records, hasParts, isMultisampled) {
  /** The functions that are marked as optional, by part. The parts' bits are in this order. */
  const entries = {};
  const output = { entries };
  function addEntry(file, part, name) {
    entries[part] = [...(entries[part] ?? []), `${file.replace(/\.ts$/, "")}/${name}`];
    return 1 << Object.keys(entries).indexOf(part);
  }
  function readKernel(file, folder) {
    const path = join(folder, file);
    if (!existsSync(path)) return null;
    return expandHints(readFileSync(path, "utf8"), hasParts ? (part, name) => addEntry(file, part, name) : undefined);
  }
  const flags = [...FLAGS.split(/\s+/), "--use", `MULTISAMPLED=${isMultisampled ? 1 : 0}`];
  const { error } = await asc.main([entry, ...flags, "--baseDir", root], {
    stderr: process.stderr,
    readFile: readKernel,
    writeFile: (_name, text) => Object.assign(output, { text }),
    transforms: [
      class {
        afterCompile(module) {
          keepWhole(module, Object.values(entries).flat());
          output.layouts = recordLayouts(this.program, records);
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
 * Returns the module and any optional parts of it in base64, and the layouts of the classes in the files
 * `records`. Paths start at `root`.
 */
export async function compileKernels(root, { entry, records, hasParts, isMultisampled, ...peepholes }) {
  const { text, layouts, entries } = await compileToText(root, entry, records, hasParts, isMultisampled);
  const binary = assemble(applyPeepholes(text, peepholes));
  if (!hasParts) return { base64: binary.toString("base64"), layouts };
  const { core, codeSection, parts } = splitModule(binary, text, entries);
  const encoded = parts.map(({ name, bytes }) => ({ name, base64: bytes.toString("base64") }));
  return { base64: core.toString("base64"), layouts, codeSection, parts: encoded };
}
